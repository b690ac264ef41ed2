// New views of a frame, as a camera might have seen it from nearby or in another light.
#pragma once

#include "core/random.h"
#include "model/colours.h"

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

/** A warp that only standardises. */
cm_warp cm_plain_warp(const cm_colours *colours);

/** Add a random step of the camera, with no turn. A strength of 1 suits another lane of a road. */
void cm_warp_move(cm_warp *warp, double strength, cm_random *random);

/** Add a random change of exposure, tint and haze, and noise. */
void cm_warp_relight(cm_warp *warp, double strength, cm_random *random);

/** Uniform within +- most. */
static inline float cm_up_to(cm_random *random, double most)
{
    return (float)cm_random_between(random, -most, most);
}
