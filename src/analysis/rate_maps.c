// Occupancy, rate maps, and the information and sparsity of each.
#include "analysis/shuffle_test.h"
#include "analysis/statistics.h"

// A Gaussian is cut off at this many standard deviations.
static const double smoothing_reach = 4;

// `from` and `to` are a grid's bins x `width` values.
static void blur_axis(const cm_study *study, const cm_grid *grid, size_t axis, size_t width,
                      const double *from, double *to)
{
    const double sigma = study->params->smoothing, period = study->space->period[axis];
    const bool wraps = fabs(cm_space_side(study->space, axis) - period) <= 1e-9 * period;
    const ptrdiff_t radius = (ptrdiff_t)(smoothing_reach * sigma + 0.5);
    const ptrdiff_t bins = (ptrdiff_t)grid->bins[axis], step = axis ? 1 : (ptrdiff_t)grid->bins[1];
    for (ptrdiff_t offset = -radius; offset <= radius && !cm_study_is_cancelled(study); offset++) {
        const double sigmas = (double)offset / sigma, weight = exp(-sigmas * sigmas / 2);
        for (ptrdiff_t bin = 0; bin < (ptrdiff_t)grid->count; bin++) {
            const ptrdiff_t place = bin / step % bins;
            const ptrdiff_t other =
                wraps ? ((place + offset) % bins + bins) % bins : place + offset;
            if (other < 0 || other >= bins)
                continue;
            const double *source = from + (size_t)(bin + (other - place) * step) * width;
            for (size_t i = 0; i < width; i++)
                to[(size_t)bin * width + i] += weight * source[i];
        }
    }
}

static double *blur(const cm_study *study, const cm_grid *grid, size_t width, const double *values)
{
    double *along_x = CM_NEW(study->scratch, double, grid->count *width);
    double *along_both = CM_NEW(study->scratch, double, grid->count *width);
    if (along_x && along_both) {
        blur_axis(study, grid, 0, width, values, along_x);
        blur_axis(study, grid, 1, width, along_x, along_both);
    }
    return along_both;
}

// Sums and occupancy are smoothed apart, so unvisited bins and the walls pull nothing down.
static cogmap_status output_maps(const cm_study *study, const cm_grid *grid,
                                 const cm_totals *totals)
{
    const size_t units = study->walk->units;
    double *maps = CM_OUTPUT(study, "rate_maps", units, grid->bins[0], grid->bins[1]);
    cm_totals smooth = *totals;
    if (study->params->smoothing > 0) {
        smooth.counts = blur(study, grid, 1, totals->counts);
        smooth.sums = blur(study, grid, totals->stride, totals->sums);
    }
    CM_TRY(cm_study_check(study));
    for (size_t unit = 0; unit < units; unit++)
        for (size_t bin = 0; bin < grid->count; bin++)
            *maps++ = totals->counts[bin] > 0 ? cm_group_mean(&smooth, bin, unit) : NAN;
    return COGMAP_OK;
}

typedef struct {
    const cm_walk *walk;
    const cm_totals *totals;
    size_t bins;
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
    for (size_t bin = 0; bin < job->bins; bin++) {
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

static cogmap_status output_information(const cm_study *study, const cm_grid *grid,
                                        const cm_totals *totals)
{
    const size_t units = study->walk->units;
    information_job job = {study->walk, totals, grid->count,
                           CM_OUTPUT(study, "spatial_information", units),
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
    cm_totals totals;
    CM_TRY(cm_total_bins(study, &grid, walk, &totals));
    if (totals.frames == 0)
        return CM_REFUSE(study,
                         "no position lies within analysis.extent, which is x %g to %g and y %g to "
                         "%g; the first is at %g, %g",
                         grid.low[0], grid.high[0], grid.low[1], grid.high[1],
                         walk->positions[0][0], walk->positions[0][1]);
    output_overview(study, &grid, &totals);
    if (walk->seconds)
        CM_TRY(output_seconds(study, &grid, &totals));
    CM_TRY(output_maps(study, &grid, &totals));
    CM_TRY(output_information(study, &grid, &totals));
    return study->params->shuffles ? cm_shuffle_test(study, &totals) : COGMAP_OK;
}

CM_DEFINE_ANALYSIS(rate_maps);
