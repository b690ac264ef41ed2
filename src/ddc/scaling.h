// Between the caller's units and ours, in which each column has mean 0 and variance 1. An angle
// stays in radians, about its circular mean.
#pragma once

#include "core/pose.h"

/** The bounds are those of the training data, in our units. */
typedef struct {
    size_t size;
    double *mean, *deviation, *low, *high;
    bool *is_angle;
} cm_scaling;

/** a - b, the short way round for an angle. */
static inline double cm_difference(bool is_angle, double a, double b)
{
    return is_angle ? cm_wrap_angle(a - b) : a - b;
}

static inline double cm_standardize(const cm_scaling *scaling, size_t i, double value)
{
    return cm_difference(scaling->is_angle[i], value, scaling->mean[i]) / scaling->deviation[i];
}

static inline double cm_unstandardize(const cm_scaling *scaling, size_t i, double value)
{
    return cm_difference(scaling->is_angle[i], scaling->mean[i] + scaling->deviation[i] * value, 0);
}

/** An outlier counts for no more than a value a little beyond any that was learned from. */
static inline double cm_bounded(const cm_scaling *scaling, size_t i, double value)
{
    const double margin = (scaling->high[i] - scaling->low[i]) / 4;
    return CM_CLAMP(value, scaling->low[i] - margin, scaling->high[i] + margin);
}
