#include "analysis/timing.h"

#include <stdlib.h>

#include "analysis/statistics.h"
#include "data/check.h"
#include "data/row_order.h"

// An interval is a pause if it is over a second, and this many times the intervals' 90th
// percentile.
enum {
    PAUSE_RATIO = 10
};

static cm_pose pose_of_row(const cm_walk_arrays *arrays, size_t row)
{
    const size_t columns = arrays->pose_columns;
    const double *pose = arrays->poses + row * columns;
    return (cm_pose){pose[0], columns > 1 ? pose[1] : 0, columns > 2 ? pose[2] : NAN};
}

static void find_pauses(cm_walk *walk)
{
    float *intervals = walk->weights; // which are not yet needed
    size_t count = 0;
    for (size_t i = 1; i < walk->frames; i++)
        if (!walk->starts_episode[i] && walk->seconds[i] > walk->seconds[i - 1])
            intervals[count++] = (float)(walk->seconds[i] - walk->seconds[i - 1]);
    if (count == 0)
        return;
    const double longest =
        fmax(1, PAUSE_RATIO * cm_select_rank(intervals, count, (count - 1) * 9 / 10));
    walk->interval = cm_quantile(intervals, count, 0.5);
    for (size_t i = 1; i < walk->frames; i++)
        walk->starts_episode[i] |= walk->seconds[i] - walk->seconds[i - 1] > longest;
}

static double interval_before(const cm_walk *walk, size_t frame)
{
    return frame == walk->frames || walk->starts_episode[frame]
               ? walk->interval
               : walk->seconds[frame] - walk->seconds[frame - 1];
}

// A frame lasts from halfway to the one before until halfway to the next. Equal stamps share that.
static void weigh_frames(cm_walk *walk)
{
    for (size_t first = 0, end = 1; first < walk->frames; first = end++) {
        while (interval_before(walk, end) == 0)
            end++;
        const double duration = (interval_before(walk, first) + interval_before(walk, end)) / 2;
        const double weight = duration / (walk->interval * (double)(end - first));
        for (size_t i = first; i < end; i++) // even sampling gives exactly 1, however stamps round
            walk->weights[i] = fabs(weight - 1) < 1e-4 ? 1 : (float)weight;
    }
}

static cogmap_status read_poses(const cm_walk_arrays *arrays, cm_walk *walk, cm_pose *poses,
                                cogmap_error *error)
{
    for (size_t i = 0; i < walk->frames; i++) {
        const cm_pose pose = poses[i] = pose_of_row(arrays, (size_t)walk->rows[i]);
        const double largest = fmax(fmax(fabs(pose.x), fabs(pose.y)), fabs(pose.yaw));
        if (isnan(pose.x) || isnan(pose.y))
            poses[i] = (cm_pose){NAN, NAN, NAN};
        else if (largest > CM_LARGEST_VALUE)
            return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                           "the pose of frame %zu holds %g; mark a missing pose with NaN",
                           (size_t)walk->rows[i], largest);
    }
    walk->origin = CM_NO_ORIGIN;
    if (!arrays->are_checked)
        CM_TRY(cm_check_poses(arrays->config, poses, walk->starts_episode, walk->frames,
                              &walk->origin, error));
    for (size_t i = 0; arrays->origin && i < walk->frames; i++)
        poses[i] = cm_pose_rebase(poses[i], walk->origin, *arrays->origin);
    return COGMAP_OK;
}

cogmap_status cm_time_frames(const cm_walk_arrays *arrays, cm_arena *arena, cm_arena *scratch,
                             cm_walk *walk, cm_pose **poses, cogmap_error *error)
{
    const size_t columns = arrays->pose_columns;
    const cm_row_keys keys = {walk->frames,
                              arrays->episodes,
                              arrays->times,
                              .x = arrays->poses,
                              .y = columns > 1 ? arrays->poses + 1 : NULL,
                              .stride = columns};
    cm_row_order order;
    CM_TRY(cm_find_row_order(&keys, scratch, &order, error));
    *poses = CM_NEW(scratch, cm_pose, walk->frames);
    walk->rows = CM_NEW(arena, int64_t, walk->frames);
    walk->starts_episode = CM_NEW(arena, bool, walk->frames);
    walk->weights = CM_NEW(arena, float, walk->frames);
    walk->seconds = arrays->times ? CM_NEW(arena, double, walk->frames) : NULL;
    CM_TRY(cm_arena_check(scratch, error));
    CM_TRY(cm_arena_check(arena, error));
    for (size_t i = 0; i < walk->frames; i++) {
        const size_t row = order.rows ? order.rows[i] : i;
        walk->rows[i] = (int64_t)row;
        walk->starts_episode[i] =
            i == 0 || (order.episodes && order.episodes[i] != order.episodes[i - 1]);
        if (!walk->seconds)
            continue;
        walk->first_time = i == 0 ? arrays->times[row] : walk->first_time;
        walk->seconds[i] =
            1e-9 * (double)(int64_t)((uint64_t)arrays->times[row] - (uint64_t)walk->first_time);
    }
    if (walk->seconds)
        find_pauses(walk);
    if (walk->seconds && walk->interval > 0)
        weigh_frames(walk);
    else
        for (size_t i = 0; i < walk->frames; i++)
            walk->weights[i] = 1;
    return read_poses(arrays, walk, *poses, error);
}
