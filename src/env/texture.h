// The patterns on blocks and in the sky.
#pragma once

#include "env/world.h"

enum {
    CM_TILE_SIDE = 8, // texels along a block's edge
    CM_SKY_COLUMNS = 768,
    CM_SKY_ROWS = 96,
};

/** The tangent of the elevation at which the sky's last row lies. */
#define CM_SKY_TOP 1.0F

/**
 * The brightness, around 1, of each texel of a face: [v][u], where v is up on a wall. Natural
 * textures differ with `face_key`; made ones are the same everywhere, so that rooms can look alike.
 */
void cm_texture_draw(cm_texture texture, uint64_t face_key, float *brightness);

/**
 * The same for a world that may be rotated: every wall reads alike from outside, and a level face
 * is unchanged by quarter turns. `side` is the low and the high face along x, then y, then z.
 */
void cm_texture_draw_evenly(cm_texture texture, uint64_t key, int side, float *brightness);

/** Smooth noise in 0..1, with one bump a unit. It repeats along x if `period` is not 0. */
float cm_smooth_noise(uint64_t seed, float x, float y, int period);

/** The panorama, by azimuth and then by the elevation's tangent. */
void cm_texture_sky(const cm_world *world, uint32_t *texels);

static inline uint32_t cm_pack_colour(const float *colour)
{
    uint32_t packed = 0;
    for (int channel = 0; channel < 3; channel++)
        packed |= (uint32_t)(CM_MIN(colour[channel], 255) + 0.5F) << 8 * channel;
    return packed;
}

static inline float cm_mix(float from, float to, float share)
{
    return from + (to - from) * share;
}
