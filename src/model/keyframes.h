// Frames that are spread evenly along the way, however a recording pauses or crawls.
#pragma once

#include "data/dataset.h"

/** Each episode's first frame is one. Keyframe i stands for the frames up to keyframe i + 1. */
typedef struct {
    size_t count;
    size_t *frames;     // rising, and then the data set's count
    cm_range *episodes; // in keyframes
} cm_keyframes;

/**
 * From the pictures alone: of the frames that differ from the last, one in every `stride`. With a
 * stride of 0 it follows the pace at which the view changes. Can be cancelled.
 */
cogmap_status cm_choose_keyframes(cogmap_context *context, const cogmap_dataset *dataset,
                                  size_t stride, cm_arena *arena, cm_keyframes *keyframes,
                                  cogmap_error *error);
