// Equal bins of time, with the pose that the tracking gives the middle of each.
#pragma once

#include "analysis/walk.h"

/** In seconds on the tracking's clock. */
typedef struct {
    double start, end;
} cm_epoch;

typedef struct {
    double width; // set by the caller
    size_t count;
    cm_geodetic origin;
    double *starts, *poses; // a pose has 3 columns
    int64_t *episodes, *times;
} cm_time_bins;

/**
 * Lay whole bins from the start of each stretch that is tracked without a pause and lies in an
 * epoch. The epochs are reordered. More than `most` bins are an error.
 */
cogmap_status cm_lay_time_bins(const cm_walk_arrays *tracking, const double period[2],
                               cm_epoch *epochs, size_t epoch_count, size_t most, cm_arena *arena,
                               cm_time_bins *bins, cogmap_error *error);

/** The bin that a time falls in, or their count. */
static inline size_t cm_time_bin_at(const cm_time_bins *bins, double time)
{
    size_t bin = 0;
    for (size_t count = bins->count; count > 1; count -= count / 2)
        bin += bins->starts[bin + count / 2] <= time ? count / 2 : 0;
    const bool goes_on = bin + 1 < bins->count && bins->episodes[bin + 1] == bins->episodes[bin];
    const bool is_in =
        time >= bins->starts[bin] && (goes_on || time < bins->starts[bin] + bins->width);
    return is_in ? bin : bins->count;
}
