// Max-pooling with stride 2, one frame at a time.
#pragma once

#include "tensor/port.h"

/** A kernel of 2, or of 3 with a border of 1. */
typedef struct {
    size_t height, width, channels; // of the input
    int kernel;
} cm_pooling;

static inline size_t cm_pooled_side(size_t side, int kernel)
{
    return (side + (kernel == 3)) / 2;
}

/** `winners`, shaped like the output, receives which tap won. It may be NULL. */
typedef void cm_max_pool_kernel(const cm_pooling *shape, const cm_source *source, float *output,
                                float *winners);
CM_DECLARE_KERNEL(cm_max_pool_kernel, cm_max_pool);

typedef void cm_max_pool_backward_kernel(const cm_pooling *shape, const float *gradient,
                                         const float *winners, const cm_sink *sink);
CM_DECLARE_KERNEL(cm_max_pool_backward_kernel, cm_max_pool_backward);
