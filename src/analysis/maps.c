#include "analysis/maps.h"

typedef struct {
    const cm_study *study;
    const cm_walk *walk;
    cm_rate_maps *maps;
    cm_smoother smoother;
    float *deviations; // for each worker, if the maps are smoothed
} map_job;

// What is smoothed is the deviation from the unit's mean, so that floats lose nothing to an offset.
static void build_some_maps(void *shared, size_t group, size_t worker)
{
    const map_job *job = shared;
    const cm_totals *totals = &job->maps->totals;
    const size_t bins = totals->group_count, first = group * CM_PADDING;
    const float *means = job->walk->means + first;
    float *deviations = job->deviations ? job->deviations + worker * job->smoother.size : NULL;
    if (cm_study_is_cancelled(job->study))
        return;
    for (size_t bin = 0; deviations && bin < bins; bin++)
        for (size_t i = 0; i < CM_PADDING; i++)
            deviations[bin * CM_PADDING + i] =
                (float)(totals->sums[bin * totals->stride + first + i] -
                        means[i] * totals->counts[bin]);
    if (deviations)
        cm_smooth_sums(&job->smoother, worker, deviations);
    for (size_t i = 0, unit = first; i < CM_PADDING && unit < job->walk->units; i++, unit++)
        for (size_t bin = 0; bin < bins; bin++)
            job->maps->rates[unit * bins + bin] =
                deviations && totals->counts[bin] > 0
                    ? fmax(means[i] + (double)deviations[bin * CM_PADDING + i],
                           fminf(0, job->walk->lows[unit]))
                    : cm_group_mean(totals, bin, unit);
}

cogmap_status cm_build_rate_maps(const cm_study *study, const cm_walk *walk, cm_grid grid,
                                 double smoothing, cm_rate_maps *maps)
{
    *maps = (cm_rate_maps){grid, .rates = CM_NEW(study->scratch, double, walk->units *grid.count)};
    CM_TRY(cm_total_bins(study, &grid, walk, &maps->totals));
    map_job job = {study, walk, .maps = maps};
    if (smoothing > 0) {
        job.deviations =
            CM_NEW(study->scratch, float, study->context->threads *grid.count *CM_PADDING);
        CM_TRY(cm_smoother_create(study, &grid, smoothing, maps->totals.counts, &job.smoother));
    }
    cm_parallel_for(study->context, walk->stride / CM_PADDING, build_some_maps, &job);
    return cm_study_check(study);
}
