// Putting blocks into a world. Ranges are grid cells, from `low` up to but without `high`.
#pragma once

#include "env/world.h"

typedef struct {
    int low[3], high[3];
} cm_cell_range;

typedef enum {
    CM_SHAPE_BOX,
    CM_SHAPE_DOME,     // the upper half of an ellipsoid
    CM_SHAPE_CYLINDER, // upright
    CM_SHAPE_KINDS,
} cm_shape_kind;

/** A solid that stands on its range's floor and touches its other sides. */
typedef struct {
    cm_shape_kind kind;
    cm_cell_range range;
    double arc[2]; // the sector that is kept: degrees counter-clockwise from +x, about the middle
    uint8_t block;
} cm_shape;

void cm_shape_fill(cm_world *world, const cm_shape *shape);

/** The part of a range that lies on the grid: along an axis that wraps, one period at most. */
cm_cell_range cm_shape_clip(const cm_world *world, const cm_cell_range *range);

/** Plant a tree on open ground within `area`, `spacing` from the others. False if none is found. */
bool cm_shape_tree(cm_world *world, const cm_cell_range *area, int spacing, uint8_t trunk,
                   uint8_t crown, cm_random *random);
