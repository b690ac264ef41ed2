// The frames that a map can learn from, and what their poses say of the site.
#include "analysis/statistics.h"
#include "localize/survey.h"

#define LAP_TOLERANCE 0.05

// A heading is taken over at least this many mean steps, and median jitters of a position.
#define BASELINE_STEPS 1.5
#define BASELINE_JITTERS 3

enum {
    FEWEST_POSES = 8,
    FEWEST_LAPS = 3
};

static double distance(cm_pose a, cm_pose b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

// A jitter is the size of a second difference.
static double heading_baseline(const cm_pose *poses, size_t count, float *jitters)
{
    double path = 0;
    for (size_t i = 1; i < count; i++)
        path += distance(poses[i - 1], poses[i]);
    for (size_t i = 2; i < count; i++)
        jitters[i - 2] = (float)hypot(poses[i].x - 2 * poses[i - 1].x + poses[i - 2].x,
                                      poses[i].y - 2 * poses[i - 1].y + poses[i - 2].y);
    return fmax(BASELINE_STEPS * path / (double)count,
                BASELINE_JITTERS * cm_quantile(jitters, count - 2, 0.5));
}

// Waypoints lie a baseline apart. Each faces from the one before to the one after, and the frames
// between two turn evenly. Returns false for an episode that goes nowhere.
static bool face_forward(cm_pose *poses, size_t count, size_t *waypoints, float *scratch)
{
    if (count < 3)
        return false;
    const double baseline = heading_baseline(poses, count, scratch);
    size_t last = 0;
    waypoints[0] = 0;
    for (size_t i = 1; i < count; i++)
        if (distance(poses[waypoints[last]], poses[i]) > baseline)
            waypoints[++last] = i;
    for (size_t w = 0; w <= last; w++) {
        const cm_pose before = poses[waypoints[w - (w > 0)]],
                      after = poses[waypoints[w + (w < last)]];
        poses[waypoints[w]].yaw = atan2(after.y - before.y, after.x - before.x);
    }
    for (size_t i = 0, w = 0; i < count; i++) {
        w += w < last && waypoints[w + 1] == i;
        const cm_pose from = poses[waypoints[w]], to = poses[waypoints[w + (w < last)]];
        const double share = w < last ? distance(from, poses[i]) / distance(from, to) : 0;
        poses[i].yaw = cm_wrap_angle(from.yaw + share * cm_wrap_angle(to.yaw - from.yaw));
    }
    return last > 0;
}

static bool has_yaw(const cogmap_dataset *dataset, cm_range frames)
{
    for (size_t i = frames.begin; i < frames.end; i++)
        if (cm_pose_is_known(cm_dataset_pose(dataset, i)))
            return true;
    return false;
}

cogmap_status cm_find_posed_frames(const cogmap_dataset *dataset, cm_arena *arena,
                                   cm_posed_frames *posed, cogmap_error *error)
{
    *posed = (cm_posed_frames){.dataset = dataset,
                               .frames = CM_NEW(arena, size_t, dataset->count),
                               .follows = CM_NEW(arena, bool, dataset->count),
                               .poses = CM_NEW(arena, cm_pose, dataset->count)};
    CM_SCRATCH(scratch);
    size_t *waypoints = CM_NEW(scratch, size_t, dataset->count);
    float *jitters = CM_NEW(scratch, float, dataset->count);
    CM_TRY(cm_arena_check(scratch, error));
    CM_TRY(cm_arena_check(arena, error));
    for (size_t episode = 0; episode < dataset->episode_count; episode++) {
        const cm_range frames = cm_dataset_episode(dataset, episode);
        const size_t first = posed->count;
        const bool needs_yaw = !has_yaw(dataset, frames);
        for (size_t i = frames.begin; i < frames.end; i++) {
            const cm_pose pose = cm_dataset_pose(dataset, i);
            if (isnan(pose.x + pose.y) || (isnan(pose.yaw) && !needs_yaw))
                continue;
            if (fmax(fabs(pose.x), fabs(pose.y)) > CM_LARGEST_COORDINATE)
                return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                               "the position of frame %zu is beyond %g", i, CM_LARGEST_COORDINATE);
            posed->poses[posed->count] = (cm_pose){pose.x, pose.y, cm_wrap_angle(pose.yaw)};
            posed->follows[posed->count] = posed->count > first;
            posed->frames[posed->count++] = i;
        }
        if (needs_yaw &&
            !face_forward(posed->poses + first, posed->count - first, waypoints, jitters))
            posed->count = first;
    }
    if (posed->count < FEWEST_POSES)
        return CM_FAIL(
            error, COGMAP_ERROR_ARGUMENT,
            "%zu of %zu frames have a pose, or a position that moves; a map needs at least %d",
            posed->count, dataset->count, FEWEST_POSES);
    return COGMAP_OK;
}

cm_step cm_posed_step(const cm_posed_frames *posed, size_t from, size_t to)
{
    const cm_lattice space = {.period = {posed->period[0], posed->period[1], 2 * CM_PI}};
    return cm_lattice_step(&space, posed->poses[from], posed->poses[to]);
}

static double along(cm_pose pose, size_t axis)
{
    return axis ? pose.y : pose.x;
}

double cm_measure_extent(const cm_posed_frames *posed, size_t axis, double *low)
{
    double high = -INFINITY;
    *low = INFINITY;
    for (size_t i = 0; i < posed->count; i++) {
        *low = fmin(*low, along(posed->poses[i], axis));
        high = fmax(high, along(posed->poses[i], axis));
    }
    return high - *low;
}

double cm_measure_period(const cm_posed_frames *posed, size_t axis)
{
    double low, sum = 0, laps = 0;
    const double extent = cm_measure_extent(posed, axis, &low);
    for (size_t i = 1; i < posed->count; i++) {
        if (!posed->follows[i] || posed->frames[i] != posed->frames[i - 1] + 1)
            continue;
        const cm_pose expected =
            cm_pose_compose(posed->poses[i - 1], cm_dataset_step(posed->dataset, posed->frames[i]));
        const double jump = fabs(along(expected, axis) - along(posed->poses[i], axis));
        if (fabs(jump - extent) < LAP_TOLERANCE * extent) {
            sum += jump;
            laps++;
        }
    }
    return laps >= FEWEST_LAPS ? sum / laps : 0;
}
