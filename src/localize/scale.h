// The scale of odometry, or the pace of a camera, from where frames place it. Real time.
#pragma once

#include "localize/lattice.h"

/** How much farther the camera is seen to go than it is reckoned to. All 0 at first. */
typedef struct {
    double log_ratio, legs;
    double has_begun;      // a leg; 1 or 0
    cm_pose start, latest; // where it was seen
    cm_step reckoned;      // since the start
    cm_step unseen;        // since the latest
} cm_scale_estimate;

/** Take in a step, and where a frame then clearly placed the camera, or NULL. */
void cm_estimate_scale(cm_scale_estimate *estimate, const cm_lattice *lattice, cm_step step,
                       const cm_pose *seen);
