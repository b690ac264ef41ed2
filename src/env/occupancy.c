#include "env/occupancy.h"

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
    const int reach = (int)ceil(clearance * CM_SQUARES_PER_BLOCK);
    for (int y = 0; y < world->size[1]; y++) {
        for (int x = 0; x < world->size[0]; x++) {
            if (!stops_agent(world, x, y))
                continue;
            const int left = (x + world->origin[0] - world->extent[0]) * CM_SQUARES_PER_BLOCK;
            const int bottom = (y + world->origin[1] - world->extent[2]) * CM_SQUARES_PER_BLOCK;
            for (int dy = -reach; dy < CM_SQUARES_PER_BLOCK + reach; dy++)
                for (int dx = -reach; dx < CM_SQUARES_PER_BLOCK + reach; dx++)
                    if (cm_square_is_free(grid, left + dx, bottom + dy))
                        grid->blocked[cm_square_at(grid, left + dx, bottom + dy)] = true;
        }
    }
}

// List the squares that are connected to `first`, and return their number.
static size_t flood(const cm_occupancy_grid *grid, int32_t first, bool *seen, int32_t *squares)
{
    static const int sides[4][2] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
    size_t count = 0;
    seen[squares[count++] = first] = true;
    for (size_t i = 0; i < count; i++) {
        for (int side = 0; side < 4; side++) {
            const int32_t next = cm_square_at(grid, squares[i] % grid->size[0] + sides[side][0],
                                              squares[i] / grid->size[0] + sides[side][1]);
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
                            .size = {(world->extent[1] - world->extent[0]) * CM_SQUARES_PER_BLOCK,
                                     (world->extent[3] - world->extent[2]) * CM_SQUARES_PER_BLOCK}};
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

cm_point cm_occupancy_centre(const cm_occupancy_grid *grid, int32_t square)
{
    return cm_square_centre(grid, square % grid->size[0], square / grid->size[0]);
}

cm_point cm_occupancy_random_point(const cm_occupancy_grid *grid, cm_random *random)
{
    cm_point point =
        cm_occupancy_centre(grid, grid->reachable[cm_random_below(random, grid->reachable_count)]);
    point.x += cm_random_between(random, -0.5, 0.5) / CM_SQUARES_PER_BLOCK;
    point.y += cm_random_between(random, -0.5, 0.5) / CM_SQUARES_PER_BLOCK;
    return point;
}

bool cm_occupancy_line_is_free(const cm_occupancy_grid *grid, cm_point from, cm_point to)
{
    const cm_point a = cm_in_squares(grid, from), b = cm_in_squares(grid, to);
    const int last_x = (int)floor(b.x), last_y = (int)floor(b.y);
    int x = (int)floor(a.x), y = (int)floor(a.y);
    const int step_x = last_x > x ? 1 : -1, step_y = last_y > y ? 1 : -1;
    while (cm_square_is_free(grid, x, y)) {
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
