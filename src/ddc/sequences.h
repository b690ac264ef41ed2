// The caller's arrays of sequences: checking them, and shaping the beliefs about them.
#pragma once

#include "ddc/system.h"

/** Arrays of count x steps x size. States and functions are NULL if they are to be inferred. */
typedef struct {
    size_t count, steps;
    const int64_t *lengths; // NULL if every step is used
    cm_step_sizes sizes;
    const double *states, *observations, *controls, *functions;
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

/** The arrays in a result of cogmap_system_sample. */
cm_sequences cm_sequences_of(const cogmap_result *samples);

static inline size_t cm_sequence_length(const cm_sequences *sequences, size_t index)
{
    return sequences->lengths ? (size_t)sequences->lengths[index] : sequences->steps;
}

/** One step's part of an array, counting steps through all the sequences. NULL if `size` is 0. */
static inline const double *cm_step_of(const double *array, size_t step, size_t size)
{
    return size ? array + step * size : NULL;
}

/** NULL if it is missing. The sequences have been checked. */
static inline const double *cm_observation_of(const cm_sequences *sequences, size_t step)
{
    const double *observation = sequences->observations + step * sequences->sizes.observation;
    return !sequences->observations || isnan(observation[0]) ? NULL : observation;
}

cogmap_status cm_check_step_sizes(cm_step_sizes sizes, size_t most, cogmap_error *error);
void cm_describe_step_sizes(cm_step_sizes sizes, cogmap_result *result);
cogmap_status cm_check_extent(size_t sequences, size_t steps, cogmap_error *error);
cogmap_status cm_check_lags(size_t lags, cogmap_error *error);

/** `what` has `expected` numbers, and is not NULL unless that is 0. */
cogmap_status cm_check_size(const char *what, const void *values, size_t count, size_t expected,
                            cogmap_error *error);

/** Every value is finite, and small enough to be a measurement. */
cogmap_status cm_check_values(const char *what, const double *values, size_t count,
                              cogmap_error *error);

/** Check the sizes and values of the observations and controls, and of any states and functions. */
cogmap_status cm_sequences_check(const cm_sequences *sequences, cm_step_sizes expected,
                                 cogmap_error *error);

/** Add sequences x steps x (lags + 1) x size to a result, with one more axis if `is_square`. */
double *cm_add_beliefs(cogmap_result *result, const char *name, const cm_sequences *sequences,
                       size_t lags, size_t size, bool is_square);

/** A piece of work that can fail. `part` is below `parts`. */
typedef cogmap_status cm_part_task(void *job, size_t part, size_t parts, cogmap_error *error);

/** Run each part on the context's threads, and report the first that failed. */
cogmap_status cm_run_parts(cogmap_context *context, size_t parts, cm_part_task *task, void *job,
                           cogmap_error *error);

/** Share the sequences among the threads, to fill the arrays of `result`; then finish it. */
cogmap_status cm_infer_in_parts(cogmap_context *context, size_t sequences, cm_part_task *task,
                                void *job, cogmap_result *result, cogmap_result **beliefs,
                                cogmap_error *error);
