// A track against the true poses.
#include "analysis/errors.h"
#include "analysis/space.h"
#include "localize/trajectory.h"

#define WITHIN_SPACINGS 2

typedef struct {
    const cm_trajectory *track;
    double within;
    double *truth, *errors, *revised_errors, *yaw_errors;
} scoring;

static cm_vector error_of(const scoring *s, cm_estimates estimates, size_t frame)
{
    return cm_displacement(s->track->map->params.period.values, s->truth + 3 * frame,
                           estimates.poses + 3 * frame);
}

static double step_length(const cm_trajectory *track, size_t frame)
{
    const double *pose = track->dataset->poses + 3 * frame;
    return cm_length(cm_displacement(track->map->params.period.values, pose - 3, pose));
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
            is_moving[i] = !(step_length(track, i) <= CM_SMALLEST_STEP * sum / steps);
    }
}

static void score_group(const scoring *s, const char *group, const bool *chosen, cm_arena *scratch,
                        cogmap_result *result)
{
    const cm_trajectory *track = s->track;
    const size_t count = track->dataset->count;
    double held = 0, misled = 0;
    for (size_t i = 0; i < count; i++) {
        if (chosen && !chosen[i])
            continue;
        const cm_vector e = error_of(s, track->live, i);
        held += cm_position_distance(track->live.covariances + 9 * i, e.x, e.y) <= CM_REGION_95;
        misled += track->fixes[i] == COGMAP_FIX_TRACKING && s->errors[i] > 2 * s->within;
    }
    const cm_error_summary live = cm_summarize_errors(s->errors, chosen, count, s->within, scratch);
    const cm_error_summary revised =
        cm_summarize_errors(s->revised_errors, chosen, count, 0, scratch);
    const double frames = (double)live.frames;
    const struct {
        const char *name;
        double value;
    } scores[] = {
        {"frames", frames},
        {"share_within", live.share_within},
        {"coverage", held / frames},
        {"false_tracking", misled / frames},
        {"median_yaw_error", cm_summarize_errors(s->yaw_errors, chosen, count, 0, scratch).median},
        {"mean_error", live.mean},
        {"median_error", live.median},
        {"revised_mean_error", revised.mean},
        {"revised_median_error", revised.median},
    };
    for (size_t i = 0; i < CM_COUNT(scores) && live.frames; i++) {
        char key[64];
        cm_format(key, sizeof key, "score.%s.%s", group, scores[i].name);
        if (!isnan(scores[i].value))
            cm_result_real(result, key, scores[i].value);
    }
}

// Poses that were estimated are no truth, and a map made from such has a frame of its own.
static bool can_be_scored(const cm_site *site, const cogmap_dataset *dataset)
{
    return dataset->poses && !dataset->poses_are_estimated && !site->poses_are_estimated &&
           cm_geodetic_is_known(site->geodetic_origin) == cm_geodetic_is_known(dataset->origin);
}

void cm_score_trajectory(const cm_trajectory *track, double within, cm_arena *scratch,
                         cogmap_result *result)
{
    const cogmap_dataset *dataset = track->dataset;
    const size_t count = dataset->count;
    if (!can_be_scored(&track->map->site, dataset))
        return;
    const scoring s = {track,
                       within > 0 ? within : WITHIN_SPACINGS * track->map->lattice.spacing,
                       cm_result_array(result, "true_poses", COGMAP_FLOAT64, CM_SHAPE(count, 3)),
                       cm_result_array(result, "errors", COGMAP_FLOAT64, CM_SHAPE(count)),
                       cm_result_array(result, "revised_errors", COGMAP_FLOAT64, CM_SHAPE(count)),
                       CM_NEW(scratch, double, count)};
    bool *is_moving = CM_NEW(scratch, bool, count), *is_tracking = CM_NEW(scratch, bool, count);
    if (scratch->failed || result->object.arena.failed)
        return;
    for (size_t i = 0; i < count; i++) {
        const cm_pose truth = cm_pose_rebase(cm_dataset_pose(dataset, i), dataset->origin,
                                             track->map->site.geodetic_origin);
        cm_pose_store(truth, s.truth + 3 * i);
        is_tracking[i] = track->fixes[i] == COGMAP_FIX_TRACKING;
        s.errors[i] = cm_length(error_of(&s, track->live, i));
        s.revised_errors[i] = cm_length(error_of(&s, track->revised, i));
        s.yaw_errors[i] = fabs(cm_wrap_angle(track->live.poses[3 * i + CM_YAW] - truth.yaw));
    }

    cm_result_real(result, "score.within", s.within);
    find_moving_frames(track, is_moving);
    score_group(&s, "all", NULL, scratch, result);
    score_group(&s, "moving", is_moving, scratch, result);
    score_group(&s, "tracking", is_tracking, scratch, result);
}
