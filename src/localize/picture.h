// Kernels on the small pictures that the network sees, whose pixels are three floats.
#pragma once

#include "data/resize.h"

/** A new view of a frame. Both have coordinates from -1 to 1, with x to the right and y down. */
typedef struct {
    float homography[3][3]; // from the view's (x, y, 1) to the frame's; beyond it lies its mirror
    float colour[3][4];     // from the frame's (r, g, b, 1), in bytes
    float noise;            // the most that is added to or taken from a value
    uint64_t noise_key;
} cm_warp;

/** The frame is RGB, and at least 2 x 2. */
typedef void cm_warp_kernel(const cm_frame *frame, const cm_warp *warp, size_t height, size_t width,
                            float *view);
CM_DECLARE_KERNEL(cm_warp_kernel, cm_warp_frame);

/**
 * How unlike two pictures are: 0 if they are the same, and 1 if they are unrelated or blank. The
 * number of pixels is a multiple of CM_PADDING.
 */
typedef float cm_picture_change_kernel(const float *before, const float *after, size_t pixels);
CM_DECLARE_KERNEL(cm_picture_change_kernel, cm_picture_change);
