#include "analysis/scores.h"

#include "analysis/aliasing.h"
#include "analysis/errors.h"
#include "analysis/grid.h"
#include "analysis/statistics.h"

enum {
    ERROR_BINS = 50,
    USUAL_WITHIN = 5 // blocks
};

static void output_group(const cm_study *study, const char *mean_name, const char *share_name,
                         cm_error_summary errors)
{
    cm_result_real(study->result, mean_name, errors.mean);
    cm_result_real(study->result, share_name, errors.share_within);
}

static cogmap_status output_summary(const cm_study *study, const double *errors)
{
    const cm_walk *walk = study->walk;
    const double block = study->space->block, still = study->params->still * block;
    const double within = study->params->within > 0 ? study->params->within : USUAL_WITHIN * block;
    double center[2], *chance = CM_NEW(study->scratch, double, walk->frames);
    bool *is_moving = CM_NEW(study->scratch, bool, walk->frames);
    CM_TRY(cm_study_check(study));
    cm_space_mean(study->space, cm_fitting_walk(study), center);
    for (size_t i = 0; i < walk->frames; i++) {
        chance[i] = cm_distance(study->space, center, walk->positions[i]);
        is_moving[i] = i > 0 && walk->path[i] - walk->path[i - 1] > still;
    }
    const cm_error_summary all = cm_summarize_errors(errors, NULL, walk->frames, within,
                                                     study->scratch),
                           moving = cm_summarize_errors(errors, is_moving, walk->frames, within,
                                                        study->scratch);
    output_group(study, "mean_error", "share_within", all);
    cm_result_real(study->result, "within", within);
    cm_result_real(study->result, "rms_error", all.rms);
    cm_result_real(study->result, "median_error", all.median);
    cm_result_real(study->result, "p80_error", all.p80);
    output_group(study, "chance_error", "chance_share_within",
                 cm_summarize_errors(chance, NULL, walk->frames, within, study->scratch));
    cm_result_integer(study->result, "moving_frames", (int64_t)moving.frames);
    if (moving.frames > 0)
        output_group(study, "moving_mean_error", "moving_share_within", moving);
    return COGMAP_OK;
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
    double *shuffled = CM_NEW(study->scratch, double, frames);
    CM_TRY(cm_study_check(study));
    cm_random random = cm_random_seeded(study->seed, "shuffled positions", 0);
    for (size_t i = 0; i < frames; i++)
        shuffled[i] = cm_distance(study->space, study->walk->positions[i],
                                  decoded + 2 * cm_random_below(&random, frames));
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
            return CM_FAIL(study->error, COGMAP_ERROR_ARGUMENT,
                           "the decoded position of frame %zu is %g, %g; it must be finite",
                           (size_t)walk->rows[i], decoded[2 * i], decoded[2 * i + 1]);
    }
    CM_TRY(output_summary(study, errors));
    output_circular_error(study, decoded);
    cm_score_aliasing(study, decoded);
    CM_TRY(output_distribution(study, decoded, errors));
    return cm_output_mean_map(study, "error_map", errors);
}

typedef struct {
    const double *decoded;
    cm_range rows;
} decoded_rows;

static cogmap_status score_rows(const cm_study *study)
{
    const decoded_rows *given = study->argument;
    const cm_walk part = cm_walk_part(study->walk, given->rows);
    cm_study of_part = *study;
    of_part.walk = &part;
    return cm_score_positions(&of_part, given->decoded + 2 * (part.rows - study->walk->rows));
}

cogmap_status cm_score_rows(const cogmap_analyzer *analyzer, const double *decoded, cm_range rows,
                            cogmap_result **result, cogmap_error *error)
{
    return cm_analyze(analyzer, score_rows, &(decoded_rows){decoded, rows}, result, error);
}

static cogmap_status score_given(const cm_study *study)
{
    CM_TRY(cm_require_true_poses(study));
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
