// Odometry and compass, as the networks that use them take them. Nothing here reads a pose.
#pragma once

#include "data/dataset.h"

/** Until a data set or model.scale says otherwise, in the odometry's unit. */
#define CM_DEFAULT_SCALE 32.0

/** A displacement along the compass's x and y, and the heading at its end. */
typedef struct {
    double x, y, heading;
} cm_move;

/** `motion` is dx and dy in the body frame of a frame with `last_heading`, and the new heading. */
cm_move cm_move_of(const double motion[3], double last_heading);

/** Refuses motion that is not finite, or absurd on a map of this scale. Real time. */
cogmap_status cm_check_motion(const double motion[3], double scale, cogmap_error *error);

/** A frame's motion in that form. The data set must have odometry and a compass. */
void cm_motion_at(const cogmap_dataset *dataset, size_t frame, double motion[3]);

/** Requires motion, and checks that of every frame. */
cogmap_status cm_check_all_motion(const cogmap_dataset *dataset, double scale, cogmap_error *error);

/** Dead reckoning. It drifts, so only the difference of two frames within reach means anything. */
typedef struct {
    double (*points)[2];
    double scale; // how far apart frames typically get, however long the wait
    size_t reach; // the frames that it takes to get nearly that far
} cm_track;

/** With a `scale` of 0, measure it. */
cogmap_status cm_track_create(const cogmap_dataset *dataset, double scale, cm_arena *arena,
                              cm_track *track, cogmap_error *error);

/** The move between any two frames of an episode. */
cm_move cm_track_move(const cm_track *track, const cogmap_dataset *dataset, size_t from, size_t to);

/**
 * The share of the past that the frame after a move replaces, if it fades over `memory` scales of
 * path. So a frame counts for the ground that it covers, whatever the speed, and a pause for
 * little.
 */
float cm_renewal(cm_move move, double scale, double memory);

/** Write a move as two floats of displacement in scales, and two for its heading. */
void cm_write_displacement(cm_move move, double scale, float *values);
void cm_write_heading(cm_move move, float *values);
