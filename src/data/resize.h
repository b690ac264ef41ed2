// A camera's frame to RGB bytes of another size.
#pragma once

#include <cogmap/dataset.h>

#include "tensor/dispatch.h"

#define CM_MAX_FRAME_SIDE 32768

typedef struct {
    const uint8_t *pixels;
    size_t height, width;
    size_t stride; // bytes from one row to the next
    cogmap_pixel_format format;
} cm_frame;

static inline size_t cm_pixel_size(cogmap_pixel_format format)
{
    return format == COGMAP_PIXELS_GREY ? 1 : format == COGMAP_PIXELS_RGBA ? 4 : 3;
}

/** RGB with no gap between rows, as data sets hold it. */
static inline cm_frame cm_rgb_frame(const uint8_t *pixels, size_t height, size_t width)
{
    return (cm_frame){pixels, height, width, width * 3, COGMAP_PIXELS_RGB};
}

/** Check a frame that a caller described. Real time. */
cogmap_status cm_frame_check(const cm_frame *frame, cogmap_error *error);

typedef void cm_resize_kernel(const cm_frame *frame, uint8_t *rgb, size_t height, size_t width);
CM_DECLARE_KERNEL(cm_resize_kernel, cm_resize);

/** Each new pixel is the mean of the area that it covers. Alpha is ignored. Real time. */
static inline void cm_resize(cm_isa isa, const cm_frame *frame, uint8_t *rgb, size_t height,
                             size_t width)
{
    cm_dispatch(isa, cm_resize)(frame, rgb, height, width);
}

/** Resize `count` frames that follow `first` with no gap, on the threads. Can be cancelled. */
cogmap_status cm_resize_frames(cogmap_context *context, const cm_frame *first, size_t count,
                               uint8_t *rgb, size_t height, size_t width, cogmap_error *error);
