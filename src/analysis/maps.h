// Building rate maps, for any analysis.
#pragma once

#include "analysis/smoothing.h"

typedef struct {
    cm_grid grid;
    cm_totals totals; // not smoothed
    double *rates;    // units x bins, and NaN where unvisited
} cm_rate_maps;

/** `smoothing` is a Gaussian's standard deviation, in bins. A frame of weight 0 is left out. */
cogmap_status cm_build_rate_maps(const cm_study *study, const cm_walk *walk, cm_grid grid,
                                 double smoothing, cm_rate_maps *maps);
