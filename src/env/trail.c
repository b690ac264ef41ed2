#include "env/trail.h"

#include <cogmap/files.h>
#include <string.h>

#include "core/pose.h"
#include "core/result.h"
#include "env/agent.h"

#define LARGEST_VALUE 1e12

cogmap_status cm_trail_from_array(cm_arena *arena, const double *points, size_t count,
                                  size_t columns, cm_trail *path, cogmap_error *error)
{
    if (count < 1 || columns < 2 || columns > 3)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "a path needs at least one row of x, y or of x, y, yaw, not %zu x %zu",
                       count, columns);
    *path = (cm_trail){cm_arena_alloc(arena, count, sizeof *path->poses), count, columns == 3};
    CM_TRY(cm_arena_check(arena, error));
    for (size_t i = 0; i < count; i++) {
        for (size_t column = 0; column < columns; column++) {
            const double value = path->poses[i][column] = points[i * columns + column];
            if (!(fabs(value) < LARGEST_VALUE))
                return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                               "row %zu of the path holds %g; leave such rows out", i, value);
        }
    }
    return COGMAP_OK;
}

cogmap_status cm_trail_from_file(cm_arena *arena, const cogmap_config *config, const char *file,
                                 cm_trail *path, cogmap_error *error)
{
    cogmap_result *table;
    CM_TRY(cogmap_file_read_poses(config, file, &table, error));
    const cm_entry *poses = cm_result_find(table, "poses");
    *path = (cm_trail){cm_arena_copy(arena, poses->data, poses->shape[0], sizeof *path->poses), 0,
                       true};
    for (size_t row = 0; path->poses && row < poses->shape[0]; row++) {
        const double *pose = path->poses[row];
        if (!(fabs(pose[0]) < LARGEST_VALUE && fabs(pose[1]) < LARGEST_VALUE))
            continue;
        path->has_yaw = path->has_yaw && isfinite(pose[2]);
        memmove(path->poses[path->count++], pose, sizeof *path->poses);
    }
    cm_release(table);
    CM_TRY(cm_arena_check(arena, error));
    if (path->count == 0)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: no row has a position to follow", file);
    return COGMAP_OK;
}

// One scale for both axes, so that the path keeps its shape.
static void fit(const cm_world *world, double clearance, cm_trail *path)
{
    double middle[2], scale = INFINITY;
    for (int axis = 0; axis < 2; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < path->count; i++) {
            low = CM_MIN(low, path->poses[i][axis]);
            high = CM_MAX(high, path->poses[i][axis]);
        }
        const double side = world->extent[2 * axis + 1] - world->extent[2 * axis];
        const double room = CM_MAX(side - 2 * clearance - 1e-6, 0);
        middle[axis] = (low + high) / 2;
        scale = high > low ? CM_MIN(scale, room / (high - low)) : scale;
    }
    for (size_t i = 0; i < path->count; i++)
        for (int axis = 0; axis < 2; axis++)
            path->poses[i][axis] =
                (world->extent[2 * axis] + world->extent[2 * axis + 1]) / 2.0 +
                (isfinite(scale) ? scale * (path->poses[i][axis] - middle[axis]) : 0);
}

static cm_point step_between(const cm_world *world, const double *from, const double *to)
{
    return (cm_point){cm_world_offset(world, 0, from[0], to[0]),
                      cm_world_offset(world, 1, from[1], to[1])};
}

static double length_of(cm_point step)
{
    return cm_point_distance((cm_point){0, 0}, step);
}

static cogmap_status resample(cm_arena *arena, const cm_world *world, double spacing, size_t most,
                              cm_trail *path, cogmap_error *error)
{
    double length = 0;
    for (size_t i = 1; i < path->count; i++)
        length += length_of(step_between(world, path->poses[i - 1], path->poses[i]));
    const size_t count = (size_t)CM_MIN(length / spacing + 1, (double)most);
    double(*poses)[3] = cm_arena_alloc(arena, count, sizeof *poses);
    CM_TRY(cm_arena_check(arena, error));

    memcpy(poses[0], path->poses[0], sizeof *poses);
    size_t made = 1;
    double behind = 0;
    for (size_t i = 1; i < path->count; i++) {
        const double *from = path->poses[i - 1], *to = path->poses[i];
        const cm_point step = step_between(world, from, to);
        for (; made < count && (double)made * spacing <= behind + length_of(step); made++) {
            const double share = ((double)made * spacing - behind) / length_of(step);
            poses[made][0] = from[0] + share * step.x;
            poses[made][1] = from[1] + share * step.y;
            poses[made][2] = cm_wrap_angle(from[2] + share * cm_wrap_angle(to[2] - from[2]));
        }
        behind += length_of(step);
    }
    path->poses = poses;
    path->count = made;
    return COGMAP_OK;
}

static cogmap_status check_way(cm_arena *arena, const cm_world *world, const cm_trail *path,
                               cogmap_error *error)
{
    cm_floor_plan plan;
    CM_TRY(cm_floor_plan_create(arena, world, 0, &plan, error));
    for (size_t i = 0; i < path->count; i++) {
        const double *pose = path->poses[i];
        const cm_point back = step_between(world, pose, path->poses[i ? i - 1 : 0]);
        if (CM_MAX(fabs(pose[0]), fabs(pose[1])) > CM_MAX_POSITION ||
            CM_MAX(fabs(back.x), fabs(back.y)) > CM_MAX_POSITION ||
            !cm_floor_plan_is_clear(&plan, (cm_point){pose[0], pose[1]},
                                    (cm_point){pose[0] + back.x, pose[1] + back.y}))
            return CM_FAIL(
                error, COGMAP_ERROR_ARGUMENT,
                "on its way to (%.2f, %.2f), at frame %zu, the path meets an obstacle or "
                "the edge of %s; move the path, or use walk.fit in an open world such as "
                "arena",
                pose[0], pose[1], i, world->name);
    }
    return COGMAP_OK;
}

// The camera turns towards the next pose as fast as it may, and holds still while the path does.
static void look_along(const cm_world *world, const cm_walk_params *params, cm_random *random,
                       cm_trail *path)
{
    double heading = 0;
    for (size_t i = path->count; i-- > 0;) {
        const cm_point step = step_between(world, path->poses[i ? i - 1 : 0], path->poses[i]);
        heading = length_of(step) > 0 ? atan2(step.y, step.x) : heading;
    }
    cm_drift gaze = {0};
    path->poses[0][2] = heading;
    for (size_t i = 1; i < path->count; i++) {
        const cm_point step =
            step_between(world, path->poses[i], path->poses[CM_MIN(i + 1, path->count - 1)]);
        heading = length_of(step) > 0 ? atan2(step.y, step.x) : heading;
        const double glance = cm_radians(params->gaze) * cm_drift_next(&gaze, random);
        path->poses[i][2] = cm_turn_towards(path->poses[i - 1][2], heading + glance, params);
    }
}

cogmap_status cm_trail_lay_out(cm_arena *arena, const cm_world *world, const cm_walk_params *params,
                               size_t most, cm_random *random, cm_trail *path, cogmap_error *error)
{
    if (params->fit)
        fit(world, params->clearance, path);
    if (params->resample)
        CM_TRY(resample(arena, world, params->speed, most, path, error));
    path->count = CM_MIN(path->count, most);
    CM_TRY(check_way(arena, world, path, error));
    if (!path->has_yaw)
        look_along(world, params, random, path);
    return COGMAP_OK;
}
