// The smoothed rate maps on which cells are scored, CM_PADDING units side by side in each bin.
#pragma once

#include "analysis/shuffle_test.h"
#include "analysis/smoothing.h"

typedef struct {
    const cm_study *study;
    cm_walk rates;
    cm_grid grid;
    cm_totals totals;
    double smoothing;     // in bins
    cm_smoother smoother; // which gives 0 outside the arena
    size_t inside;        // the bins that were visited, or are holes among those
    cm_range box[2];      // that holds them
    bool is_open_field;   // planar, with walls, and walked all over, as a maze is not
    float *maps, *shuffled;
} cm_cell_maps;

cogmap_status cm_cell_maps_create(const cm_study *study, const cm_walk *walk, cm_cell_maps *maps);

static inline bool cm_is_inside(const cm_cell_maps *maps, size_t bin)
{
    return maps->smoother.scales[bin] > 0;
}

/** A unit's map, whose bins are CM_PADDING apart. */
static inline const float *cm_cell_map(const cm_cell_maps *maps, size_t unit)
{
    return maps->maps + unit / CM_PADDING * maps->smoother.size + unit % CM_PADDING;
}

static inline float cm_map_peak(const cm_cell_maps *maps, const float *map)
{
    float peak = 0;
    for (size_t bin = 0; bin < maps->grid.count; bin++)
        peak = CM_MAX(peak, map[bin * CM_PADDING]);
    return peak;
}

/** The maps of a shuffle, which last until the worker's next. */
const float *cm_shuffled_maps(const cm_cell_maps *maps, const cm_shuffled_sums *sums,
                              size_t worker);

/** Of the box that holds the arena, in the poses' unit. */
double cm_shorter_side(const cm_cell_maps *maps);

/** Whether the maps have two dimensions to speak of. */
bool cm_is_planar(const cm_cell_maps *maps);

/** The bins beside one that are on the grid: up to 4. */
static inline size_t cm_neighbours(const cm_grid *grid, size_t bin, size_t beside[4])
{
    const uint32_t height = (uint32_t)grid->bins[1];
    const size_t places[] = {(uint32_t)bin / height, (uint32_t)bin % height}, steps[] = {height, 1};
    size_t count = 0;
    for (size_t axis = 0; axis < 2; axis++) {
        const size_t last = grid->bins[axis] - 1, step = steps[axis];
        if (places[axis] > 0 || grid->wraps[axis])
            beside[count++] = places[axis] > 0 ? bin - step : bin + last * step;
        if (places[axis] < last || grid->wraps[axis])
            beside[count++] = places[axis] < last ? bin + step : bin - last * step;
    }
    return count;
}
