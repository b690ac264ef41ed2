// The direct form's sizes, arrays and filter.
#include <string.h>

#include "ddc/belief.h"
#include "ddc/filter.h"
#include "ddc/max_entropy.h"
#include "ddc/readout.h"

enum {
    MOST_TERMS = 8192,
    MOST_WEIGHTS = 1 << 27,
    MOST_PROJECTED = 4096, // numbers in an observation; their directions then take minutes to find
    OBSERVATION_UNITS = 16,
    CONTROL_UNITS = 8,
    SPARE_DIRECTIONS = 4 // of the observation, beyond one for each target
};

typedef struct {
    cm_workspace step;
    float *inputs, *mean, *terms, *shape;
    float *expected;   // observation
    double *residuals; // from it
    cm_whitener whitener;
} workspace;

static cm_update plan_update(const cogmap_ddc *ddc, int form, size_t observed, size_t units)
{
    const cm_ddc_params *params = &ddc->params;
    const cm_code *code = &ddc->code;
    const size_t inputs = observed + ddc->sizes.control;
    const size_t directions = CM_MIN(observed, ddc->targets.size + SPARE_DIRECTIONS);
    const size_t projected = params->linear_terms ? directions + ddc->sizes.control : 0;
    const size_t usually_gated = params->memory == CM_MEMORY_DELAY ? code->past : code->present;
    cm_update update = {
        .form = form,
        .projection = {CM_FEATURES_LINEAR, inputs, projected, NULL},
        .sigma = {params->observation_features, projected ? projected : inputs, units, NULL},
        .gated =
            params->gated_units ? CM_MIN((size_t)params->gated_units, code->size) : usually_gated,
        .width = form == CM_UPDATE_FORMAL ? units * (code->width + cm_padded(units)) : code->width,
    };
    update.terms = cm_update_count_terms(code, &update);
    return update;
}

static cogmap_status check_plan(const cogmap_ddc *ddc, cogmap_error *error)
{
    const cm_readouts *readouts = &ddc->direct.readouts;
    const size_t terms = CM_MAX(CM_MAX(ddc->direct.observed.terms, ddc->direct.unobserved.terms),
                                readouts->shape_terms);
    if (ddc->code.size < ddc->code.present)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "ddc.code_size is %zu, but must hold the %zu features of one step",
                       ddc->code.size, ddc->code.present);
    if (ddc->params.linear_terms && ddc->sizes.observation > MOST_PROJECTED)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "an observation has %zu numbers, and the limit is %d; shrink it, or set "
                       "ddc.linear_terms=false",
                       ddc->sizes.observation, MOST_PROJECTED);
    if (terms > MOST_TERMS ||
        ddc->direct.observed.terms * ddc->direct.observed.width > MOST_WEIGHTS ||
        readouts->slots * readouts->shape_terms * readouts->shape_width > MOST_WEIGHTS)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "a code of %zu numbers with %zu terms is too large to fit; use a smaller "
                       "state, or lower ddc.lags, ddc.gated_units or ddc.observation_units",
                       ddc->code.size, terms);
    return COGMAP_OK;
}

static cogmap_status plan(cogmap_ddc *ddc, cogmap_error *error)
{
    cm_ddc_params *params = &ddc->params;
    const cm_step_sizes sizes = ddc->sizes;
    if (params->state_angles.count || params->observation_angles.count)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "angles need ddc.update=auto, surprise or divisive, and none of the "
                       "poster's options; or give each as its sine and cosine");
    const size_t control_units = sizes.control ? CONTROL_UNITS : 0;
    if (params->observation_units == 0)
        params->observation_units = OBSERVATION_UNITS + (int64_t)control_units;
    ddc->direct.observed =
        plan_update(ddc, params->update, sizes.observation, (size_t)params->observation_units);
    const int unobserved_form =
        params->update == CM_UPDATE_FORMAL ? CM_UPDATE_BILINEAR : params->update;
    ddc->direct.unobserved = plan_update(ddc, unobserved_form, 0, control_units);
    ddc->direct.readouts = (cm_readouts){
        .slots = cm_lag_count(ddc) + 1,
        .mean_terms = ddc->code.size + CM_BELIEF_EXTRAS,
        .mean_width = cm_padded(ddc->targets.size),
        .shape_terms = ddc->code.size + CM_BELIEF_EXTRAS + 3 * ddc->code.present,
        .shape_width = cm_padded(ddc->code.gamma.units + sizes.state * (sizes.state + 1) / 2),
    };
    ddc->direct.noise.size = sizes.observation;
    return check_plan(ddc, error);
}

static void archive_update(cm_update *update, const char *part, cm_archive *to)
{
    cm_features *projection = &update->projection, *sigma = &update->sigma;
    CM_ARCHIVE(to, part, "projection", projection->weights, projection->inputs + 1,
               cm_padded(projection->units));
    CM_ARCHIVE(to, part, "sigma", sigma->weights, sigma->inputs + 1, cm_padded(sigma->units));
    CM_ARCHIVE(to, part, "weights", update->weights, update->terms, update->width);
}

static void archive(cogmap_ddc *ddc, cm_archive *to)
{
    cm_code *code = &ddc->code;
    cm_direct *direct = &ddc->direct;
    cm_readouts *r = &direct->readouts;
    const size_t n = ddc->sizes.state;
    CM_ARCHIVE(to, "code", "mixing", code->mixing, code->is_delay ? 0 : code->size, code->width);
    CM_ARCHIVE(to, "code", "low", code->low, 1, code->width);
    CM_ARCHIVE(to, "code", "high", code->high, 1, code->width);
    archive_update(&direct->observed, "seeing", to);
    archive_update(&direct->unobserved, "blind", to);
    CM_ARCHIVE(to, "readouts", "mean", r->mean_weights, r->slots * r->mean_terms, r->mean_width);
    CM_ARCHIVE(to, "readouts", "shape", r->shape_weights, r->slots * r->shape_terms,
               r->shape_width);
    CM_ARCHIVE(to, "readouts", "variances", r->variances, r->slots, n);
    CM_ARCHIVE(to, "readouts", "correlations", r->correlations, r->slots * n, n);
    CM_ARCHIVE(to, "readouts", "leeway", r->least_eigenvalues, 1, r->slots);
    CM_ARCHIVE(to, NULL, "support", direct->support, CM_SUPPORT_POINTS, n);

    to->is_optional = true; // version 0.1 saved neither of these
    CM_ARCHIVE(to, "emission", "expected", direct->expected, cm_expectation_terms(ddc),
               cm_padded(ddc->sizes.observation));
    cm_noise_archive(&direct->noise, "emission", to);
}

static void prepare(cogmap_filter *filter, cm_arena *arena)
{
    const cogmap_ddc *ddc = filter->ddc;
    const cm_readouts *readouts = &ddc->direct.readouts;
    filter->belief_type = COGMAP_FLOAT32;
    filter->belief_width = ddc->belief_width;
    const workspace work = {
        cm_workspace_create(ddc, arena),
        cm_new_vector(arena, ddc->inputs.size),
        cm_new_vector(arena, readouts->mean_width),
        cm_new_vector(arena, CM_MAX(readouts->shape_terms, cm_expectation_terms(ddc))),
        cm_new_vector(arena, readouts->shape_width),
        cm_new_vector(arena, ddc->sizes.observation),
        CM_NEW(arena, double, ddc->sizes.observation),
        cm_whitener_create(&ddc->direct.noise, arena)};
    filter->work = cm_arena_copy(arena, &work, 1, sizeof work);
}

static void write_prior(cogmap_filter *filter, void *belief)
{
    memcpy(belief, filter->ddc->code.prior, filter->belief_bytes);
}

static void bound_inputs(const cogmap_filter *filter)
{
    const cm_scaling *scaling = &filter->ddc->inputs;
    float *inputs = ((workspace *)filter->work)->inputs;
    for (size_t i = 0; i < scaling->size; i++)
        inputs[i] = (float)cm_bounded(scaling, i, filter->inputs[i]);
}

// Complete the observation's departure from what a belief expects, and return its squared length.
static double find_residuals(const cogmap_filter *filter, const float *belief)
{
    workspace *work = filter->work;
    cm_expect_observation(filter->ddc, belief, work->inputs, work->terms, work->expected);
    for (size_t i = 0; i < filter->ddc->sizes.observation; i++)
        work->residuals[i] = filter->inputs[i] - work->expected[i];
    return cm_whitener_complete(&work->whitener, work->residuals);
}

// A missing sensor is taken to read what is expected of it. The read-outs do not know that, so the
// covariance widens by the share that is missing.
static void fill_in_sensors(cogmap_filter *filter)
{
    const cogmap_ddc *ddc = filter->ddc;
    const workspace *work = filter->work;
    find_residuals(filter, cm_filter_belief(filter, 0));
    for (size_t i = 0; i < ddc->sizes.observation; i++)
        if (work->whitener.missing[i])
            work->inputs[i] =
                (float)cm_bounded(&ddc->inputs, i, work->expected[i] + work->residuals[i]);
    filter->widening += pow((double)filter->missing / (double)ddc->sizes.observation, 2);
}

static cogmap_status advance(cogmap_filter *filter, void *next, cogmap_error *error)
{
    workspace *work = filter->work;
    const bool is_seen = filter->missing < filter->ddc->sizes.observation;
    bound_inputs(filter);
    if (is_seen && filter->missing > 0)
        fill_in_sensors(filter);
    return cm_belief_advance(filter->ddc, cm_filter_belief(filter, 0), work->inputs, is_seen,
                             &filter->random, &work->step, next, error);
}

static double surprise(cogmap_filter *filter)
{
    bound_inputs(filter);
    return find_residuals(filter, cm_filter_belief(filter, 1));
}

static cm_query query_of(const cogmap_filter *filter, int64_t lag)
{
    return (cm_query){filter->steps ? cm_slot_of(filter->ddc, lag) : cm_prior_slot(filter->ddc),
                      cm_filter_belief(filter, 0),
                      cm_filter_belief(filter, (size_t)CM_MAX(lag, 0))};
}

static void expect(cogmap_filter *filter, int64_t lag, cm_range columns, double *values)
{
    float *targets = ((workspace *)filter->work)->mean;
    cm_read_mean(filter->ddc, query_of(filter, lag), targets);
    for (size_t i = columns.begin; i < columns.end; i++)
        *values++ = targets[i];
}

static void covariance(cogmap_filter *filter, int64_t lag, double *matrix)
{
    const workspace *work = filter->work;
    const cm_query query = query_of(filter, lag);
    cm_read_shape(filter->ddc, query, work->terms, work->shape);
    cm_shape_covariance(filter->ddc, query.slot, work->shape, matrix);
}

static void code(cogmap_filter *filter, double *entries)
{
    const float *belief = cm_filter_belief(filter, 0);
    for (size_t i = 0; i < filter->ddc->code.size; i++)
        entries[i] = belief[i];
}

static cogmap_status density(cogmap_filter *filter, int64_t lag, const cm_histogram *histogram,
                             cogmap_error *error)
{
    const workspace *work = filter->work;
    cm_read_shape(filter->ddc, query_of(filter, lag), work->terms, work->shape);
    return cm_decode_density(filter->ddc, work->shape, histogram, error);
}

const cm_form cm_direct_form = {plan,     archive, prepare,    write_prior, advance,
                                surprise, expect,  covariance, code,        density};
