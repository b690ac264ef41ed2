// What the decoders of PNG and JPEG share.
#pragma once

#include "io/image.h"
#include "io/orientation.h"

/** An image on its way from a file into a reader's buffer. */
typedef struct {
    cm_image_reader *reader;
    cm_bytes file;
    size_t least_height, least_width; // upright; a decoder may shrink it that far
    size_t height, width;             // as stored
    cm_orientation_tag tag;
    cogmap_error *error;
} cm_decoding;

/** Set the image's size, and make room for that many pixels of `channels` bytes. */
cogmap_status cm_decoding_reserve(cm_decoding *decoding, size_t height, size_t width,
                                  size_t channels);

/** Take the tag from EXIF data, which starts with "Exif" and two NULs, if that has one. */
void cm_decoding_read_exif(cm_decoding *decoding, cm_bytes exif);

cogmap_status cm_decode_png(cm_decoding *decoding);
cogmap_status cm_decode_jpeg(cm_decoding *decoding);
