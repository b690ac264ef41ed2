// How a camera moved between two frames, by aligning them directly. The camera is taken to look
// about level, over flat ground on which things stand at distances that are found with the motion.
#pragma once

#include "core/pose.h"
#include "data/resize.h"

enum {
    CM_PYRAMID_SIDE = 64, // then 32, then 16
    CM_PYRAMID_PIXELS = 64 * 64 + 32 * 32 + 16 * 16,
    CM_PYRAMID_CONTRAST = 40 // the deviation of the bytes, where there is texture
};

/** Grey, with its local contrast normalised. A word holds a pixel's block of 2 x 2 signed bytes. */
typedef struct {
    int32_t blocks[CM_PYRAMID_PIXELS];
    float contrast; // 0 for a blank frame, and near 1 for one with texture everywhere
} cm_pyramid;

/** In the frame's coordinates, which run from -1 to 1, to the right and down. */
typedef struct {
    double focal_length; // 1 / tan(half the horizontal field of view)
    double horizon;
    double sideways; // how far to the side a step may go, as on wheels; 0 if that is not known
} cm_camera_model;

/** A field of view of 70 degrees. With a wrong one, turns keep their sign and are in proportion. */
#define CM_USUAL_CAMERA ((cm_camera_model){.focal_length = 1.428})

typedef struct {
    cm_step step; // its unit is the distance to ground that is seen 1 below the horizon
    double fit;   // how well the aligned frames correlate: 0.1 by chance, and 0.3 for a true match
    double shift; // how far the picture moved, on average
} cm_image_motion;

/** Real time, as is the next. */
typedef void cm_pyramid_kernel(const cm_frame *frame, cm_pyramid *pyramid);
CM_DECLARE_KERNEL(cm_pyramid_kernel, cm_build_pyramid);

/**
 * The motion from `before` to `after`. Turns of up to about half the field of view are searched.
 * `guess` is a motion like it, such as the one before; if that is NaN, the search is wider.
 */
typedef cm_image_motion cm_align_kernel(const cm_camera_model *camera, const cm_pyramid *before,
                                        const cm_pyramid *after, cm_step guess);
CM_DECLARE_KERNEL(cm_align_kernel, cm_align_frames);
