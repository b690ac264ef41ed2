// Bins over the arena, and sums of latents over any grouping of frames.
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

/** Each frame counts by its weight. */
typedef struct {
    // Set by the caller.
    const uint32_t *groups; // each frame's, or CM_NO_GROUP
    size_t group_count;
    bool wants_squares;

    size_t stride;
    double frames;   // in any group
    double *counts;  // of each group's frames
    double *sums;    // groups x stride
    double *squares; // of each unit, over all groups
} cm_totals;

/** Fill in `count` groupings of a walk's frames, reading its latents once. */
cogmap_status cm_total_groups(const cm_study *study, const cm_walk *walk, cm_totals *totals,
                              size_t count);

/** The same for the bins of a grid. */
cogmap_status cm_total_bins(const cm_study *study, const cm_grid *grid, const cm_walk *walk,
                            cm_totals *totals);

/** Fails if no frame is in any bin. */
cogmap_status cm_check_visited(const cm_study *study, const cm_totals *totals);

/** A unit's mean in a group, or NaN if that has no frames. */
static inline double cm_group_mean(const cm_totals *totals, size_t group, size_t unit)
{
    const double count = totals->counts[group];
    return count > 0 ? totals->sums[group * totals->stride + unit] / count : NAN;
}

/** A finite heading's place among equal bins from -pi. */
static inline size_t cm_heading_bin(double heading, size_t bins)
{
    const double turns = heading / (2 * CM_PI) + 0.5;
    const size_t bin = (size_t)(int64_t)((turns - floor(turns)) * (double)bins);
    return CM_MIN(bin, bins - 1);
}
