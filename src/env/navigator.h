// What picks the way of a walk. Its position runs on past the seam of a world that wraps.
#pragma once

#include "env/planner.h"
#include "env/walk_options.h"

/** A smooth random signal with a standard deviation of 1. */
typedef struct {
    double rough, smooth;
} cm_drift;

double cm_drift_next(cm_drift *drift, cm_random *random);

typedef struct {
    const cm_walk_params *params;
    cm_occupancy_grid grid;
    cm_planner planner;
    size_t target; // among the planner's points; always in plain sight

    cm_random random;
    cm_point position;
    double heading, turn; // of travel, and its latest change
    double yaw;           // of the camera
    cm_drift speed_drift, gaze_drift, heading_drift;
} cm_navigator;

cogmap_status cm_navigator_create(cm_arena *arena, const cm_world *world,
                                  const cm_walk_params *params, cm_navigator *self,
                                  cogmap_error *error);

/** Begin an episode at a random place. */
void cm_navigator_start(cm_navigator *self, cm_random random);

void cm_navigator_step(cm_navigator *self);

/** `from`, turned towards `to` by no more than walk.turn_rate. */
double cm_turn_towards(double from, double to, const cm_walk_params *params);
