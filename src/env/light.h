// Light from the sky and from glowing blocks spreads cell by cell; the sun casts shadows.
#pragma once

#include "core/context.h"
#include "env/world.h"

enum {
    CM_FULL_LIGHT = 15
};

typedef struct {
    const cm_world *world;
    uint8_t *sky, *glow; // 0 to CM_FULL_LIGHT, laid out as the world's cells
} cm_light;

cogmap_status cm_light_spread(const cogmap_context *context, cm_arena *arena, const cm_world *world,
                              cm_light *light, cogmap_error *error);

/**
 * What to multiply a surface's red, green and blue by, at a point in grid coordinates. It faces
 * along `axis`, in the direction of `sign`.
 */
void cm_light_at(const cm_light *light, const float *point, int axis, int sign, float *gain);
