// The parts of a particle filter that do not depend on its model. Counts are padded.
#pragma once

#include "tensor/dispatch.h"

/**
 * Write weights that sum to 1, shift the log weights so that the largest is 0, and return the
 * effective number of particles.
 */
typedef float cm_normalize_weights_kernel(float *log_weights, size_t count, float *weights);
CM_DECLARE_KERNEL(cm_normalize_weights_kernel, cm_normalize_weights);

/** Systematic resampling, for an offset in [0, 1). `ancestors` has room for count + 1. */
typedef void cm_resample_kernel(const float *weights, size_t count, double offset,
                                uint32_t *ancestors);
CM_DECLARE_KERNEL(cm_resample_kernel, cm_resample);

/** Row i of `to` becomes row ancestors[i] of `from`. The width is 1, or padded. */
typedef void cm_inherit_kernel(const float *from, const uint32_t *ancestors, size_t count,
                               size_t width, float *to);
CM_DECLARE_KERNEL(cm_inherit_kernel, cm_inherit);

typedef float cm_weighted_sum_kernel(const float *weights, const float *values, size_t count);
CM_DECLARE_KERNEL(cm_weighted_sum_kernel, cm_weighted_sum);
