// Vector navigation: x1 - x2 = W (z1 - z2) + b, for binary codes z. Over every ordered pair of
// frames, least squares gives b = 0 and the W that regresses positions on codes, so that is fitted.
#include "analysis/codes.h"
#include "analysis/decoding.h"
#include "analysis/kernels.h"
#include "analysis/split.h"
#include "analysis/statistics.h"

enum {
    PAIRS = 50000,
    PAIRS_SHOWN = 2000,
    GUESS_ERROR = 90 // degrees
};
_Static_assert(PAIRS % CM_PADDING == 0, "kernels take whole vectors");

// These hold x and y until they are turned into polar form.
typedef struct {
    float distances[PAIRS], directions[PAIRS];
} vectors;

typedef struct {
    size_t count;
    vectors truth, decoded;
} vector_pairs;

static void set_vector(vectors *list, size_t index, cm_vector way)
{
    list->distances[index] = (float)way.x;
    list->directions[index] = (float)way.y;
}

// Both ends of a pair are in one fold, so that one decoder, which has seen neither, places them.
// A pair at one spot has no direction, and is left out.
static cogmap_status draw_pairs(const cm_study *study, const double *decoded, vector_pairs *drawn)
{
    const cm_walk *walk = study->walk;
    const double *period = study->space->period;
    size_t *frames = CM_NEW(study->scratch, size_t, walk->frames);
    cm_split split;
    CM_TRY(cm_split_frames(study, &split));
    cm_random random = cm_random_seeded(study->seed, "navigation", 0);
    for (size_t fold = 0; fold < split.folds; fold++) {
        const size_t count = cm_scored_frames(study, &split, fold, frames);
        for (size_t i = 0; i < PAIRS / split.folds; i++) {
            const size_t from = frames[cm_random_below(&random, count)];
            const size_t to = frames[cm_random_below(&random, count)];
            const cm_vector way =
                cm_displacement(period, walk->positions[from], walk->positions[to]);
            set_vector(&drawn->truth, drawn->count, way);
            set_vector(&drawn->decoded, drawn->count,
                       cm_displacement(period, decoded + 2 * from, decoded + 2 * to));
            drawn->count += way.x != 0 || way.y != 0;
        }
    }
    if (drawn->count == 0)
        return CM_REFUSE(study, "the path is motionless, so there is nowhere to navigate to");
    cm_to_polar_kernel *to_polar = cm_dispatch(study->context->isa, cm_to_polar);
    to_polar(drawn->truth.distances, drawn->truth.directions, PAIRS);
    to_polar(drawn->decoded.distances, drawn->decoded.directions, PAIRS);
    return COGMAP_OK;
}

static void output_errors(const cm_study *study, const vector_pairs *drawn)
{
    const vectors *truth = &drawn->truth, *decoded = &drawn->decoded;
    cm_moments distances = {0}, directions = {0};
    double distance_error = 0, direction_error = 0, chance_error = 0;
    for (size_t i = 0; i < drawn->count; i++) {
        cm_moments_add(&distances, truth->distances[i], decoded->distances[i]);
        distance_error += fabsf(decoded->distances[i] - truth->distances[i]);
        // As in the paper, each answer is unwrapped to within half a turn of the truth.
        float miss = decoded->directions[i] - truth->directions[i];
        miss -= (float)(360 * ((miss > 180) - (miss < -180)));
        cm_moments_add(&directions, truth->directions[i], truth->directions[i] + miss);
        // Answering with no direction at all is as good as a guess.
        direction_error += decoded->distances[i] > 0 ? fabsf(miss) : GUESS_ERROR;
    }
    const double pairs = (double)drawn->count, usual_distance = distances.x / pairs;
    for (size_t i = 0; i < drawn->count; i++)
        chance_error += fabs(truth->distances[i] - usual_distance);
    cogmap_result *result = study->result;
    cm_result_integer(result, "pairs", (int64_t)drawn->count);
    cm_result_real(result, "distance_error", distance_error / pairs);
    cm_result_real(result, "distance_r", cm_moments_correlation(&distances));
    cm_result_real(result, "direction_error", direction_error / pairs);
    cm_result_real(result, "direction_r", cm_moments_correlation(&directions));
    cm_result_real(result, "chance_distance_error", chance_error / pairs);
    cm_result_real(result, "chance_direction_error", GUESS_ERROR);
}

static void output_examples(const cm_study *study, const char *name, const float *values,
                            size_t count)
{
    const size_t shown = CM_MIN(count, PAIRS_SHOWN);
    double *examples = CM_OUTPUT(study, name, shown);
    for (size_t i = 0; examples && i < shown; i++)
        examples[i] = values[i * count / shown];
}

static cogmap_status vector_navigation(const cm_study *study)
{
    double *decoded = CM_NEW(study->scratch, double, 2 * study->walk->frames);
    vector_pairs *drawn = CM_NEW(study->scratch, vector_pairs, 1);
    float *thresholds;
    CM_TRY(cm_find_thresholds(study, cm_fitting_walk(study), &thresholds));
    CM_TRY(cm_decode_linearly(study, thresholds, decoded));
    CM_TRY(draw_pairs(study, decoded, drawn));
    output_errors(study, drawn);
    output_examples(study, "true_distances", drawn->truth.distances, drawn->count);
    output_examples(study, "decoded_distances", drawn->decoded.distances, drawn->count);
    output_examples(study, "true_directions", drawn->truth.directions, drawn->count);
    output_examples(study, "decoded_directions", drawn->decoded.directions, drawn->count);
    return COGMAP_OK;
}

const cm_analysis cm_navigation_analysis = {"navigation", vector_navigation, .scope = CM_OF_CODE};
