// The peaks of one autocorrelogram, whose lags are CM_PADDING apart.
#pragma once

#include "analysis/autocorrelogram.h"
#include "analysis/space.h"

/** The side of a square as large as a bin, in which radii are counted. */
static inline double cm_lag_unit(const cm_grid *grid)
{
    return sqrt(cm_bin_width(grid, 0) * cm_bin_width(grid, 1));
}

/** In that unit. */
cm_vector cm_lag_vector(const cm_correlator *correlator, size_t lag);

/** The radius of a disc as large as the central peak. The arrays have an element for each lag. */
size_t cm_central_radius(const cm_correlator *correlator, const float *autocorrelogram,
                         bool *is_seen, uint32_t *rim);

/** Both are 0 if there are fewer than six peaks. */
typedef struct {
    double spacing;     // in the poses' unit
    double orientation; // degrees counter-clockwise from +x, in [0, 60)
} cm_grid_lattice;

/** From the six peaks nearest to the central one. */
cm_grid_lattice cm_fit_grid_lattice(const cm_correlator *correlator, const float *autocorrelogram,
                                    size_t central_radius);
