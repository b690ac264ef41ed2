// Learning the surprise form: the dynamics and the emission, by regression on known states.
#include <string.h>

#include "ddc/filter.h"
#include "ddc/kalman.h"
#include "ddc/learning.h"

#define LEAST_VARIANCE 1e-13

enum {
    FEWEST_CHANGES = 30,
    DECODED_ROWS = 50000,
    MOMENT_VALUES = 500000,
    FUNCTION_STEPS = 40000
};

typedef struct {
    cogmap_ddc *ddc;
    cm_rows rows;
    size_t order;
    cm_effort effort;
    double *decoded; // a row for each, or NULL
    double *hidden;  // a row of the hidden state for each row with enough history
    double *units;   // of the variables
} fitting;

static double change_at(const fitting *job, size_t row, size_t i)
{
    const double *now = job->rows.targets + row * job->ddc->targets.size;
    return cm_difference(job->ddc->targets.is_angle[i], now[i], (now - job->ddc->targets.size)[i]);
}

static void write_hidden_states(const fitting *job)
{
    const cogmap_ddc *ddc = job->ddc;
    const cm_gaussian *g = &ddc->gaussian;
    const size_t n = ddc->sizes.state;
    double count = 0;
    for (size_t row = 0; row < job->rows.count; row++) {
        count += job->rows.history[row] > 0;
        for (size_t i = 0; job->rows.history[row] > 0 && i < n; i++)
            g->change_scales[i] += pow(change_at(job, row, i), 2);
    }
    for (size_t i = 0; i < n; i++) {
        g->change_scales[i] = g->change_scales[i] > 0 ? sqrt(g->change_scales[i] / count) : 1;
        job->units[i] = ddc->targets.deviation[i];
        if (job->order == 2)
            job->units[n + i] = job->units[i] * g->change_scales[i];
    }
    for (size_t row = 0; row < job->rows.count; row++) {
        double *hidden = job->hidden + row * g->size;
        memcpy(hidden, job->rows.targets + row * ddc->targets.size, n * sizeof *hidden);
        const size_t later = CM_MIN(row + (job->rows.history[row] == 0), job->rows.count - 1);
        for (size_t i = n; job->rows.history[later] > 0 && i < g->size; i++)
            hidden[i] = change_at(job, later, i - n) / g->change_scales[i - n];
    }
    memcpy(job->units + g->size, ddc->inputs.deviation + ddc->sizes.observation,
           ddc->sizes.control * sizeof *job->units);
}

// The moments of the hidden states, or of only those that begin a sequence of `period` steps. These
// are few, so they lean a little on the prior.
static void measure_moments(const fitting *job, size_t period, double *moments)
{
    const cm_gaussian *g = &job->ddc->gaussian;
    const size_t n = g->size,
                 stride = period > 1 ? 1 : cm_sampling_period(job->rows.count * n, MOMENT_VALUES);
    double *covariance = moments + g->width, count = 0;
    for (size_t row = 0; row < job->rows.count; row += stride) {
        if (job->rows.steps[row] % period != 0)
            continue;
        const double *state = job->hidden + row * n;
        count++;
        for (size_t i = 0; i < n; i++) {
            moments[i] += state[i];
            for (size_t j = 0; j < n; j++)
                covariance[i * g->width + j] += state[i] * state[j];
        }
    }
    for (size_t i = 0; i < n; i++)
        moments[i] /= fmax(count, 1);
    const double ignorance = period > 1 ? fmin(pow((double)n / (count + 1), 2), 1) : 0;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            double *entry = covariance + i * g->width + j;
            *entry = *entry / fmax(count, 1) - moments[i] * moments[j] +
                     (i == j) * (ignorance + LEAST_VARIANCE);
        }
}

// Only the parts of the state that a conditional is not linear in count, each by its prior
// variance.
static void set_relevance(const cogmap_ddc *ddc, const cm_expansion *mean, double *relevance)
{
    const cm_gaussian *g = &ddc->gaussian;
    double count = 0;
    for (size_t i = 0; i < g->size; i++)
        count += relevance[i] = g->is_angle[i] || mean->low[i] < mean->high[i];
    for (size_t i = 0; i < g->size; i++)
        relevance[i] /= fmax(count, 1) * g->prior[(1 + i) * g->width + i];
}

// The dynamics take the last state to its change, and the emission takes this one to the
// observation.
static cogmap_status fit_conditional(const fitting *job, bool is_dynamics, cm_diagnosis *diagnosis,
                                     cogmap_error *error)
{
    cogmap_ddc *ddc = job->ddc;
    cm_gaussian *g = &ddc->gaussian;
    cm_conditional *conditional = is_dynamics ? &g->dynamics : &g->emission;
    const size_t size = conditional->size, n = g->size;
    CM_SCRATCH(arena);
    double *variables = CM_NEW(arena, double, (job->rows.count * g->variables));
    double *targets = CM_NEW(arena, double, (job->rows.count * size));
    CM_TRY(cm_arena_check(arena, error));
    size_t count = 0;
    for (size_t row = 0; row < job->rows.count; row++) {
        if (job->rows.history[row] + 1 < job->order + is_dynamics)
            continue;
        const double *inputs = job->rows.inputs + row * ddc->inputs.size;
        const double *sensors = job->decoded ? job->decoded + row * g->decoder.outputs : inputs;
        const double *now = job->hidden + row * n, *given = is_dynamics ? now - n : now;
        cm_write_variables(g, given, inputs + ddc->sizes.observation, ddc->sizes.control,
                           variables + count * g->variables);
        for (size_t i = 0; i < size; i++)
            targets[count * size + i] =
                is_dynamics ? cm_difference(g->is_angle[i], now[i], given[i]) : sensors[i];
        count++;
    }
    if (count < FEWEST_CHANGES)
        return CM_FAIL(
            error, COGMAP_ERROR_ARGUMENT,
            "too little training data: only %zu known states follow another, and fitting "
            "needs at least %d",
            count, FEWEST_CHANGES);

    const bool has_units = is_dynamics || !(conditional->angles || job->decoded);
    const bool is_too_many = !is_dynamics && !job->decoded && cm_has_many_sensors(ddc->sizes);
    const cm_examples examples = {
        count,
        g->variables,
        size,
        variables,
        targets,
        has_units ? job->units : NULL,
        is_dynamics ? job->units : ddc->inputs.deviation,
        is_too_many && ddc->params.sensors == CM_SENSORS_AUTO ? CM_EFFORT_LINEAR : job->effort};
    CM_TRY(cm_conditional_fit(ddc->context, &examples,
                              cm_random_seeded(ddc->seed, "bases", is_dynamics), &ddc->object.arena,
                              conditional, diagnosis, error));
    set_relevance(ddc, &conditional->mean, g->relevance + (is_dynamics ? 0 : n));
    return COGMAP_OK;
}

static cogmap_status apply_decoder(void *data, cm_range rows, cogmap_error *error)
{
    const fitting *job = data;
    const cogmap_ddc *ddc = job->ddc;
    const cm_decoder *decoder = &ddc->gaussian.decoder;
    CM_SCRATCH(arena);
    cm_decoding decoding = cm_decoding_create(ddc->isa, decoder, &ddc->inputs, arena);
    CM_TRY(cm_arena_check(arena, error));
    for (size_t row = rows.begin; row < rows.end; row++)
        cm_decode(&decoding, job->rows.inputs + row * ddc->inputs.size,
                  job->decoded + row * decoder->outputs);
    return COGMAP_OK;
}

// The decoder's targets are the state, with each angle's cosine, and then the sines.
static cogmap_status decode_rows(fitting *job, cm_arena *arena, cogmap_error *error)
{
    cogmap_ddc *ddc = job->ddc;
    cm_decoder *decoder = &ddc->gaussian.decoder;
    job->rows.count = CM_MIN(job->rows.count, DECODED_ROWS);
    job->decoded = CM_NEW(arena, double, (job->rows.count * decoder->outputs));
    CM_TRY(cm_arena_check(arena, error));
    const cm_gaussian first_order = {.size = ddc->sizes.state, .is_angle = ddc->targets.is_angle};
    for (size_t row = 0; row < job->rows.count; row++)
        cm_write_variables(&first_order, job->rows.targets + row * ddc->targets.size, NULL, 0,
                           job->decoded + row * decoder->outputs);
    CM_TRY(cm_decoder_fit(ddc->context, &ddc->inputs, job->rows.count, job->rows.inputs,
                          job->decoded, cm_random_seeded(ddc->seed, "decoder", 0),
                          &ddc->object.arena, decoder, error));
    return cm_run_shares(ddc->context, job->rows.count, apply_decoder, job, error);
}

cogmap_status cm_gaussian_fit(cogmap_ddc *ddc, const cm_split *split, cm_effort effort,
                              cm_findings *findings, cogmap_error *error)
{
    cm_gaussian *g = &ddc->gaussian;
    CM_SCRATCH(arena);
    fitting job = {.ddc = ddc,
                   .effort = effort,
                   .order = g->size / ddc->sizes.state,
                   .hidden = CM_NEW(arena, double, (split->steps * g->size)),
                   .units = CM_NEW(arena, double, g->variables)};
    CM_TRY(cm_rows_create(ddc, split, arena, &job.rows, error));
    CM_TRY(cm_place_gamma_on(ddc, &job.rows, error));
    write_hidden_states(&job);
    measure_moments(&job, 1, g->prior);
    measure_moments(&job, split->sequences->steps, g->start);
    if (g->decoder.outputs)
        CM_TRY(decode_rows(&job, arena, error));
    cm_diagnosis dynamics, emission;
    CM_TRY(fit_conditional(&job, true, &dynamics, error));
    CM_TRY(fit_conditional(&job, false, &emission, error));

    // A sensor that never varied says nothing, if it should start to.
    for (size_t i = 0; !job.decoded && i < ddc->sizes.observation; i++)
        if (ddc->inputs.low[i] == ddc->inputs.high[i])
            g->emission.noise.variances[i] = 1e200;
    findings->is_markov = dynamics.is_white;
    findings->is_linear = g->dynamics.mean.basis_count + g->emission.mean.basis_count == 0;
    findings->is_gaussian = dynamics.is_white && dynamics.is_gaussian && emission.is_white &&
                            emission.is_gaussian && !job.decoded;
    return COGMAP_OK;
}

// One read-out serves every lag, as the deviations among its variables tell them apart. It is
// fitted in sleep, on what the filter believes as it goes without some observations.
cogmap_status cm_gaussian_fit_functions(cogmap_ddc *ddc, const cm_split *split, cogmap_error *error)
{
    cm_expansion *expansion = &ddc->gaussian.functions;
    const size_t d = expansion->variables, size = ddc->sizes.function,
                 most = CM_MIN(split->steps, FUNCTION_STEPS);
    const int64_t ahead = ddc->params.ahead, lags = ddc->params.lags;
    CM_SCRATCH(arena);
    CM_OWNED cogmap_filter *filter = NULL;
    double *variables = CM_NEW(arena, double, (most * d)),
           *values = CM_NEW(arena, double, (most * size));
    double *targets = CM_NEW(arena, double, ddc->targets.size);
    CM_TRY(cm_arena_check(arena, error));
    CM_TRY(cogmap_filter_create(ddc, &filter, error));
    cm_random random = cm_random_seeded(ddc->seed, "functions", 0);
    size_t count = 0;
    for (const cm_range *w = split->windows; w < split->windows + split->learned.end; w++) {
        cogmap_filter_reset(filter);
        for (size_t step = w->begin; step < w->end && count < most; step++) {
            CM_TRY(cm_filter_take(filter, split->sequences, step,
                                  cm_is_withheld(ddc->params.gaps, filter->gap > 0, &random),
                                  error));
            const int64_t lag =
                (int64_t)cm_random_below(&random, (size_t)(ahead + lags + 1)) - ahead;
            const size_t about = step - (size_t)lag;
            if (lag >= filter->steps || about >= w->end || !cm_is_known(split->sequences, about))
                continue;
            cm_gaussian_describe_step(filter, lag, variables + count * d);
            cm_standardize_targets(ddc, split->sequences, about, targets);
            memcpy(values + count++ * size, targets + ddc->sizes.state, size * sizeof *values);
        }
    }
    if (count == 0)
        return COGMAP_OK;
    return cm_expansion_fit(
        ddc->context,
        &(cm_examples){count, d, size, variables, values, NULL, NULL, CM_EFFORT_FAINT}, random,
        &ddc->object.arena, expansion, error);
}
