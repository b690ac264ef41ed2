/** State-space models to sample from, and the reference filters that a DDC is judged by. */
#ifndef COGMAP_SYSTEM_H
#define COGMAP_SYSTEM_H

#include "context.h"

COGMAP_BEGIN_DECLARATIONS

/** z_t ~ p(. | z_{t-1}, u_t) and x_t ~ p(. | z_t). Constant, so threads may share one. */
typedef struct cogmap_system cogmap_system;

/**
 * Fill arrays of sequences x steps x size with independent sequences, and return 0. Any other value
 * fails the call that asked for them, on whose thread this runs. Arrays of size 0 are NULL.
 */
typedef int32_t (*cogmap_sampler)(void *user, const double *parameters, uint64_t seed,
                                  size_t sequences, size_t steps, double *states,
                                  double *observations, double *controls, double *functions);

/** A built-in system: "tones", "flash-lag", "tracking", "linear" or "growth". */
COGMAP_API cogmap_status cogmap_system_create(cogmap_context *context, const char *name,
                                              cogmap_system **system, cogmap_error *error);

/**
 * z_t = transition z_{t-1} + N(0, state_noise) and x_t = emission z_t + N(0, observation_noise),
 * started in its stationary distribution. At most 32 states and 32 observations.
 */
COGMAP_API cogmap_status cogmap_system_create_linear(
    cogmap_context *context, size_t state_size, size_t observation_size, const double *transition,
    const double *state_noise, const double *emission, const double *observation_noise,
    cogmap_system **system, cogmap_error *error);

/** A simulator of the caller's. The parameters are copied; `user` must outlive the system. */
COGMAP_API cogmap_status cogmap_system_create_custom(
    cogmap_context *context, cogmap_sampler sampler, void *user, size_t state_size,
    size_t observation_size, size_t control_size, size_t function_size, const double *parameters,
    size_t parameter_count, cogmap_system **system, cogmap_error *error);

COGMAP_API void cogmap_system_retain(cogmap_system *system);
COGMAP_API void cogmap_system_release(cogmap_system *system);

/** The text name, and the scalars state_size, observation_size, control_size and function_size. */
COGMAP_API cogmap_status cogmap_system_describe(const cogmap_system *system,
                                                cogmap_result **description, cogmap_error *error);

/**
 * The arrays "states", "observations", "controls" and "functions": sequences x steps x size. Can be
 * cancelled, unless the sampler is the caller's.
 */
COGMAP_API cogmap_status cogmap_system_sample(const cogmap_system *system, size_t sequences,
                                              size_t steps, uint64_t seed, cogmap_result **samples,
                                              cogmap_error *error);

/**
 * The exact beliefs, laid out as by cogmap_ddc_infer. A linear system has the Kalman fixed-lag
 * smoother's "mean" and "covariance", and the tones have forward-backward's "mean" and "functions".
 * Can be cancelled.
 */
COGMAP_API cogmap_status cogmap_system_infer_exactly(const cogmap_system *system, size_t sequences,
                                                     size_t steps, const double *observations,
                                                     size_t observation_size, size_t lags,
                                                     cogmap_result **beliefs, cogmap_error *error);

/**
 * A bootstrap particle filter's "mean", for any system but a custom one. The particles are rounded
 * up to a multiple of 16. Can be cancelled.
 */
COGMAP_API cogmap_status cogmap_system_infer_by_particles(
    const cogmap_system *system, size_t sequences, size_t steps, const double *observations,
    size_t observation_size, const double *controls, size_t control_size, size_t lags,
    size_t particles, uint64_t seed, cogmap_result **beliefs, cogmap_error *error);

COGMAP_END_DECLARATIONS

#endif
