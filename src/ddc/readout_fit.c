// Fitting the read-outs, on beliefs replayed from the training data.
#include <string.h>

#include "ddc/matrix_power.h"
#include "ddc/readout.h"
#include "ddc/regression.h"

#define SHAPE_RIDGE 10.0   // in samples
#define LARGEST_SQUARE 9.F // a squared error, in variances, beyond which a step would overshoot
#define MEAN_LOG_SQUARE (-1.27F) // of a standard normal number
#define LEAST_VARIANCE 1e-12
#define LEAST_SENSOR_VARIANCE 1e-6

enum {
    REPLAYED_STEPS = 30000,
    EXPECTED_STEPS = 10000,
    EXPECTED_VALUES = 4000000,
    SHAPE_EXAMPLES = 5000,
    SHAPE_PASSES = 4,
    FAINT_PASSES = 4
};

typedef struct {
    cogmap_ddc *ddc;
    const cm_training_set *set;
    cm_replay learned;
} fitting;

typedef struct {
    cm_query query;
    const float *targets;
} example;

// One slot's examples, and room for what is read from them.
typedef struct {
    cogmap_ddc *ddc;
    size_t slot, count;
    example *examples;
    float *mean, *terms, *shape, *gamma;
    float *errors; // of the mean state: examples x state size
} slot_fit;

static void list_examples(const fitting *job, slot_fit *l)
{
    const cm_replay *replay = &job->learned;
    const cogmap_ddc *ddc = job->ddc;
    const bool is_prior = l->slot == cm_prior_slot(ddc);
    const int64_t lag = is_prior ? 0 : (int64_t)l->slot - ddc->params.ahead;
    const size_t back = (size_t)CM_MAX(lag, 0), ahead = (size_t)CM_MAX(-lag, 0);
    l->count = 0;
    for (size_t i = replay->windows.begin; i < replay->windows.end; i++) {
        const cm_range window = job->set->windows[i];
        for (size_t step = window.begin + back; step + ahead < window.end; step++)
            l->examples[l->count++] =
                (example){{l->slot, is_prior ? ddc->code.prior : cm_replay_at(replay, step),
                           is_prior ? ddc->code.prior : cm_replay_at(replay, step - back)},
                          job->set->targets + (step + ahead - back) * ddc->targets.size};
    }
}

static cogmap_status regress_mean(const slot_fit *l, cm_arena *arena, cogmap_error *error)
{
    const cogmap_ddc *ddc = l->ddc;
    const size_t terms = ddc->direct.readouts.mean_terms, width = ddc->direct.readouts.mean_width;
    cm_accumulator accumulator = cm_accumulator_create(ddc->isa, terms, width, arena);
    cm_regression regression = cm_regression_create(terms, width, arena);
    CM_TRY(cm_arena_check(arena, error));

    // Random memory holds old steps faintly, in directions that one damped solution would shrink.
    float *weights = cm_mean_weights(&ddc->direct.readouts, l->slot);
    const int passes = ddc->params.memory == CM_MEMORY_RANDOM ? FAINT_PASSES : 1;
    for (int pass = 0; pass < passes; pass++, accumulator.skips_gram = true) {
        CM_TRY(cm_check_cancelled(ddc->context, error));
        for (size_t n = 0; n < l->count; n++) {
            const cm_accumulator_row row = cm_accumulator_add(&accumulator);
            memcpy(row.terms, l->examples[n].query.belief, terms * sizeof(float));
            cm_apply_matrix(ddc->isa, weights, terms, width, row.terms, l->mean);
            for (size_t i = 0; i < ddc->targets.size; i++)
                row.residuals[i] = l->examples[n].targets[i] - l->mean[i];
        }
        cm_regression_absorb(&regression, &accumulator);
        CM_TRY(cm_regression_solve(ddc->context, &regression, 1, weights, error));
    }
    return COGMAP_OK;
}

// Neighbouring steps say much the same, so the shape learns from examples that are spread out.
static void thin_examples(slot_fit *l)
{
    const size_t kept = CM_MIN(l->count, SHAPE_EXAMPLES), size = l->ddc->sizes.state;
    for (size_t n = 0; n < kept; n++) {
        l->examples[n] = l->examples[n * l->count / kept];
        cm_read_mean(l->ddc, l->examples[n].query, l->mean);
        for (size_t i = 0; i < size; i++)
            l->errors[n * size + i] = l->examples[n].targets[i] - l->mean[i];
    }
    l->count = kept;
}

static cogmap_status measure_typical_errors(const slot_fit *l, cm_arena *arena, cogmap_error *error)
{
    const cm_readouts *readouts = &l->ddc->direct.readouts;
    const size_t size = l->ddc->sizes.state;
    double *variances = readouts->variances + l->slot * size, least;
    double *correlations = readouts->correlations + l->slot * size * size;
    double *unused = CM_NEW(arena, double, (size * size));
    CM_TRY(cm_arena_check(arena, error));
    for (size_t n = 0; n < l->count; n++)
        for (size_t i = 0; i < size; i++)
            for (size_t j = 0; j < size; j++)
                correlations[i * size + j] +=
                    (double)l->errors[n * size + i] * l->errors[n * size + j] / (double)l->count;
    for (size_t i = 0; i < size; i++)
        variances[i] = correlations[i * size + i] += LEAST_VARIANCE;
    for (size_t i = 0; i < size * size; i++)
        correlations[i] /= sqrt(variances[i / size] * variances[i % size]);
    CM_TRY(cm_matrix_power(size, correlations, 1, unused, &least, error));
    readouts->least_eigenvalues[l->slot] = fmax(least, 0);
    return COGMAP_OK;
}

// For a log variance this is a step of Fisher scoring, whose equations are those of least squares.
// Such a step falls by at most 1, so the first one regresses the log of the squared error instead.
static void write_shape_residuals(const slot_fit *l, size_t n, bool is_first, float *residuals)
{
    const cogmap_ddc *ddc = l->ddc;
    const size_t units = ddc->code.gamma.units, size = ddc->sizes.state;
    const double *typical = ddc->direct.readouts.correlations + l->slot * size * size;
    cm_dispatch(ddc->isa, cm_features_apply)(&ddc->code.gamma, l->examples[n].targets, l->gamma);
    for (size_t i = 0; i < units; i++)
        residuals[i] = l->gamma[i] - l->shape[i];

    float *scores = l->mean;
    for (size_t i = 0, pair = units + size; i < size; i++) {
        const float largest = sqrtf(LARGEST_SQUARE), departure = l->shape[units + i];
        const float score =
            l->errors[n * size + i] / sqrtf((float)cm_shape_variance(ddc, l->slot, l->shape, i));
        scores[i] = CM_CLAMP(score, -largest, largest);
        const float square = scores[i] * scores[i];
        const float change = is_first ? logf(square + 1e-4F) - MEAN_LOG_SQUARE : square - 1;
        const bool is_at_limit =
            change < 0 ? departure < CM_LEAST_LOG_VARIANCE : departure > CM_MOST_LOG_VARIANCE;
        residuals[units + i] = is_at_limit ? 0 : change;
        for (size_t j = 0; j < i; j++, pair++)
            residuals[pair] = scores[i] * scores[j] - (float)typical[i * size + j] - l->shape[pair];
    }
}

// Scale the variances so that the mean squared error is one variance.
static cogmap_status calibrate(const slot_fit *l, cm_arena *arena, cogmap_error *error)
{
    const size_t size = l->ddc->sizes.state;
    double *sums = CM_NEW(arena, double, size);
    CM_TRY(cm_arena_check(arena, error));
    for (size_t n = 0; n < l->count; n++) {
        cm_read_shape(l->ddc, l->examples[n].query, l->terms, l->shape);
        for (size_t i = 0; i < size; i++)
            sums[i] += l->errors[n * size + i] * l->errors[n * size + i] /
                       cm_shape_variance(l->ddc, l->slot, l->shape, i);
    }
    for (size_t i = 0; i < size; i++)
        l->ddc->direct.readouts.variances[l->slot * size + i] *= sums[i] / (double)l->count;
    return COGMAP_OK;
}

static cogmap_status regress_shape(const slot_fit *l, cm_arena *arena, cogmap_error *error)
{
    const cogmap_ddc *ddc = l->ddc;
    const size_t terms = ddc->direct.readouts.shape_terms, width = ddc->direct.readouts.shape_width;
    cm_accumulator accumulator = cm_accumulator_create(ddc->isa, terms, width, arena);
    cm_regression regression = cm_regression_create(terms, width, arena);
    CM_TRY(cm_arena_check(arena, error));
    for (size_t i = 0; i < terms; i++)
        if (i != ddc->code.size + CM_BELIEF_ONE)
            regression.penalties[i] = SHAPE_RIDGE / (double)l->count;
    for (int pass = 0; pass < SHAPE_PASSES; pass++, accumulator.skips_gram = true) {
        CM_TRY(cm_check_cancelled(ddc->context, error));
        for (size_t n = 0; n < l->count; n++) {
            const cm_accumulator_row row = cm_accumulator_add(&accumulator);
            cm_read_shape(ddc, l->examples[n].query, row.terms, l->shape);
            write_shape_residuals(l, n, pass == 0, row.residuals);
        }
        cm_regression_absorb(&regression, &accumulator);
        CM_TRY(cm_regression_solve(ddc->context, &regression, 1,
                                   cm_shape_weights(&ddc->direct.readouts, l->slot), error));
    }
    return calibrate(l, arena, error);
}

static cogmap_status fit_slot(void *data, size_t slot, cogmap_error *error)
{
    CM_SCRATCH(arena);
    const fitting *job = data;
    cogmap_ddc *ddc = job->ddc;
    const cm_range learned = cm_steps_in(job->set, job->learned.windows);
    slot_fit l = {
        .ddc = ddc,
        .slot = slot,
        .examples = CM_NEW(arena, example, learned.end - learned.begin),
        .mean = cm_new_vector(arena, ddc->direct.readouts.mean_width),
        .terms = cm_new_vector(arena, ddc->direct.readouts.shape_terms),
        .shape = cm_new_vector(arena, ddc->direct.readouts.shape_width),
        .gamma = cm_new_vector(arena, ddc->code.gamma.units),
        .errors = CM_NEW(arena, float, (SHAPE_EXAMPLES * ddc->sizes.state)),
    };
    CM_TRY(cm_arena_check(arena, error));
    list_examples(job, &l);
    const bool is_prior = slot == cm_prior_slot(ddc); // whose standardised mean is 0
    if (!is_prior && !cm_holds_mean(ddc, slot))
        CM_TRY(regress_mean(&l, arena, error));
    thin_examples(&l);
    CM_TRY(measure_typical_errors(&l, arena, error));
    return regress_shape(&l, arena, error);
}

// Regress each observation on the belief before it. A second pass finds what that leaves.
static cogmap_status fit_expectation(const fitting *job, cogmap_error *error)
{
    cogmap_ddc *ddc = job->ddc;
    const cm_training_set *set = job->set;
    const size_t m = ddc->sizes.observation, terms = cm_expectation_terms(ddc);
    const cm_range steps = cm_steps_in(set, job->learned.windows);
    const size_t most = CM_MIN(steps.end, CM_MIN(EXPECTED_STEPS, EXPECTED_VALUES / m));
    CM_SCRATCH(arena);
    cm_accumulator accumulator = cm_accumulator_create(ddc->isa, terms, cm_padded(m), arena);
    cm_regression regression = cm_regression_create(terms, cm_padded(m), arena);
    double *residuals = CM_NEW(arena, double, (most * m));
    float *expected = cm_new_vector(arena, m);
    CM_TRY(cm_arena_check(arena, error));
    size_t count = 0;
    for (int pass = 0; pass < 2; pass++) {
        count = 0;
        for (size_t step = 0, window = 0; step < steps.end && count < most; step++) {
            window += step == set->windows[window].end;
            if (!set->is_seen[step])
                continue;
            const float *inputs = set->inputs + step * ddc->inputs.size;
            const float *before = step > set->windows[window].begin
                                      ? cm_replay_at(&job->learned, step - 1)
                                      : ddc->code.prior;
            const cm_accumulator_row row = cm_accumulator_add(&accumulator);
            cm_expect_observation(ddc, before, inputs, row.terms, expected);
            for (size_t i = 0; i < m; i++)
                residuals[count * m + i] = row.residuals[i] = inputs[i] - expected[i];
            count++;
        }
        cm_regression_absorb(&regression, &accumulator);
        if (pass == 0)
            CM_TRY(cm_regression_solve(ddc->context, &regression, 1, ddc->direct.expected, error));
    }
    return cm_noise_measure(&ddc->direct.noise, residuals, count, LEAST_SENSOR_VARIANCE,
                            &ddc->object.arena, error);
}

cogmap_status cm_readouts_fit(cogmap_ddc *ddc, const cm_training_set *set, cogmap_error *error)
{
    fitting job = {.ddc = ddc, .set = set};
    const cm_range learned = cm_first_windows(set, set->learned, REPLAYED_STEPS);
    CM_SCRATCH(arena);
    CM_TRY(cm_replay_create(ddc, set, learned, ddc->params.gaps, arena, &job.learned, error));
    CM_TRY(fit_expectation(&job, error));
    return cm_run_parts(ddc->context, ddc->direct.readouts.slots, fit_slot, &job, error);
}
