// Where the agent may stand, on squares of half a block, and the shortest ways between them.
// Points are in world coordinates, and run on past the seam of a world that wraps.
#pragma once

#include "env/world.h"

typedef struct {
    double x, y;
} cm_point;

typedef struct {
    const cm_world *world;
    int size[2];
    bool *blocked;   // [y][x]
    int32_t *places; // the squares of the largest connected area
    size_t place_count;
} cm_floor_plan;

/** Squares within `clearance` of an obstacle are blocked. There may be no places. */
cogmap_status cm_floor_plan_create(cm_arena *arena, const cm_world *world, double clearance,
                                   cm_floor_plan *plan, cogmap_error *error);

cm_point cm_floor_plan_centre(const cm_floor_plan *plan, int32_t square);

/** Whether a straight line stays on free squares, without slipping between diagonal ones. */
bool cm_floor_plan_is_clear(const cm_floor_plan *plan, cm_point from, cm_point to);

/** The state of A*, and its latest answer. */
typedef struct {
    const cm_floor_plan *plan;
    struct cm_search_node *nodes;
    struct cm_search_entry *heap;
    size_t heap_count;
    uint32_t round;
    cm_point *points;
    size_t count;
} cm_search;

cogmap_status cm_search_create(cm_arena *arena, const cm_floor_plan *plan, cm_search *search,
                               cogmap_error *error);

/** Find the centres of the squares from a free point's own to `goal`. False if there is no way. */
bool cm_search_run(cm_search *search, cm_point from, int32_t goal);

static inline double cm_point_distance(cm_point a, cm_point b)
{
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y));
}
