// Frames that are one array: in memory, or in a .npy or .npz file.
#include "data/reader.h"
#include "io/arrays.h"

enum {
    BYTES_A_BATCH = 64 << 20,
    BYTES_A_READ = 256 << 10 // for each thread, so that they stay in its cache
};

typedef struct {
    cm_reader reader;
    cogmap_context *context;
    cm_array_file *file;
    const cm_stored_array *stored;
    cm_mapping *storage; // of a file's frames, once they are needed
    cm_frame first;
    size_t done;
} frame_array;

typedef struct {
    size_t height, width, channels; // 0 channels if the shape is not that of frames
    bool is_planar;                 // channels first, as PyTorch has them
} frame_shape;

static bool could_be_channels(size_t size)
{
    return size == 1 || size == 3 || size == 4;
}

static frame_shape shape_of(const cm_entry *array)
{
    const size_t *shape = array->shape;
    if (array->count && array->rank == 3)
        return (frame_shape){shape[1], shape[2], 1, false};
    if (array->count && array->rank == 4 && could_be_channels(shape[3]))
        return (frame_shape){shape[1], shape[2], shape[3], false};
    if (array->count && array->rank == 4 && could_be_channels(shape[1]))
        return (frame_shape){shape[2], shape[3], shape[1], true};
    return (frame_shape){0};
}

// Four columns or fewer are a table or a single picture, not grey frames.
static bool looks_like_frames(const cm_entry *array)
{
    return shape_of(array).channels && (array->rank == 4 || array->shape[2] > 4);
}

// The array named `choice`; or if that is "", the one that looks like frames.
static cogmap_status find_frames(const cm_array_file *file, const char *choice,
                                 const cm_stored_array **stored, cogmap_error *error)
{
    *stored =
        cm_array_file_find(file, *choice && file->archive ? choice : "frames image images rgb");
    size_t candidates = *stored != NULL;
    const bool searches = !*stored && (!*choice || !file->archive);
    for (size_t i = 0; searches && i < file->count; i++) {
        if (looks_like_frames(&file->arrays[i].layout.array)) {
            *stored = &file->arrays[i];
            candidates++;
        }
    }
    if (candidates == 1 && shape_of(&(*stored)->layout.array).channels)
        return COGMAP_OK;
    return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                   "%s: has %s of frames x height x width, with 1, 3 or 4 channels%s", file->path,
                   candidates > 1 ? "several arrays" : "no array",
                   file->archive ? "; import.frames names the one to take" : "");
}

// What white is: 1 for floats that stay within it, 65535 for 16-bit images, and otherwise 255.
static cogmap_status find_white(const cm_array_file *file, const cm_npy_layout *layout,
                                const cm_entry *array, double *white, cogmap_error *error)
{
    const double slack = 1.001; // for rounding in floats
    double low = 0, high = 0;
    for (size_t i = 0; array->type != COGMAP_UINT8 && i < array->count && !isnan(high); i++) {
        const double value = cm_entry_value(array, i);
        low = fmin(low, value);
        high = value <= high ? high : value;
    }
    const bool is_deep = layout->kind == 'u' && layout->item_size == 2 && high > 255;
    const bool is_unit = layout->kind == 'b' || (layout->kind == 'f' && high <= slack);
    *white = is_unit ? 1 : is_deep ? 65535 : 255;
    if (low >= *white * (1 - slack) && high <= *white * slack)
        return COGMAP_OK;
    return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                   "%s: the frames' values run from %g to %g; scale them to 0..1 or 0..255",
                   file->path, low, high);
}

static void convert(const cm_entry *array, frame_shape shape, double white, uint8_t *bytes)
{
    const size_t pixels = shape.height * shape.width, channels = shape.channels;
    const size_t pixel_step = shape.is_planar ? 1 : channels;
    const size_t channel_step = shape.is_planar ? pixels : 1;
    const double scale = 255 / white;
    for (size_t start = 0; start < array->count; start += pixels * channels)
        for (size_t pixel = 0; pixel < pixels; pixel++)
            for (size_t channel = 0; channel < channels; channel++)
                *bytes++ =
                    (uint8_t)(0.5 + scale * cm_entry_value(array, start + pixel * pixel_step +
                                                                      channel * channel_step));
}

static bool is_plain_bytes(const cm_npy_layout *layout)
{
    return layout->kind == 'u' && layout->item_size == 1 && !shape_of(&layout->array).is_planar;
}

// All of the frames, as bytes with the channels last.
static cogmap_status load(frame_array *self, cogmap_error *error)
{
    const cm_npy_layout *layout = &self->stored->layout;
    cm_entry array;
    CM_OWNED cm_mapping *values = NULL;
    CM_TRY(cm_array_file_read(self->file, self->stored, &array, &values, error));
    if (is_plain_bytes(layout)) {
        self->storage = cm_retain(values);
        self->first.pixels = array.data;
        return COGMAP_OK;
    }
    double white;
    CM_TRY(find_white(self->file, layout, &array, &white, error));
    CM_TRY(cm_scratch_create(array.count, &self->storage, error));
    convert(&array, shape_of(&array), white, self->storage->data);
    self->first.pixels = self->storage->data;
    return COGMAP_OK;
}

// Resize up to `most` of the frames that are left, of which the first is at `pixels`.
static cogmap_status deliver(frame_array *self, const uint8_t *pixels, size_t most,
                             cm_frame_batch *batch, cogmap_error *error)
{
    const size_t left = self->reader.count - self->done;
    cm_frame frame = self->first;
    frame.pixels = pixels;
    batch->count = CM_MIN(CM_MIN(left, batch->capacity), most);
    batch->is_last = batch->count == left;
    CM_TRY(cm_resize_frames(self->context, &frame, batch->count, batch->rgb, batch->height,
                            batch->width, error));
    self->done += batch->count;
    return COGMAP_OK;
}

static cogmap_status next_in_memory(cm_reader *reader, cm_frame_batch *batch, cogmap_error *error)
{
    frame_array *self = (frame_array *)reader;
    if (self->file && !self->storage)
        CM_TRY(load(self, error));
    const size_t size = self->first.height * self->first.stride;
    return deliver(self, self->first.pixels + self->done * size,
                   BYTES_A_BATCH / size + self->context->threads, batch, error);
}

// The storage holds one batch, so the file may exceed memory.
static cogmap_status next_in_file(cm_reader *reader, cm_frame_batch *batch, cogmap_error *error)
{
    frame_array *self = (frame_array *)reader;
    const size_t size = self->first.height * self->first.stride;
    const size_t most = (BYTES_A_READ / size + 1) * self->context->threads;
    const size_t count = CM_MIN(reader->count - self->done, most);
    if (!self->storage)
        CM_TRY(cm_scratch_create(count * size, &self->storage, error));
    CM_TRY(cm_file_read_at(self->file->file, self->stored->layout.data_offset + self->done * size,
                           self->storage->data, count * size, error));
    return deliver(self, self->storage->data, count, batch, error);
}

static void destroy(void *object)
{
    const frame_array *self = object;
    cm_release(self->storage);
    cm_release(self->file);
}

cogmap_status cm_open_pixels(cogmap_context *context, cm_frame first, size_t count,
                             cm_reader **reader, cogmap_error *error)
{
    frame_array *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->reader.next = next_in_memory, self->reader.count = count;
    self->context = context, self->first = first;
    *reader = &self->reader;
    return COGMAP_OK;
}

cogmap_status cm_open_frame_array(const cm_frame_file *file, cm_reader **reader,
                                  cogmap_error *error)
{
    CM_OWNED cm_reader *opened = NULL;
    CM_TRY(cm_open_pixels(file->context, (cm_frame){0}, 0, &opened, error));
    frame_array *self = (frame_array *)opened;
    CM_TRY(cm_array_file_open(file->path, &self->file, error));
    CM_TRY(find_frames(self->file, file->choice, &self->stored, error));
    const cm_npy_layout *layout = &self->stored->layout;
    const frame_shape shape = shape_of(&layout->array);
    const cogmap_pixel_format format = shape.channels == 1   ? COGMAP_PIXELS_GREY
                                       : shape.channels == 3 ? COGMAP_PIXELS_RGB
                                                             : COGMAP_PIXELS_RGBA;
    self->first = (cm_frame){(const uint8_t *)"", shape.height, shape.width,
                             shape.width * shape.channels, format};
    CM_TRY(cm_error_at(error, cm_frame_check(&self->first, error), "%s", file->path));
    if (!self->file->archive && is_plain_bytes(layout) && !layout->is_fortran)
        opened->next = next_in_file;
    opened->count = layout->array.shape[0];
    *reader = cm_retain(opened);
    return COGMAP_OK;
}
