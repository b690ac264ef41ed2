#include "analysis/trajectory.h"

#include "analysis/space.h"
#include "analysis/statistics.h"
#include "analysis/timing.h"

// Speed is taken over this many seconds on either side, since a tracker jitters.
static const double speed_reach = 0.25;

// A position is stray if this share of the arena's side parts it from all the others.
static const double stray_gap = 0.2;

// Drop the frames whose row has been set to -1, and count them. Their time is nobody's.
static size_t drop_marked(cm_walk *walk)
{
    const size_t before = walk->frames;
    bool starts = false;
    walk->frames = 0;
    for (size_t i = 0; i < before; i++) {
        starts |= walk->starts_episode[i];
        if (walk->rows[i] < 0)
            continue;
        const size_t to = walk->frames++;
        walk->rows[to] = walk->rows[i];
        walk->positions[to][0] = walk->positions[i][0];
        walk->positions[to][1] = walk->positions[i][1];
        walk->path[to] = walk->path[i];
        walk->headings[to] = walk->headings[i];
        walk->speeds[to] = walk->speeds[i];
        walk->weights[to] = walk->weights[i];
        if (walk->seconds)
            walk->seconds[to] = walk->seconds[i];
        walk->starts_episode[to] = starts;
        starts = false;
    }
    return before - walk->frames;
}

static void place_frames(const cm_pose *poses, cm_walk *walk)
{
    for (size_t i = 0; i < walk->frames; i++) {
        walk->positions[i][0] = poses[i].x;
        walk->positions[i][1] = poses[i].y;
        walk->headings[i] = poses[i].yaw;
        if (isnan(poses[i].x))
            walk->rows[i] = -1;
        else
            walk->has_yaw |= !isnan(poses[i].yaw);
    }
}

// Widen an interval over every value that it reaches by steps of at most `stray_gap` of `side`.
static void widen_without_gaps(const cm_walk *walk, size_t axis, double side, double bounds[2])
{
    for (double width = -1; bounds[1] - bounds[0] > width;) {
        width = bounds[1] - bounds[0];
        const double step = stray_gap * fmax(side, width);
        const double low = bounds[0] - step, high = bounds[1] + step;
        for (size_t i = 0; i < walk->frames; i++) {
            const double value = walk->positions[i][axis];
            if (value >= low && value <= high) {
                bounds[0] = CM_MIN(bounds[0], value);
                bounds[1] = CM_MAX(bounds[1], value);
            }
        }
    }
}

static bool is_outside(double bounds[2][2], const double position[2])
{
    return position[0] < bounds[0][0] || position[0] > bounds[0][1] || position[1] < bounds[1][0] ||
           position[1] > bounds[1][1];
}

// Only the outermost hundredth on each side can be stray, and a whole episode elsewhere is not.
static void mark_strays(const double period[2], float *scratch, cm_walk *walk)
{
    const size_t frames = walk->frames, tail = (frames + 50) / 100;
    double bounds[2][2] = {{0}}, side = 0;
    for (size_t axis = 0; tail > 0 && axis < 2; axis++) {
        const double origin = walk->positions[frames / 2][axis];
        for (size_t i = 0; i < frames; i++)
            scratch[i] = (float)(walk->positions[i][axis] - origin);
        bounds[axis][1] = origin + cm_select_rank(scratch, frames, frames - 1 - tail);
        bounds[axis][0] = origin + cm_select_rank(scratch, frames - tail, tail);
        side = fmax(side, bounds[axis][1] - bounds[axis][0]);
    }
    if (side == 0)
        return;
    for (size_t axis = 0; axis < 2; axis++)
        widen_without_gaps(walk, axis, period[axis] > 0 ? INFINITY : side, bounds[axis]);
    for (size_t first = 0, end; first < frames; first = end) {
        end = cm_episode_from(walk, first).end;
        size_t outside = 0;
        for (size_t i = first; i < end; i++)
            outside += is_outside(bounds, walk->positions[i]);
        for (size_t i = first; outside < CM_MAX(end - first, CM_FEWEST_PLACED_FRAMES) && i < end;
             i++)
            if (is_outside(bounds, walk->positions[i]))
                walk->rows[i] = -1;
    }
}

// How far along a track its nearest point lies.
static double along_track(const cm_list *track, const double position[2])
{
    const double flat[2] = {0, 0};
    double nearest = INFINITY, along = 0, start = 0;
    for (const double *from = track->values; from + 2 < track->values + track->count; from += 2) {
        const cm_vector leg = cm_displacement(flat, from, from + 2);
        const cm_vector way = cm_displacement(flat, from, position);
        const double length = cm_length(leg);
        const double share = fmin(fmax((way.x * leg.x + way.y * leg.y) / (length * length), 0), 1);
        const double away = cm_length((cm_vector){way.x - share * leg.x, way.y - share * leg.y});
        if (away < nearest) {
            nearest = away;
            along = start + share * length;
        }
        start += length;
    }
    return along;
}

static void linearize(const cm_list *track, cm_walk *walk)
{
    for (size_t i = 0; i < walk->frames; i++) {
        walk->positions[i][0] = along_track(track, walk->positions[i]);
        walk->positions[i][1] = 0;
    }
    walk->has_yaw = false;
}

static void trace_path(const double period[2], cm_walk *walk)
{
    for (size_t i = 0; i < walk->frames; i++) {
        const cm_vector step =
            walk->starts_episode[i]
                ? (cm_vector){0, 0}
                : cm_displacement(period, walk->positions[i - 1], walk->positions[i]);
        const double length = cm_length(step);
        walk->path[i] = (i ? walk->path[i - 1] : 0) + length;
        if (!walk->has_yaw)
            walk->headings[i] = length > 0 ? atan2(step.y, step.x) : NAN;
    }
}

// Also marks the frames that go the other way than analysis.direction, each of which ends a run.
static void measure_speeds(const cm_analysis_params *params, cm_walk *walk)
{
    const double *seconds = walk->seconds;
    cm_range near = {0, 0};
    for (size_t i = 0; i < walk->frames; i++) {
        near = cm_frames_near(walk, near, i, speed_reach);
        const size_t first = near.begin, last = near.end - 1;
        const cm_vector way =
            cm_displacement(params->period.values, walk->positions[first], walk->positions[last]);
        const double elapsed = seconds ? seconds[last] - seconds[first] : (double)(last - first);
        walk->speeds[i] = elapsed > 0 ? (float)(cm_length(way) / elapsed) : 0;
        if (params->direction != CM_RUNS_BOTH_WAYS &&
            (params->direction == CM_RUNS_FORWARD ? way.x <= 0 : way.x >= 0))
            walk->rows[i] = -1;
    }
    for (size_t i = 0; i < walk->frames; i++) {
        walk->starts_episode[i] |= walk->rows[i] < 0;
        if (seconds && walk->speeds[i] < params->min_speed)
            walk->rows[i] = -1;
    }
}

cogmap_status cm_trace_trajectory(const cm_walk_arrays *arrays, const cm_analysis_params *params,
                                  cm_arena *arena, cm_walk *walk, cogmap_error *error)
{
    const size_t frames = walk->frames = walk->given_frames = arrays->frames;
    walk->positions = cm_arena_alloc(arena, frames, sizeof *walk->positions);
    walk->path = CM_NEW(arena, double, frames);
    walk->headings = CM_NEW(arena, double, frames);
    walk->speeds = CM_NEW(arena, float, frames);
    CM_SCRATCH(scratch);
    cm_pose *poses;
    CM_TRY(cm_time_frames(arrays, arena, scratch, walk, &poses, error));
    place_frames(poses, walk);
    const size_t placed = frames - drop_marked(walk);
    if (params->extent.count == 0 || params->track.count > 0)
        mark_strays(params->period.values, walk->speeds, walk);
    walk->stray_frames = drop_marked(walk);
    if (params->track.count > 0)
        linearize(&params->track, walk);
    trace_path(params->period.values, walk);
    measure_speeds(params, walk);
    walk->filtered_frames = drop_marked(walk);
    if (placed < CM_FEWEST_PLACED_FRAMES)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "too few samples: %zu of %zu frames have a position, and at least %d must",
                       placed, frames, CM_FEWEST_PLACED_FRAMES);
    if (walk->frames < CM_FEWEST_PLACED_FRAMES)
        return CM_FAIL(
            error, COGMAP_ERROR_ARGUMENT,
            "analysis.min_speed and analysis.direction leave %zu of %zu frames; speed is "
            "in the poses' units a second, and direction is along x",
            walk->frames, placed);
    return COGMAP_OK;
}
