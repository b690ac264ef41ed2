#include "env/occupancy.h"

#include <stdlib.h>

enum {
    SQUARES_PER_BLOCK = 2,
    DIRECTIONS = 8,
    STRAIGHT_COST = 70, // and 99 / 70 is the root of 2
    DIAGONAL_COST = 99,
};

// The straight ones come first.
static const int moves[DIRECTIONS][2] = {{1, 0}, {0, 1},  {-1, 0},  {0, -1},
                                         {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};

// -1 outside the extent.
static int32_t square_at(const cm_occupancy_grid *grid, int x, int y)
{
    const int column = cm_fold_index(x, grid->size[0], true);
    const int row = cm_fold_index(y, grid->size[1], true);
    if ((column != x && !grid->world->wraps[0]) || (row != y && !grid->world->wraps[1]))
        return -1;
    return row * grid->size[0] + column;
}

static bool is_free(const cm_occupancy_grid *grid, int x, int y)
{
    const int32_t square = square_at(grid, x, y);
    return square >= 0 && !grid->blocked[square];
}

// x and y count the cells of the world's own grid.
static bool stops_agent(const cm_world *world, int x, int y)
{
    for (int z = 0; z <= (int)world->eye_height; z++)
        if (cm_world_block(world, x, y, z)->solid)
            return true;
    return !cm_world_block(world, x, y, -1)->solid;
}

bool cm_is_obstacle(const cm_world *world, int x, int y)
{
    return (!world->wraps[0] && (x < world->extent[0] || x >= world->extent[1])) ||
           (!world->wraps[1] && (y < world->extent[2] || y >= world->extent[3])) ||
           stops_agent(world, x - world->origin[0], y - world->origin[1]);
}

static void block_obstacles(cm_occupancy_grid *grid, double clearance)
{
    const cm_world *world = grid->world;
    const int reach = (int)ceil(clearance * SQUARES_PER_BLOCK);
    for (int y = 0; y < world->size[1]; y++) {
        for (int x = 0; x < world->size[0]; x++) {
            if (!stops_agent(world, x, y))
                continue;
            const int left = (x + world->origin[0] - world->extent[0]) * SQUARES_PER_BLOCK;
            const int bottom = (y + world->origin[1] - world->extent[2]) * SQUARES_PER_BLOCK;
            for (int dy = -reach; dy < SQUARES_PER_BLOCK + reach; dy++)
                for (int dx = -reach; dx < SQUARES_PER_BLOCK + reach; dx++)
                    if (is_free(grid, left + dx, bottom + dy))
                        grid->blocked[square_at(grid, left + dx, bottom + dy)] = true;
        }
    }
}

// List the squares that are connected to `first`, and return their number.
static size_t flood(const cm_occupancy_grid *grid, int32_t first, bool *seen, int32_t *squares)
{
    size_t count = 0;
    seen[squares[count++] = first] = true;
    for (size_t i = 0; i < count; i++) {
        for (int move = 0; move < 4; move++) {
            const int32_t next = square_at(grid, squares[i] % grid->size[0] + moves[move][0],
                                           squares[i] / grid->size[0] + moves[move][1]);
            if (next >= 0 && !grid->blocked[next] && !seen[next])
                seen[squares[count++] = next] = true;
        }
    }
    return count;
}

cogmap_status cm_occupancy_create(cm_arena *arena, const cm_world *world, double clearance,
                                  cm_occupancy_grid *grid, cogmap_error *error)
{
    *grid =
        (cm_occupancy_grid){.world = world,
                            .size = {(world->extent[1] - world->extent[0]) * SQUARES_PER_BLOCK,
                                     (world->extent[3] - world->extent[2]) * SQUARES_PER_BLOCK}};
    const int32_t count = grid->size[0] * grid->size[1];
    grid->blocked = CM_NEW(arena, bool, count);
    bool *seen = CM_NEW(arena, bool, count);
    int32_t *area = CM_NEW(arena, int32_t, count);
    CM_TRY(cm_arena_check(arena, error));

    block_obstacles(grid, clearance);
    for (int32_t square = 0; square < count; square++) {
        if (grid->blocked[square] || seen[square])
            continue;
        const size_t found = flood(grid, square, seen, area);
        if (found > grid->reachable_count) {
            grid->reachable = area;
            grid->reachable_count = found;
        }
        area += found;
    }
    return COGMAP_OK;
}

static cm_point centre_of(const cm_occupancy_grid *grid, int x, int y)
{
    return (cm_point){grid->world->extent[0] + (x + 0.5) / SQUARES_PER_BLOCK,
                      grid->world->extent[2] + (y + 0.5) / SQUARES_PER_BLOCK};
}

cm_point cm_occupancy_centre(const cm_occupancy_grid *grid, int32_t square)
{
    return centre_of(grid, square % grid->size[0], square / grid->size[0]);
}

cm_point cm_occupancy_random_point(const cm_occupancy_grid *grid, cm_random *random)
{
    cm_point point =
        cm_occupancy_centre(grid, grid->reachable[cm_random_below(random, grid->reachable_count)]);
    point.x += cm_random_between(random, -0.5, 0.5) / SQUARES_PER_BLOCK;
    point.y += cm_random_between(random, -0.5, 0.5) / SQUARES_PER_BLOCK;
    return point;
}

static cm_point in_squares(const cm_occupancy_grid *grid, cm_point point)
{
    return (cm_point){(point.x - grid->world->extent[0]) * SQUARES_PER_BLOCK,
                      (point.y - grid->world->extent[2]) * SQUARES_PER_BLOCK};
}

bool cm_occupancy_line_is_free(const cm_occupancy_grid *grid, cm_point from, cm_point to)
{
    const cm_point a = in_squares(grid, from), b = in_squares(grid, to);
    const int last_x = (int)floor(b.x), last_y = (int)floor(b.y);
    int x = (int)floor(a.x), y = (int)floor(a.y);
    const int step_x = last_x > x ? 1 : -1, step_y = last_y > y ? 1 : -1;
    while (is_free(grid, x, y)) {
        if (x == last_x && y == last_y)
            return true;
        // Cross whichever edge of the square the line meets first.
        const double to_x_edge = fabs(x + (step_x > 0) - a.x) * fabs(b.y - a.y);
        const double to_y_edge = fabs(y + (step_y > 0) - a.y) * fabs(b.x - a.x);
        if (y == last_y || (x != last_x && to_x_edge < to_y_edge))
            x += step_x;
        else
            y += step_y;
    }
    return false;
}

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
        if (is_free(grid, next_x, next_y) &&
            (straight || (is_free(grid, next_x, y) && is_free(grid, x, next_y))))
            reach(planner, square_at(grid, next_x, next_y),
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
        *--planner->points = centre_of(grid, x, y);
        const planner_node *node = &planner->nodes[square_at(grid, x, y)];
        if (node->cost == 0)
            break;
        x -= moves[node->move][0];
        y -= moves[node->move][1];
    }
    planner->count = (size_t)(planner->end - planner->points);
    for (size_t i = 0; i < planner->count; i++) {
        planner->points[i].x += (double)(start_x - x) / SQUARES_PER_BLOCK;
        planner->points[i].y += (double)(start_y - y) / SQUARES_PER_BLOCK;
    }
}

bool cm_planner_search(cm_planner *planner, cm_point from, int32_t goal)
{
    const cm_point start = in_squares(planner->grid, from);
    const int x = (int)floor(start.x), y = (int)floor(start.y);
    planner->round++;
    planner->heap_count = planner->count = 0;
    reach(planner, square_at(planner->grid, x, y), 0, 0, goal);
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
