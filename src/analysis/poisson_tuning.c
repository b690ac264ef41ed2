#include "analysis/poisson_tuning.h"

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

static void fill_tuning(const cm_study *study, const cm_rate_maps *maps, const cm_tuning *fitted)
{
    const cm_totals *totals = &maps->totals;
    const size_t bins = maps->grid.count;
    const double spike = study->walk->spike_size;
    for (size_t state = 0; state < fitted->states; state++)
        fitted->biases[state] = -1e30F;
    for (size_t bin = 0; bin < bins; bin++) {
        const size_t state = state_of(&maps->grid, bin);
        fitted->occupancy[state] = (float)(totals->counts[bin] / totals->frames);
        fitted->roots[state] = sqrtf(fitted->occupancy[state]);
        fitted->biases[state] *= totals->counts[bin] == 0;
    }
    for (size_t unit = 0; unit < study->walk->units; unit++) {
        double sum = 0;
        for (size_t bin = 0; bin < bins; bin++)
            sum += totals->sums[bin * totals->stride + unit];
        for (size_t bin = 0; sum > 0 && bin < bins; bin++) {
            const size_t state = state_of(&maps->grid, bin);
            const double rate = fmax(maps->rates[unit * bins + bin], 0);
            const double spikes = (rate + rate_floor * sum / totals->frames) / spike;
            fitted->log_rates[unit * fitted->states + state] = logf((float)spikes) / (float)spike;
            fitted->biases[state] -= (float)spikes;
        }
    }
}

cm_grid cm_tuning_grid(const cm_study *study)
{
    return cm_grid_over_extent(study, USUAL_BINS, MOST_BINS);
}

cogmap_status cm_fit_tuning(const cm_study *study, const cm_targets *targets, const size_t *frames,
                            size_t count, cm_range spared, cm_tuning *tuning)
{
    const cm_grid grid = cm_tuning_grid(study);
    const size_t states = grid.bins[0] * cm_padded(grid.bins[1]), outputs = targets->outputs;
    cm_walk chosen = *cm_fitting_walk(study);
    chosen.weights = CM_NEW(study->scratch, float, chosen.frames);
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
    fill_tuning(study, &maps, tuning);
    for (size_t frame = 0; frame < chosen.frames; frame++) {
        const size_t bin = maps.totals.groups[frame];
        for (size_t i = 0; bin != CM_NO_GROUP && chosen.weights[frame] > 0 && i < outputs; i++)
            tuning->targets[i * states + state_of(&grid, bin)] +=
                (float)(targets->fitting[frame * outputs + i] * chosen.weights[frame] /
                        maps.totals.counts[bin]);
    }
    return COGMAP_OK;
}
