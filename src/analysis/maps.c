#include "analysis/maps.h"

// A Gaussian is cut off at this many standard deviations.
static const double smoothing_reach = 4;

// `from` and `to` are a grid's bins x `width` values.
static void blur_axis(const cm_study *study, const cm_grid *grid, size_t axis, double sigma,
                      size_t width, const double *from, double *to)
{
    const double period = study->space->period[axis];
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

static double *blur(const cm_study *study, const cm_grid *grid, double sigma, size_t width,
                    const double *values)
{
    double *along_x = CM_NEW(study->scratch, double, grid->count *width);
    double *along_both = CM_NEW(study->scratch, double, grid->count *width);
    if (along_x && along_both) {
        blur_axis(study, grid, 0, sigma, width, values, along_x);
        blur_axis(study, grid, 1, sigma, width, along_x, along_both);
    }
    return along_both;
}

// Sums and occupancy are smoothed apart, so unvisited bins and the walls pull nothing down.
cogmap_status cm_build_rate_maps(const cm_study *study, const cm_walk *walk, cm_grid grid,
                                 double smoothing, cm_rate_maps *maps)
{
    *maps = (cm_rate_maps){grid, .rates = CM_NEW(study->scratch, double, walk->units *grid.count)};
    CM_TRY(cm_total_bins(study, &grid, walk, &maps->totals));
    cm_totals smooth = maps->totals;
    if (smoothing > 0) {
        smooth.counts = blur(study, &grid, smoothing, 1, smooth.counts);
        smooth.sums = blur(study, &grid, smoothing, smooth.stride, smooth.sums);
    }
    CM_TRY(cm_study_check(study));
    for (size_t unit = 0; unit < walk->units; unit++)
        for (size_t bin = 0; bin < grid.count; bin++)
            maps->rates[unit * grid.count + bin] =
                maps->totals.counts[bin] > 0 ? cm_group_mean(&smooth, bin, unit) : NAN;
    return COGMAP_OK;
}
