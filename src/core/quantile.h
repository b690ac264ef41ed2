// Order statistics in linear time.
#pragma once

#include "core/numbers.h"

/** The value that sorting would put at `rank`. Reorders `values`, leaving none larger before it. */
float cm_select_rank(float *values, size_t count, size_t rank);

/** Interpolates between ranks, as NumPy does. Reorders `values`. */
double cm_quantile(float *values, size_t count, double share);

/** The least value with more than a share, which is below 1, at or under it. Reorders `values`. */
static inline float cm_select_share(float *values, size_t count, double share)
{
    return cm_select_rank(values, count, (size_t)(share * (double)count));
}
