// Filtering whole sequences at once.
#include "ddc/ddc.h"

typedef struct {
    const cogmap_ddc *ddc;
    cm_sequences sequences;
    double *means, *functions, *covariances;
} inference;

static cogmap_status record_lags(const inference *job, cogmap_filter *filter, size_t step,
                                 cogmap_error *error)
{
    const int64_t lags = job->ddc->params.lags;
    const size_t size = job->ddc->sizes.state, functions = job->ddc->sizes.function;
    size_t slot = step * ((size_t)lags + 1);
    for (int64_t lag = 0; lag <= lags; lag++, slot++) {
        CM_TRY(cogmap_filter_mean(filter, lag, job->means + slot * size, size, error));
        if (functions)
            CM_TRY(cogmap_filter_functions(filter, lag, job->functions + slot * functions,
                                           functions, error));
        if (job->covariances)
            CM_TRY(cogmap_filter_covariance(filter, lag, job->covariances + slot * size * size,
                                            size * size, error));
    }
    return COGMAP_OK;
}

static cogmap_status filter_sequences(const inference *job, cogmap_filter *filter, cm_range share,
                                      cogmap_error *error)
{
    const cm_sequences *sequences = &job->sequences;
    const cm_step_sizes sizes = sequences->sizes;
    for (size_t step = share.begin * sequences->steps; step < share.end * sequences->steps;
         step++) {
        CM_TRY(cm_check_cancelled(job->ddc->context, error));
        if (step % sequences->steps == 0)
            cogmap_filter_reset(filter);
        const double *observation = cm_observation_of(sequences, step);
        CM_TRY(cogmap_filter_step_controlled(
            filter, observation, observation ? sizes.observation : 0,
            cm_step_of(sequences->controls, step, sizes.control), sizes.control, error));
        CM_TRY(record_lags(job, filter, step, error));
    }
    return COGMAP_OK;
}

static cogmap_status filter_part(void *data, size_t part, size_t parts, cogmap_error *error)
{
    const inference *job = data;
    cogmap_filter *filter;
    CM_TRY(cogmap_filter_create(job->ddc, &filter, error));
    const cogmap_status status =
        filter_sequences(job, filter, cm_share(job->sequences.count, part, parts), error);
    cogmap_filter_release(filter);
    return status;
}

cogmap_status cogmap_ddc_infer(const cogmap_ddc *ddc, size_t sequences, size_t steps,
                               const double *observations, size_t observation_size,
                               const double *controls, size_t control_size, int32_t with_covariance,
                               cogmap_result **beliefs, cogmap_error *error)
{
    CM_REQUIRE(ddc, error);
    CM_REQUIRE(beliefs, error);
    inference job = {.ddc = ddc,
                     .sequences = cm_observed(sequences, steps, observations, observation_size,
                                              controls, control_size)};
    CM_TRY(cm_sequences_check(&job.sequences, ddc->sizes, error));

    cogmap_result *result;
    CM_TRY(cm_result_create(&result, error));
    const size_t lags = (size_t)ddc->params.lags, size = ddc->sizes.state;
    job.means = cm_add_beliefs(result, "mean", &job.sequences, lags, size, false);
    job.functions =
        cm_add_beliefs(result, "functions", &job.sequences, lags, ddc->sizes.function, false);
    if (with_covariance)
        job.covariances = cm_add_beliefs(result, "covariance", &job.sequences, lags, size, true);
    return cm_infer_in_parts(ddc->context, sequences, filter_part, &job, result, beliefs, error);
}
