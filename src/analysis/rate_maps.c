// Occupancy, rate maps, and the information and sparsity of each.
#include "analysis/maps.h"
#include "analysis/statistics.h"

typedef struct {
    const cm_walk *walk;
    const cm_totals *totals;
    double *information, *sparsity;
} information_job;

// With occupancy p and rate r, of mean m: information = sum p (r / m) log2(r / m), and
// sparsity = m^2 / sum p r^2.
static void measure_unit(void *shared, size_t unit, size_t worker)
{
    (void)worker;
    const information_job *job = shared;
    const cm_totals *totals = job->totals;
    double mean = 0, mean_square = 0, mean_log = 0;
    for (size_t bin = 0; bin < totals->group_count; bin++) {
        const double rate = cm_group_mean(totals, bin, unit) - cm_unit_floor(job->walk, unit);
        if (!(rate > 0))
            continue;
        const double weighted = totals->counts[bin] / totals->frames * rate;
        mean += weighted;
        mean_square += weighted * rate;
        mean_log += weighted * log2(rate);
    }
    const bool varies = mean > 0 && !cm_unit_is_constant(job->walk, unit);
    job->information[unit] = varies ? fmax(0, mean_log / mean - log2(mean)) : 0;
    job->sparsity[unit] = varies ? mean * mean / mean_square : 1;
}

static cogmap_status output_information(const cm_study *study, const cm_totals *totals)
{
    const size_t units = study->walk->units;
    information_job job = {study->walk, totals, CM_OUTPUT(study, "spatial_information", units),
                           CM_OUTPUT(study, "sparsity", units)};
    CM_TRY(cm_study_check(study));
    cm_parallel_for(study->context, units, measure_unit, &job);
    cm_result_real(study->result, "mean_spatial_information", cm_mean(job.information, units));
    cm_result_real(study->result, "mean_sparsity", cm_mean(job.sparsity, units));
    return COGMAP_OK;
}

// A frame lasts the median interval, which pauses in the recording and repeated stamps leave alone.
static cogmap_status output_seconds(const cm_study *study, const cm_grid *grid,
                                    const cm_totals *totals)
{
    const cm_walk *walk = study->walk;
    float *intervals = CM_NEW(study->scratch, float, walk->frames);
    double *seconds = CM_OUTPUT(study, "occupancy_seconds", grid->bins[0], grid->bins[1]);
    CM_TRY(cm_study_check(study));
    size_t count = 0;
    for (size_t i = 1; i < walk->frames; i++)
        if (!walk->starts_episode[i] && walk->seconds[i] > walk->seconds[i - 1])
            intervals[count++] = (float)(walk->seconds[i] - walk->seconds[i - 1]);
    const double interval = count ? cm_quantile(intervals, count, 0.5) : 0;
    for (size_t bin = 0; bin < grid->count; bin++)
        seconds[bin] = totals->counts[bin] * interval;
    return COGMAP_OK;
}

static void output_overview(const cm_study *study, const cm_grid *grid, const cm_totals *totals)
{
    const cm_walk *walk = study->walk;
    cogmap_result *result = study->result;
    int64_t constant = 0, shifted = 0;
    for (size_t unit = 0; unit < walk->units; unit++) {
        constant += cm_unit_is_constant(walk, unit);
        shifted += cm_unit_floor(walk, unit) < 0;
    }
    cm_result_integer(result, "frames", (int64_t)walk->frames);
    cm_result_integer(result, "missing_frames", (int64_t)(walk->given_frames - walk->frames));
    cm_result_integer(result, "outside_frames", (int64_t)walk->frames - (int64_t)totals->frames);
    cm_result_integer(result, "units", (int64_t)walk->units);
    cm_result_integer(result, "constant_units", constant);
    cm_result_integer(result, "shifted_units", shifted);
    cm_result_real(result, "block", study->space->block);
    cm_output_extent(study);
    cm_output_edges(study, "x_edges", grid->low[0], grid->high[0], grid->bins[0]);
    cm_output_edges(study, "y_edges", grid->low[1], grid->high[1], grid->bins[1]);
    cm_result_copy(result, "occupancy", totals->counts, COGMAP_FLOAT64,
                   CM_SHAPE(grid->bins[0], grid->bins[1]));
}

static cogmap_status rate_maps(const cm_study *study)
{
    const cm_walk *walk = study->walk;
    const cm_grid grid = cm_map_grid(study);
    cm_rate_maps maps;
    CM_TRY(cm_build_rate_maps(study, walk, grid, study->params->smoothing, &maps));
    const cm_totals totals = maps.totals;
    if (totals.frames == 0)
        return CM_FAIL(study->error, COGMAP_ERROR_ARGUMENT,
                       "no position lies within analysis.extent, which is x %g to %g and y %g to "
                       "%g; the first is at %g, %g",
                       grid.low[0], grid.high[0], grid.low[1], grid.high[1], walk->positions[0][0],
                       walk->positions[0][1]);
    output_overview(study, &grid, &totals);
    if (walk->seconds)
        CM_TRY(output_seconds(study, &grid, &totals));
    cm_result_copy(study->result, "rate_maps", maps.rates, COGMAP_FLOAT64,
                   CM_SHAPE(walk->units, grid.bins[0], grid.bins[1]));
    CM_TRY(output_information(study, &totals));
    return study->params->shuffles ? cm_shuffle_test(study, &totals) : COGMAP_OK;
}

const cm_analysis cm_rate_maps_analysis = {"", rate_maps, .scope = CM_OF_UNITS};
