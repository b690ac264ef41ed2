// PNG and JPEG. Without codecs, these fail as unsupported.
#pragma once

#include "io/file.h"

#define CM_IMAGE_EXTENSIONS ".png .jpg .jpeg"
#define CM_MAX_IMAGE_BYTES ((size_t)512 << 20)
#define CM_MAX_IMAGE_SIDE 32768
#define CM_MAX_IMAGE_PIXELS ((size_t)1 << 27)

/** RGB with no gap between rows. */
typedef struct {
    const uint8_t *pixels;
    size_t height, width;
} cm_decoded_image;

/** Keeps its buffer from one image to the next. Ready for use when zeroed. */
typedef struct {
    cm_arena arena;
    uint8_t *pixels;
    size_t capacity;
} cm_image_reader;

/**
 * Decode a file, whatever its name says, and turn it upright as its EXIF data says; the image lasts
 * until the next call. A JPEG may come shrunk, which is much faster, but to no less than `height` x
 * `width`. Alpha is ignored.
 */
cogmap_status cm_image_read(cm_image_reader *reader, const char *path, size_t height, size_t width,
                            cm_decoded_image *image, cogmap_error *error);
void cm_image_reader_free(cm_image_reader *reader);

/** Encode RGB pixels as a PNG file that lives in the arena. */
cogmap_status cm_png_encode(const uint8_t *rgb, size_t height, size_t width, cm_arena *arena,
                            cm_bytes *png, cogmap_error *error);
