// Poses along a path that the user supplies.
#pragma once

#include "env/walk_options.h"
#include "env/world.h"

typedef struct {
    cm_pose *poses;
    size_t count;
    bool has_yaw;
} cm_walk_path;

cogmap_status cm_walk_path_from_array(cm_arena *arena, const double *points, size_t count,
                                      size_t columns, cm_walk_path *path, cogmap_error *error);

/** Rows with no position are left out. The file's yaws are used if it has them all. */
cogmap_status cm_walk_path_from_file(cm_arena *arena, const cogmap_config *config, const char *file,
                                     cm_walk_path *path, cogmap_error *error);

/**
 * Fit and resample the path as `params` ask, keep at most `most` poses, and give them a yaw.
 * A path that leaves the world or runs into an obstacle is refused.
 */
cogmap_status cm_walk_path_lay_out(cm_arena *arena, const cm_world *world,
                                   const cm_walk_params *params, size_t most, cm_random *random,
                                   cm_walk_path *path, cogmap_error *error);
