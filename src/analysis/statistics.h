// Small statistics that several analyses share.
#pragma once

#include "core/quantile.h"

/** Sums over weighted points (x, y). Ready for use when zeroed. */
typedef struct {
    double count, x, y, xx, xy, yy;
} cm_moments;

typedef struct {
    double xx, xy, yy;
} cm_covariance;

static inline void cm_moments_add_weighted(cm_moments *moments, double x, double y, double weight)
{
    moments->count += weight;
    moments->x += weight * x;
    moments->y += weight * y;
    moments->xx += weight * x * x;
    moments->xy += weight * x * y;
    moments->yy += weight * y * y;
}

static inline void cm_moments_add(cm_moments *moments, double x, double y)
{
    cm_moments_add_weighted(moments, x, y, 1);
}

void cm_moments_merge(cm_moments *total, const cm_moments *part);

/** A variance that is only rounding error is given as 0. */
cm_covariance cm_moments_covariance(const cm_moments *moments);

/** Pearson's r, or 0 if either side is constant. */
double cm_moments_correlation(const cm_moments *moments);

/** How far from the middle one of three evenly spaced values a parabola through them peaks. */
static inline double cm_parabola_top(double before, double middle, double after)
{
    const double bend = 2 * middle - before - after;
    return bend > 0 ? (after - before) / (2 * bend) : 0;
}

double cm_mean(const double *values, size_t count);

/** In bits, from a table of counts. */
double cm_mutual_information(const double *counts, size_t side);
