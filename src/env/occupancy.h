// An occupancy grid, on squares of half a block.
// Points are in world coordinates, and run on past the seam of a world that wraps.
#pragma once

#include "env/world.h"

enum {
    CM_SQUARES_PER_BLOCK = 2
};

/** Whether the block whose low corner is x, y stops the agent, as all beyond the extent do. */
bool cm_is_obstacle(const cm_world *world, int x, int y);

typedef struct {
    const cm_world *world;
    int size[2];
    bool *blocked;      // [y][x]
    int32_t *reachable; // the squares of the largest connected area
    size_t reachable_count;
} cm_occupancy_grid;

/** Squares within `clearance` of an obstacle are blocked. None may be left. */
cogmap_status cm_occupancy_create(cm_arena *arena, const cm_world *world, double clearance,
                                  cm_occupancy_grid *grid, cogmap_error *error);

cm_point cm_occupancy_centre(const cm_occupancy_grid *grid, int32_t square);

/** Any point of any reachable square. There must be one. */
cm_point cm_occupancy_random_point(const cm_occupancy_grid *grid, cm_random *random);

/** Whether a straight line stays on free squares, without slipping between diagonal ones. */
bool cm_occupancy_line_is_free(const cm_occupancy_grid *grid, cm_point from, cm_point to);

/** -1 outside the extent. */
static inline int32_t cm_square_at(const cm_occupancy_grid *grid, int x, int y)
{
    const int column = cm_fold_index(x, grid->size[0], true);
    const int row = cm_fold_index(y, grid->size[1], true);
    if ((column != x && !grid->world->wraps[0]) || (row != y && !grid->world->wraps[1]))
        return -1;
    return row * grid->size[0] + column;
}

static inline bool cm_square_is_free(const cm_occupancy_grid *grid, int x, int y)
{
    const int32_t square = cm_square_at(grid, x, y);
    return square >= 0 && !grid->blocked[square];
}

static inline cm_point cm_square_centre(const cm_occupancy_grid *grid, int x, int y)
{
    return (cm_point){grid->world->extent[0] + (x + 0.5) / CM_SQUARES_PER_BLOCK,
                      grid->world->extent[2] + (y + 0.5) / CM_SQUARES_PER_BLOCK};
}

static inline cm_point cm_in_squares(const cm_occupancy_grid *grid, cm_point point)
{
    return (cm_point){(point.x - grid->world->extent[0]) * CM_SQUARES_PER_BLOCK,
                      (point.y - grid->world->extent[2]) * CM_SQUARES_PER_BLOCK};
}

static inline double cm_point_length(cm_point line)
{
    return sqrt(line.x * line.x + line.y * line.y);
}

static inline double cm_point_distance(cm_point a, cm_point b)
{
    return cm_point_length((cm_point){a.x - b.x, a.y - b.y});
}

static inline cm_point cm_point_along(cm_point from, cm_point to, double share)
{
    return (cm_point){from.x + share * (to.x - from.x), from.y + share * (to.y - from.y)};
}
