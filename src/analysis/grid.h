// Bins over the arena.
#pragma once

#include "analysis/analyzer.h"
#include "analysis/kernels.h"

/** Bins are numbered x-major: x bin * bins[1] + y bin. */
typedef struct {
    size_t bins[2], count;
    double low[2], high[2];
    bool wraps[2];
} cm_grid;

/** The grid of analysis.bins over the extent. */
cm_grid cm_map_grid(const cm_study *study);

/** The same, but with `usual` bins along the longer side by default, and never over `most`. */
cm_grid cm_grid_over_extent(const cm_study *study, size_t usual, size_t most);

static inline double cm_bin_width(const cm_grid *grid, size_t axis)
{
    return (grid->high[axis] - grid->low[axis]) / (double)grid->bins[axis];
}

/** Each frame's bin, or CM_NO_GROUP outside the grid. NULL if scratch memory ran out. */
uint32_t *cm_grid_locate(const cm_study *study, const cm_grid *grid, const cm_walk *walk);

/** Add the map of a value's mean over the frames in each bin. */
cogmap_status cm_output_mean_map(const cm_study *study, const char *name, const double *values);

/** A finite heading's place among equal bins from -pi. */
static inline size_t cm_heading_bin(double heading, size_t bins)
{
    double turns = heading / (2 * CM_PI) + 0.5;
    if (turns < 0 || turns >= 1)
        turns -= floor(turns);
    const size_t bin = (size_t)(int64_t)(turns * (double)bins);
    return CM_MIN(bin, bins - 1);
}
