#include "env/scene.h"

#include "env/light.h"

enum {
    TILE_TEXELS = CM_TILE_SIDE * CM_TILE_SIDE,
    LIGHT_POINTS = 3, // along each edge of a face
    FACES_PER_TASK = 256,
    TOP_FACE = 5,
    MAX_CLEARANCE = 24,
};

static const cm_bounds whole_cube = {{0, 0, 0}, {1, 1, 1}};

typedef struct {
    int cell[3];
    int side; // as in cm_box.tiles
    const cm_bounds *part;
} face;

typedef struct {
    cm_watch *watch;
    cm_scene *scene;
    cm_light light;
    face *faces; // NULL while only counting
    size_t face_count, box_count;
} baker;

static int32_t add_face(baker *self, face added)
{
    if (self->faces)
        self->faces[self->face_count] = added;
    return (int32_t)self->face_count++;
}

static bool is_hidden(const cm_world *world, const face *candidate)
{
    const int axis = candidate->side / 2, high = candidate->side % 2;
    if (high ? candidate->part->high[axis] < 1 : candidate->part->low[axis] > 0)
        return false;
    int next[3] = {candidate->cell[0], candidate->cell[1], candidate->cell[2]};
    next[axis] += high ? 1 : -1;
    const bool beyond_grid =
        axis < 2 && !world->wraps[axis] && (next[axis] < 0 || next[axis] >= world->size[axis]);
    return !beyond_grid && cm_world_has_cube(world, next[0], next[1], next[2]);
}

static void add_box(baker *self, int x, int y, int z, const cm_bounds *part)
{
    cm_box box = {.bounds = *part};
    int32_t any_tile = -1;
    for (int side = 0; side < 6; side++) {
        const face candidate = {{x, y, z}, side, part};
        const bool hidden = is_hidden(self->scene->world, &candidate);
        box.tiles[side] = hidden ? -1 : (any_tile = add_face(self, candidate));
    }
    if (any_tile < 0)
        return;
    // A hidden face still shows from inside a wall, and in a top view with the roof taken off.
    for (int side = 0; side < 6; side++)
        box.tiles[side] = box.tiles[side] < 0 ? any_tile : box.tiles[side];
    box.bounds.low[2] += (float)z;
    box.bounds.high[2] += (float)z;
    if (self->faces)
        self->scene->boxes[self->box_count] = box;
    self->box_count++;
}

static void list_faces(baker *self)
{
    const cm_world *world = self->scene->world;
    self->face_count = self->box_count = 0;
    for (int y = 0; y < world->size[1]; y++)
        for (int x = 0; x < world->size[0]; x++)
            add_face(self, (face){{x, y, -1}, TOP_FACE, &whole_cube});
    for (int y = 0; y < world->size[1] && self->face_count <= CM_SCENE_MAX_FACES; y++) {
        for (int x = 0; x < world->size[0]; x++) {
            for (int z = 0; z < world->height; z++) {
                const cm_block *block = cm_world_block(world, x, y, z);
                if (cm_world_has_cube(world, x, y, z))
                    add_box(self, x, y, z, &whole_cube);
                for (size_t i = 0; i < block->part_count; i++)
                    add_box(self, x, y, z, &block->parts[i]);
            }
            self->scene->first_box[y * world->size[0] + x + 1] = (uint32_t)self->box_count;
        }
    }
}

// Each round moves the cells that are surrounded by open ground one further from the boxes.
static void measure_clearances(cm_scene *scene)
{
    const cm_world *world = scene->world;
    const int count = world->size[0] * world->size[1];
    for (int cell = 0; cell < count; cell++)
        scene->clearances[cell] = scene->first_box[cell] == scene->first_box[cell + 1];
    for (int clearance = 1; clearance < MAX_CLEARANCE; clearance++) {
        for (int cell = 0; cell < count; cell++) {
            const int x = cell % world->size[0], y = cell / world->size[0];
            bool is_open = scene->clearances[cell] == clearance;
            for (int around = 0; around < 9 && is_open; around++)
                is_open = scene->clearances[cm_world_index(world, x + around % 3 - 1,
                                                           y + around / 3 - 1, -1)] >= clearance;
            scene->clearances[cell] += is_open;
        }
    }
}

// Broad lighter and darker patches on a lawn. They fade towards the grid's edge, which is repeated
// out to the horizon.
static float patchiness(const cm_world *world, const float *point)
{
    float strength = 1;
    for (int axis = 0; axis < 2; axis++) {
        const float inside = CM_MIN(point[axis], (float)world->size[axis] - point[axis]);
        strength = CM_MIN(strength, CM_MAX(inside - 1, 0) / 8);
    }
    return 1 +
           0.2F * strength * (cm_smooth_noise(world->seed, point[0] / 5, point[1] / 5, 0) - 0.5F);
}

// A face's u is y on a wall across x, and otherwise x; its v is y when level, and otherwise z.
static void light_face(const baker *self, const face *lit, const cm_block *block,
                       float gains[LIGHT_POINTS][LIGHT_POINTS][3])
{
    const int axis = lit->side / 2, high = lit->side % 2;
    const int u_axis = axis == 0 ? 1 : 0, v_axis = axis == 2 ? 1 : 2;
    const cm_world *world = self->scene->world;
    const bool is_patchy = block->texture == CM_TEXTURE_GRASS && !world->even_lighting;
    const float inset = 1.0F / 64; // keeps the points out of the neighbouring cells
    float point[3];
    point[axis] = (float)lit->cell[axis] + (high ? lit->part->high[axis] : lit->part->low[axis]);
    for (int v = 0; v < LIGHT_POINTS; v++) {
        for (int u = 0; u < LIGHT_POINTS; u++) {
            point[u_axis] =
                (float)lit->cell[u_axis] + cm_mix(inset, 1 - inset, (float)u / (LIGHT_POINTS - 1));
            point[v_axis] =
                (float)lit->cell[v_axis] + cm_mix(inset, 1 - inset, (float)v / (LIGHT_POINTS - 1));
            float *gain = gains[v][u];
            cm_light_at(&self->light, point, axis, high ? 1 : -1, gain);
            const float patch = is_patchy ? patchiness(world, point) : 1;
            for (int channel = 0; channel < 3; channel++)
                gain[channel] = block->light ? 1 : gain[channel] * patch;
        }
    }
}

static void paint_face(const baker *self, const face *painted, float colours[TILE_TEXELS][3])
{
    const cm_world *world = self->scene->world;
    const int *cell = painted->cell;
    const cm_block *block = cm_world_block(world, cell[0], cell[1], cell[2]);
    float gains[LIGHT_POINTS][LIGHT_POINTS][3], brightness[TILE_TEXELS];
    light_face(self, painted, block, gains);
    const size_t place = cm_world_index(world, cell[0], cell[1], cell[2]) * 6 + painted->side;
    if (world->even_lighting)
        cm_texture_draw_evenly(block->texture, world->seed, painted->side, brightness);
    else
        cm_texture_draw(block->texture, cm_random_seeded(world->seed, "texture", place).state,
                        brightness);

    const float points_per_texel = (LIGHT_POINTS - 1.0F) / CM_TILE_SIDE;
    for (int texel = 0; texel < TILE_TEXELS; texel++) {
        const int column = texel % CM_TILE_SIDE, row = texel / CM_TILE_SIDE;
        const float across = ((float)column + 0.5F) * points_per_texel;
        const float up = ((float)row + 0.5F) * points_per_texel;
        const int u = (int)across, v = (int)up;
        for (int c = 0; c < 3; c++) {
            const float lower = cm_mix(gains[v][u][c], gains[v][u + 1][c], across - (float)u);
            const float upper =
                cm_mix(gains[v + 1][u][c], gains[v + 1][u + 1][c], across - (float)u);
            colours[texel][c] =
                block->colour[c] * brightness[texel] * cm_mix(lower, upper, up - (float)v);
        }
    }
}

static void store_levels(const cm_scene *scene, size_t tile, float colours[TILE_TEXELS][3])
{
    for (int side = CM_TILE_SIDE; side >= 1; side /= 2) {
        uint32_t *texels = scene->texels + cm_scene_level(scene, side) + tile * side * side;
        for (int texel = 0; texel < side * side; texel++)
            texels[texel] = cm_pack_colour(colours[texel]);
        const int half = side / 2;
        for (int texel = 0; texel < half * half; texel++) {
            const int from = texel / half * 2 * side + texel % half * 2;
            for (int c = 0; c < 3; c++)
                colours[texel][c] = 0.25F * (colours[from][c] + colours[from + 1][c] +
                                             colours[from + side][c] + colours[from + side + 1][c]);
        }
    }
}

static void bake_faces(void *job, size_t index, size_t worker)
{
    (void)worker;
    const baker *self = job;
    if (cm_watch_says_stop(self->watch))
        return;
    const size_t end = CM_MIN((index + 1) * FACES_PER_TASK, self->face_count);
    for (size_t tile = index * FACES_PER_TASK; tile < end; tile++) {
        float colours[TILE_TEXELS][3];
        paint_face(self, &self->faces[tile], colours);
        store_levels(self->scene, tile, colours);
    }
}

cogmap_status cm_scene_bake(cogmap_context *context, cm_arena *arena, const cm_world *world,
                            cm_scene *scene, cogmap_error *error)
{
    CM_SCRATCH(scratch);
    *scene = (cm_scene){.world = world};
    baker self = {.watch = &(cm_watch){.context = context}, .scene = scene};
    scene->first_box = CM_NEW(arena, uint32_t, (size_t)world->size[0] * world->size[1] + 1);
    scene->clearances = CM_NEW(arena, uint8_t, (size_t)world->size[0] * world->size[1]);
    CM_TRY(cm_arena_check(arena, error));
    list_faces(&self);
    if (self.face_count > CM_SCENE_MAX_FACES)
        return CM_FAIL(
            error, COGMAP_ERROR_FORMAT,
            "%s: the blocks have over %d visible faces; make the world smaller or plainer",
            world->name, CM_SCENE_MAX_FACES);

    scene->tile_count = (int32_t)self.face_count;
    scene->boxes = CM_NEW(arena, cm_box, self.box_count + 1);
    scene->texels = CM_NEW(arena, uint32_t, cm_scene_sky(scene) + CM_SKY_COLUMNS * CM_SKY_ROWS);
    self.faces = CM_NEW(scratch, face, self.face_count);
    CM_TRY(cm_arena_check(arena, error));
    CM_TRY(cm_light_spread(context, scratch, world, &self.light, error));
    list_faces(&self);
    measure_clearances(scene);
    cm_parallel_for(context, cm_divide_up(self.face_count, FACES_PER_TASK), bake_faces, &self);
    cm_texture_sky(world, scene->texels + cm_scene_sky(scene));
    return cm_watch_check(self.watch, error);
}
