#pragma once

#include <stdlib.h>

static inline int cm_ascending(const void *a, const void *b)
{
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

/** Sorts the values, of which there is at least one. The share is below 1. */
static inline double cm_quantile(double *values, size_t count, double share)
{
    qsort(values, count, sizeof *values, cm_ascending);
    return values[(size_t)(share * (double)count)];
}
