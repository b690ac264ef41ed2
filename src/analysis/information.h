// Skaggs's spatial information, and sparsity.
#pragma once

#include "analysis/shuffle_test.h"

/** For each unit. */
typedef struct {
    double *bits, *sparsity;
    cm_null null;
} cm_information;

/** `rates` has no negative values, and `totals` are its own. */
cogmap_status cm_measure_information(const cm_study *study, const cm_walk *rates,
                                     const cm_totals *totals, cm_information *information);
