// The surprise form's filter. A step only goes forward; the past and the future are worked out from
// the ring of beliefs when they are asked for.
#include <string.h>

#include "ddc/filter.h"
#include "ddc/kalman.h"

#define MOST_INFLATION 1e7
#define WIDEST_VARIANCE 1e6
#define LARGEST_MOMENT 1e150

// A belief is these, end to end.
typedef struct {
    double *moments, *predicted;
    double *cross;    // the covariance of the state before with the predicted one
    double *surprise; // the step's, and then Page's cumulative sum of what is too much
    double *inputs;   // if there are functions; a missing sensor is 0
} belief;

// What has been worked out since the last step, outwards from the present.
typedef struct {
    uint64_t revision;
    int64_t means, covariances, ahead; // the furthest lag of each, and the furthest prediction
} progress;

typedef struct {
    cm_kalman kalman;
    cm_decoding decoding;
    double *decoded; // and then the control
    progress known;
    double
        *estimates; // moments for each lag, from the furthest ahead to one beyond the furthest back
    double *gains;  // for each belief in the ring: the smoother's, transposed
    uint64_t *gain_revisions;
    double *scratch, *control;
    cm_jets terms; // of the functions
} workspace;

static cogmap_status plan(cogmap_ddc *ddc, cogmap_error *error)
{
    const cm_step_sizes sizes = ddc->sizes;
    cm_gaussian *g = &ddc->gaussian;
    g->size = sizes.state * (ddc->params.order == 2 ? 2 : 1);
    if (g->size + sizes.control > CM_MOST_GAUSSIAN_STATE ||
        sizes.observation + sizes.function > CM_MOST_GAUSSIAN_INPUTS)
        return CM_FAIL(
            error, COGMAP_ERROR_OPTION,
            "ddc.update=surprise takes a state and control of at most %d numbers, and an "
            "observation and functions of %d",
            CM_MOST_GAUSSIAN_STATE, CM_MOST_GAUSSIAN_INPUTS);
    g->width = cm_round_up(g->size, CM_QUAD);
    g->variables = g->size + sizes.control;
    g->is_angle = CM_NEW(&ddc->object.arena, bool, g->size);
    CM_TRY(cm_arena_check(&ddc->object.arena, error));
    for (size_t i = 0; i < sizes.state; i++)
        g->variables += g->is_angle[i] = ddc->targets.is_angle[i];
    g->dynamics = cm_conditional_plan(g->variables, g->size, NULL);
    const bool is_decoded = ddc->params.sensors == CM_SENSORS_DECODED;
    const size_t decoded = g->variables - g->size - sizes.control + sizes.state;
    g->emission = is_decoded
                      ? cm_conditional_plan(g->variables, decoded, NULL)
                      : cm_conditional_plan(g->variables, sizes.observation, ddc->inputs.is_angle);
    if (is_decoded)
        g->decoder = (cm_decoder){decoded,
                                  {CM_FEATURES_BUMPS, sizes.observation, 0, NULL},
                                  .spread = {.size = sizes.observation}};
    ddc->extrapolates = !is_decoded;
    if (sizes.function)
        g->functions = (cm_expansion){g->variables + 2 * sizes.state + sizes.observation,
                                      sizes.function, .basis_count = 0};
    return COGMAP_OK;
}

static void archive(cogmap_ddc *ddc, cm_archive *to)
{
    cm_gaussian *g = &ddc->gaussian;
    cm_conditional_archive(&g->dynamics, "dynamics", to);
    cm_conditional_archive(&g->emission, "emission", to);
    cm_decoder_archive(&g->decoder, to);
    cm_expansion_archive(&g->functions, "functions", to);
    CM_ARCHIVE(to, NULL, "prior", g->prior, 1 + g->size, g->width);
    CM_ARCHIVE(to, NULL, "start", g->start, 1 + g->size, g->width);
    CM_ARCHIVE(to, NULL, "relevance", g->relevance, 2, g->size);
    CM_ARCHIVE(to, NULL, "change_scales", g->change_scales, 1, ddc->sizes.state);
}

static belief parts_of(const cm_gaussian *g, double *row)
{
    double *predicted = row + cm_moments_size(g), *cross = predicted + cm_moments_size(g);
    double *surprise = cross + g->size * g->width;
    return (belief){row, predicted, cross, surprise, surprise + 2};
}

static belief belief_at(const cogmap_filter *filter, int64_t lag)
{
    return parts_of(&filter->ddc->gaussian, cm_filter_belief(filter, (size_t)lag));
}

static void prepare(cogmap_filter *filter, cm_arena *arena)
{
    const cogmap_ddc *ddc = filter->ddc;
    const cm_gaussian *g = &ddc->gaussian;
    const size_t moments = cm_moments_size(g), outputs = CM_MAX(g->size, g->emission.mean.outputs);
    const size_t terms =
        CM_MAX(CM_MAX(cm_term_count(&g->dynamics.mean), cm_term_count(&g->dynamics.scale)),
               CM_MAX(cm_term_count(&g->emission.mean), cm_term_count(&g->emission.scale)));
    filter->belief_type = COGMAP_FLOAT64;
    filter->belief_width = cm_round_up(
        3 * moments - g->width + 2 + (ddc->sizes.function ? ddc->inputs.size : 0), CM_QUAD);
    const workspace work = {
        .kalman = {g, ddc->sizes.control, fmax(ddc->params.temper, 1), 1,
                   cm_jets_create(terms, g->width, arena), cm_jets_create(outputs, g->width, arena),
                   CM_NEW(arena, double, outputs), CM_NEW(arena, double, outputs),
                   CM_NEW(arena, double, moments), cm_whitener_create(&g->emission.noise, arena),
                   0},
        .decoding = cm_decoding_create(ddc->isa, &g->decoder, &ddc->inputs, arena),
        .decoded = CM_NEW(arena, double, g->decoder.outputs + ddc->sizes.control),
        .estimates = CM_NEW(arena, double, ((size_t)ddc->params.ahead + filter->slots) * moments),
        .gains = CM_NEW(arena, double, (filter->slots * moments)),
        .gain_revisions = CM_NEW(arena, uint64_t, filter->slots),
        .scratch = CM_NEW(arena, double, 2 * moments),
        .control = CM_NEW(arena, double, ddc->sizes.control),
        .terms = cm_jets_create(cm_term_count(&g->functions), 0, arena),
    };
    filter->work = cm_arena_copy(arena, &work, 1, sizeof work);
    if (arena->failed)
        return;
    work.kalman.terms.values[0] = work.terms.values[0] = 1;
    for (size_t i = 0; i < g->size; i++)
        work.kalman.terms.gradients[(1 + i) * g->width + i] = 1;
}

static void write_prior(cogmap_filter *filter, void *row)
{
    const cm_gaussian *g = &filter->ddc->gaussian;
    memset(row, 0, filter->belief_bytes);
    memcpy(row, g->prior, cm_moments_size(g) * sizeof *g->prior);
}

static bool is_sound(const cm_gaussian *g, const double *moments)
{
    double sum = 0;
    for (size_t i = 0; i < g->size; i++)
        sum += fabs(moments[i]) + fabs(moments[(1 + i) * g->width + i]);
    return sum < LARGEST_MOMENT;
}

// Observations that chance cannot explain mean that the prediction is wrong, in a direction that
// nothing says. Its variances grow by as much as the surprise; and if they cannot, it is forgotten.
static void inflate(const cm_gaussian *g, double surprise, belief b)
{
    double *predicted = b.predicted;
    if (surprise > MOST_INFLATION) {
        memcpy(predicted, g->prior, cm_moments_size(g) * sizeof *predicted);
        memset(b.cross, 0, g->size * g->width * sizeof *b.cross);
    }
    for (size_t i = 0; i < g->size; i++) {
        double *variance = predicted + (1 + i) * g->width + i;
        *variance += fmin(*variance * fmin(surprise, MOST_INFLATION), WIDEST_VARIANCE);
    }
}

// What the emission describes, and then the control. `sensors` becomes how many are present.
static const double *read_sensors(const cogmap_filter *filter, double *sensors)
{
    const cogmap_ddc *ddc = filter->ddc;
    const size_t m = ddc->sizes.observation, decoded = ddc->gaussian.decoder.outputs;
    workspace *work = filter->work;
    *sensors = (double)(m - filter->missing);
    work->kalman.sensor_gain = ddc->params.temper < 1 ? 1 / ddc->params.temper : 1;
    if (decoded == 0 || *sensors == 0)
        return filter->inputs;
    cm_decode(&work->decoding, filter->inputs, work->decoded);
    memcpy(work->decoded + decoded, filter->inputs + m, ddc->sizes.control * sizeof(double));
    work->kalman.sensor_gain *= (double)m / *sensors;
    *sensors = (double)decoded;
    return work->decoded;
}

static cogmap_status advance(cogmap_filter *filter, void *row, cogmap_error *error)
{
    (void)error;
    const cogmap_ddc *ddc = filter->ddc;
    const cm_gaussian *g = &ddc->gaussian;
    cm_kalman *kalman = &((workspace *)filter->work)->kalman;
    cm_kalman_update_kernel *update = cm_dispatch(ddc->isa, cm_kalman_update);
    const belief next = parts_of(g, row);
    kalman->excess = 0;
    cm_dispatch(ddc->isa, cm_kalman_predict)(kalman, cm_filter_belief(filter, 0),
                                             filter->inputs + ddc->sizes.observation,
                                             next.predicted, next.cross);
    if (filter->steps == 0 && ddc->params.start == CM_START_KNOWN) {
        memcpy(next.predicted, g->start, cm_moments_size(g) * sizeof(double));
        memset(next.cross, 0, g->size * g->width * sizeof(double));
    }
    double sensors;
    const double *inputs = read_sensors(filter, &sensors);
    if (sensors == 0)
        memcpy(next.moments, next.predicted, cm_moments_size(g) * sizeof(double));
    next.surprise[0] = sensors > 0 ? update(kalman, next.predicted, inputs, next.moments) : 0;

    const double total =
        belief_at(filter, 0).surprise[1] + next.surprise[0] - (sensors + sqrt(sensors));
    const bool is_unexplained = sensors > 0 && total > *g->emission.limit;
    next.surprise[1] = is_unexplained ? 0 : CM_MAX(total, 0);
    if (is_unexplained) {
        inflate(g, total, next);
        update(kalman, next.predicted, inputs, next.moments);
    }
    const bool is_linear = g->dynamics.mean.basis_count + g->emission.mean.basis_count == 0;
    filter->is_out_of_range =
        kalman->excess > CM_TRUSTED_EXCESS / 2 || (is_unexplained && !is_linear);
    for (size_t i = 0; ddc->sizes.function && i < ddc->inputs.size; i++)
        next.inputs[i] = isnan(filter->inputs[i]) ? 0 : filter->inputs[i];
    if (!is_sound(g, next.moments) || !(*next.surprise < LARGEST_MOMENT)) {
        write_prior(filter, row);
        filter->is_out_of_range = true;
    }
    return COGMAP_OK;
}

static double surprise(cogmap_filter *filter)
{
    return *belief_at(filter, 0).surprise;
}

static double *estimate_at(const cogmap_filter *filter, int64_t lag)
{
    const cogmap_ddc *ddc = filter->ddc;
    const workspace *work = filter->work;
    return lag == 0 ? cm_filter_belief(filter, 0)
                    : work->estimates +
                          (size_t)(lag + ddc->params.ahead) * cm_moments_size(&ddc->gaussian);
}

// The controls to come are taken as independent, each with the mean and variance that it had.
static void predict_further(const cogmap_filter *filter, const double *moments, double *predicted)
{
    const cm_gaussian *g = &filter->ddc->gaussian;
    workspace *work = filter->work;
    cm_kalman_predict_kernel *predict = cm_dispatch(filter->ddc->isa, cm_kalman_predict);
    double *moved = work->scratch, *cross = moved + cm_moments_size(g);
    predict(&work->kalman, moments, work->control, predicted, cross);
    for (size_t c = 0; c < work->kalman.controls; c++) {
        work->control[c] = 1;
        predict(&work->kalman, moments, work->control, moved, cross);
        work->control[c] = 0;
        for (size_t i = 0; i < g->size; i++) {
            moved[i] = cm_difference(g->is_angle[i], moved[i], predicted[i]);
            for (size_t j = 0; j <= i; j++)
                predicted[(1 + j) * g->width + i] = predicted[(1 + i) * g->width + j] +=
                    moved[i] * moved[j];
        }
    }
}

static const double *gain_at(const cogmap_filter *filter, int64_t lag)
{
    const workspace *work = filter->work;
    const size_t slot = cm_filter_slot(filter, (size_t)lag);
    double *gain = work->gains + slot * cm_moments_size(&filter->ddc->gaussian);
    if (work->gain_revisions[slot] != filter->revision - (uint64_t)lag) {
        const belief b = belief_at(filter, lag);
        cm_dispatch(filter->ddc->isa, cm_kalman_gain)(&work->kalman, b.predicted, b.cross, gain);
        work->gain_revisions[slot] = filter->revision - (uint64_t)lag;
    }
    return gain;
}

// Rauch, Tung and Striebel's recursion, from `lag` to the step before it.
static void revise_mean(const cogmap_filter *filter, int64_t lag)
{
    const cm_gaussian *g = &filter->ddc->gaussian;
    const double *gain = gain_at(filter, lag), *later = estimate_at(filter, lag);
    const double *predicted = belief_at(filter, lag).predicted;
    double *change = ((workspace *)filter->work)->scratch, *revised = estimate_at(filter, lag + 1);
    for (size_t i = 0; i < g->size; i++)
        change[i] = cm_difference(g->is_angle[i], later[i], predicted[i]);
    memcpy(revised, cm_filter_belief(filter, (size_t)lag + 1), g->width * sizeof *revised);
    cm_dispatch(filter->ddc->isa, cm_add_product)(change, gain, 1, g->size, revised);
}

static void revise_covariance(const cogmap_filter *filter, int64_t lag)
{
    const cm_gaussian *g = &filter->ddc->gaussian;
    const size_t n = g->size, width = g->width;
    const double *gain = gain_at(filter, lag), *later = estimate_at(filter, lag) + width;
    const double *predicted = belief_at(filter, lag).predicted + width;
    double *change = ((workspace *)filter->work)->scratch, *half = change + n * width;
    double *revised = estimate_at(filter, lag + 1) + width;
    cm_add_product_kernel *add_product = cm_dispatch(filter->ddc->isa, cm_add_product);
    for (size_t i = 0; i < n * width; i++) {
        change[i] = later[i] - predicted[i];
        half[i] = 0;
    }
    add_product(change, gain, n, n, half);
    cm_transpose_square(gain, n, width, change);
    memcpy(revised, belief_at(filter, lag + 1).moments + width, n * width * sizeof *revised);
    add_product(change, half, n, n, revised);
}

static const double *moments_at(const cogmap_filter *filter, int64_t lag, bool with_covariance)
{
    progress *known = &((workspace *)filter->work)->known;
    if (known->revision != filter->revision)
        *known = (progress){.revision = filter->revision};
    for (; known->ahead < -lag; known->ahead++)
        predict_further(filter, estimate_at(filter, -known->ahead),
                        estimate_at(filter, -known->ahead - 1));
    for (; known->means < lag; known->means++)
        revise_mean(filter, known->means);
    for (; with_covariance && known->covariances < lag; known->covariances++)
        revise_covariance(filter, known->covariances);
    return estimate_at(filter, lag);
}

static void covariance(cogmap_filter *filter, int64_t lag, double *matrix)
{
    const size_t n = filter->ddc->sizes.state, width = filter->ddc->gaussian.width;
    const double *rows = moments_at(filter, lag, true) + width;
    for (size_t i = 0; i < n; i++) {
        for (size_t j = 0; j < n; j++)
            matrix[i * n + j] = rows[i * width + j];
        matrix[i * n + i] = fabs(matrix[i * n + i]); // which rounding alone can make negative
    }
}

// The mean and the control; then its last change, its log deviations, and the observation.
void cm_gaussian_describe_step(cogmap_filter *filter, int64_t lag, double *variables)
{
    const cogmap_ddc *ddc = filter->ddc;
    const cm_gaussian *g = &ddc->gaussian;
    const size_t n = ddc->sizes.state, m = ddc->sizes.observation;
    const double *before = moments_at(filter, lag + 1, false),
                 *moments = moments_at(filter, lag, true);
    const double *inputs = lag >= 0 ? belief_at(filter, lag).inputs : NULL;
    cm_write_variables(g, moments, inputs ? inputs + m : ((workspace *)filter->work)->control,
                       ddc->sizes.control, variables);
    variables += g->variables;
    for (size_t i = 0; i < n; i++) {
        variables[i] = cm_difference(g->is_angle[i], moments[i], before[i]) / g->change_scales[i];
        variables[n + i] = log(fabs(moments[(1 + i) * g->width + i]) + 1e-12) / 2;
    }
    for (size_t i = 0; i < m; i++)
        variables[2 * n + i] = inputs ? inputs[i] : 0;
}

static void expect_functions(cogmap_filter *filter, int64_t lag, double *expectations)
{
    const cogmap_ddc *ddc = filter->ddc;
    const cm_expansion *expansion = &ddc->gaussian.functions;
    const cm_jets *terms = &((workspace *)filter->work)->terms;
    cm_gaussian_describe_step(filter, lag, terms->values + 1);
    const double share = cm_linear_share(cm_expansion_excess(expansion, terms->values + 1));
    cm_dispatch(ddc->isa, cm_expansion_apply)(expansion, share, terms,
                                              &(cm_jets){expectations, expectations, 0});
    const double *low = ddc->targets.low + ddc->sizes.state,
                 *high = ddc->targets.high + ddc->sizes.state;
    for (size_t i = 0; expansion->basis_count && i < expansion->outputs; i++)
        expectations[i] = CM_CLAMP(expectations[i], low[i], high[i]);
}

static void expect(cogmap_filter *filter, int64_t lag, cm_range targets, double *expectations)
{
    const size_t n = filter->ddc->sizes.state;
    const double *mean = moments_at(filter, lag, false);
    for (size_t i = targets.begin; i < n; i++)
        *expectations++ = mean[i];
    if (targets.end > n)
        expect_functions(filter, lag, expectations);
}

// For a normal a, E[tanh a] is close to tanh(E[a] / sqrt(1 + pi var(a) / 2)).
static void code(cogmap_filter *filter, double *entries)
{
    const cm_features *gamma = &filter->ddc->code.gamma;
    const size_t n = gamma->inputs, stride = cm_padded(gamma->units),
                 width = filter->ddc->gaussian.width;
    const double *moments = cm_filter_belief(filter, 0);
    cm_read_delay_line(filter, entries);
    for (size_t unit = 0; unit < gamma->units; unit++) {
        const float *weights = gamma->weights + unit;
        double centre = weights[n * stride], variance = 0;
        for (size_t i = 0; i < n; i++) {
            centre += weights[i * stride] * moments[i];
            for (size_t j = 0; j < n; j++)
                variance +=
                    weights[i * stride] * moments[(1 + i) * width + j] * weights[j * stride];
        }
        entries[filter->ddc->code.carried + unit] =
            tanh(centre / sqrt(1 + CM_PI / 2 * fabs(variance)));
    }
}

const cm_form cm_gaussian_form = {plan,     archive, prepare,    write_prior, advance,
                                  surprise, expect,  covariance, code,        NULL};
