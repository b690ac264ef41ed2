/**
 * Temporal distributed distributional codes (Wenliang and Sahani, 2019): a filter that is learned
 * from examples of states and observations, and revises the past as it goes.
 *
 * A lag counts steps back from the last one taken, and a negative lag predicts. Sequences are
 * arrays of sequences x steps x size. NaN in an observation is a missing sensor, and in a training
 * state or function makes that step's state unknown. A step's control is the one that led to it. An
 * array whose size is 0 may be NULL.
 */
#ifndef COGMAP_DDC_H
#define COGMAP_DDC_H

#include "system.h"

COGMAP_BEGIN_DECLARATIONS

/** Constant once fitted, so any number of threads and filters may share one. */
typedef struct cogmap_ddc cogmap_ddc;

/**
 * Learn from recordings. `lengths` is NULL, or says how many of each sequence's steps to use.
 * `functions` holds the values of any other quantities whose expectations the filter should give.
 * Options: ddc.*, seed. Can be cancelled.
 */
COGMAP_API cogmap_status cogmap_ddc_fit(cogmap_context *context, const cogmap_config *config,
                                        size_t sequences, size_t steps, const int64_t *lengths,
                                        const double *states, size_t state_size,
                                        const double *observations, size_t observation_size,
                                        const double *controls, size_t control_size,
                                        const double *functions, size_t function_size,
                                        cogmap_ddc **ddc, cogmap_error *error);

/** Learn from sequences that the system samples. Options: ddc.*, seed. Can be cancelled. */
COGMAP_API cogmap_status cogmap_ddc_fit_system(const cogmap_system *system,
                                               const cogmap_config *config, cogmap_ddc **ddc,
                                               cogmap_error *error);

COGMAP_API cogmap_status cogmap_ddc_load(cogmap_context *context, const char *path,
                                         cogmap_ddc **ddc, cogmap_error *error);
COGMAP_API cogmap_status cogmap_ddc_load_bytes(cogmap_context *context, const void *bytes,
                                               size_t size, cogmap_ddc **ddc, cogmap_error *error);
COGMAP_API void cogmap_ddc_retain(cogmap_ddc *ddc);
COGMAP_API void cogmap_ddc_release(cogmap_ddc *ddc);

COGMAP_API cogmap_status cogmap_ddc_save(const cogmap_ddc *ddc, const char *path,
                                         cogmap_error *error);

/** The contents of the DDC's file, as the array "bytes". */
COGMAP_API cogmap_status cogmap_ddc_save_bytes(const cogmap_ddc *ddc, cogmap_result **bytes,
                                               cogmap_error *error);

/**
 * The scalars state_size, observation_size, control_size, function_size, code_size, lags, ahead and
 * weights, and each option as the text "options.KEY", with what the fit chose. "held_out.rmse" has
 * a row for each lag in "held_out.lags": the error of each state and then each function, on steps
 * that were not learned from. "held_out.baseline" is the error of always answering with the mean.
 */
COGMAP_API cogmap_status cogmap_ddc_describe(const cogmap_ddc *ddc, cogmap_result **description,
                                             cogmap_error *error);

/**
 * The temporal code psi_t = U psi_{t-1} + gamma(z_t) of one sequence of known states, as steps x
 * code_size numbers, which `count` must equal. A filter's code is the expectation of this.
 */
COGMAP_API cogmap_status cogmap_ddc_encode(const cogmap_ddc *ddc, size_t steps,
                                           const double *states, size_t state_size,
                                           const double *functions, size_t function_size,
                                           double *codes, size_t count, cogmap_error *error);

/**
 * Run a fresh filter over each sequence. "mean" and "functions" are sequences x steps x (lags + 1)
 * x size: what the filter gives after each step at each lag from 0. "covariance" is added if asked
 * for. "surprise" and "out_of_range" are sequences x steps. To filter sequences of different
 * lengths, pad their ends. Can be cancelled.
 */
COGMAP_API cogmap_status cogmap_ddc_infer(const cogmap_ddc *ddc, size_t sequences, size_t steps,
                                          const double *observations, size_t observation_size,
                                          const double *controls, size_t control_size,
                                          int32_t with_covariance, cogmap_result **beliefs,
                                          cogmap_error *error);

/**
 * Move a custom system's parameters towards those that explain the observations, by sleeping and
 * waking in turn. Its functions must be the gradient of log p(z_t | z_{t-1}) + log p(x_t | z_t)
 * with respect to its parameters. Gives "parameters", and "history" with a row for the start and
 * for each round. Options: ddc.*, seed. Can be cancelled.
 */
COGMAP_API cogmap_status cogmap_system_adapt(const cogmap_system *system,
                                             const cogmap_config *config, size_t sequences,
                                             size_t steps, const double *observations,
                                             size_t observation_size, const double *controls,
                                             size_t control_size, cogmap_result **adapted,
                                             cogmap_error *error);

/**
 * The distribution over `points` that is nearest to `base` among those that give the features
 * (points x size) the expectations `moments`. A NULL base is uniform. The larger the positive
 * `ridge`, the more loosely the moments are met, so they need not be attainable.
 */
COGMAP_API cogmap_status cogmap_max_entropy(const double *features, size_t points, size_t size,
                                            const double *base, const double *moments, double ridge,
                                            double *probabilities, cogmap_error *error);

/** One caller's belief. Threads: one at a time per filter. */
typedef struct cogmap_filter cogmap_filter;

COGMAP_API cogmap_status cogmap_filter_create(const cogmap_ddc *ddc, cogmap_filter **filter,
                                              cogmap_error *error);
COGMAP_API void cogmap_filter_retain(cogmap_filter *filter);
COGMAP_API void cogmap_filter_release(cogmap_filter *filter);

/** Forget every step taken. Real time. */
COGMAP_API void cogmap_filter_reset(cogmap_filter *filter);

/**
 * Advance the belief by one observation. NULL, with a count of 0, is a step with none. Any of
 * several sensors may be NaN, and is then missing; an observation that is one NaN is refused.
 *
 * Real time, unless ddc.update is formal: no allocation, lock or system call. On failure the belief
 * is unchanged.
 */
COGMAP_API cogmap_status cogmap_filter_step(cogmap_filter *filter, const double *observation,
                                            size_t count, cogmap_error *error);

/** The same, for a DDC that was fitted with controls. */
COGMAP_API cogmap_status cogmap_filter_step_controlled(cogmap_filter *filter,
                                                       const double *observation, size_t count,
                                                       const double *control, size_t control_count,
                                                       cogmap_error *error);

/** Steps taken since the last reset. */
COGMAP_API int64_t cogmap_filter_steps(const cogmap_filter *filter);

/**
 * How unexpected the last observation was: its normalised squared innovation, per sensor. It
 * averages 1 on data like the training data. NaN if there was no observation, or if the DDC was
 * saved by version 0.1. Real time.
 */
COGMAP_API double cogmap_filter_surprise(cogmap_filter *filter);

/** 1 if the last step lay outside what the DDC has learned, and so widened the covariance; else 0.
 */
COGMAP_API int32_t cogmap_filter_out_of_range(const cogmap_filter *filter);

/**
 * The expected state `lag` steps ago, for a lag from -ddc.ahead to ddc.lags. A lag that reaches
 * before the first step gives the first step; before any step, every lag gives the prior. Real
 * time, as are the next three.
 */
COGMAP_API cogmap_status cogmap_filter_mean(cogmap_filter *filter, int64_t lag, double *mean,
                                            size_t count, cogmap_error *error);

/** The covariance of that estimate's error: state_size x state_size, positive semi-definite. */
COGMAP_API cogmap_status cogmap_filter_covariance(cogmap_filter *filter, int64_t lag,
                                                  double *covariance, size_t count,
                                                  cogmap_error *error);

/** The expectations of the functions given at fitting. */
COGMAP_API cogmap_status cogmap_filter_functions(cogmap_filter *filter, int64_t lag,
                                                 double *expectations, size_t count,
                                                 cogmap_error *error);

/** The belief r_t itself: code_size numbers. */
COGMAP_API cogmap_status cogmap_filter_code(const cogmap_filter *filter, double *code, size_t count,
                                            cogmap_error *error);

/**
 * The distribution of one dimension of the state, over equal bins from `low` to
 * `high`. The end bins include whatever lies beyond them. Not real time.
 */
COGMAP_API cogmap_status cogmap_filter_density(cogmap_filter *filter, int64_t lag, size_t dimension,
                                               double low, double high, double *probabilities,
                                               size_t bins, cogmap_error *error);

/** The filter's state, as the array "bytes". */
COGMAP_API cogmap_status cogmap_filter_save_state(const cogmap_filter *filter,
                                                  cogmap_result **bytes, cogmap_error *error);

/** Go on from a state saved by a filter of the same DDC. On failure the belief is unchanged. */
COGMAP_API cogmap_status cogmap_filter_restore_state(cogmap_filter *filter, const void *bytes,
                                                     size_t size, cogmap_error *error);

COGMAP_END_DECLARATIONS

#endif
