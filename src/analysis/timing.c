#include "analysis/timing.h"

#include <stdlib.h>

#include "analysis/space.h"
#include "analysis/statistics.h"
#include "data/check.h"

// An interval is a pause if it is over a second, and this many times the intervals' 90th
// percentile.
enum {
    PAUSE_RATIO = 10
};

typedef struct {
    int64_t episode, time, row;
} stamp;

static int by_episode_and_time(const void *first, const void *second)
{
    const stamp *a = first, *b = second;
    if (a->episode != b->episode)
        return a->episode < b->episode ? -1 : 1;
    if (a->time != b->time)
        return a->time < b->time ? -1 : 1;
    return a->row < b->row ? -1 : 1;
}

static cm_pose pose_of_row(const cm_walk_arrays *arrays, size_t row)
{
    const size_t columns = arrays->pose_columns;
    const double *pose = arrays->poses + row * columns;
    return (cm_pose){pose[0], columns > 1 ? pose[1] : 0, columns > 2 ? pose[2] : NAN};
}

static double path_length(const cm_walk_arrays *arrays, const double period[2], const stamp *stamps)
{
    double length = 0, last[2] = {NAN, NAN};
    for (size_t i = 0; i < arrays->frames; i++) {
        const cm_pose pose = pose_of_row(arrays, (size_t)stamps[i].row);
        if (!isfinite(pose.x + pose.y))
            continue;
        length += fmax(0, cm_length(cm_displacement(period, last, (double[]){pose.x, pose.y})));
        last[0] = pose.x, last[1] = pose.y;
    }
    return length;
}

// Times go back if the rows are out of order, but also if several sessions each have a clock of
// their own. Sorting makes the path shorter in the first case, and far longer in the second.
static const stamp *order_rows(const cm_walk_arrays *arrays, const double period[2],
                               cm_arena *arena)
{
    stamp *given = CM_NEW(arena, stamp, arrays->frames);
    bool goes_back = false;
    for (size_t i = 0; given && i < arrays->frames; i++) {
        given[i] = (stamp){arrays->episodes ? arrays->episodes[i] : 0,
                           arrays->times ? arrays->times[i] : 0, (int64_t)i};
        goes_back |=
            i > 0 && given[i].episode == given[i - 1].episode && given[i].time < given[i - 1].time;
    }
    stamp *sorted = goes_back ? cm_arena_copy(arena, given, arrays->frames, sizeof *given) : NULL;
    if (!sorted)
        return given;
    qsort(sorted, arrays->frames, sizeof *sorted, by_episode_and_time);
    return path_length(arrays, period, sorted) <= 2 * path_length(arrays, period, given) ? sorted
                                                                                         : given;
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

static cogmap_status read_poses(const cm_walk_arrays *arrays, const cm_walk *walk, cm_pose *poses,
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
    return arrays->are_checked
               ? COGMAP_OK
               : cm_check_poses(arrays->config, poses, walk->starts_episode, walk->frames, error);
}

cogmap_status cm_time_frames(const cm_walk_arrays *arrays, const double period[2], cm_arena *arena,
                             cm_arena *scratch, cm_walk *walk, cm_pose **poses, cogmap_error *error)
{
    const stamp *stamps = order_rows(arrays, period, scratch);
    *poses = CM_NEW(scratch, cm_pose, walk->frames);
    walk->rows = CM_NEW(arena, int64_t, walk->frames);
    walk->starts_episode = CM_NEW(arena, bool, walk->frames);
    walk->weights = CM_NEW(arena, float, walk->frames);
    walk->seconds = arrays->times ? CM_NEW(arena, double, walk->frames) : NULL;
    CM_TRY(cm_arena_check(scratch, error));
    CM_TRY(cm_arena_check(arena, error));
    for (size_t i = 0; i < walk->frames; i++) {
        walk->rows[i] = stamps[i].row;
        walk->starts_episode[i] = i == 0 || stamps[i].episode != stamps[i - 1].episode ||
                                  stamps[i].time < stamps[i - 1].time;
        if (walk->seconds)
            walk->seconds[i] =
                1e-9 * (double)(int64_t)((uint64_t)stamps[i].time - (uint64_t)stamps[0].time);
    }
    walk->first_time = walk->frames ? stamps->time : 0;
    if (walk->seconds)
        find_pauses(walk);
    if (walk->seconds && walk->interval > 0)
        weigh_frames(walk);
    else
        for (size_t i = 0; i < walk->frames; i++)
            walk->weights[i] = 1;
    return read_poses(arrays, walk, *poses, error);
}
