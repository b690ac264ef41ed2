#include "env/texture.h"

// In 0..1.
static float lattice_noise(uint64_t seed, int x, int y)
{
    cm_random random = {seed + (uint32_t)x * 0x632be59bd9b4e019U +
                        (uint32_t)y * 0xd1b54a32d192ed03U};
    return (float)cm_random_uniform(&random);
}

static float ease(float share)
{
    share = CM_CLAMP(share, 0, 1);
    return share * share * (3 - 2 * share);
}

float cm_smooth_noise(uint64_t seed, float x, float y, int period)
{
    const int column = (int)floorf(x), row = (int)floorf(y);
    const int left = period ? column % period : column;
    const int right = period ? (column + 1) % period : column + 1;
    const float across = ease(x - (float)column);
    return cm_mix(
        cm_mix(lattice_noise(seed, left, row), lattice_noise(seed, right, row), across),
        cm_mix(lattice_noise(seed, left, row + 1), lattice_noise(seed, right, row + 1), across),
        ease(y - (float)row));
}

static float speckle(uint64_t key, int u, int v, float contrast)
{
    return contrast * (2 * lattice_noise(key, u, v) - 1);
}

static float texel_brightness(cm_texture texture, uint64_t key, int u, int v)
{
    const int last = CM_TILE_SIDE - 1;
    switch (texture) {
    case CM_TEXTURE_GRASS:
        return 1 + speckle(key, u, v, 0.10F) + speckle(~key, u / 2, v / 2, 0.04F);
    case CM_TEXTURE_ROCK:
        return 1 + speckle(key, u, v, 0.07F) + speckle(~key, (u + v / 2) / 3, v / 2, 0.16F);
    case CM_TEXTURE_LEAVES:
        return lattice_noise(~key, u, v) < 0.2F ? 0.6F : 1.1F + speckle(key, u, v, 0.2F);
    case CM_TEXTURE_WATER:
        return 1 + speckle(key, (u + v) / 4, v, 0.09F);
    case CM_TEXTURE_BARK:
        return 1 + speckle(1, u, 0, 0.16F) + speckle(key, u, (v + u) / 3, 0.14F);
    case CM_TEXTURE_PLANKS:
        return v % 4 == 0 ? 0.75F : 1.06F + speckle(2, (u + v) / 4, v, 0.08F);
    case CM_TEXTURE_BRICKS:
        return v % 4 == 0 || u == (v < 4 ? 0 : 4) ? 0.76F : 1.08F + speckle(3, u, v, 0.06F);
    case CM_TEXTURE_TILES:
        return u == 0 || v == last ? 0.84F : 1.04F + speckle(4, u, v, 0.03F);
    case CM_TEXTURE_FOLDS:
        return 1 + 0.16F * sinf(2 * (float)CM_PI * (float)u / CM_TILE_SIDE);
    case CM_TEXTURE_PLAIN:
        break;
    }
    return 1;
}

void cm_texture_draw(cm_texture texture, uint64_t face_key, float *brightness)
{
    for (int v = 0; v < CM_TILE_SIDE; v++)
        for (int u = 0; u < CM_TILE_SIDE; u++)
            *brightness++ = texel_brightness(texture, face_key, u, v);
}

void cm_texture_draw_evenly(cm_texture texture, uint64_t key, int side, float *brightness)
{
    const int last = CM_TILE_SIDE - 1;
    for (int texel = 0; texel < CM_TILE_SIDE * CM_TILE_SIDE; texel++) {
        int u = texel % CM_TILE_SIDE, v = texel / CM_TILE_SIDE;
        if (side == 0 || side == 3) // where u runs to the viewer's left
            u = last - u;
        while (side >= 4 && 2 * CM_MAX(u, v) > last) { // turn into the first quadrant
            const int turned = last - u;
            u = v;
            v = turned;
        }
        brightness[texel] = texel_brightness(texture, key, u, v);
    }
}

// `turn` is the azimuth as a share of the circle. Clouds flatten and thin towards the horizon.
static float cloud_cover(const cm_world *world, float turn, float tangent)
{
    const float up = 9 * sqrtf(tangent);
    float density = 0, weight = 0.57F;
    for (int octave = 1; octave <= 4; octave *= 2) {
        density +=
            weight * cm_smooth_noise(world->seed + (uint64_t)octave, turn * 14 * (float)octave,
                                     up * (float)octave, 14 * octave);
        weight /= 2;
    }
    const float fade = ease(tangent * 8) * ease((CM_SKY_TOP - tangent) * 5);
    return 0.9F * fade * ease((density - 1 + world->clouds) * 4);
}

void cm_texture_sky(const cm_world *world, uint32_t *texels)
{
    for (int column = 0; column < CM_SKY_COLUMNS; column++) {
        for (int row = 0; row < CM_SKY_ROWS; row++) {
            const float tangent = CM_SKY_TOP * (float)row / (CM_SKY_ROWS - 1);
            const float cover =
                world->clouds > 0 ? cloud_cover(world, (float)column / CM_SKY_COLUMNS, tangent) : 0;
            const float height = 1.3F * tangent / (tangent + 0.3F);
            float colour[3];
            for (int channel = 0; channel < 3; channel++)
                colour[channel] = cm_mix(
                    cm_mix(world->horizon[channel], world->zenith[channel], height), 250, cover);
            *texels++ = cm_pack_colour(colour);
        }
    }
}
