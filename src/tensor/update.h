// The optimisers' arithmetic, as PyTorch defines it. Counts are multiples of CM_PADDING.
#pragma once

#include "tensor/dispatch.h"

typedef struct {
    float *weights, *first_moment, *second_moment;
    const float *gradients;
    size_t count;
    float rate, momentum, decay;
    float second_momentum, first_correction, second_correction; // AdamW only
} cm_update;

typedef void cm_update_kernel(const cm_update *update);
CM_DECLARE_KERNEL(cm_update_kernel, cm_update_nesterov);
CM_DECLARE_KERNEL(cm_update_kernel, cm_update_adamw);

typedef bool cm_all_finite_kernel(const float *values, size_t count);
CM_DECLARE_KERNEL(cm_all_finite_kernel, cm_all_finite);

/** Add `parts` arrays, which start `stride` floats apart, to `total`. */
typedef void cm_add_parts_kernel(const float *first, size_t parts, size_t stride, size_t count,
                                 float *total);
CM_DECLARE_KERNEL(cm_add_parts_kernel, cm_add_parts);
