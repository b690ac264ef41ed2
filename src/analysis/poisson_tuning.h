// What a Poisson decoder learns: the spikes that each unit is expected to fire in each bin.
#pragma once

#include "analysis/decoding.h"
#include "analysis/totals.h"

/** The states are the bins, with their rows padded. */
typedef struct {
    cm_grid grid;
    size_t states, outputs;
    float *log_rates; // units x states, for each 1 in a latent
    float *biases;    // minus the spikes expected of all units; far lower where unvisited
    float *occupancy, *roots;
    float *targets; // outputs x states
} cm_tuning;

/** On the frames of the fitting walk in `frames`, but for the range `spared` of that list. */
cogmap_status cm_fit_tuning(const cm_study *study, const cm_targets *targets, const size_t *frames,
                            size_t count, cm_range spared, cm_tuning *tuning);
