// An occupancy grid, on squares of half a block, and the shortest paths across it.
// Points are in world coordinates, and run on past the seam of a world that wraps.
#pragma once

#include "env/world.h"

/** Whether the agent is kept out of the block whose low corner is x, y. So it is beyond the extent.
 */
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

/** The state of A*, and its latest answer. */
typedef struct {
    const cm_occupancy_grid *grid;
    struct cm_planner_node *nodes;
    struct cm_planner_entry *heap;
    size_t heap_count;
    uint32_t round;
    cm_point *points, *end; // the path is written backwards from the end of its room
    size_t count;
} cm_planner;

cogmap_status cm_planner_create(cm_arena *arena, const cm_occupancy_grid *grid, cm_planner *planner,
                                cogmap_error *error);

/** Find the centres of the squares from a free point's own to `goal`. False if there is no path. */
bool cm_planner_search(cm_planner *planner, cm_point from, int32_t goal);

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
