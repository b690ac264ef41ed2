// A track against the true poses.
#include "analysis/statistics.h"
#include "localize/trajectory.h"

#define REGION_95 5.991464547107979 // the chi-square quantile for two dimensions
#define SMALLEST_STEP 0.1           // of the mean step; below it the camera stands still
#define WITHIN_SPACINGS 2

typedef struct {
    const cm_trajectory *track;
    double within;
    double *errors, *revised_errors;
    bool *is_moving;
    float *values; // scratch
    cogmap_result *result;
} scoring;

// In the caller's units, the short way round.
static void offset_between(const cogmap_map *map, const double from[3], const double to[3],
                           double offset[3])
{
    const cm_lattice periods = {
        .period = {map->params.period.values[0], map->params.period.values[1], 2 * CM_PI}};
    cm_pose_offset(&periods, cm_pose_from(from), cm_pose_from(to), offset);
}

static double distance_between(const cogmap_map *map, const double from[3], const double to[3])
{
    double offset[3];
    offset_between(map, from, to, offset);
    return hypot(offset[0], offset[1]);
}

static double step_length(const cm_trajectory *track, size_t frame)
{
    const double *pose = track->dataset->poses + 3 * frame;
    return distance_between(track->map, pose - 3, pose);
}

// A frame whose step is not known counts as moving.
static void find_moving_frames(const cm_trajectory *track, bool *is_moving)
{
    for (size_t episode = 0; episode < track->dataset->episode_count; episode++) {
        const cm_range frames = cm_dataset_episode(track->dataset, episode);
        double sum = 0, steps = 0;
        for (size_t i = frames.begin + 1; i < frames.end; i++) {
            const double length = step_length(track, i);
            sum += isnan(length) ? 0 : length;
            steps += !isnan(length);
        }
        for (size_t i = frames.begin + 1; i < frames.end; i++)
            is_moving[i] = !(step_length(track, i) <= SMALLEST_STEP * sum / steps);
    }
}

static bool region_holds(const double c[9], const double offset[3])
{
    const double x = offset[0], y = offset[1];
    return c[4] * x * x - 2 * c[1] * x * y + c[0] * y * y <=
           REGION_95 * (c[0] * c[4] - c[1] * c[1]);
}

static void put(const scoring *s, const char *group, const char *name, double value)
{
    char key[64];
    cm_format(key, sizeof key, "score.%s.%s", group, name);
    cm_result_real(s->result, key, value);
}

static bool counts(const scoring *s, size_t frame, bool only_moving)
{
    return !isnan(s->errors[frame]) && (!only_moving || s->is_moving[frame]);
}

static void put_errors(const scoring *s, const char *group, bool only_moving, const double *errors,
                       const char *mean_name, const char *median_name)
{
    size_t count = 0;
    double sum = 0;
    for (size_t i = 0; i < s->track->dataset->count; i++)
        if (counts(s, i, only_moving))
            sum += s->values[count++] = (float)errors[i];
    put(s, group, mean_name, sum / (double)count);
    put(s, group, median_name, cm_quantile(s->values, count, 0.5));
}

static void score_group(const scoring *s, const char *group, bool only_moving)
{
    const cm_trajectory *track = s->track;
    size_t frames = 0, headings = 0, near = 0, held = 0, misled = 0;
    for (size_t i = 0; i < track->dataset->count; i++) {
        if (!counts(s, i, only_moving))
            continue;
        double offset[3];
        offset_between(track->map, track->dataset->poses + 3 * i, track->live.poses + 3 * i,
                       offset);
        frames++;
        near += s->errors[i] <= s->within;
        held += region_holds(track->live.covariances + 9 * i, offset);
        misled += track->fixes[i] == COGMAP_FIX_TRACKING && s->errors[i] > 2 * s->within;
        if (!isnan(offset[CM_YAW]))
            s->values[headings++] = (float)fabs(offset[CM_YAW]);
    }
    if (!frames)
        return;
    put(s, group, "frames", (double)frames);
    put(s, group, "share_within", (double)near / (double)frames);
    put(s, group, "coverage", (double)held / (double)frames);
    put(s, group, "false_tracking", (double)misled / (double)frames);
    if (headings)
        put(s, group, "median_yaw_error", cm_quantile(s->values, headings, 0.5));
    put_errors(s, group, only_moving, s->errors, "mean_error", "median_error");
    put_errors(s, group, only_moving, s->revised_errors, "revised_mean_error",
               "revised_median_error");
}

void cm_score_trajectory(const cm_trajectory *track, double within, cm_arena *scratch,
                         cogmap_result *result)
{
    const double *truth = track->dataset->poses;
    const size_t count = track->dataset->count;
    if (!truth)
        return;
    const scoring s = {track,
                       within > 0 ? within : WITHIN_SPACINGS * track->map->lattice.spacing,
                       cm_result_array(result, "errors", COGMAP_FLOAT64, CM_SHAPE(count)),
                       cm_result_array(result, "revised_errors", COGMAP_FLOAT64, CM_SHAPE(count)),
                       CM_NEW(scratch, bool, count),
                       CM_NEW(scratch, float, count),
                       result};
    if (scratch->failed || result->object.arena.failed)
        return;
    for (size_t i = 0; i < count; i++) {
        s.errors[i] = distance_between(track->map, truth + 3 * i, track->live.poses + 3 * i);
        s.revised_errors[i] =
            distance_between(track->map, truth + 3 * i, track->revised.poses + 3 * i);
    }
    cm_result_copy(result, "true_poses", truth, COGMAP_FLOAT64, CM_SHAPE(count, 3));
    cm_result_real(result, "score.within", s.within);
    find_moving_frames(track, s.is_moving);
    score_group(&s, "all", false);
    score_group(&s, "moving", true);
}
