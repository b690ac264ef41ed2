// Which revisits to believe. Places can look the same, so appearance alone is never enough.
#pragma once

#include "slam/revisits.h"

typedef struct {
    cm_pose_graph graph; // the chain's edges, then the revisits; with room for an anchor a keyframe
    size_t *components;  // for each keyframe, the first that it is connected to
    size_t candidates;
    size_t lookalikes; // keyframes that match a place where the motion shows that they cannot be
} cm_verdict;

/** The arrays are in the arena. Can be cancelled. */
cogmap_status cm_verify_revisits(const cogmap_context *context, const cm_chain *chain,
                                 const cm_revisit *revisits, cm_arena *arena, cm_verdict *verdict,
                                 cogmap_error *error);
