// From a verified graph to every frame's pose, in one frame of reference.
#pragma once

#include "slam/verification.h"

typedef struct {
    cm_pose *poses, *dead_reckoning; // for each frame
    size_t anchors;
    size_t adrift; // the first frame that no anchor places, or SIZE_MAX
    bool has_unit;
} cm_trajectory;

/**
 * Solve the graph, in the coordinates of the data set's poses if it is `anchored`, or else from the
 * first frame. Components that nothing places are set side by side, so that none overlaps another.
 * Anchored components become one in the verdict. Can be cancelled.
 */
cogmap_status cm_place_frames(const cogmap_context *context, const cogmap_dataset *dataset,
                              bool anchored, const cm_chain *chain, cm_verdict *verdict,
                              cm_arena *arena, cm_trajectory *trajectory, cogmap_error *error);
