#include "env/scene.h"

// The tile of the highest surface at a point within a cell. `reach` widens thin parts to a pixel.
static int32_t highest_tile(const cm_scene *scene, int32_t cell, const float *within, float reach)
{
    int32_t tile = cell;
    float highest = 0;
    for (uint32_t i = scene->first_box[cell]; i < scene->first_box[cell + 1]; i++) {
        const cm_bounds *bounds = &scene->boxes[i].bounds;
        bool shows = bounds->low[2] < scene->world->roof && bounds->high[2] > highest;
        for (int axis = 0; axis < 2; axis++)
            shows = shows && within[axis] + reach >= bounds->low[axis] &&
                    within[axis] - reach <= bounds->high[axis];
        if (shows) {
            highest = bounds->high[2];
            tile = scene->boxes[i].tiles[5];
        }
    }
    return tile;
}

void cm_scene_top_view(const cm_scene *scene, const int *first, const int *cells,
                       size_t pixels_per_block, uint8_t *pixels)
{
    const int scale = (int)pixels_per_block;
    int side = CM_TILE_SIDE;
    while (side > scale)
        side /= 2;
    const uint32_t *level = scene->texels + cm_scene_level(scene, side);

    for (int y = cells[1] * scale - 1; y >= 0; y--) {
        for (int x = 0; x < cells[0] * scale; x++) {
            const int32_t cell =
                (first[1] + y / scale) * scene->world->size[0] + first[0] + x / scale;
            const float within[2] = {((float)(x % scale) + 0.5F) / (float)scale,
                                     ((float)(y % scale) + 0.5F) / (float)scale};
            const int32_t tile = highest_tile(scene, cell, within, 0.51F / (float)scale);
            const int u = (int)(within[0] * (float)side), v = (int)(within[1] * (float)side);
            const uint32_t texel = level[(tile * side + v) * side + u];
            for (int channel = 0; channel < 3; channel++)
                *pixels++ = (uint8_t)(texel >> 8 * channel);
        }
    }
}
