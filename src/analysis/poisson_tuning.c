#include "analysis/poisson_tuning.h"

#include <float.h>

#include "analysis/maps.h"

enum {
    USUAL_BINS = 32,
    MOST_BINS = 96
};

static const double tuning_smoothing = 1; // bins
static const double rate_floor = 0.01; // of a unit's mean, so that no one spike rules a place out

static size_t state_of(const cm_grid *grid, size_t bin)
{
    return bin / grid->bins[1] * cm_padded(grid->bins[1]) + bin % grid->bins[1];
}

typedef struct {
    const cm_study *study;
    const cm_rate_maps *maps;
    const cm_tuning *fitted;
    double *floors; // of each unit's rate
} tuning_job;

// The states at one x.
static void fill_row(void *shared, size_t x, size_t worker)
{
    (void)worker;
    const tuning_job *job = shared;
    const cm_totals *totals = &job->maps->totals;
    const cm_tuning *fitted = job->fitted;
    const size_t height = fitted->grid.bins[1], row = cm_padded(height);
    const double *counts = totals->counts + x * height;
    const float per_spike = (float)(1 / job->study->walk->spike_size);
    float *biases = fitted->biases + x * row;
    for (size_t y = 0; y < row; y++) {
        const float share = y < height ? (float)(counts[y] / totals->frames) : 0;
        fitted->occupancy[x * row + y] = share;
        fitted->roots[x * row + y] = sqrtf(share);
        biases[y] = share > 0 ? 0 : -1e30F;
    }
    for (size_t unit = 0; unit < job->study->walk->units; unit++) {
        const double *rates = job->maps->rates + unit * fitted->grid.count + x * height;
        float *logs = fitted->log_rates + unit * fitted->states + x * row;
        if (job->floors[unit] <= 0)
            continue;
        for (size_t y = 0; y < height; y++) {
            logs[y] = (float)((rates[y] > 0 ? rates[y] : 0) + job->floors[unit]) * per_spike;
            biases[y] -= logs[y];
        }
        cm_dispatch(job->study->context->isa, cm_logarithms)(logs, height, FLT_MIN, logs);
        for (size_t y = 0; y < row; y++)
            logs[y] = y < height ? logs[y] * per_spike : 0;
    }
}

cogmap_status cm_fit_tuning(const cm_study *study, const cm_targets *targets, const size_t *frames,
                            size_t count, cm_range spared, cm_tuning *tuning)
{
    const cm_grid grid = cm_grid_over_extent(study, USUAL_BINS, MOST_BINS);
    const size_t states = grid.bins[0] * cm_padded(grid.bins[1]), outputs = targets->outputs;
    cm_walk chosen = *cm_fitting_walk(study);
    chosen.weights = CM_NEW(study->scratch, float, chosen.frames);
    double *floors = CM_NEW(study->scratch, double, chosen.units);
    *tuning = (cm_tuning){grid,
                          states,
                          outputs,
                          CM_NEW(study->scratch, float, chosen.units *states),
                          CM_NEW(study->scratch, float, states),
                          CM_NEW(study->scratch, float, states),
                          CM_NEW(study->scratch, float, states),
                          CM_NEW(study->scratch, float, outputs *states)};
    CM_TRY(cm_study_check(study));
    for (size_t i = 0; i < count; i++)
        if (i < spared.begin || i >= spared.end)
            chosen.weights[frames[i]] = cm_fitting_walk(study)->weights[frames[i]];
    cm_rate_maps maps;
    CM_TRY(cm_build_rate_maps(study, &chosen, grid, tuning_smoothing, &maps));
    if (maps.totals.frames == 0)
        return CM_REFUSE(study, "none of the frames to fit on lies within analysis.extent");
    for (size_t bin = 0; bin < grid.count; bin++)
        for (size_t unit = 0; unit < chosen.units; unit++)
            floors[unit] +=
                maps.totals.sums[bin * chosen.stride + unit] * (rate_floor / maps.totals.frames);
    cm_parallel_for(study->context, grid.bins[0], fill_row,
                    &(tuning_job){study, &maps, tuning, floors});
    for (size_t frame = 0; frame < chosen.frames; frame++) {
        const size_t bin = maps.totals.groups[frame];
        for (size_t i = 0; bin != CM_NO_GROUP && chosen.weights[frame] > 0 && i < outputs; i++)
            tuning->targets[i * states + state_of(&grid, bin)] +=
                (float)(targets->fitting[frame * outputs + i] * chosen.weights[frame] /
                        maps.totals.counts[bin]);
    }
    return COGMAP_OK;
}
