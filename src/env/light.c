#include "env/light.h"

static const float towards_sun[3] = {0.46F, 0.33F, 0.82F};
static const float sun_colour[3] = {0.46F, 0.42F, 0.32F};
static const float sky_colour[3] = {0.62F, 0.66F, 0.73F};
static const float glow_colour[3] = {1.15F, 0.98F, 0.76F};
static const float darkest = 0.13F;

// Faces along x, y and z differ a little, so that edges show even in the shade.
static const float axis_shade[3] = {0.95F, 0.85F, 1.0F};

static void brighten(const cm_world *world, uint8_t *levels, int x, int y, int z, int level)
{
    if (z < 0 || z > world->height)
        return;
    uint8_t *cell = &levels[cm_world_index(world, x, y, z)];
    if (*cell < level && !cm_world_has_cube(world, x, y, z))
        *cell = (uint8_t)level;
}

static cogmap_status spread(const cogmap_context *context, const cm_world *world, uint8_t *levels,
                            cogmap_error *error)
{
    for (int level = CM_FULL_LIGHT; level > 1; level--) {
        CM_TRY(cm_check_cancelled(context, error));
        const uint8_t *cell = levels;
        for (int z = -1; z <= world->height; z++) {
            for (int y = 0; y < world->size[1]; y++) {
                for (int x = 0; x < world->size[0]; x++) {
                    if (*cell++ != level)
                        continue;
                    for (int side = -1; side <= 1; side += 2) {
                        brighten(world, levels, x + side, y, z, level - 1);
                        brighten(world, levels, x, y + side, z, level - 1);
                        brighten(world, levels, x, y, z + side, level - 1);
                    }
                }
            }
        }
    }
    return COGMAP_OK;
}

cogmap_status cm_light_spread(const cogmap_context *context, cm_arena *arena, const cm_world *world,
                              cm_light *light, cogmap_error *error)
{
    const size_t count = cm_world_index(world, 0, 0, world->height + 1);
    *light = (cm_light){world, CM_NEW(arena, uint8_t, count), CM_NEW(arena, uint8_t, count)};
    CM_TRY(cm_arena_check(arena, error));
    for (size_t cell = 0; cell < count; cell++)
        light->glow[cell] = (uint8_t)world->blocks[world->cells[cell]].light;
    for (int y = 0; y < world->size[1]; y++)
        for (int x = 0; x < world->size[0]; x++)
            for (int z = world->height; z >= 0 && !cm_world_has_cube(world, x, y, z); z--)
                light->sky[cm_world_index(world, x, y, z)] = CM_FULL_LIGHT;
    CM_TRY(spread(context, world, light->sky, error));
    return spread(context, world, light->glow, error);
}

// Blend the eight cells around a point. Cubes are dark inside, which shades every corner.
static void blend_cells(const cm_light *light, const float *point, float *sky, float *glow)
{
    int first[3];
    float share[3];
    for (int axis = 0; axis < 3; axis++) {
        first[axis] = (int)floorf(point[axis] - 0.5F);
        share[axis] = point[axis] - 0.5F - (float)first[axis];
    }
    *sky = *glow = 0;
    for (int corner = 0; corner < 8; corner++) {
        int cell[3];
        float weight = 1.0F / CM_FULL_LIGHT;
        for (int axis = 0; axis < 3; axis++) {
            const int far = corner >> axis & 1;
            cell[axis] = first[axis] + far;
            weight *= far ? share[axis] : 1 - share[axis];
        }
        const int z = CM_CLAMP(cell[2], -1, light->world->height);
        const size_t index = cm_world_index(light->world, cell[0], cell[1], z);
        *sky += weight * (float)light->sky[index];
        *glow += weight * (float)light->glow[index];
    }
}

static bool sees_sun(const cm_world *world, const float *point)
{
    const float stride = 0.4F;
    for (int step = 0;; step++) {
        int cell[3];
        for (int axis = 0; axis < 3; axis++)
            cell[axis] =
                (int)floorf(point[axis] + towards_sun[axis] * stride * (0.1F + (float)step));
        if (cell[2] >= world->height)
            return true;
        if (cm_world_has_cube(world, cell[0], cell[1], cell[2]))
            return false;
    }
}

void cm_light_at(const cm_light *light, const float *point, int axis, int sign, float *gain)
{
    if (light->world->even_lighting) { // walls are a little darker, so that they stand out
        gain[0] = gain[1] = gain[2] = axis < 2 ? 0.9F : 1;
        return;
    }
    float in_front[3] = {point[0], point[1], point[2]}, sky, glow;
    in_front[axis] += 0.5F * (float)sign;
    blend_cells(light, in_front, &sky, &glow);

    const float facing = towards_sun[axis] * (float)sign;
    const float sun = facing > 0 && sees_sun(light->world, point) ? facing * sky : 0;
    for (int channel = 0; channel < 3; channel++) {
        const float day = sky_colour[channel] * sky * (0.5F + 0.5F * sky);
        const float ambient = CM_MAX(day, glow_colour[channel] * glow * (0.4F + 0.6F * glow));
        gain[channel] = darkest + axis_shade[axis] * 0.87F * ambient + sun_colour[channel] * sun;
    }
}
