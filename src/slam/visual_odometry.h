// The steps between keyframes, from alignments of which some have failed.
#pragma once

#include "slam/pose_graph.h"
#include "slam/sensors.h"

/** For each step, in the map's unit: the `step` and the variances of an edge. Check the arena. */
cm_edge *cm_smooth_image_steps(const cm_sensors *sensors, const cm_measured_step *steps,
                               size_t count, cm_arena *arena);
