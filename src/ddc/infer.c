// Filtering and encoding whole sequences at once.
#include <string.h>

#include "ddc/filter.h"
#include "ddc/standardize.h"

typedef struct {
    const cogmap_ddc *ddc;
    cm_sequences sequences;
    cm_beliefs beliefs;
    double *surprises;
    uint8_t *flags;
} inference;

static cogmap_status record_lags(const inference *job, cogmap_filter *filter, size_t step,
                                 cogmap_error *error)
{
    const int64_t lags = job->ddc->params.lags;
    const size_t size = job->ddc->sizes.state, functions = job->ddc->sizes.function;
    size_t slot = step * ((size_t)lags + 1);
    for (int64_t lag = 0; lag <= lags; lag++, slot++) {
        CM_TRY(cogmap_filter_mean(filter, lag, job->beliefs.means + slot * size, size, error));
        if (functions)
            CM_TRY(cogmap_filter_functions(filter, lag, job->beliefs.functions + slot * functions,
                                           functions, error));
        if (job->beliefs.covariances)
            CM_TRY(cogmap_filter_covariance(
                filter, lag, job->beliefs.covariances + slot * size * size, size * size, error));
    }
    return COGMAP_OK;
}

static cogmap_status filter_part(void *data, cm_range share, cogmap_error *error)
{
    const inference *job = data;
    CM_OWNED cogmap_filter *filter = NULL;
    CM_TRY(cogmap_filter_create(job->ddc, &filter, error));
    const cm_sequences *sequences = &job->sequences;
    for (size_t step = share.begin * sequences->steps; step < share.end * sequences->steps;
         step++) {
        if (step % sequences->steps == 0)
            cogmap_filter_reset(filter);
        CM_TRY(cm_filter_take(filter, sequences, step, false, error));
        job->surprises[step] = cogmap_filter_surprise(filter);
        job->flags[step] = filter->is_out_of_range;
        CM_TRY(record_lags(job, filter, step, error));
    }
    return COGMAP_OK;
}

cogmap_status cm_ddc_infer(const cogmap_ddc *ddc, const cm_sequences *sequences,
                           bool with_covariance, cm_beliefs *beliefs, cogmap_error *error)
{
    inference job = {.ddc = ddc, .sequences = *sequences};
    CM_TRY(cm_sequences_check(sequences, ddc->sizes, error));
    CM_TRY(cm_beliefs_create(sequences, ddc->sizes, (size_t)ddc->params.lags, true, with_covariance,
                             &job.beliefs, error));
    const size_t shape[] = {sequences->count, sequences->steps};
    job.surprises = cm_result_array(job.beliefs.owner, "surprise", COGMAP_FLOAT64, 2, shape);
    job.flags = cm_result_array(job.beliefs.owner, "out_of_range", COGMAP_UINT8, 2, shape);
    CM_TRY(cm_result_finish(job.beliefs.owner, COGMAP_OK, &job.beliefs.owner, error));
    return cm_infer_in_parts(ddc->context, sequences->count, filter_part, &job, &job.beliefs,
                             beliefs, error);
}

cogmap_status cogmap_ddc_infer(const cogmap_ddc *ddc, size_t sequences, size_t steps,
                               const double *observations, size_t observation_size,
                               const double *controls, size_t control_size, int32_t with_covariance,
                               cogmap_result **beliefs, cogmap_error *error)
{
    CM_REQUIRE(ddc, error);
    CM_REQUIRE(beliefs, error);
    const cm_sequences observed =
        cm_observed(sequences, steps, observations, observation_size, controls, control_size);
    cm_beliefs inferred;
    CM_TRY(cm_ddc_infer(ddc, &observed, with_covariance, &inferred, error));
    *beliefs = inferred.owner;
    return COGMAP_OK;
}

cogmap_status cogmap_ddc_encode(const cogmap_ddc *ddc, size_t steps, const double *states,
                                size_t state_size, const double *functions, size_t function_size,
                                double *codes, size_t count, cogmap_error *error)
{
    CM_REQUIRE(ddc, error);
    const size_t size = ddc->code.size, width = ddc->belief_width;
    CM_TRY(cm_check_size("state", states, state_size, ddc->sizes.state, error));
    CM_TRY(cm_check_size("functions", functions, function_size, ddc->sizes.function, error));
    CM_TRY(cm_check_size("array of codes", codes, count, cm_times(steps, size), error));
    CM_TRY(cm_check_values("states", states, steps * state_size, false, error));
    CM_TRY(cm_check_values("functions", functions, steps * function_size, false, error));

    CM_SCRATCH(arena);
    float *pair = cm_new_vector(arena, 3 * width + ddc->targets.size);
    double *row = CM_NEW(arena, double, ddc->targets.size);
    CM_TRY(cm_arena_check(arena, error));
    float *scratch = pair + 2 * width, *targets = scratch + width;
    memcpy(pair, ddc->code.prior, size * sizeof *pair);
    for (size_t t = 0; t < steps; t++) {
        float *next = pair + (t + 1) % 2 * width;
        cm_standardize_targets(ddc, &(cm_sequences){.states = states, .functions = functions}, t,
                               row);
        for (size_t i = 0; i < ddc->targets.size; i++)
            targets[i] = (float)(ddc->extrapolates ? row[i] : cm_bounded(&ddc->targets, i, row[i]));
        cm_code_advance(&ddc->code, pair + t % 2 * width, targets, scratch, next);
        for (size_t i = 0; i < size; i++)
            codes[t * size + i] = next[i];
    }
    return COGMAP_OK;
}
