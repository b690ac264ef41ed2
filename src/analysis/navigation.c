// Vector navigation: x1 - x2 = W (z1 - z2) + b, for binary codes z. Over every ordered pair of
// frames, least squares gives b = 0 and the W that regresses positions on codes, so that is fitted.
#include "analysis/codes.h"
#include "analysis/decoding.h"
#include "analysis/split.h"
#include "analysis/statistics.h"

enum {
    PAIRS = 50000,
    PAIRS_SHOWN = 2000
};

typedef struct {
    double distance, direction; // degrees
} polar;

typedef struct {
    polar truth, decoded;
} trip;

typedef struct {
    const cm_study *study;
    cm_split split;
    const double *decoded;
    size_t *frames; // folds x frames
    trip *trips;
} trip_job;

static polar measure(const cm_study *study, const double *from, const double *to)
{
    const cm_vector way = cm_displacement(study->space->period, from, to);
    return (polar){cm_length(way), atan2f((float)way.y, (float)way.x) * (180 / CM_PI)};
}

// Both ends of a trip are in one fold, so that one decoder, which has seen neither, places them.
static void draw_trips(void *shared, size_t fold, size_t worker)
{
    (void)worker;
    const trip_job *job = shared;
    const cm_study *study = job->study;
    size_t *frames = job->frames + fold * study->walk->frames;
    const size_t count = cm_scored_frames(study, &job->split, fold, frames);
    const cm_range share = cm_share(PAIRS, fold, job->split.folds);
    cm_random random = cm_random_seeded(study->seed, "navigation", fold);
    for (size_t i = share.begin; i < share.end; i++) {
        const size_t from = frames[cm_random_below(&random, count)];
        const size_t to = frames[cm_random_below(&random, count)];
        job->trips[i] =
            (trip){measure(study, study->walk->positions[from], study->walk->positions[to]),
                   measure(study, job->decoded + 2 * from, job->decoded + 2 * to)};
    }
}

// A trip to the same spot has no direction.
static size_t drop_empty_trips(trip *trips)
{
    size_t count = 0;
    for (size_t i = 0; i < PAIRS; i++)
        if (trips[i].truth.distance > 0)
            trips[count++] = trips[i];
    return count;
}

// Answering with no direction at all is as good as a guess.
static double angle_error(const trip *one)
{
    const double apart = fabs(one->decoded.direction - one->truth.direction);
    return one->decoded.distance > 0 ? CM_MIN(apart, 360 - apart) : 90;
}

static void output_errors(const cm_study *study, const trip *trips, size_t count)
{
    cm_moments distances = {0}, directions = {0};
    double distance_error = 0, direction_error = 0, chance_error = 0;
    for (size_t i = 0; i < count; i++) {
        cm_moments_add(&distances, trips[i].truth.distance, trips[i].decoded.distance);
        cm_moments_add(&directions, trips[i].truth.direction, trips[i].decoded.direction);
        distance_error += fabs(trips[i].decoded.distance - trips[i].truth.distance);
        direction_error += angle_error(&trips[i]);
    }
    const double pairs = (double)count, usual_distance = distances.x / pairs;
    for (size_t i = 0; i < count; i++)
        chance_error += fabs(trips[i].truth.distance - usual_distance);
    cogmap_result *result = study->result;
    cm_result_integer(result, "pairs", (int64_t)count);
    cm_result_real(result, "distance_error", distance_error / pairs);
    cm_result_real(result, "distance_r", cm_moments_correlation(&distances));
    cm_result_real(result, "direction_error", direction_error / pairs);
    cm_result_real(result, "direction_r", cm_moments_correlation(&directions));
    cm_result_real(result, "chance_distance_error", chance_error / pairs);
    cm_result_real(result, "chance_direction_error", 90);
}

static cogmap_status output_examples(const cm_study *study, const trip *trips, size_t count)
{
    const size_t shown = CM_MIN(count, PAIRS_SHOWN);
    double *true_distances = CM_OUTPUT(study, "true_distances", shown);
    double *decoded_distances = CM_OUTPUT(study, "decoded_distances", shown);
    double *true_directions = CM_OUTPUT(study, "true_directions", shown);
    double *decoded_directions = CM_OUTPUT(study, "decoded_directions", shown);
    CM_TRY(cm_study_check(study));
    for (size_t i = 0; i < shown; i++) {
        const trip *one = &trips[i * count / shown];
        true_distances[i] = one->truth.distance;
        decoded_distances[i] = one->decoded.distance;
        true_directions[i] = one->truth.direction;
        decoded_directions[i] = one->decoded.direction;
    }
    return COGMAP_OK;
}

static cogmap_status vector_navigation(const cm_study *study)
{
    double *decoded = CM_NEW(study->scratch, double, 2 * study->walk->frames);
    trip_job job = {.study = study,
                    .decoded = decoded,
                    .frames = CM_NEW(study->scratch, size_t, CM_FOLDS * study->walk->frames),
                    .trips = CM_NEW(study->scratch, trip, PAIRS)};
    float *thresholds;
    CM_TRY(cm_split_frames(study, &job.split));
    CM_TRY(cm_find_thresholds(study, cm_fitting_walk(study), &thresholds));
    CM_TRY(cm_decode_linearly(study, thresholds, decoded));
    cm_parallel_for(study->context, job.split.folds, draw_trips, &job);
    const size_t count = drop_empty_trips(job.trips);
    if (count == 0)
        return CM_REFUSE(study, "the path is motionless, so there is nowhere to navigate to");
    output_errors(study, job.trips, count);
    return output_examples(study, job.trips, count);
}

CM_DEFINE_ANALYSIS(vector_navigation);
