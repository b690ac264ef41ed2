#pragma once

#include <cogmap/system.h>

#include "core/random.h"
#include "ddc/sequences.h"
#include "tensor/dispatch.h"

enum {
    CM_MOST_SYSTEM_SIZE = 32, // of a built-in or linear system's state, and of its observation
    CM_MOST_DDC_SIZE = 65536, // of any other part of a step
    CM_TONE_LEVELS = 3,
    CM_TONE_BANDS = 3,
    CM_SYSTEM_PIXELS = 30
};

#define CM_TONE_NOISE 0.05

typedef enum {
    CM_SYSTEM_TONES,
    CM_SYSTEM_FLASH_LAG,
    CM_SYSTEM_TRACKING,
    CM_SYSTEM_LINEAR,
    CM_SYSTEM_GROWTH,
    CM_SYSTEM_CUSTOM
} cm_system_kind;

typedef struct {
    double *transition, *state_noise, *emission, *observation_noise;
    double *stationary;                                      // the state's covariance
    double *state_root, *observation_root, *stationary_root; // each times its transpose
    double *whitening;                                       // the inverse of observation_root
} cm_linear_system;

struct cogmap_system {
    cm_object object;
    cogmap_context *context;
    cm_system_kind kind;
    cm_step_sizes sizes;
    cm_linear_system linear;
    cogmap_sampler sampler;
    void *user;
    double *parameters;
    size_t parameter_count;
};

/** cogmap_system_sample, with other values for a custom system's parameters. */
cogmap_status cm_system_sample(const cogmap_system *system, const double *parameters,
                               size_t sequences, size_t steps, uint64_t seed, cm_sequences *samples,
                               cogmap_error *error);

cogmap_status cm_infer_exactly(const cogmap_system *system, const cm_sequences *sequences,
                               size_t lags, cm_beliefs *beliefs, cogmap_error *error);
cogmap_status cm_infer_by_particles(const cogmap_system *system, const cm_sequences *sequences,
                                    size_t lags, size_t particles, uint64_t seed,
                                    cm_beliefs *beliefs, cogmap_error *error);

/** Draw a built-in system's observation of a state of the caller's choosing. */
void cm_system_observe(const cogmap_system *system, const double *state, cm_random *random,
                       double *observation);

/** What a band would hear without noise. The tone is in the middle one, and the mask in all. */
static inline double cm_tone_loudness(double tone, double mask, size_t band)
{
    return fmax(band == 1 ? tone : 0, mask - 0.5);
}

/** Fill in a linear system from its four matrices. */
cogmap_status cm_linear_system_prepare(cm_linear_system *linear, cm_step_sizes sizes,
                                       cm_arena *arena, cogmap_error *error);

/** Many states of a built-in system: a row of `count`, which is padded, for each dimension. */
typedef struct {
    const cogmap_system *system;
    size_t count;
    float *states;
    cm_random random;
} cm_ensemble;

/** Draw the states that come before the first step. */
typedef void cm_ensemble_start_kernel(cm_ensemble *ensemble);
CM_DECLARE_KERNEL(cm_ensemble_start_kernel, cm_ensemble_start);

typedef void cm_ensemble_move_kernel(cm_ensemble *ensemble, float control);
CM_DECLARE_KERNEL(cm_ensemble_move_kernel, cm_ensemble_move);

/** Draw an observation of each state, in rows as the states are. */
typedef void cm_ensemble_observe_kernel(cm_ensemble *ensemble, float *observations);
CM_DECLARE_KERNEL(cm_ensemble_observe_kernel, cm_ensemble_observe);

/** Add each state's log likelihood, less a constant, to its log weight. */
typedef void cm_ensemble_weigh_kernel(const cm_ensemble *ensemble, const double *observation,
                                      float *log_weights);
CM_DECLARE_KERNEL(cm_ensemble_weigh_kernel, cm_ensemble_weigh);
