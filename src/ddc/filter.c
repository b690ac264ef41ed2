// What a filter does alike for every form: checks, units, the ring of beliefs, and calibration.
#include "ddc/filter.h"

#include <inttypes.h>
#include <string.h>

#define WIDENING_KEPT 0.5 // by a step with an observation
#define LEAST_WIDENING 1e-9

CM_DEFINE_HANDLE(filter);

static void destroy(void *object)
{
    const cogmap_filter *filter = object;
    cm_release(filter->ddc);
}

cogmap_status cogmap_filter_create(const cogmap_ddc *ddc, cogmap_filter **filter,
                                   cogmap_error *error)
{
    CM_REQUIRE(ddc, error);
    CM_REQUIRE(filter, error);
    cogmap_filter *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    cm_arena *arena = &self->object.arena;
    self->ddc = cm_retain(ddc);
    self->slots = (size_t)ddc->params.lags + 2;
    ddc->form->prepare(self, arena);
    self->belief_bytes = self->belief_width * cm_type_size(self->belief_type);
    self->beliefs = cm_arena_alloc(arena, self->slots, self->belief_bytes);
    self->inputs = CM_NEW(arena, double, ddc->inputs.size);
    const cogmap_status status = cm_arena_check(arena, error);
    if (status == COGMAP_OK)
        cogmap_filter_reset(self);
    return CM_DELIVER(status, self, filter);
}

void cogmap_filter_reset(cogmap_filter *filter)
{
    if (!filter)
        return;
    const cogmap_ddc *ddc = filter->ddc;
    filter->steps = filter->gap = 0;
    filter->revision += filter->slots;
    filter->newest = 0;
    filter->random = cm_random_seeded(ddc->seed, "filter", 0);
    filter->missing = ddc->sizes.observation;
    filter->is_out_of_range = false;
    filter->widening = 0;
    memset(filter->inputs, 0, ddc->inputs.size * sizeof *filter->inputs);
    for (size_t lag = 0; lag < filter->slots; lag++)
        ddc->form->write_prior(filter, cm_filter_belief(filter, lag));
}

// A wild input leaves an error as large as itself, which the next observations take away.
static void check_range(cogmap_filter *filter)
{
    const cogmap_ddc *ddc = filter->ddc;
    double farthest = 0;
    for (size_t i = 0; i < ddc->inputs.size; i++) {
        const double value = filter->inputs[i];
        if (value < ddc->usual_inputs[2 * i] || value > ddc->usual_inputs[2 * i + 1])
            farthest = fmax(farthest, 1 + fabs(value));
    }
    filter->is_out_of_range |= farthest > 0;
    if (filter->gap == 0)
        filter->widening = filter->widening > LEAST_WIDENING ? WIDENING_KEPT * filter->widening : 0;
    filter->widening = CM_MAX(filter->widening, farthest * farthest);
}

static cogmap_status advance(cogmap_filter *filter, const double *observation,
                             const double *control, cogmap_error *error)
{
    const cogmap_ddc *ddc = filter->ddc;
    const size_t m = ddc->sizes.observation;
    size_t missing = 0;
    for (size_t i = 0; i < m; i++)
        missing += !observation || isnan(observation[i]);
    if (missing > 0 && missing < m && !cm_is_calibrated(&ddc->calibration))
        return CM_FAIL(
            error, COGMAP_ERROR_ARGUMENT,
            "the observation is partly NaN, which a DDC saved by version 0.1 cannot take; "
            "fit it again");
    for (size_t i = 0; i < m; i++)
        filter->inputs[i] = observation ? cm_standardize(&ddc->inputs, i, observation[i]) : NAN;
    for (size_t i = m; control && i < ddc->inputs.size; i++)
        filter->inputs[i] = cm_standardize(&ddc->inputs, i, control[i - m]);
    filter->missing = missing;
    filter->is_out_of_range = false;

    CM_TRY(ddc->form->advance(filter, cm_filter_belief(filter, filter->slots - 1), error));
    filter->newest = filter->newest + 1 < filter->slots ? filter->newest + 1 : 0;
    filter->gap = missing == m ? filter->gap + 1 : 0;
    filter->steps++;
    filter->revision++;
    if (!ddc->extrapolates && cm_is_calibrated(&ddc->calibration))
        check_range(filter);
    return COGMAP_OK;
}

cogmap_status cm_filter_take(cogmap_filter *filter, const cm_sequences *sequences, size_t step,
                             bool is_withheld, cogmap_error *error)
{
    const cm_step_sizes sizes = sequences->sizes;
    CM_TRY(cm_check_cancelled(filter->ddc->context, error));
    return advance(filter, is_withheld ? NULL : sequences->observations + step * sizes.observation,
                   cm_step_of(sequences->controls, step, sizes.control), error);
}

cogmap_status cogmap_filter_step_controlled(cogmap_filter *filter, const double *observation,
                                            size_t count, const double *control,
                                            size_t control_count, cogmap_error *error)
{
    CM_REQUIRE(filter, error);
    const cm_step_sizes sizes = filter->ddc->sizes;
    if (observation || count)
        CM_TRY(cm_check_size("observation", observation, count, sizes.observation, error));
    CM_TRY(cm_check_size("control", control, control_count, sizes.control, error));
    CM_TRY(cm_check_values("observation", observation, count, count > 1, error));
    CM_TRY(cm_check_values("control", control, control_count, false, error));
    return advance(filter, observation, control, error);
}

cogmap_status cogmap_filter_step(cogmap_filter *filter, const double *observation, size_t count,
                                 cogmap_error *error)
{
    CM_REQUIRE(filter, error);
    return cogmap_filter_step_controlled(filter, observation, count, NULL, 0, error);
}

int64_t cogmap_filter_steps(const cogmap_filter *filter)
{
    return filter ? filter->steps : 0;
}

double cogmap_filter_surprise(cogmap_filter *filter)
{
    if (!filter || !cm_is_calibrated(&filter->ddc->calibration))
        return NAN;
    const cogmap_ddc *ddc = filter->ddc;
    const double sensors = (double)(ddc->sizes.observation - filter->missing);
    return sensors > 0 ? ddc->form->surprise(filter) / (sensors * *ddc->calibration.surprise) : NAN;
}

int32_t cogmap_filter_out_of_range(const cogmap_filter *filter)
{
    return filter && filter->is_out_of_range;
}

// Check a lag, and hold it within the steps taken.
static cogmap_status resolve(const cogmap_filter *filter, int64_t *lag, cogmap_error *error)
{
    const cm_ddc_params *params = &filter->ddc->params;
    if (*lag < -params->ahead || *lag > params->lags)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "lag %" PRId64 " is outside %" PRId64 " to %" PRId64
                       "; fit with a larger ddc.%s",
                       *lag, -params->ahead, params->lags, *lag < 0 ? "ahead" : "lags");
    *lag = filter->steps ? CM_MIN(*lag, filter->steps - 1) : 0;
    return COGMAP_OK;
}

static void read_mean(cogmap_filter *filter, int64_t lag, double *mean)
{
    const cogmap_ddc *ddc = filter->ddc;
    ddc->form->expect(filter, lag, (cm_range){0, ddc->sizes.state}, mean);
    if (lag < filter->gap)
        cm_correct_mean(&ddc->calibration, &ddc->targets, lag - filter->gap, mean);
}

static void read_covariance(cogmap_filter *filter, int64_t lag, double *covariance)
{
    const cogmap_ddc *ddc = filter->ddc;
    const size_t n = ddc->sizes.state;
    ddc->form->covariance(filter, lag, covariance);
    if (filter->steps)
        cm_correct_covariance(&ddc->calibration, lag - filter->gap, covariance);
    for (size_t i = 0; i < n; i++)
        if (ddc->targets.low[i] < ddc->targets.high[i])
            covariance[i * n + i] += filter->widening;
}

cogmap_status cogmap_filter_mean(cogmap_filter *filter, int64_t lag, double *mean, size_t count,
                                 cogmap_error *error)
{
    CM_REQUIRE(filter, error);
    CM_TRY(cm_check_size("mean", mean, count, filter->ddc->sizes.state, error));
    CM_TRY(resolve(filter, &lag, error));
    read_mean(filter, lag, mean);
    for (size_t i = 0; i < count; i++)
        mean[i] = cm_unstandardize(&filter->ddc->targets, i, mean[i]);
    return COGMAP_OK;
}

cogmap_status cogmap_filter_functions(cogmap_filter *filter, int64_t lag, double *expectations,
                                      size_t count, cogmap_error *error)
{
    CM_REQUIRE(filter, error);
    const cogmap_ddc *ddc = filter->ddc;
    CM_TRY(cm_check_size("array of expectations", expectations, count, ddc->sizes.function, error));
    CM_TRY(resolve(filter, &lag, error));
    ddc->form->expect(filter, lag, (cm_range){ddc->sizes.state, ddc->targets.size}, expectations);
    for (size_t i = 0; i < count; i++)
        expectations[i] = cm_unstandardize(&ddc->targets, ddc->sizes.state + i, expectations[i]);
    return COGMAP_OK;
}

cogmap_status cogmap_filter_covariance(cogmap_filter *filter, int64_t lag, double *covariance,
                                       size_t count, cogmap_error *error)
{
    CM_REQUIRE(filter, error);
    const size_t n = filter->ddc->sizes.state;
    const double *deviation = filter->ddc->targets.deviation;
    CM_TRY(cm_check_size("covariance", covariance, count, n * n, error));
    CM_TRY(resolve(filter, &lag, error));
    read_covariance(filter, lag, covariance);
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j <= i; j++)
            covariance[j * n + i] = covariance[i * n + j] *= deviation[i] * deviation[j];
    return COGMAP_OK;
}

cogmap_status cogmap_filter_code(const cogmap_filter *filter, double *code, size_t count,
                                 cogmap_error *error)
{
    CM_REQUIRE(filter, error);
    CM_TRY(cm_check_size("code", code, count, filter->ddc->code.size, error));
    filter->ddc->form->code((cogmap_filter *)filter, code); // which writes only in the workspace
    return COGMAP_OK;
}

cogmap_status cogmap_filter_density(cogmap_filter *filter, int64_t lag, size_t dimension,
                                    double low, double high, double *probabilities, size_t bins,
                                    cogmap_error *error)
{
    CM_REQUIRE(filter, error);
    CM_REQUIRE(probabilities, error);
    const cogmap_ddc *ddc = filter->ddc;
    const size_t n = ddc->sizes.state;
    if (dimension >= n)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "the state has no dimension %zu: it has %zu",
                       dimension, n);
    if (bins == 0 || !(low < high && isfinite(high - low)))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "a density needs at least one bin, and finite bounds with low below high");
    CM_TRY(resolve(filter, &lag, error));
    CM_SCRATCH(arena);
    double *mean = CM_NEW(arena, double, n), *covariance = CM_NEW(arena, double, (n * n));
    CM_TRY(cm_arena_check(arena, error));
    read_mean(filter, lag, mean);
    read_covariance(filter, lag, covariance);

    const double unit = ddc->targets.deviation[dimension];
    const cm_histogram histogram = {dimension,
                                    bins,
                                    (low - ddc->targets.mean[dimension]) / unit,
                                    (high - low) / (double)bins / unit,
                                    mean,
                                    covariance[dimension * n + dimension],
                                    probabilities};
    memset(probabilities, 0, bins * sizeof *probabilities);
    if (ddc->form->density && filter->widening < 1)
        return ddc->form->density(filter, lag, &histogram, error);
    cm_histogram_add_normal(&histogram, ddc->targets.is_angle[dimension], mean[dimension],
                            histogram.variance, 1);
    return COGMAP_OK;
}
