// A world made ready to draw. Each visible face has a tile of its own, with texture and light
// baked in at four sizes, so that the colour along a ray is one look-up.
#pragma once

#include "env/texture.h"
#include "tensor/dispatch.h"

enum {
    CM_SCENE_MAX_FACES = 600000
};

typedef struct {
    cm_bounds bounds; // x and y within its cell; z above the ground
    int32_t tiles[6]; // the low and the high face along x, then y, then z
} cm_box;

typedef struct {
    const cm_world *world;
    uint32_t *first_box; // [y][x], and one more; a cell's boxes run upwards
    cm_box *boxes;
    uint8_t *clearances; // [y][x]: no box is nearer than this many cells, along x and y at once
    int32_t tile_count;  // the ground's come first, as [y][x]
    uint32_t *texels;    // every tile at 1 x 1, then at 2 x 2, 4 x 4 and 8 x 8; then the sky
} cm_scene;

/** Where the tiles with this many texels a side begin: after 1 + 4 + ... texels of each tile. */
static inline size_t cm_scene_level(const cm_scene *scene, int side)
{
    return (size_t)scene->tile_count * ((side * side - 1) / 3);
}

static inline size_t cm_scene_sky(const cm_scene *scene)
{
    return cm_scene_level(scene, 2 * CM_TILE_SIDE);
}

cogmap_status cm_scene_bake(cogmap_context *context, cm_arena *arena, const cm_world *world,
                            cm_scene *scene, cogmap_error *error);

/** Draw height x width x 3 bytes from a pose. */
typedef void cm_ray_cast_kernel(const cm_scene *scene, cm_pose pose, size_t height, size_t width,
                                uint8_t *pixels);
CM_DECLARE_KERNEL(cm_ray_cast_kernel, cm_ray_cast);

/** Draw whole grid cells from above: those from `first` on, `cells` of them along x and y. */
void cm_scene_top_view(const cm_scene *scene, const int *first, const int *cells,
                       size_t pixels_per_block, uint8_t *pixels);
