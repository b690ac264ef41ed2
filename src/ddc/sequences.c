#include "ddc/sequences.h"

#define LARGEST_VALUE 1e30

cogmap_status cm_check_step_sizes(cm_step_sizes sizes, size_t most, cogmap_error *error)
{
    const size_t largest =
        CM_MAX(CM_MAX(sizes.state, sizes.observation), CM_MAX(sizes.control, sizes.function));
    if (sizes.state == 0 || sizes.observation == 0)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "a state and an observation must each have at least one number");
    if (largest > most)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "a part of each step has %zu numbers, and the limit is %zu", largest, most);
    return COGMAP_OK;
}

void cm_describe_step_sizes(cm_step_sizes sizes, cogmap_result *result)
{
    cm_result_integer(result, "state_size", (int64_t)sizes.state);
    cm_result_integer(result, "observation_size", (int64_t)sizes.observation);
    cm_result_integer(result, "control_size", (int64_t)sizes.control);
    cm_result_integer(result, "function_size", (int64_t)sizes.function);
}

cogmap_status cm_check_extent(size_t sequences, size_t steps, cogmap_error *error)
{
    const size_t total = cm_times(sequences, steps);
    if (total == 0 || total > UINT32_MAX)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "%zu sequences of %zu steps are too %s data",
                       sequences, steps, total ? "much" : "little");
    return COGMAP_OK;
}

cogmap_status cm_check_size(const char *what, const void *values, size_t count, size_t expected,
                            cogmap_error *error)
{
    if (count != expected)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "the %s has size %zu, but must have size %zu",
                       what, count, expected);
    if (count && !values)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "the %s is NULL, but has size %zu", what,
                       count);
    return COGMAP_OK;
}

cogmap_status cm_check_values(const char *what, const double *values, size_t count,
                              bool may_be_missing, cogmap_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!(fabs(values[i]) <= LARGEST_VALUE) && !(may_be_missing && isnan(values[i])))
            return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                           "element %zu of the %s is %g, but must be finite and within %g of 0", i,
                           what, values[i], LARGEST_VALUE);
    return COGMAP_OK;
}

cogmap_status cm_check_whole_observations(const cm_sequences *sequences, cogmap_error *error)
{
    const size_t size = sequences->sizes.observation;
    for (size_t at = 0; at < sequences->count * sequences->steps * size; at++)
        if (!isnan(sequences->observations[at]) != !isnan(sequences->observations[at - at % size]))
            return CM_FAIL(
                error, COGMAP_ERROR_ARGUMENT,
                "sequence %zu, step %zu: the observation is partly NaN, which only a DDC can take",
                at / size / sequences->steps, at / size % sequences->steps);
    return COGMAP_OK;
}

static cogmap_status check_step(const cm_sequences *sequences, size_t step, cogmap_error *error)
{
    const cm_step_sizes sizes = sequences->sizes;
    const struct {
        const char *name;
        const double *array;
        size_t size;
    } parts[] = {{"observation", sequences->observations, sizes.observation},
                 {"control", sequences->controls, sizes.control},
                 {"state", sequences->states, sizes.state},
                 {"functions", sequences->functions, sizes.function}};
    for (size_t i = 0; i < CM_COUNT(parts); i++) {
        const size_t size = parts[i].array ? parts[i].size : 0;
        const bool is_control = i == 1;
        CM_TRY(cm_check_values(parts[i].name, cm_step_of(parts[i].array, step, size), size,
                               !is_control, error));
    }
    return COGMAP_OK;
}

cogmap_status cm_sequences_check(const cm_sequences *sequences, cm_step_sizes expected,
                                 cogmap_error *error)
{
    CM_TRY(cm_check_extent(sequences->count, sequences->steps, error));
    CM_TRY(cm_check_size("observation", sequences->observations, sequences->sizes.observation,
                         expected.observation, error));
    CM_TRY(cm_check_size("control", sequences->controls, sequences->sizes.control, expected.control,
                         error));
    for (size_t i = 0; i < sequences->count; i++) {
        const size_t length = cm_sequence_length(sequences, i);
        if (length > sequences->steps)
            return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                           "the length of sequence %zu must be from 0 to %zu", i, sequences->steps);
        for (size_t t = 0; t < length; t++) {
            const cogmap_status status = check_step(sequences, i * sequences->steps + t, error);
            if (status != COGMAP_OK)
                return cm_error_at(error, status, "sequence %zu, step %zu", i, t);
        }
    }
    return COGMAP_OK;
}

cogmap_status cm_beliefs_create(const cm_sequences *sequences, cm_step_sizes sizes, size_t lags,
                                bool with_functions, bool with_covariances, cm_beliefs *beliefs,
                                cogmap_error *error)
{
    if (lags > CM_MOST_LAGS)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "lags is %zu, and the limit is %d", lags,
                       CM_MOST_LAGS);
    cogmap_result *result;
    CM_TRY(cm_result_create(&result, error));
    const size_t shape[] = {sequences->count, sequences->steps, lags + 1, sizes.state, sizes.state};
    *beliefs = (cm_beliefs){.owner = result, .sizes = sizes, .lags = lags};
    beliefs->means = cm_result_array(result, "mean", COGMAP_FLOAT64, 4, shape);
    if (with_functions)
        beliefs->functions =
            cm_result_array(result, "functions", COGMAP_FLOAT64,
                            CM_SHAPE(shape[0], shape[1], shape[2], sizes.function));
    if (with_covariances)
        beliefs->covariances = cm_result_array(result, "covariance", COGMAP_FLOAT64, 5, shape);
    return cm_result_finish(result, COGMAP_OK, &beliefs->owner, error);
}

cogmap_status cm_infer_in_parts(cogmap_context *context, size_t sequences, cm_share_task *task,
                                void *job, const cm_beliefs *filled, cm_beliefs *beliefs,
                                cogmap_error *error)
{
    const cogmap_status status = cm_run_shares(context, sequences, task, job, error);
    if (status == COGMAP_OK)
        *beliefs = *filled;
    else
        cm_release(filled->owner);
    return status;
}
