// Odometry and compass, as the networks that use them take them. Nothing here reads a pose.
#pragma once

#include "data/dataset.h"

/** Until a data set or model.scale says otherwise, in the odometry's unit. */
#define CM_DEFAULT_SCALE 32.0

/** A displacement in the body frame of the frame before, and the compass heading at its end. */
typedef struct {
    double ahead, left, heading;
} cm_compass_step;

/** The same along the compass's x and y. */
cm_pose cm_move_of(cm_compass_step motion, double last_heading);

/** Refuses motion that is not finite, or absurd on a map of this scale. Real time. */
cogmap_status cm_check_motion(cm_compass_step motion, double scale, cogmap_error *error);

/** The data set must have odometry and a compass. An unknown step is given as none. */
cm_compass_step cm_motion_at(const cogmap_dataset *dataset, size_t frame);

/** A view, not to be retained, in which each unknown step starts an episode. Check the arena. */
const cogmap_dataset *cm_split_at_unknown_motion(const cogmap_dataset *dataset, cm_arena *arena);

/** Requires motion, and checks that of every frame. */
cogmap_status cm_check_all_motion(const cogmap_dataset *dataset, double scale, cogmap_error *error);

/** Dead reckoning. It drifts, so only the difference of two frames within reach means anything. */
typedef struct {
    cm_pose *poses;
    double scale; // how far apart frames typically get, however long the wait
    size_t reach; // the frames that it takes to get nearly that far
} cm_path;

/** Fill in a path. If its scale is 0, measure that too. */
cogmap_status cm_reckon(const cogmap_dataset *dataset, cm_arena *arena, cm_path *path,
                        cogmap_error *error);

/** The displacement between any two frames of an episode, and the heading at the second. */
static inline cm_pose cm_path_move(const cm_path *path, size_t from, size_t to)
{
    const cm_pose start = path->poses[from], end = path->poses[to];
    return (cm_pose){end.x - start.x, end.y - start.y, end.yaw};
}

/** As two floats, in scales. */
static inline void cm_write_displacement(cm_pose move, double scale, float *values)
{
    values[0] = (float)(move.x / scale);
    values[1] = (float)(move.y / scale);
}
