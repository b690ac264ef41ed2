#include "env/shapes.h"

#include <stdlib.h>

enum {
    PLANTING_TRIES = 500,
    SHORTEST_TRUNK = 5, // so that the crown clears the agent's head
    CROWN_RADIUS = 2,
};

static void put(cm_world *world, int x, int y, int z, uint8_t block)
{
    world->cells[cm_world_index(world, x, y, z)] = block;
    if (block != CM_AIR)
        world->height = CM_MAX(world->height, z + 1);
}

cm_cell_range cm_shape_clip(const cm_world *world, const cm_cell_range *range)
{
    cm_cell_range clipped = *range;
    for (int axis = 0; axis < 2; axis++) {
        const int first = world->wraps[axis] ? range->low[axis] : 0;
        clipped.low[axis] = CM_MAX(range->low[axis], first);
        clipped.high[axis] = CM_MIN(range->high[axis], first + world->size[axis]);
    }
    return clipped;
}

// The square of a cell's distance from a round shape's centre along one axis, in radii.
static double squared_offset(const cm_cell_range *range, int axis, int cell)
{
    const double share = (cell + 0.5 - range->low[axis]) / (range->high[axis] - range->low[axis]);
    const double offset = axis == 2 ? share : 2 * share - 1;
    return offset * offset;
}

// Both edges count, with room for rounding, so that a sector has the same cells in every quadrant.
static bool is_in_arc(const cm_shape *shape, int x, int y)
{
    const double width = shape->arc[1] - shape->arc[0];
    if (width >= 360)
        return true;
    const cm_cell_range *range = &shape->range;
    const double across = 2 * x + 1 - range->low[0] - range->high[0];
    const double up = 2 * y + 1 - range->low[1] - range->high[1];
    const double bearing = atan2(up, across) * (180 / CM_PI);
    return (across == 0 && up == 0) ||
           fabs(remainder(bearing - shape->arc[0] - width / 2, 360)) <= width / 2 + 1e-9;
}

void cm_shape_fill(cm_world *world, const cm_shape *shape)
{
    const cm_cell_range *range = &shape->range, cells = cm_shape_clip(world, range);
    for (int z = cells.low[2]; z < cells.high[2]; z++) {
        const double section = 1 - (shape->kind == CM_SHAPE_DOME ? squared_offset(range, 2, z) : 0);
        for (int y = cells.low[1]; y < cells.high[1]; y++) {
            const double room = section - squared_offset(range, 1, y);
            for (int x = cells.low[0]; x < cells.high[0]; x++)
                if ((shape->kind == CM_SHAPE_BOX || squared_offset(range, 0, x) <= room) &&
                    is_in_arc(shape, x, y))
                    put(world, x, y, z, shape->block);
        }
    }
}

static bool is_soil(const cm_world *world, uint8_t block)
{
    return block == world->ground || world->blocks[block].texture == CM_TEXTURE_GRASS;
}

static bool is_open_ground(const cm_world *world, int x, int y, int spacing, uint8_t trunk)
{
    for (int z = 0; z < world->height; z++)
        if (world->cells[cm_world_index(world, x, y, z)] != CM_AIR)
            return false;
    const int reach = CM_MAX(spacing - 1, CROWN_RADIUS);
    for (int dy = -reach; dy <= reach; dy++) {
        for (int dx = -reach; dx <= reach; dx++) {
            const uint8_t below = world->cells[cm_world_index(world, x + dx, y + dy, -1)];
            const uint8_t block = world->cells[cm_world_index(world, x + dx, y + dy, 0)];
            // Keeping clear of walls and paving leaves doors and bridges open.
            const bool near = abs(dx) <= CROWN_RADIUS && abs(dy) <= CROWN_RADIUS;
            if (block == trunk ? dx * dx + dy * dy < spacing * spacing
                               : near && (block != CM_AIR || !is_soil(world, below)))
                return false;
        }
    }
    return true;
}

static void grow_tree(cm_world *world, int x, int y, uint8_t trunk, uint8_t crown,
                      cm_random *random)
{
    const int height = SHORTEST_TRUNK + (int)cm_random_below(random, 3);
    for (int z = 0; z < height; z++)
        put(world, x, y, z, trunk);
    for (int z = height - 2; z < height + 2; z++) {
        const int radius = z < height ? CROWN_RADIUS : 1;
        for (int dy = -radius; dy <= radius; dy++) {
            for (int dx = -radius; dx <= radius; dx++) {
                const bool corner = abs(dx) == radius && abs(dy) == radius;
                if (corner && (z == height + 1 || cm_random_uniform(random) < 0.6))
                    continue;
                if (world->cells[cm_world_index(world, x + dx, y + dy, z)] == CM_AIR)
                    put(world, x + dx, y + dy, z, crown);
            }
        }
    }
}

bool cm_shape_tree(cm_world *world, const cm_cell_range *area, int spacing, uint8_t trunk,
                   uint8_t crown, cm_random *random)
{
    const cm_cell_range cells = cm_shape_clip(world, area);
    for (int attempt = 0; attempt < PLANTING_TRIES; attempt++) {
        int at[2];
        for (int axis = 0; axis < 2; axis++) {
            const size_t offset = cm_random_below(random, cells.high[axis] - cells.low[axis]);
            at[axis] = cm_fold_index(cells.low[axis] + (int)offset, world->size[axis], true);
        }
        if (is_open_ground(world, at[0], at[1], spacing, trunk)) {
            grow_tree(world, at[0], at[1], trunk, crown, random);
            for (int axis = 0; axis < 2; axis++)
                world->trees[world->tree_count][axis] = world->origin[axis] + at[axis] + 0.5;
            world->tree_count++;
            return true;
        }
    }
    return false;
}
