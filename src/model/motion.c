#include "model/motion.h"

#include <stdlib.h>

enum {
    LONGEST_LAG = 1024, // frames; dead reckoning is not trusted for longer
    ONE_WAY_LAG = 8,
    SHORTEST_ONE_WAY = 512, // frames; shorter episodes are often straight by chance
    LAGS = 64,
    SAMPLES = 2048
};

static const double longest_step = 100, standing_step = 1e-4; // scales
static const double largest_scale = 1e10;
static const double largest_heading = 1e6;

cm_move cm_move_of(const double motion[3], double last_heading)
{
    const double cosine = cos(last_heading), sine = sin(last_heading);
    return (cm_move){cosine * motion[0] - sine * motion[1], sine * motion[0] + cosine * motion[1],
                     motion[2]};
}

cogmap_status cm_check_motion(const double motion[3], double scale, cogmap_error *error)
{
    if (!isfinite(motion[0]) || !isfinite(motion[1]) || !isfinite(motion[2]))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "the motion holds NaN or infinity");
    if (hypot(motion[0], motion[1]) > longest_step * scale)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the motion (%g, %g) is too long for one step, whose limit is %g; check it "
                       "and its unit",
                       motion[0], motion[1], longest_step * scale);
    if (fabs(motion[2]) > largest_heading)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the motion's heading, %g, is not an angle in radians", motion[2]);
    return COGMAP_OK;
}

void cm_motion_at(const cogmap_dataset *dataset, size_t frame, double motion[3])
{
    motion[0] = dataset->odometry[3 * frame];
    motion[1] = dataset->odometry[3 * frame + 1];
    motion[2] = dataset->compass[frame];
}

static cogmap_status require_motion(const cogmap_dataset *dataset, cogmap_error *error)
{
    if (dataset->odometry && dataset->compass)
        return COGMAP_OK;
    return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                   "the mapper needs odometry and a compass, and the data set has %s; add them, or "
                   "choose another model.preset",
                   dataset->odometry  ? "no compass"
                   : dataset->compass ? "no odometry"
                                      : "neither");
}

cogmap_status cm_check_all_motion(const cogmap_dataset *dataset, double scale, cogmap_error *error)
{
    CM_TRY(require_motion(dataset, error));
    for (size_t frame = 0; frame < dataset->count; frame++) {
        double motion[3];
        cm_motion_at(dataset, frame, motion);
        const cogmap_status status = cm_check_motion(motion, scale, error);
        if (status != COGMAP_OK)
            return cm_error_at(error, status, "frame %zu", frame);
    }
    return COGMAP_OK;
}

// An episode's first frame has no odometry, so one sum serves all episodes.
static void reckon(const cogmap_dataset *dataset, double (*points)[2])
{
    for (size_t frame = 1; frame < dataset->count; frame++) {
        double motion[3];
        cm_motion_at(dataset, frame, motion);
        const cm_move move = cm_move_of(motion, dataset->compass[frame - 1]);
        points[frame][0] = points[frame - 1][0] + move.x;
        points[frame][1] = points[frame - 1][1] + move.y;
    }
}

static double distance_between(const cm_track *track, size_t from, size_t to)
{
    return hypot(track->points[to][0] - track->points[from][0],
                 track->points[to][1] - track->points[from][1]);
}

static int compare_reals(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// The upper quartile of the distance between frames `lag` apart, which neither a glitch nor a long
// pause moves. 0 if no episode is that long, or nothing moves.
static double typical_distance(const cm_track *track, const cogmap_dataset *dataset, size_t lag)
{
    double distances[SAMPLES];
    size_t count = 0, episode = 0;
    const size_t samples = CM_MIN(dataset->count, SAMPLES);
    for (size_t i = 0; i < samples; i++) {
        const size_t frame = i * dataset->count / samples;
        while (cm_dataset_episode(dataset, episode).end <= frame)
            episode++;
        if (frame + lag >= cm_dataset_episode(dataset, episode).end)
            continue;
        distances[count] = distance_between(track, frame, frame + lag);
        count += distances[count] > 0;
    }
    qsort(distances, count, sizeof *distances, compare_reals);
    return count ? distances[count * 3 / 4] : 0;
}

// A walk that never turns back has no size to measure. It may well be circling a world that wraps.
static bool goes_one_way(const cm_track *track, const cogmap_dataset *dataset)
{
    double path = 0, headway = 0;
    for (size_t i = 0; i < dataset->episode_count; i++) {
        const cm_range episode = cm_dataset_episode(dataset, i);
        headway += distance_between(track, episode.begin, episode.end - 1);
        for (size_t frame = episode.begin + 1; frame < episode.end; frame++)
            path += distance_between(track, frame - 1, frame);
    }
    return dataset->count >= SHORTEST_ONE_WAY * dataset->episode_count && headway > 0.85 * path;
}

// Lags are short beside the data set, so that few pairs of frames straddle any one glitch.
static size_t choose_longest_lag(const cm_track *track, const cogmap_dataset *dataset)
{
    if (track->scale == 0 && goes_one_way(track, dataset))
        return ONE_WAY_LAG;
    return CM_CLAMP(dataset->count / 8, 1, LONGEST_LAG);
}

static size_t next_lag(size_t lag)
{
    return lag + 1 + lag / 6;
}

cogmap_status cm_track_create(const cogmap_dataset *dataset, double scale, cm_arena *arena,
                              cm_track *track, cogmap_error *error)
{
    CM_TRY(cm_check_all_motion(dataset, largest_scale, error));
    *track = (cm_track){cm_arena_alloc(arena, dataset->count, sizeof *track->points), scale, 1};
    CM_TRY(cm_arena_check(arena, error));
    reckon(dataset, track->points);

    const size_t longest_lag = choose_longest_lag(track, dataset);
    double distances[LAGS] = {0}, farthest = 0;
    for (size_t lag = 1, i = 0; lag <= longest_lag; lag = next_lag(lag), i++) {
        distances[i] = typical_distance(track, dataset, lag);
        farthest = fmax(farthest, distances[i]);
    }
    if (!isnormal(farthest))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the odometry never moves, so there is nothing to map");
    if (scale == 0)
        track->scale = farthest;
    for (size_t i = 0; distances[i] < 0.8 * fmin(track->scale, farthest); i++)
        track->reach = next_lag(track->reach);
    return cm_check_all_motion(dataset, track->scale, error);
}

cm_move cm_track_move(const cm_track *track, const cogmap_dataset *dataset, size_t from, size_t to)
{
    return (cm_move){track->points[to][0] - track->points[from][0],
                     track->points[to][1] - track->points[from][1], dataset->compass[to]};
}

float cm_renewal(cm_move move, double scale, double memory)
{
    return (float)-expm1(-(hypot(move.x, move.y) / scale + standing_step) / memory);
}

void cm_write_displacement(cm_move move, double scale, float *values)
{
    values[0] = (float)(move.x / scale);
    values[1] = (float)(move.y / scale);
}

void cm_write_heading(cm_move move, float *values)
{
    values[0] = (float)cos(move.heading);
    values[1] = (float)sin(move.heading);
}
