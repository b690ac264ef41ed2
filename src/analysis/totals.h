// Sums of latents over any grouping of frames.
#pragma once

#include "analysis/grid.h"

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
