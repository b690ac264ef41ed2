// The caller's arrays of sequences: checking them, and shaping the beliefs about them.
#pragma once

#include "core/parts.h"
#include "core/result.h"

#define CM_MOST_LAGS 256

/** The numbers in each part of one step. */
typedef struct {
    size_t state, observation, control, function;
} cm_step_sizes;

/** Arrays of count x steps x size. States and functions are NULL if they are to be inferred. */
typedef struct {
    size_t count, steps;
    const int64_t *lengths; // NULL if every step is used
    cm_step_sizes sizes;
    const double *states, *observations, *controls, *functions;
    cogmap_result *owner; // of sampled arrays, for the caller to release
} cm_sequences;

static inline cm_sequences cm_observed(size_t count, size_t steps, const double *observations,
                                       size_t observation_size, const double *controls,
                                       size_t control_size)
{
    return (cm_sequences){.count = count,
                          .steps = steps,
                          .sizes = {.observation = observation_size, .control = control_size},
                          .observations = observations,
                          .controls = controls};
}

static inline size_t cm_sequence_length(const cm_sequences *sequences, size_t index)
{
    return sequences->lengths ? (size_t)sequences->lengths[index] : sequences->steps;
}

/** One step's part of an array, counting steps through all the sequences. NULL if `size` is 0. */
static inline const double *cm_step_of(const double *array, size_t step, size_t size)
{
    return size ? array + step * size : NULL;
}

/** Whether a step's state and functions are all there. */
static inline bool cm_is_known(const cm_sequences *sequences, size_t step)
{
    double sum = 0;
    for (size_t i = 0; i < sequences->sizes.state; i++)
        sum += sequences->states[step * sequences->sizes.state + i];
    for (size_t i = 0; i < sequences->sizes.function; i++)
        sum += sequences->functions[step * sequences->sizes.function + i];
    return !isnan(sum);
}

/** NULL if it is missing. The sequences have been checked, and have no partial observation. */
static inline const double *cm_observation_of(const cm_sequences *sequences, size_t step)
{
    const double *observation = sequences->observations + step * sequences->sizes.observation;
    return !sequences->observations || isnan(observation[0]) ? NULL : observation;
}

cogmap_status cm_check_step_sizes(cm_step_sizes sizes, size_t most, cogmap_error *error);
void cm_describe_step_sizes(cm_step_sizes sizes, cogmap_result *result);
cogmap_status cm_check_extent(size_t sequences, size_t steps, cogmap_error *error);

/** `what` has `expected` numbers, and is not NULL unless that is 0. */
cogmap_status cm_check_size(const char *what, const void *values, size_t count, size_t expected,
                            cogmap_error *error);

/** Every value is finite, and small enough to be a measurement; or is NaN, if it `may_be_missing`.
 */
cogmap_status cm_check_values(const char *what, const double *values, size_t count,
                              bool may_be_missing, cogmap_error *error);

/** For the reference filters, an observation is missing wholly or not at all. */
cogmap_status cm_check_whole_observations(const cm_sequences *sequences, cogmap_error *error);

/** Check the sizes and values of the observations and controls, and of any states and functions. */
cogmap_status cm_sequences_check(const cm_sequences *sequences, cm_step_sizes expected,
                                 cogmap_error *error);

/** Arrays of sequences x steps x (lags + 1) x size, or NULL. The caller releases `owner`. */
typedef struct {
    cogmap_result *owner;
    cm_step_sizes sizes;
    size_t lags;
    double *means, *functions, *covariances;
} cm_beliefs;

/** Make zeroed beliefs about checked sequences: means, and the other arrays that are asked for. */
cogmap_status cm_beliefs_create(const cm_sequences *sequences, cm_step_sizes sizes, size_t lags,
                                bool with_functions, bool with_covariances, cm_beliefs *beliefs,
                                cogmap_error *error);

/** What is believed after `step`, counted through all sequences, about the step `lag` before it. */
static inline double *cm_mean_at(const cm_beliefs *beliefs, size_t step, size_t lag)
{
    return beliefs->means + (step * (beliefs->lags + 1) + lag) * beliefs->sizes.state;
}

static inline double *cm_functions_at(const cm_beliefs *beliefs, size_t step, size_t lag)
{
    return beliefs->functions + (step * (beliefs->lags + 1) + lag) * beliefs->sizes.function;
}

/** Share the sequences among the threads, to fill `filled`, which is handed over or released. */
cogmap_status cm_infer_in_parts(cogmap_context *context, size_t sequences, cm_share_task *task,
                                void *job, const cm_beliefs *filled, cm_beliefs *beliefs,
                                cogmap_error *error);
