#include "env/planner.h"

#include <stdlib.h>

enum {
    DIRECTIONS = 8,
    STRAIGHT_COST = 70, // and 99 / 70 is the root of 2
    DIAGONAL_COST = 99,
};

// The straight ones come first.
static const int moves[DIRECTIONS][2] = {{1, 0}, {0, 1},  {-1, 0},  {0, -1},
                                         {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};

typedef struct cm_planner_node {
    uint32_t round; // the rest is stale unless this is the latest search's
    int32_t cost;
    uint8_t move; // that led here
    bool closed;
} planner_node;

typedef struct cm_planner_entry {
    int32_t estimate, square;
} planner_entry;

cogmap_status cm_planner_create(cm_arena *arena, const cm_occupancy_grid *grid, cm_planner *planner,
                                cogmap_error *error)
{
    const size_t count = (size_t)grid->size[0] * grid->size[1];
    *planner = (cm_planner){.grid = grid,
                            .nodes = CM_NEW(arena, planner_node, count),
                            .heap = CM_NEW(arena, planner_entry, count * DIRECTIONS),
                            .points = CM_NEW(arena, cm_point, count)};
    CM_TRY(cm_arena_check(arena, error));
    planner->end = planner->points + count;
    return COGMAP_OK;
}

static void push(cm_planner *planner, planner_entry entry)
{
    size_t at = planner->heap_count++;
    for (; at > 0 && planner->heap[(at - 1) / 2].estimate >= entry.estimate; at = (at - 1) / 2)
        planner->heap[at] = planner->heap[(at - 1) / 2];
    planner->heap[at] = entry;
}

static int32_t pop(cm_planner *planner)
{
    const planner_entry first = planner->heap[0], last = planner->heap[--planner->heap_count];
    size_t at = 0;
    for (size_t child = 1; child < planner->heap_count; at = child, child = 2 * at + 1) {
        child += child + 1 < planner->heap_count &&
                 planner->heap[child + 1].estimate < planner->heap[child].estimate;
        if (planner->heap[child].estimate >= last.estimate)
            break;
        planner->heap[at] = planner->heap[child];
    }
    planner->heap[at] = last;
    return first.square;
}

// The cost of the path to the goal if nothing were in between.
static int32_t least_cost(const cm_occupancy_grid *grid, int32_t square, int32_t goal)
{
    int gap[2] = {abs(square % grid->size[0] - goal % grid->size[0]),
                  abs(square / grid->size[0] - goal / grid->size[0])};
    for (int axis = 0; axis < 2; axis++)
        if (grid->world->wraps[axis])
            gap[axis] = CM_MIN(gap[axis], grid->size[axis] - gap[axis]);
    return DIAGONAL_COST * CM_MIN(gap[0], gap[1]) + STRAIGHT_COST * abs(gap[0] - gap[1]);
}

static void reach(cm_planner *planner, int32_t square, int32_t cost, int move, int32_t goal)
{
    planner_node *node = &planner->nodes[square];
    if (node->round == planner->round && node->cost <= cost)
        return;
    *node = (planner_node){.round = planner->round, .cost = cost, .move = (uint8_t)move};
    push(planner, (planner_entry){cost + least_cost(planner->grid, square, goal), square});
}

static void expand(cm_planner *planner, int32_t square, int32_t goal)
{
    const cm_occupancy_grid *grid = planner->grid;
    const int x = square % grid->size[0], y = square / grid->size[0];
    planner->nodes[square].closed = true;
    for (int move = 0; move < DIRECTIONS; move++) {
        const int next_x = x + moves[move][0], next_y = y + moves[move][1];
        const bool straight = move < 4;
        if (cm_square_is_free(grid, next_x, next_y) &&
            (straight ||
             (cm_square_is_free(grid, next_x, y) && cm_square_is_free(grid, x, next_y))))
            reach(planner, cm_square_at(grid, next_x, next_y),
                  planner->nodes[square].cost + (straight ? STRAIGHT_COST : DIAGONAL_COST), move,
                  goal);
    }
}

// Follow the moves back from the goal, then shift the points by the laps that the start is off by.
static void trace_back(cm_planner *planner, int start_x, int start_y, int32_t goal)
{
    const cm_occupancy_grid *grid = planner->grid;
    int x = goal % grid->size[0], y = goal / grid->size[0];
    for (planner->points = planner->end;;) {
        *--planner->points = cm_square_centre(grid, x, y);
        const planner_node *node = &planner->nodes[cm_square_at(grid, x, y)];
        if (node->cost == 0)
            break;
        x -= moves[node->move][0];
        y -= moves[node->move][1];
    }
    planner->count = (size_t)(planner->end - planner->points);
    for (size_t i = 0; i < planner->count; i++) {
        planner->points[i].x += (double)(start_x - x) / CM_SQUARES_PER_BLOCK;
        planner->points[i].y += (double)(start_y - y) / CM_SQUARES_PER_BLOCK;
    }
}

bool cm_planner_search(cm_planner *planner, cm_point from, int32_t goal)
{
    const cm_point start = cm_in_squares(planner->grid, from);
    const int x = (int)floor(start.x), y = (int)floor(start.y);
    planner->round++;
    planner->heap_count = planner->count = 0;
    reach(planner, cm_square_at(planner->grid, x, y), 0, 0, goal);
    while (planner->heap_count) {
        const int32_t square = pop(planner);
        if (square == goal) {
            trace_back(planner, x, y, goal);
            return true;
        }
        if (!planner->nodes[square].closed)
            expand(planner, square, goal);
    }
    return false;
}
