// Frames that are each a PNG or JPEG file.
#include "data/reader.h"
#include "io/image.h"

enum {
    IMAGES_A_THREAD = 64 // in a batch
};

typedef struct {
    cm_image_reader decoder;
    size_t failed_frame; // the first of this batch, if `error` has a status
    cogmap_error error;
} worker_state;

typedef struct {
    cm_reader reader;
    cogmap_context *context;
    const char *const *paths;
    size_t done;
    const cm_frame_batch *batch;
    worker_state *workers;
} image_files;

static void destroy(void *object)
{
    image_files *self = object;
    for (size_t i = 0; self->workers && i < self->context->threads; i++)
        cm_image_reader_free(&self->workers[i].decoder);
}

static void decode(void *state, size_t index, size_t worker)
{
    const image_files *self = state;
    const size_t height = self->batch->height, width = self->batch->width;
    worker_state *own = &self->workers[worker];
    cm_decoded_image image;
    cogmap_error error;
    if (cm_check_cancelled(self->context, &error) == COGMAP_OK &&
        cm_image_read(&own->decoder, self->paths[self->done + index], height, width, &image,
                      &error) == COGMAP_OK) {
        const cm_frame frame = cm_rgb_frame(image.pixels, image.height, image.width);
        cm_resize(self->context->isa, &frame, cm_batch_frame(self->batch, index), height, width);
    } else if (!own->error.status || index < own->failed_frame) {
        own->error = error;
        own->failed_frame = index;
    }
}

// Reports the earliest failure, whichever thread met it.
static cogmap_status next(cm_reader *reader, cm_frame_batch *batch, cogmap_error *error)
{
    image_files *self = (image_files *)reader;
    const size_t threads = self->context->threads, left = reader->count - self->done;
    batch->count = CM_MIN(CM_MIN(left, batch->capacity), IMAGES_A_THREAD * threads);
    batch->is_last = batch->count == left;
    self->batch = batch;
    for (size_t i = 0; i < threads; i++)
        self->workers[i].error.status = COGMAP_OK;
    cm_parallel_for(self->context, batch->count, decode, self);

    const worker_state *earliest = NULL;
    for (const worker_state *worker = self->workers; worker < self->workers + threads; worker++)
        if (worker->error.status && (!earliest || worker->failed_frame < earliest->failed_frame))
            earliest = worker;
    if (earliest)
        return CM_FAIL(error, earliest->error.status, "%s", earliest->error.message);
    self->done += batch->count;
    return COGMAP_OK;
}

cogmap_status cm_open_images(cogmap_context *context, const char *const *paths, size_t count,
                             cm_reader **reader, cogmap_error *error)
{
    image_files *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->reader.next = next, self->reader.count = count;
    self->context = context, self->paths = paths;
    self->workers = CM_NEW(&self->reader.object.arena, worker_state, context->threads);
    const cogmap_status status = cm_arena_check(&self->reader.object.arena, error);
    return CM_DELIVER(status, &self->reader, reader);
}
