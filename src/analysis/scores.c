// The errors of decoded positions, beside those of chance, a shuffle and Gaussian noise.
#include "analysis/decoding.h"
#include "analysis/grid.h"
#include "analysis/statistics.h"

enum {
    ERROR_BINS = 50,
    USUAL_WITHIN = 5 // blocks
};

typedef struct {
    double frames, error, hits;
} tally;

static void count_error(tally *sum, double error, double within)
{
    sum->frames++;
    sum->error += error;
    sum->hits += error <= within;
}

static void output_tally(const cm_study *study, const tally *sum, const char *error_name,
                         const char *share_name)
{
    cm_result_real(study->result, error_name, sum->error / sum->frames);
    cm_result_real(study->result, share_name, sum->hits / sum->frames);
}

static void output_means(const cm_study *study, const double *errors)
{
    const cm_walk *walk = study->walk;
    const double block = study->space->block, still = study->params->still * block;
    const double within = study->params->within > 0 ? study->params->within : USUAL_WITHIN * block;
    double center[2], squares = 0;
    cm_space_mean(study->space, cm_fitting_walk(study), center);
    tally all = {0}, moving = {0}, chance = {0};
    for (size_t i = 0; i < walk->frames; i++) {
        count_error(&all, errors[i], within);
        count_error(&chance, cm_distance(study->space, center, walk->positions[i]), within);
        if (i > 0 && walk->path[i] - walk->path[i - 1] > still)
            count_error(&moving, errors[i], within);
        squares += errors[i] * errors[i];
    }
    output_tally(study, &all, "mean_error", "share_within");
    cm_result_real(study->result, "within", within);
    cm_result_real(study->result, "rms_error", sqrt(squares / all.frames));
    output_tally(study, &chance, "chance_error", "chance_share_within");
    cm_result_integer(study->result, "moving_frames", (int64_t)moving.frames);
    if (moving.frames > 0)
        output_tally(study, &moving, "moving_mean_error", "moving_share_within");
}

static void output_circular_error(const cm_study *study, const double *decoded)
{
    const double *period = study->space->period;
    if (period[0] == 0 && period[1] == 0)
        return;
    double sum = 0;
    for (size_t i = 0; i < study->walk->frames; i++) {
        const cm_vector miss = cm_displacement(period, study->walk->positions[i], decoded + 2 * i);
        sum += cm_length((cm_vector){period[0] > 0 ? miss.x : 0, period[1] > 0 ? miss.y : 0});
    }
    cm_result_copy(study->result, "period", period, COGMAP_FLOAT64, CM_SHAPE(2));
    cm_result_real(study->result, "circular_error", sum / (double)study->walk->frames);
}

// The last bin also takes whatever lies beyond it.
static void output_histogram(const cm_study *study, const char *name, const double *errors,
                             double top)
{
    const size_t frames = study->walk->frames;
    double *shares = CM_OUTPUT(study, name, ERROR_BINS);
    for (size_t i = 0; shares && i < frames; i++)
        shares[(int)CM_MIN(errors[i] * (ERROR_BINS / top), ERROR_BINS - 1)] += 1 / (double)frames;
}

// The length of two-dimensional Gaussian noise has Rayleigh's distribution.
static void output_noise(const cm_study *study, double mean_error, double top)
{
    const double sigma = mean_error / sqrt(CM_PI / 2);
    cm_result_real(study->result, "noise_sigma", sigma);
    double *shares = CM_OUTPUT(study, "noise_histogram", ERROR_BINS), beyond = 1;
    for (size_t bin = 0; shares && bin < ERROR_BINS; bin++) {
        const double edge = top * (double)(bin + 1) / ERROR_BINS;
        const double next =
            sigma > 0 && bin + 1 < ERROR_BINS ? exp(-edge * edge / (2 * sigma * sigma)) : 0;
        shares[bin] = beyond - next;
        beyond = next;
    }
}

static cogmap_status output_distribution(const cm_study *study, const double *decoded,
                                         const double *errors)
{
    const size_t frames = study->walk->frames;
    float *ranked = CM_NEW(study->scratch, float, frames);
    double *shuffled = CM_NEW(study->scratch, double, frames);
    CM_TRY(cm_study_check(study));
    cm_random random = cm_random_seeded(study->seed, "shuffled positions", 0);
    for (size_t i = 0; i < frames; i++) {
        ranked[i] = (float)errors[i];
        shuffled[i] = cm_distance(study->space, study->walk->positions[i],
                                  decoded + 2 * cm_random_below(&random, frames));
    }
    cm_result_real(study->result, "median_error", cm_quantile(ranked, frames, 0.5));
    cm_result_real(study->result, "p80_error", cm_quantile(ranked, frames, 0.8));
    cm_result_real(study->result, "shuffle_error", cm_mean(shuffled, frames));

    // Bins that depend only on the arena let two decoders share a figure.
    const double top = hypot(cm_space_side(study->space, 0), cm_space_side(study->space, 1));
    cm_output_edges(study, "error_edges", 0, top, ERROR_BINS);
    output_histogram(study, "error_histogram", errors, top);
    output_histogram(study, "shuffle_histogram", shuffled, top);
    output_noise(study, cm_mean(errors, frames), top);
    return COGMAP_OK;
}

cogmap_status cm_score_positions(const cm_study *study, const double *decoded)
{
    const cm_walk *walk = study->walk;
    double *errors = CM_OUTPUT(study, "errors", walk->frames);
    double *truth = CM_OUTPUT(study, "true_positions", walk->frames, 2);
    cm_result_copy(study->result, "rows", walk->rows, COGMAP_INT64, CM_SHAPE(walk->frames));
    CM_TRY(cm_study_check(study));
    for (size_t i = 0; i < walk->frames; i++) {
        for (size_t axis = 0; axis < 2; axis++)
            truth[2 * i + axis] = cm_space_wrap(study->space, axis, walk->positions[i][axis]);
        errors[i] = cm_distance(study->space, walk->positions[i], decoded + 2 * i);
        if (!isfinite((float)errors[i]))
            return CM_REFUSE(study,
                             "the decoded position of frame %zu is %g, %g; it must be finite",
                             (size_t)walk->rows[i], decoded[2 * i], decoded[2 * i + 1]);
    }
    output_means(study, errors);
    output_circular_error(study, decoded);
    cm_score_aliasing(study, decoded);
    CM_TRY(output_distribution(study, decoded, errors));
    return cm_output_mean_map(study, "error_map", errors);
}

static cogmap_status score_given(const cm_study *study)
{
    const double *given = study->argument;
    double *decoded = cm_output_decoded(study);
    CM_TRY(cm_study_check(study));
    for (size_t i = 0; i < study->walk->frames; i++)
        for (size_t axis = 0; axis < 2; axis++)
            decoded[2 * i + axis] = given[2 * (size_t)study->walk->rows[i] + axis];
    return cm_score_positions(study, decoded);
}

cogmap_status cogmap_analyzer_score_positions(const cogmap_analyzer *analyzer,
                                              const double *decoded, size_t count,
                                              cogmap_result **result, cogmap_error *error)
{
    CM_REQUIRE(analyzer, error);
    CM_REQUIRE(decoded, error);
    CM_REQUIRE(result, error);
    if (count != 2 * analyzer->walk.given_frames)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "decoded has %zu numbers; it needs x and y for each of %zu frames", count,
                       analyzer->walk.given_frames);
    return cm_analyze(analyzer, score_given, decoded, result, error);
}
