// Shortest paths across an occupancy grid, by A*.
#pragma once

#include "env/occupancy.h"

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
