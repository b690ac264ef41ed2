#include "env/floor_plan.h"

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
static int32_t square_at(const cm_floor_plan *plan, int x, int y)
{
    const int column = cm_fold_index(x, plan->size[0], true);
    const int row = cm_fold_index(y, plan->size[1], true);
    if ((column != x && !plan->world->wraps[0]) || (row != y && !plan->world->wraps[1]))
        return -1;
    return row * plan->size[0] + column;
}

static bool is_free(const cm_floor_plan *plan, int x, int y)
{
    const int32_t square = square_at(plan, x, y);
    return square >= 0 && !plan->blocked[square];
}

static bool is_obstacle(const cm_world *world, int x, int y)
{
    for (int z = 0; z <= (int)world->eye_height; z++)
        if (cm_world_block(world, x, y, z)->solid)
            return true;
    return !cm_world_block(world, x, y, -1)->solid;
}

static void block_obstacles(cm_floor_plan *plan, double clearance)
{
    const cm_world *world = plan->world;
    const int reach = (int)ceil(clearance * SQUARES_PER_BLOCK);
    for (int y = 0; y < world->size[1]; y++) {
        for (int x = 0; x < world->size[0]; x++) {
            if (!is_obstacle(world, x, y))
                continue;
            const int left = (x + world->origin[0] - world->extent[0]) * SQUARES_PER_BLOCK;
            const int bottom = (y + world->origin[1] - world->extent[2]) * SQUARES_PER_BLOCK;
            for (int dy = -reach; dy < SQUARES_PER_BLOCK + reach; dy++)
                for (int dx = -reach; dx < SQUARES_PER_BLOCK + reach; dx++)
                    if (is_free(plan, left + dx, bottom + dy))
                        plan->blocked[square_at(plan, left + dx, bottom + dy)] = true;
        }
    }
}

// List the squares that are connected to `first`, and return their number.
static size_t flood(const cm_floor_plan *plan, int32_t first, bool *seen, int32_t *squares)
{
    size_t count = 0;
    seen[squares[count++] = first] = true;
    for (size_t i = 0; i < count; i++) {
        for (int move = 0; move < 4; move++) {
            const int32_t next = square_at(plan, squares[i] % plan->size[0] + moves[move][0],
                                           squares[i] / plan->size[0] + moves[move][1]);
            if (next >= 0 && !plan->blocked[next] && !seen[next])
                seen[squares[count++] = next] = true;
        }
    }
    return count;
}

cogmap_status cm_floor_plan_create(cm_arena *arena, const cm_world *world, double clearance,
                                   cm_floor_plan *plan, cogmap_error *error)
{
    *plan = (cm_floor_plan){.world = world,
                            .size = {(world->extent[1] - world->extent[0]) * SQUARES_PER_BLOCK,
                                     (world->extent[3] - world->extent[2]) * SQUARES_PER_BLOCK}};
    const int32_t count = plan->size[0] * plan->size[1];
    plan->blocked = CM_NEW(arena, bool, count);
    bool *seen = CM_NEW(arena, bool, count);
    int32_t *area = CM_NEW(arena, int32_t, count);
    CM_TRY(cm_arena_check(arena, error));

    block_obstacles(plan, clearance);
    for (int32_t square = 0; square < count; square++) {
        if (plan->blocked[square] || seen[square])
            continue;
        const size_t found = flood(plan, square, seen, area);
        if (found > plan->place_count) {
            plan->places = area;
            plan->place_count = found;
        }
        area += found;
    }
    return COGMAP_OK;
}

static cm_point centre_of(const cm_floor_plan *plan, int x, int y)
{
    return (cm_point){plan->world->extent[0] + (x + 0.5) / SQUARES_PER_BLOCK,
                      plan->world->extent[2] + (y + 0.5) / SQUARES_PER_BLOCK};
}

cm_point cm_floor_plan_centre(const cm_floor_plan *plan, int32_t square)
{
    return centre_of(plan, square % plan->size[0], square / plan->size[0]);
}

static cm_point in_squares(const cm_floor_plan *plan, cm_point point)
{
    return (cm_point){(point.x - plan->world->extent[0]) * SQUARES_PER_BLOCK,
                      (point.y - plan->world->extent[2]) * SQUARES_PER_BLOCK};
}

bool cm_floor_plan_is_clear(const cm_floor_plan *plan, cm_point from, cm_point to)
{
    const cm_point a = in_squares(plan, from), b = in_squares(plan, to);
    const int last_x = (int)floor(b.x), last_y = (int)floor(b.y);
    int x = (int)floor(a.x), y = (int)floor(a.y);
    const int step_x = last_x > x ? 1 : -1, step_y = last_y > y ? 1 : -1;
    while (is_free(plan, x, y)) {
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

typedef struct cm_search_node {
    uint32_t round; // the rest is stale unless this is the search's
    int32_t cost;
    uint8_t move; // that led here
    bool closed;
} search_node;

typedef struct cm_search_entry {
    int32_t estimate, square;
} search_entry;

cogmap_status cm_search_create(cm_arena *arena, const cm_floor_plan *plan, cm_search *search,
                               cogmap_error *error)
{
    const size_t count = (size_t)plan->size[0] * plan->size[1];
    *search = (cm_search){.plan = plan,
                          .nodes = CM_NEW(arena, search_node, count),
                          .heap = CM_NEW(arena, search_entry, count * DIRECTIONS),
                          .points = CM_NEW(arena, cm_point, count)};
    return cm_arena_check(arena, error);
}

static void push(cm_search *search, search_entry entry)
{
    size_t at = search->heap_count++;
    for (; at > 0 && search->heap[(at - 1) / 2].estimate >= entry.estimate; at = (at - 1) / 2)
        search->heap[at] = search->heap[(at - 1) / 2];
    search->heap[at] = entry;
}

static int32_t pop(cm_search *search)
{
    const search_entry first = search->heap[0], last = search->heap[--search->heap_count];
    size_t at = 0;
    for (size_t child = 1; child < search->heap_count; at = child, child = 2 * at + 1) {
        child += child + 1 < search->heap_count &&
                 search->heap[child + 1].estimate < search->heap[child].estimate;
        if (search->heap[child].estimate >= last.estimate)
            break;
        search->heap[at] = search->heap[child];
    }
    search->heap[at] = last;
    return first.square;
}

// The cost of the way to the goal if nothing were in between.
static int32_t least_cost(const cm_floor_plan *plan, int32_t square, int32_t goal)
{
    int gap[2] = {abs(square % plan->size[0] - goal % plan->size[0]),
                  abs(square / plan->size[0] - goal / plan->size[0])};
    for (int axis = 0; axis < 2; axis++)
        if (plan->world->wraps[axis])
            gap[axis] = CM_MIN(gap[axis], plan->size[axis] - gap[axis]);
    return DIAGONAL_COST * CM_MIN(gap[0], gap[1]) + STRAIGHT_COST * abs(gap[0] - gap[1]);
}

static void reach(cm_search *search, int32_t square, int32_t cost, int move, int32_t goal)
{
    search_node *node = &search->nodes[square];
    if (node->round == search->round && node->cost <= cost)
        return;
    *node = (search_node){.round = search->round, .cost = cost, .move = (uint8_t)move};
    push(search, (search_entry){cost + least_cost(search->plan, square, goal), square});
}

static void expand(cm_search *search, int32_t square, int32_t goal)
{
    const cm_floor_plan *plan = search->plan;
    const int x = square % plan->size[0], y = square / plan->size[0];
    search->nodes[square].closed = true;
    for (int move = 0; move < DIRECTIONS; move++) {
        const int next_x = x + moves[move][0], next_y = y + moves[move][1];
        const bool straight = move < 4;
        if (is_free(plan, next_x, next_y) &&
            (straight || (is_free(plan, next_x, y) && is_free(plan, x, next_y))))
            reach(search, square_at(plan, next_x, next_y),
                  search->nodes[square].cost + (straight ? STRAIGHT_COST : DIAGONAL_COST), move,
                  goal);
    }
}

// Follow the moves back from the goal, then shift the points by the laps that the start is off by.
static void trace_back(cm_search *search, int start_x, int start_y, int32_t goal)
{
    const cm_floor_plan *plan = search->plan;
    int x = goal % plan->size[0], y = goal / plan->size[0];
    for (search->count = 0;;) {
        search->points[search->count++] = centre_of(plan, x, y);
        const search_node *node = &search->nodes[square_at(plan, x, y)];
        if (node->cost == 0)
            break;
        x -= moves[node->move][0];
        y -= moves[node->move][1];
    }
    for (size_t i = 0; i < search->count / 2; i++) {
        const cm_point later = search->points[i];
        search->points[i] = search->points[search->count - 1 - i];
        search->points[search->count - 1 - i] = later;
    }
    for (size_t i = 0; i < search->count; i++) {
        search->points[i].x += (double)(start_x - x) / SQUARES_PER_BLOCK;
        search->points[i].y += (double)(start_y - y) / SQUARES_PER_BLOCK;
    }
}

bool cm_search_run(cm_search *search, cm_point from, int32_t goal)
{
    const cm_point start = in_squares(search->plan, from);
    const int x = (int)floor(start.x), y = (int)floor(start.y);
    search->round++;
    search->heap_count = search->count = 0;
    reach(search, square_at(search->plan, x, y), 0, 0, goal);
    while (search->heap_count) {
        const int32_t square = pop(search);
        if (square == goal) {
            trace_back(search, x, y, goal);
            return true;
        }
        if (!search->nodes[square].closed)
            expand(search, square, goal);
    }
    return false;
}
