// Putting blocks into a world. Ranges are grid cells, from `low` up to but without `high`.
#pragma once

#include "env/world.h"

typedef struct {
    int low[3], high[3];
} cm_cell_range;

void cm_shape_box(cm_world *world, const cm_cell_range *range, uint8_t block);

/** The upper half of an ellipsoid, which stands on the range's floor and touches its other sides.
 */
void cm_shape_dome(cm_world *world, const cm_cell_range *range, uint8_t block);

/** The part of a range that lies on the grid: along an axis that wraps, one period at most. */
cm_cell_range cm_shape_clip(const cm_world *world, const cm_cell_range *range);

/** Plant a tree on open ground within `area`, `spacing` from the others. False if none is found. */
bool cm_shape_tree(cm_world *world, const cm_cell_range *area, int spacing, uint8_t trunk,
                   uint8_t crown, cm_random *random);
