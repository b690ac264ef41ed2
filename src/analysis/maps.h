// Building rate maps, for any analysis.
#pragma once

#include "analysis/grid.h"

typedef struct {
    cm_grid grid;
    cm_totals totals; // not smoothed
    double *rates;    // units x bins, and NaN where unvisited
} cm_rate_maps;

/** `smoothing` is a Gaussian's standard deviation, in bins. */
cogmap_status cm_build_rate_maps(const cm_study *study, const cm_walk *walk, cm_grid grid,
                                 double smoothing, cm_rate_maps *maps);

/** Add shuffled_information, information_p_value and significant_units. */
cogmap_status cm_shuffle_test(const cm_study *study, const cm_totals *totals);
