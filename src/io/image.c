#include <libexif/exif-data.h>

#include "io/codec.h"

cogmap_status cm_decoding_reserve(cm_decoding *decoding, size_t height, size_t width,
                                  size_t channels)
{
    cm_image_reader *reader = decoding->reader;
    if (CM_MAX(height, width) > CM_MAX_IMAGE_SIDE || height * width > CM_MAX_IMAGE_PIXELS)
        return CM_FAIL(decoding->error, COGMAP_ERROR_FORMAT,
                       "is %zu x %zu pixels; the limits are %d a side and %zu in all", height,
                       width, CM_MAX_IMAGE_SIDE, CM_MAX_IMAGE_PIXELS);
    decoding->height = height, decoding->width = width;
    return CM_RESERVE(&reader->arena, reader->pixels, reader->capacity, height * width * channels)
               ? COGMAP_OK
               : CM_OUT_OF_MEMORY(decoding->error);
}

void cm_decoding_read_exif(cm_decoding *decoding, cm_bytes exif)
{
    static const cm_orientation_tag tags[] = {
        [2] = {0, 1, 0}, [3] = {0, 1, 1}, [4] = {0, 0, 1}, [5] = {1, 0, 0},
        [6] = {1, 1, 0}, [7] = {1, 1, 1}, [8] = {1, 0, 1},
    };
    ExifData *data = cm_starts_with(exif, "Exif") ? exif_data_new() : NULL;
    if (!data)
        return;
    exif_data_unset_option(data, EXIF_DATA_OPTION_FOLLOW_SPECIFICATION); // which adds entries
    exif_data_load_data(data, exif.data, (unsigned)exif.size);
    const ExifEntry *entry = exif_content_get_entry(data->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION);
    const ExifByteOrder order = exif_data_get_byte_order(data);
    const size_t value = !entry || entry->size < 2 ? 0
                         : entry->size == 4 && entry->format == EXIF_FORMAT_LONG
                             ? exif_get_long(entry->data, order)
                             : exif_get_short(entry->data, order);
    if (value && value < CM_COUNT(tags))
        decoding->tag = tags[value];
    exif_data_unref(data);
}

static cogmap_status decode(cm_decoding *decoding)
{
    if (cm_starts_with(decoding->file, "\xff\xd8"))
        return cm_decode_jpeg(decoding);
    if (cm_starts_with(decoding->file, "\x89PNG"))
        return cm_decode_png(decoding);
    return CM_FAIL(decoding->error, COGMAP_ERROR_FORMAT, "cannot be decoded: it is %s",
                   decoding->file.size ? "neither PNG nor JPEG" : "empty");
}

cogmap_status cm_image_read(cm_image_reader *reader, const char *path, size_t height, size_t width,
                            cm_decoded_image *image, cogmap_error *error)
{
    CM_SCRATCH(arena);
    cm_decoding stored = {reader, .least_height = height, .least_width = width, .error = error};
    CM_TRY(cm_file_read(path, CM_MAX_IMAGE_BYTES, arena, &stored.file, error));
    CM_TRY(cm_error_at(error, decode(&stored), "%s", path));
    const cm_orientation_tag tag = stored.tag;
    *image = tag.transposes ? (cm_decoded_image){reader->pixels, stored.width, stored.height}
                            : (cm_decoded_image){reader->pixels, stored.height, stored.width};
    if (!tag.transposes && !tag.mirrors_x && !tag.mirrors_y)
        return COGMAP_OK;
    const uint8_t *copy = cm_arena_copy(arena, reader->pixels, stored.height * stored.width, 3);
    CM_TRY(cm_arena_check(arena, error));
    cm_turn_upright(tag, copy, 3 * stored.width, reader->pixels, image->height, image->width);
    return COGMAP_OK;
}

void cm_image_reader_free(cm_image_reader *reader)
{
    cm_arena_free(&reader->arena);
    *reader = (cm_image_reader){0};
}
