#include "ddc/filter.h"

#include <inttypes.h>
#include <string.h>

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
    self->beliefs = CM_NEW(arena, float, (self->slots * ddc->belief_width));
    self->work = cm_workspace_create(ddc, arena);
    self->inputs = cm_new_vector(arena, ddc->inputs.size);
    self->mean = cm_new_vector(arena, ddc->readouts.mean_width);
    self->terms = cm_new_vector(arena, ddc->readouts.shape_terms);
    self->shape = cm_new_vector(arena, ddc->readouts.shape_width);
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
    filter->steps = 0;
    filter->newest = 0;
    filter->random = cm_random_seeded(ddc->seed, "filter", 0);
    for (size_t lag = 0; lag < filter->slots; lag++)
        memcpy(cm_filter_belief(filter, lag), ddc->code.prior, ddc->belief_width * sizeof(float));
}

static cogmap_status check_inputs(const cogmap_ddc *ddc, const double *observation, size_t count,
                                  const double *control, size_t control_count, cogmap_error *error)
{
    if (observation || count)
        CM_TRY(cm_check_size("observation", observation, count, ddc->sizes.observation, error));
    CM_TRY(cm_check_size("control", control, control_count, ddc->sizes.control, error));
    CM_TRY(cm_check_values("observation", observation, count, error));
    return cm_check_values("control", control, control_count, error);
}

cogmap_status cogmap_filter_step_controlled(cogmap_filter *filter, const double *observation,
                                            size_t count, const double *control,
                                            size_t control_count, cogmap_error *error)
{
    CM_REQUIRE(filter, error);
    const cogmap_ddc *ddc = filter->ddc;
    CM_TRY(check_inputs(ddc, observation, count, control, control_count, error));
    cm_standardize(&ddc->inputs, 0, observation, count, filter->inputs);
    cm_standardize(&ddc->inputs, ddc->sizes.observation, control, control_count, filter->inputs);

    CM_TRY(cm_belief_advance(ddc, cm_filter_belief(filter, 0), filter->inputs, observation != NULL,
                             &filter->random, &filter->work,
                             cm_filter_belief(filter, filter->slots - 1), error));
    filter->newest = filter->newest + 1 < filter->slots ? filter->newest + 1 : 0;
    filter->steps++;
    return COGMAP_OK;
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

cogmap_status cm_filter_query(const cogmap_filter *filter, int64_t lag, cm_query *query,
                              cogmap_error *error)
{
    const cogmap_ddc *ddc = filter->ddc;
    if (lag < -ddc->params.ahead || lag > ddc->params.lags)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "lag %" PRId64 " is outside %" PRId64 " to %" PRId64
                       "; fit with a larger ddc.%s",
                       lag, -ddc->params.ahead, ddc->params.lags, lag < 0 ? "ahead" : "lags");
    lag = CM_MIN(lag, filter->steps - 1);
    *query =
        (cm_query){filter->steps ? cm_slot_of(ddc, lag) : cm_prior_slot(ddc),
                   cm_filter_belief(filter, 0), cm_filter_belief(filter, (size_t)CM_MAX(lag, 0))};
    return COGMAP_OK;
}

static cogmap_status read_targets(cogmap_filter *filter, int64_t lag, size_t first, double *values,
                                  size_t count, cogmap_error *error)
{
    const cm_scaling *scaling = &filter->ddc->targets;
    cm_query query;
    CM_TRY(cm_filter_query(filter, lag, &query, error));
    cm_read_mean(filter->ddc, query, filter->mean);
    for (size_t i = first; i < first + count; i++)
        values[i - first] = scaling->mean[i] + scaling->deviation[i] * filter->mean[i];
    return COGMAP_OK;
}

cogmap_status cogmap_filter_mean(cogmap_filter *filter, int64_t lag, double *mean, size_t count,
                                 cogmap_error *error)
{
    CM_REQUIRE(filter, error);
    CM_TRY(cm_check_size("mean", mean, count, filter->ddc->sizes.state, error));
    return read_targets(filter, lag, 0, mean, count, error);
}

cogmap_status cogmap_filter_functions(cogmap_filter *filter, int64_t lag, double *expectations,
                                      size_t count, cogmap_error *error)
{
    CM_REQUIRE(filter, error);
    const cm_step_sizes sizes = filter->ddc->sizes;
    CM_TRY(cm_check_size("array of expectations", expectations, count, sizes.function, error));
    return read_targets(filter, lag, sizes.state, expectations, count, error);
}

cogmap_status cogmap_filter_covariance(cogmap_filter *filter, int64_t lag, double *covariance,
                                       size_t count, cogmap_error *error)
{
    CM_REQUIRE(filter, error);
    const cogmap_ddc *ddc = filter->ddc;
    cm_query query;
    CM_TRY(
        cm_check_size("covariance", covariance, count, ddc->sizes.state * ddc->sizes.state, error));
    CM_TRY(cm_filter_query(filter, lag, &query, error));
    cm_read_shape(ddc, query, filter->terms, filter->shape);
    cm_shape_covariance(ddc, query.slot, filter->shape, covariance);
    return COGMAP_OK;
}

cogmap_status cogmap_filter_code(const cogmap_filter *filter, double *code, size_t count,
                                 cogmap_error *error)
{
    CM_REQUIRE(filter, error);
    CM_TRY(cm_check_size("code", code, count, filter->ddc->code.size, error));
    for (size_t i = 0; i < count; i++)
        code[i] = cm_filter_belief(filter, 0)[i];
    return COGMAP_OK;
}
