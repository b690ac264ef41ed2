// Making the stated covariance that of the errors. They are measured where the recordings pass a
// place twice: one pass is held out of the map, and then localised on the other.
#include "analysis/statistics.h"
#include "localize/localizer.h"
#include "localize/survey.h"

#define HELD_OUT_SHARE 0.08   // of the keyframes
#define STRETCH 5             // spacings
#define COVERING_DISTANCE 1.5 // spacings
#define COVERING_TURN (30 * CM_DEGREE)
#define UNCOVERED_SHARE 0.15 // of a stretch

// A few stretches cannot give the 95th percentile of the squared Mahalanobis distances. So a lower
// one is measured, and the tail beyond it is taken to be that of Student's t: with 3 degrees of
// freedom by the camera alone, and 3.5 with odometry. It has these values where the 95th is right.
#define PERCENTILE 0.75
static const struct {
    double position, yaw;
} at_percentile[] = {{1.43, 0.77}, {1.6, 0.85}};

#define SMALLEST_FACTOR 0.1
#define CAUTION 0.5 // over the root of the samples: the margin for how few they are

// With nothing to measure: another pass may be anywhere within about a place of the only one.
#define UNKNOWN_ERROR 0.5
#define UNCALIBRATED ((cm_error_scale){1, 1, UNKNOWN_ERROR})

enum {
    SHORTEST_STRETCH = 16, // keyframes, as is the next
    LONGEST_STRETCH = 64,
    MOST_STRETCHES = 40,
    FRAMES_TO_A_KEYFRAME = 16, // with more, some are skipped
    FEWEST_SAMPLES = 10
};

static bool is_held_out(const cm_survey *survey, size_t keyframe)
{
    return survey->is_held_out[survey->keyframes[keyframe]];
}

// A keyframe of another pass that shows the same place, or SIZE_MAX.
static size_t find_cover(const cm_survey *survey, cm_range stretch, size_t keyframe)
{
    const cogmap_map *map = survey->layout;
    const size_t margin = stretch.end - stretch.begin;
    const cm_pose pose = cm_keyframe_pose(&map->route, &map->lattice, keyframe);
    for (size_t k = 0; k < map->route.keyframe_count; k++) {
        if ((k + margin >= stretch.begin && k < stretch.end + margin) || is_held_out(survey, k))
            continue;
        double offset[3];
        cm_pose_offset(&map->lattice, pose, cm_keyframe_pose(&map->route, &map->lattice, k),
                       offset);
        if (fabs(offset[CM_YAW]) < COVERING_TURN && hypot(offset[0], offset[1]) < COVERING_DISTANCE)
            return k;
    }
    return SIZE_MAX;
}

// If it can be held out, the keyframes that cover it are marked as needed.
static bool is_covered(const cm_survey *survey, cm_range stretch, bool *is_needed)
{
    const size_t length = stretch.end - stretch.begin;
    size_t covers[LONGEST_STRETCH], uncovered = 0;
    for (size_t i = survey->keyframes[stretch.begin] + 1; i <= survey->keyframes[stretch.end]; i++)
        if (!survey->posed.follows[i])
            return false;
    for (size_t i = 0; i < length; i++) {
        uncovered += (covers[i] = find_cover(survey, stretch, stretch.begin + i)) == SIZE_MAX;
        if (is_needed[stretch.begin + i] || (double)uncovered > UNCOVERED_SHARE * (double)length)
            return false;
    }
    for (size_t i = 0; i < length; i++)
        if (covers[i] != SIZE_MAX)
            is_needed[covers[i]] = true;
    return true;
}

// The frames of a map that is being extended have been learned already.
size_t cm_hold_out(const cm_survey *survey, cm_arena *scratch)
{
    const cm_route *route = &survey->layout->route;
    const double apart =
        route->keyframe_progress * route->view_distance / survey->layout->lattice.spacing;
    const size_t length = (size_t)CM_CLAMP(STRETCH / apart, SHORTEST_STRETCH, LONGEST_STRETCH);
    const size_t count = (route->keyframe_count - 1) / length,
                 learned = survey->base ? survey->base->route.keyframe_count : 0;
    size_t *order = CM_NEW(scratch, size_t, count), frames = 0;
    bool *is_needed = CM_NEW(scratch, bool, route->keyframe_count);
    size_t wanted = CM_MIN((size_t)ceil(HELD_OUT_SHARE * (double)count), MOST_STRETCHES);
    cm_random random = cm_random_seeded(0, "held out", 0);
    for (size_t i = 0; !scratch->failed && i < count; i++) {
        const size_t other = cm_random_below(&random, i + 1);
        order[i] = order[other], order[other] = i;
    }
    for (size_t i = 0; !scratch->failed && i < count && wanted; i++) {
        const cm_range stretch = {order[i] * length, (order[i] + 1) * length};
        if (survey->keyframes[stretch.begin] < learned || !is_covered(survey, stretch, is_needed))
            continue;
        for (size_t frame = survey->keyframes[stretch.begin];
             frame < survey->keyframes[stretch.end]; frame++, frames++)
            survey->is_held_out[frame] = true;
        wanted--;
    }
    return frames;
}

// A localiser, and the squared Mahalanobis distances of its errors while it was tracking.
typedef struct {
    cogmap_localizer *localizer;
    float *positions, *yaws;
    size_t count;
} trial;

static void record_error(trial *self, cm_pose truth)
{
    const cm_lattice *lattice = &self->localizer->map->lattice;
    const cm_mode *best = self->localizer->present.modes;
    if (cogmap_localizer_fix(self->localizer) != COGMAP_FIX_TRACKING)
        return;
    double e[3];
    cm_pose_offset(lattice, cm_to_local(lattice, truth), best->mean, e);
    self->positions[self->count] =
        (float)cm_position_distance((const double *)best->covariance, e[0], e[1]);
    self->yaws[self->count++] = (float)(e[CM_YAW] * e[CM_YAW] / best->covariance[CM_YAW][CM_YAW]);
}

static cm_step noisy_odometry(cm_step truth, const cm_localize_params *params, cm_random *random)
{
    const double scale = 1 + params->odometry_noise * cm_random_normal(random);
    return (cm_step){scale * truth.ahead, scale * truth.left,
                     truth.turn + params->turn_noise * CM_DEGREE * cm_random_normal(random)};
}

// By the camera alone, and with the odometry that the options expect by default. Errors are taken
// at keyframes, so that a camera which stands still does not outvote the rest.
static void follow_stretches(const cm_survey *survey, trial trials[2])
{
    const cm_posed_frames *posed = &survey->posed;
    cogmap_localizer *first = trials[0].localizer;
    cm_random random = cm_random_seeded(0, "calibration", 0);
    for (size_t k = 0, last = 0; k < first->map->route.keyframe_count; k++) {
        if (!is_held_out(survey, k))
            continue;
        const size_t begin = survey->keyframes[k], end = survey->keyframes[k + 1];
        if (k == 0 || !is_held_out(survey, k - 1)) {
            cogmap_localizer_reset(trials[0].localizer);
            cogmap_localizer_reset(trials[1].localizer);
            last = begin;
        }
        for (size_t i = begin; i < end;
             last = i, i += cm_divide_up(end - begin, FRAMES_TO_A_KEYFRAME)) {
            const cm_step odometry[] = {
                {NAN, NAN, NAN},
                noisy_odometry(cm_posed_step(posed, last, i), &first->params, &random)};
            cm_observe(&first->observer, cm_posed_frame(posed, i), &first->observation);
            for (size_t t = 0; t < 2; t++) {
                cm_localizer_advance(trials[t].localizer, posed->dataset->times[posed->frames[i]],
                                     &first->observation, odometry[t]);
                if (i == begin)
                    record_error(&trials[t], posed->poses[i]);
            }
        }
    }
}

static double factor_of(float *squares, size_t count, double expected)
{
    const double factor =
        fmax(sqrt(cm_quantile(squares, count, PERCENTILE) / expected), SMALLEST_FACTOR);
    return factor * (1 + CAUTION / sqrt((double)count));
}

cogmap_status cm_calibrate_covariance(const cm_survey *survey, cogmap_map *map, cogmap_error *error)
{
    CM_SCRATCH(scratch);
    const cm_route route = map->route;
    const size_t frames = route.keyframe_count;
    float *codes = cm_arena_copy(scratch, route.codes, cm_route_room(&route) * route.dimensions,
                                 sizeof *codes);
    CM_OWNED cogmap_localizer *alone = NULL;
    CM_OWNED cogmap_localizer *helped = NULL;
    CM_TRY(cogmap_localizer_create(map, NULL, &alone, error));
    CM_TRY(cogmap_localizer_create(map, NULL, &helped, error));
    trial trials[] = {{alone, CM_NEW(scratch, float, frames), CM_NEW(scratch, float, frames), 0},
                      {helped, CM_NEW(scratch, float, frames), CM_NEW(scratch, float, frames), 0}};
    CM_TRY(cm_arena_check(scratch, error));
    for (size_t k = 0; k < route.keyframe_count; k++)
        for (size_t d = 0; is_held_out(survey, k) && d < route.dimensions; d++)
            codes[cm_code_index(&route, k, d)] = 0;
    map->route.codes = codes;
    follow_stretches(survey, trials);
    map->route = route;

    for (size_t t = 0; t < 2; t++) {
        if (trials[t].count >= FEWEST_SAMPLES)
            map->site.calibrations[t] = (cm_error_scale){
                factor_of(trials[t].positions, trials[t].count, at_percentile[t].position),
                factor_of(trials[t].yaws, trials[t].count, at_percentile[t].yaw), 0};
        else
            map->site.calibrations[t] =
                survey->base ? survey->base->site.calibrations[t] : UNCALIBRATED;
    }
    return COGMAP_OK;
}
