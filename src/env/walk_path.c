#include "env/walk_path.h"

#include "data/log.h"
#include "env/navigator.h"

#define LARGEST_VALUE 1e12

cogmap_status cm_walk_path_from_array(cm_arena *arena, const double *points, size_t count,
                                      size_t columns, cm_walk_path *path, cogmap_error *error)
{
    if (count < 1 || columns < 2 || columns > 3)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "a path needs at least one row of x, y or of x, y, yaw, not %zu x %zu",
                       count, columns);
    for (size_t i = 0; i < count * columns; i++)
        if (!(fabs(points[i]) < LARGEST_VALUE))
            return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                           "row %zu of the path holds %g; leave such rows out", i / columns,
                           points[i]);
    *path = (cm_walk_path){CM_NEW(arena, cm_pose, count), count, columns == 3};
    for (size_t i = 0; path->poses && i < count; i++, points += columns)
        path->poses[i] = (cm_pose){points[0], points[1], path->has_yaw ? points[2] : 0};
    return cm_arena_check(arena, error);
}

cogmap_status cm_walk_path_from_file(cm_arena *arena, const cogmap_config *config, const char *file,
                                     cm_walk_path *path, cogmap_error *error)
{
    cm_log log;
    const cm_conventions conventions = cm_table_conventions(config);
    CM_TRY(cm_log_read(file, &conventions, CM_LOG_POSES, arena, &log, error));
    *path = (cm_walk_path){CM_NEW(arena, cm_pose, log.count), 0, true};
    CM_TRY(cm_arena_check(arena, error));
    for (size_t row = 0; row < log.count; row++) {
        const cm_pose pose = cm_pose_from(&log.poses[3 * row]);
        if (!(fabs(pose.x) < LARGEST_VALUE && fabs(pose.y) < LARGEST_VALUE))
            continue;
        path->has_yaw = path->has_yaw && isfinite(pose.yaw);
        path->poses[path->count++] = pose;
    }
    if (path->count == 0)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: no row has a position to follow", file);
    return COGMAP_OK;
}

// One scale for both axes, so that the path keeps its shape.
static void fit(const cm_world *world, double clearance, cm_walk_path *path)
{
    cm_point low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (const cm_pose *pose = path->poses; pose < path->poses + path->count; pose++) {
        low = (cm_point){fmin(low.x, pose->x), fmin(low.y, pose->y)};
        high = (cm_point){fmax(high.x, pose->x), fmax(high.y, pose->y)};
    }
    const int *extent = world->extent;
    const double most =
        fmin(fmax(extent[1] - extent[0] - 2 * clearance - 1e-6, 0) / (high.x - low.x),
             fmax(extent[3] - extent[2] - 2 * clearance - 1e-6, 0) / (high.y - low.y));
    const double scale = isfinite(most) ? most : 0;
    for (cm_pose *pose = path->poses; pose < path->poses + path->count; pose++) {
        pose->x = (extent[0] + extent[1]) / 2.0 + scale * (pose->x - (low.x + high.x) / 2);
        pose->y = (extent[2] + extent[3]) / 2.0 + scale * (pose->y - (low.y + high.y) / 2);
    }
}

static cogmap_status resample(cm_arena *arena, const cm_world *world, double spacing, size_t most,
                              cm_walk_path *path, cogmap_error *error)
{
    double length = 0;
    for (size_t i = 1; i < path->count; i++)
        length += cm_point_length(cm_world_offset(world, path->poses[i - 1], path->poses[i]));
    const size_t count = (size_t)CM_MIN(length / spacing + 1, (double)most);
    cm_pose *poses = CM_NEW(arena, cm_pose, count);
    CM_TRY(cm_arena_check(arena, error));

    poses[0] = path->poses[0];
    size_t made = 1;
    double behind = 0;
    for (size_t i = 1; i < path->count; i++) {
        const cm_pose from = path->poses[i - 1], to = path->poses[i];
        const cm_point step = cm_world_offset(world, from, to);
        for (; made < count && (double)made * spacing <= behind + cm_point_length(step); made++) {
            const double share = ((double)made * spacing - behind) / cm_point_length(step);
            poses[made] =
                (cm_pose){from.x + share * step.x, from.y + share * step.y,
                          cm_wrap_angle(from.yaw + share * cm_wrap_angle(to.yaw - from.yaw))};
        }
        behind += cm_point_length(step);
    }
    path->poses = poses;
    path->count = made;
    return COGMAP_OK;
}

static cogmap_status check_collisions(cm_arena *arena, const cm_world *world,
                                      const cm_walk_path *path, cogmap_error *error)
{
    cm_occupancy_grid grid;
    CM_TRY(cm_occupancy_create(arena, world, 0, &grid, error));
    for (size_t i = 0; i < path->count; i++) {
        const cm_pose pose = path->poses[i];
        const cm_point back = cm_world_offset(world, pose, path->poses[i ? i - 1 : 0]);
        if (!cm_pose_is_in_range((cm_pose){pose.x, pose.y, 0}) ||
            !cm_occupancy_line_is_free(&grid, (cm_point){pose.x, pose.y},
                                       (cm_point){pose.x + back.x, pose.y + back.y}))
            return CM_FAIL(
                error, COGMAP_ERROR_ARGUMENT,
                "on its way to (%.2f, %.2f), at frame %zu, the path meets an obstacle or "
                "the edge of %s; move the path, or use walk.fit in an open world such as "
                "arena",
                pose.x, pose.y, i, world->name);
    }
    return COGMAP_OK;
}

// The camera turns towards the next pose as fast as it may, and holds still while the path does.
static void look_along(const cm_world *world, const cm_walk_params *params, cm_random *random,
                       cm_walk_path *path)
{
    double heading = 0;
    for (size_t i = path->count; i-- > 0;) {
        const cm_point step = cm_world_offset(world, path->poses[i ? i - 1 : 0], path->poses[i]);
        heading = cm_point_length(step) > 0 ? atan2(step.y, step.x) : heading;
    }
    cm_drift gaze = {0};
    path->poses[0].yaw = heading;
    for (size_t i = 1; i < path->count; i++) {
        const cm_point step =
            cm_world_offset(world, path->poses[i], path->poses[CM_MIN(i + 1, path->count - 1)]);
        heading = cm_point_length(step) > 0 ? atan2(step.y, step.x) : heading;
        const double aside = params->gaze * CM_DEGREE * cm_drift_next(&gaze, random);
        path->poses[i].yaw = cm_turn_towards(path->poses[i - 1].yaw, heading + aside, params);
    }
}

cogmap_status cm_walk_path_lay_out(cm_arena *arena, const cm_world *world,
                                   const cm_walk_params *params, size_t most, cm_random *random,
                                   cm_walk_path *path, cogmap_error *error)
{
    if (params->fit)
        fit(world, params->clearance, path);
    if (params->resample)
        CM_TRY(resample(arena, world, params->speed, most, path, error));
    path->count = CM_MIN(path->count, most);
    CM_TRY(check_collisions(arena, world, path, error));
    if (!path->has_yaw)
        look_along(world, params, random, path);
    return COGMAP_OK;
}
