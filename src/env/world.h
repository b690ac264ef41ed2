// A world as a grid of blocks. Axis 0 is x, 1 is y and 2 is z.
#pragma once

#include "core/config.h"
#include "core/pose.h"
#include "core/random.h"

/** Poses and paths stay within this many blocks of the origin. */
#define CM_MAX_POSITION 1e6

enum {
    CM_WORLD_MAX_SIDE = 512,
    CM_WORLD_MAX_HEIGHT = 64,
    CM_WORLD_MAX_BLOCKS = 256,
    CM_WORLD_MAX_TREES = 4096,
    CM_WORLD_MARGIN = 12, // cells kept beyond each edge of the extent that does not wrap
    CM_BLOCK_MAX_PARTS = 4,
    CM_AIR = 0,
};

typedef enum {
    CM_TEXTURE_PLAIN,
    CM_TEXTURE_GRASS,
    CM_TEXTURE_ROCK,
    CM_TEXTURE_LEAVES,
    CM_TEXTURE_WATER,
    CM_TEXTURE_BARK,
    CM_TEXTURE_PLANKS,
    CM_TEXTURE_BRICKS,
    CM_TEXTURE_TILES,
    CM_TEXTURE_FOLDS,
} cm_texture;
#define CM_TEXTURE_NAMES "plain|grass|rock|leaves|water|bark|planks|bricks|tiles|folds"

typedef struct {
    double x, y;
} cm_point;

typedef struct {
    float low[3], high[3];
} cm_bounds;

typedef struct {
    const char *name;
    float colour[3]; // 0 to 255
    cm_texture texture;
    int light;         // 0 to 15: how many cells its glow reaches
    bool solid;        // bears the agent as ground, and stops it above ground
    size_t part_count; // 0 for a whole cube, which alone casts shadows and hides its neighbours
    cm_bounds parts[CM_BLOCK_MAX_PARTS];
} cm_block;

typedef struct {
    const char *name; // "regions.NAME"
    double extent[4];
} cm_region;

typedef struct {
    const char *name, *source;
    uint64_t seed;
    int extent[4]; // x0, x1, y0, y1
    bool wraps[2];
    double eye_height, field_of_view; // blocks; degrees, from the frame's top to its bottom
    double roof;                      // the top view leaves out what is this high or higher
    bool even_lighting; // nothing but the blocks tells one direction or place from another
    float zenith[3], horizon[3], clouds;

    int origin[2], size[2]; // of the grid
    int height;             // no block reaches above this
    uint8_t *cells;         // [z + 1][y][x], as the ground is the layer from z = -1 to 0
    uint8_t ground;
    cm_block blocks[CM_WORLD_MAX_BLOCKS];
    size_t block_count;

    double (*trees)[2];
    size_t tree_count;
    cm_region *regions;
    size_t region_count;
    cm_setting *walk; // this world's defaults for the walk options
} cm_world;

typedef struct {
    int64_t seed, tree_seed;
    bool trees_anywhere;
} cm_world_params;

/** Read a built-in world, a file, or the YAML that `name` itself is, all into `arena`. */
cogmap_status cm_world_load(cm_arena *arena, const char *name, const cm_world_params *params,
                            cm_world *world, cogmap_error *error);

/** Bring a cell's index within 0..size, around the world or else to the nearest edge. */
static inline int cm_fold_index(int index, int size, bool wraps)
{
    if (index >= 0 && index < size)
        return index;
    return wraps ? (index % size + size) % size : CM_CLAMP(index, 0, size - 1);
}

/** Where grid cell x, y, z is kept. z runs from -1 to CM_WORLD_MAX_HEIGHT. */
static inline size_t cm_world_index(const cm_world *world, int x, int y, int z)
{
    return ((size_t)(z + 1) * world->size[1] + cm_fold_index(y, world->size[1], world->wraps[1])) *
               world->size[0] +
           cm_fold_index(x, world->size[0], world->wraps[0]);
}

static inline const cm_block *cm_world_block(const cm_world *world, int x, int y, int z)
{
    return &world->blocks[world->cells[cm_world_index(world, x, y, z)]];
}

static inline bool cm_world_has_cube(const cm_world *world, int x, int y, int z)
{
    const uint8_t block = world->cells[cm_world_index(world, x, y, z)];
    return block != CM_AIR && world->blocks[block].part_count == 0;
}

/** Whether a pose is finite, and near enough to the origin for its cell to be counted. */
static inline bool cm_pose_is_in_range(cm_pose pose)
{
    return fabs(pose.x) <= CM_MAX_POSITION && fabs(pose.y) <= CM_MAX_POSITION && isfinite(pose.yaw);
}

/** How far `to` is from `from` along x and y: the shorter way, if the world wraps. */
static inline cm_point cm_world_offset(const cm_world *world, cm_pose from, cm_pose to)
{
    const double x = to.x - from.x, y = to.y - from.y;
    return (cm_point){world->wraps[0] ? remainder(x, world->size[0]) : x,
                      world->wraps[1] ? remainder(y, world->size[1]) : y};
}

/** The same pose, less whole laps of a world that wraps. */
static inline cm_pose cm_world_wrap(const cm_world *world, cm_pose pose)
{
    if (world->wraps[0])
        pose.x -= world->size[0] * floor((pose.x - world->extent[0]) / world->size[0]);
    if (world->wraps[1])
        pose.y -= world->size[1] * floor((pose.y - world->extent[2]) / world->size[1]);
    return pose;
}
