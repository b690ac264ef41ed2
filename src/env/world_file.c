// A world from its YAML. The built-in worlds are such files too.
#include <string.h>

#include "env/built_in_worlds.h"
#include "env/shapes.h"
#include "env/walk_options.h"
#include "io/file.h"
#include "io/yaml.h"

#define MAX_COORDINATE 100000
#define MAX_CELLS_FILLED 1e8
#define SHAPE_NAMES "box", "dome", "cylinder" // in the order of cm_shape_kind

typedef struct {
    cm_arena *arena;
    cm_world *world;
    const cm_world_params *params;
    double cells_filled;
    cogmap_error *error;
} reader;

typedef struct {
    int64_t seed;
    int wrap, lighting;
    double eye_height, field_of_view, roof, clouds;
} world_keys;

static const cm_option world_rows[] = {
    CM_INT_OPTION(world_keys, seed, 0, 0, 1e15, ""),
    CM_CHOICE_OPTION(world_keys, wrap, "none", "none|x|y|both", ""),
    CM_CHOICE_OPTION(world_keys, lighting, "sun", "sun|even", ""),
    CM_REAL_OPTION(world_keys, eye_height, 1.62, 0.1, CM_WORLD_MAX_HEIGHT, ""),
    CM_REAL_OPTION(world_keys, field_of_view, 70, 10, 150, ""),
    CM_REAL_OPTION(world_keys, roof, 64, 0, CM_WORLD_MAX_HEIGHT, ""),
    CM_REAL_OPTION(world_keys, clouds, 0.45, 0, 1, ""),
};

typedef struct {
    int texture;
    int64_t light;
    bool solid;
} block_keys;

static const cm_option block_rows[] = {
    CM_CHOICE_OPTION(block_keys, texture, "plain", CM_TEXTURE_NAMES, ""),
    CM_INT_OPTION(block_keys, light, 0, 0, 15, ""),
    CM_BOOL_OPTION(block_keys, solid, true, ""),
};

typedef struct {
    int64_t repeat;
} shape_keys;

static const cm_option shape_rows[] = {
    CM_INT_OPTION(shape_keys, repeat, 1, 1, CM_WORLD_MAX_SIDE, ""),
};

typedef struct {
    int64_t count, spacing;
} grove_keys;

static const cm_option grove_rows[] = {
    CM_INT_OPTION(grove_keys, count, 1, 0, CM_WORLD_MAX_TREES, ""),
    CM_INT_OPTION(grove_keys, spacing, 4, 1, 16, ""),
};

// Read the keys that a table describes into `keys`. The others are listed, for the caller to read.
#define READ_KEYS(self, mapping, rows, keys, ...)                               \
    read_keys(self, mapping, &(cm_option_table)CM_OPTION_TABLE("", rows), keys, \
              (const char *const[]){__VA_ARGS__, NULL})

static cogmap_status read_keys(reader *self, const cm_yaml *mapping, const cm_option_table *table,
                               void *keys, const char *const *others)
{
    cm_options_defaults(table, keys);
    CM_TRY(cm_yaml_expect(mapping, CM_YAML_MAPPING, self->error));
    return cm_yaml_read_options(mapping, others, table, keys, self->error);
}

typedef struct {
    const char *form; // for the message
    size_t count;
    double low, high;
    bool whole, paired; // pairs of a lower and an upper bound
} list_rule;

static const list_rule extent_rule = {"[x0, x1, y0, y1]", 4,    -MAX_COORDINATE,
                                      MAX_COORDINATE,     true, true};
static const list_rule region_rule = {"[x0, x1, y0, y1]", 4,     -MAX_COORDINATE,
                                      MAX_COORDINATE,     false, true};
static const list_rule span_rule = {"[from, to]", 2, -MAX_COORDINATE, MAX_COORDINATE, true, true};
static const list_rule height_rule = {"[from, to]", 2, -1, CM_WORLD_MAX_HEIGHT, true, true};
static const list_rule step_rule = {"[x, y, z]",       3,    -CM_WORLD_MAX_SIDE,
                                    CM_WORLD_MAX_SIDE, true, false};
static const list_rule arc_rule = {"[from, to]", 2, -720, 720, false, true};
static const list_rule colour_rule = {"[red, green, blue]", 3, 0, 255, false, false};
static const list_rule part_rule = {"[x0, x1, y0, y1, z0, z1]", 6, 0, 1, false, true};

// With no node, the values stay as they are.
static cogmap_status read_list(reader *self, const cm_yaml *node, const list_rule *rule,
                               double *values)
{
    if (!node)
        return COGMAP_OK;
    const char *name = node->key ? node->key : "a part";
    bool fits = node->kind == CM_YAML_SEQUENCE && node->count == rule->count;
    for (size_t i = 0; fits && i < rule->count; i++)
        fits = cm_parse_real(node->items[i].text, &values[i]) && values[i] >= rule->low &&
               values[i] <= rule->high && (!rule->whole || values[i] == floor(values[i]));
    if (!fits)
        return CM_YAML_FAIL(node, self->error, "%.80s must be %s: %snumbers from %.0f to %.0f",
                            name, rule->form, rule->whole ? "whole " : "", rule->low, rule->high);
    // Whole cells need some width, but a part may be a sheet.
    for (size_t i = 0; rule->paired && i < rule->count; i += 2)
        if (values[i] + rule->whole > values[i + 1])
            return CM_YAML_FAIL(node, self->error,
                                "%.80s must be %s, with each lower edge before its upper edge",
                                name, rule->form);
    return COGMAP_OK;
}

static cogmap_status read_colour(reader *self, const cm_yaml *node, float *colour)
{
    double values[3] = {colour[0], colour[1], colour[2]};
    CM_TRY(read_list(self, node, &colour_rule, values));
    for (int channel = 0; channel < 3; channel++)
        colour[channel] = (float)values[channel];
    return COGMAP_OK;
}

// The block's number, or the number of blocks if there is none of that name.
static size_t find_block(const cm_world *world, const char *name)
{
    size_t i = 0;
    while (i < world->block_count && strcmp(world->blocks[i].name, name) != 0)
        i++;
    return i;
}

static cogmap_status read_block_name(reader *self, const cm_yaml *node, const char *fallback,
                                     uint8_t *block)
{
    const cm_world *world = self->world;
    const size_t found = find_block(world, node ? node->text : fallback);
    if (node && found == world->block_count) {
        const char *nearest = NULL;
        for (size_t i = 0; i < world->block_count; i++)
            nearest = cm_nearer_word(node->text, nearest, world->blocks[i].name);
        return CM_YAML_FAIL(node, self->error, "unknown block \"%.80s\"; did you mean \"%.80s\"?",
                            node->text, nearest);
    }
    *block = (uint8_t)found;
    return COGMAP_OK;
}

static cogmap_status read_parts(reader *self, const cm_yaml *parts, cm_block *block)
{
    CM_TRY(cm_yaml_expect(parts, CM_YAML_SEQUENCE, self->error));
    if (parts->count > CM_BLOCK_MAX_PARTS)
        return CM_YAML_FAIL(parts, self->error, "a block has at most %d parts", CM_BLOCK_MAX_PARTS);
    for (; block->part_count < parts->count; block->part_count++) {
        double edges[6] = {0};
        CM_TRY(read_list(self, &parts->items[block->part_count], &part_rule, edges));
        for (int axis = 0; axis < 3; axis++) {
            block->parts[block->part_count].low[axis] = (float)edges[2 * axis];
            block->parts[block->part_count].high[axis] = (float)edges[2 * axis + 1];
        }
    }
    return COGMAP_OK;
}

static cogmap_status read_block(reader *self, const cm_yaml *node)
{
    cm_world *world = self->world;
    const size_t number = find_block(world, node->key);
    if (number == CM_AIR)
        return CM_YAML_FAIL(node, self->error, "air cannot be redefined; choose another name");
    if (number == CM_WORLD_MAX_BLOCKS)
        return CM_YAML_FAIL(node, self->error,
                            "a world has at most %d kinds of block, with the built-in ones",
                            CM_WORLD_MAX_BLOCKS);
    block_keys keys;
    CM_TRY(READ_KEYS(self, node, block_rows, &keys, "colour", "parts"));
    cm_block *block = &world->blocks[number];
    *block = (cm_block){.name = node->key,
                        .colour = {200, 200, 200},
                        .texture = (cm_texture)keys.texture,
                        .light = (int)keys.light,
                        .solid = keys.solid};
    world->block_count = CM_MAX(world->block_count, number + 1);
    CM_TRY(read_colour(self, cm_yaml_find(node, "colour"), block->colour));
    const cm_yaml *parts = cm_yaml_find(node, "parts");
    return parts ? read_parts(self, parts, block) : COGMAP_OK;
}

// Along an axis that is left out, a range covers the whole grid.
static cogmap_status read_area(reader *self, const cm_yaml *node, cm_cell_range *range)
{
    const cm_world *world = self->world;
    for (int axis = 0; axis < 2; axis++) {
        double span[2] = {world->origin[axis], world->origin[axis] + world->size[axis]};
        CM_TRY(read_list(self, cm_yaml_find(node, axis ? "y" : "x"), &span_rule, span));
        range->low[axis] = (int)span[0] - world->origin[axis];
        range->high[axis] = (int)span[1] - world->origin[axis];
    }
    const cm_cell_range cells = cm_shape_clip(world, range);
    if (cells.low[0] >= cells.high[0] || cells.low[1] >= cells.high[1])
        return CM_YAML_FAIL(node, self->error,
                            "this lies over %d blocks outside the extent, where nothing is drawn",
                            CM_WORLD_MARGIN);
    return COGMAP_OK;
}

static cogmap_status place_shape(reader *self, const cm_yaml *node, const cm_shape *shape)
{
    const cm_cell_range *range = &shape->range;
    const cm_cell_range cells = cm_shape_clip(self->world, range);
    double volume = 1;
    for (int axis = 0; axis < 3; axis++)
        volume *= CM_MAX(cells.high[axis] - cells.low[axis], 1);
    self->cells_filled += volume + 100; // so that empty shapes count too
    if (self->cells_filled > MAX_CELLS_FILLED)
        return CM_YAML_FAIL(node, self->error, "the shapes cover over %.0f cells in all; use fewer",
                            MAX_CELLS_FILLED);
    if (range->low[2] < -1 || range->high[2] > CM_WORLD_MAX_HEIGHT)
        return CM_YAML_FAIL(node, self->error, "the repeats must stay within z from -1 to %d",
                            CM_WORLD_MAX_HEIGHT);
    if (shape->block == CM_AIR && range->low[2] < 0)
        return CM_YAML_FAIL(node, self->error, "the ground cannot be air; start z at 0");
    cm_shape_fill(self->world, shape);
    return COGMAP_OK;
}

static cogmap_status read_shape(reader *self, const cm_yaml *node)
{
    shape_keys keys;
    CM_TRY(READ_KEYS(self, node, shape_rows, &keys, SHAPE_NAMES, "x", "y", "z", "arc", "step"));
    cm_shape shape = {.arc = {0, 360}};
    int kinds = 0;
    for (cm_shape_kind kind = 0; kind < CM_SHAPE_KINDS; kind++) {
        const cm_yaml *block = cm_yaml_find(node, (const char *[]){SHAPE_NAMES}[kind]);
        if (block) {
            CM_TRY(read_block_name(self, block, "air", &shape.block));
            shape.kind = kind;
            kinds++;
        }
    }
    if (kinds != 1)
        return CM_YAML_FAIL(node, self->error,
                            "a shape needs either box: BLOCK, dome: BLOCK or cylinder: BLOCK");
    if (keys.repeat > 1 && !cm_yaml_find(node, "step"))
        return CM_YAML_FAIL(node, self->error, "repeat needs a step: [x, y, z]");
    double heights[2] = {0, 1}, step[3] = {0};
    CM_TRY(read_area(self, node, &shape.range));
    CM_TRY(read_list(self, cm_yaml_find(node, "z"), &height_rule, heights));
    CM_TRY(read_list(self, cm_yaml_find(node, "arc"), &arc_rule, shape.arc));
    CM_TRY(read_list(self, cm_yaml_find(node, "step"), &step_rule, step));
    shape.range.low[2] = (int)heights[0];
    shape.range.high[2] = (int)heights[1];
    for (int64_t i = 0; i < keys.repeat; i++) {
        CM_TRY(place_shape(self, node, &shape));
        for (int axis = 0; axis < 3; axis++) {
            shape.range.low[axis] += (int)step[axis];
            shape.range.high[axis] += (int)step[axis];
        }
    }
    return COGMAP_OK;
}

static cogmap_status read_grove(reader *self, const cm_yaml *node)
{
    cm_world *world = self->world;
    grove_keys keys;
    CM_TRY(READ_KEYS(self, node, grove_rows, &keys, "x", "y", "trunk", "crown"));
    uint8_t trunk = CM_AIR, crown = CM_AIR;
    cm_cell_range area = {0};
    CM_TRY(read_block_name(self, cm_yaml_find(node, "trunk"), "log", &trunk));
    CM_TRY(read_block_name(self, cm_yaml_find(node, "crown"), "leaves", &crown));
    CM_TRY(read_area(self, node, &area));
    if (world->tree_count + (size_t)keys.count > CM_WORLD_MAX_TREES)
        return CM_YAML_FAIL(node, self->error, "a world has at most %d trees", CM_WORLD_MAX_TREES);
    for (int axis = 0; axis < 2; axis++) {
        if (self->params->trees_anywhere || !cm_yaml_find(node, axis ? "y" : "x")) {
            area.low[axis] = world->extent[2 * axis] - world->origin[axis];
            area.high[axis] = world->extent[2 * axis + 1] - world->origin[axis];
        }
    }

    cm_random scattering =
        cm_random_seeded(world->seed, "trees", (uint64_t)self->params->tree_seed);
    cm_random random = cm_random_seeded(cm_random_bits(&scattering), "grove", world->tree_count);
    for (int planted = 0; planted < keys.count; planted++)
        if (!cm_shape_tree(world, &area, (int)keys.spacing, trunk, crown, &random))
            return CM_YAML_FAIL(node, self->error,
                                "found open ground for only %d of %d trees; lower their count or "
                                "spacing, or widen their area",
                                planted, (int)keys.count);
    return COGMAP_OK;
}

static cogmap_status read_region(reader *self, const cm_yaml *node)
{
    cm_region *region = &self->world->regions[self->world->region_count++];
    region->name = cm_arena_printf(self->arena, "regions.%s", node->key);
    CM_TRY(cm_arena_check(self->arena, self->error));
    return read_list(self, node, &region_rule, region->extent);
}

// A section may be left out, or left empty.
static cogmap_status read_each(reader *self, const cm_yaml *section, cm_yaml_kind kind,
                               cogmap_status (*read_item)(reader *self, const cm_yaml *node))
{
    if (!section || (section->kind == CM_YAML_SCALAR && !*section->text))
        return COGMAP_OK;
    CM_TRY(cm_yaml_expect(section, kind, self->error));
    for (size_t i = 0; i < section->count; i++)
        CM_TRY(read_item(self, &section->items[i]));
    return COGMAP_OK;
}

static cogmap_status read_walk(reader *self, const cm_yaml *walk)
{
    cm_walk_params checked;
    if (!walk)
        return COGMAP_OK;
    CM_TRY(read_keys(self, walk, &cm_walk_options, &checked, NULL));
    // An experiment must know of a path, or its held-out walks would all follow it.
    if (*checked.path)
        return CM_YAML_FAIL(walk, self->error,
                            "a world cannot name a path; give walk.path with the other options");
    self->world->walk = CM_NEW(self->arena, cm_setting, walk->count + 1);
    for (size_t i = 0; self->world->walk && i < walk->count; i++)
        self->world->walk[i] = (cm_setting){
            cm_arena_printf(self->arena, "walk.%s", walk->items[i].key), walk->items[i].text};
    return cm_arena_check(self->arena, self->error);
}

static cogmap_status read_extent(reader *self, const cm_yaml *root)
{
    cm_world *world = self->world;
    const cm_yaml *node = cm_yaml_find(root, "extent");
    double extent[4] = {0};
    if (!node)
        return CM_YAML_FAIL(root, self->error, "a world needs an extent: [x0, x1, y0, y1]");
    CM_TRY(read_list(self, node, &extent_rule, extent));
    for (int axis = 0; axis < 2; axis++) {
        const int low = world->extent[2 * axis] = (int)extent[2 * axis];
        const int high = world->extent[2 * axis + 1] = (int)extent[2 * axis + 1];
        if (high - low > CM_WORLD_MAX_SIDE)
            return CM_YAML_FAIL(node, self->error, "a world is at most %d blocks a side, not %d",
                                CM_WORLD_MAX_SIDE, high - low);
        const int margin = world->wraps[axis] ? 0 : CM_WORLD_MARGIN;
        world->origin[axis] = low - margin;
        world->size[axis] = high - low + 2 * margin;
    }
    return COGMAP_OK;
}

static cogmap_status read_settings(reader *self, const cm_yaml *root)
{
    cm_world *world = self->world;
    world_keys keys;
    CM_TRY(READ_KEYS(self, root, world_rows, &keys, "extent", "sky", "horizon", "ground", "blocks",
                     "shapes", "trees", "regions", "walk"));
    world->seed = (uint64_t)(self->params->seed < 0 ? keys.seed : self->params->seed);
    world->wraps[0] = keys.wrap & 1;
    world->wraps[1] = keys.wrap & 2;
    world->eye_height = keys.eye_height;
    world->field_of_view = keys.field_of_view;
    world->roof = keys.roof;
    world->even_lighting = keys.lighting;
    world->clouds = world->even_lighting && !cm_yaml_find(root, "clouds") ? 0 : (float)keys.clouds;
    CM_TRY(read_colour(self, cm_yaml_find(root, "sky"), world->zenith));
    CM_TRY(read_colour(self, cm_yaml_find(root, "horizon"), world->horizon));
    CM_TRY(read_walk(self, cm_yaml_find(root, "walk")));
    return read_extent(self, root);
}

static cogmap_status lay_ground(reader *self, const cm_yaml *root)
{
    cm_world *world = self->world;
    const cm_yaml *ground = cm_yaml_find(root, "ground");
    CM_TRY(read_block_name(self, ground, "grass", &world->ground));
    if (ground && world->ground == CM_AIR)
        return CM_YAML_FAIL(ground, self->error, "the ground cannot be air");
    world->cells =
        CM_NEW(self->arena, uint8_t, cm_world_index(world, 0, 0, CM_WORLD_MAX_HEIGHT + 1));
    world->trees = cm_arena_alloc(self->arena, CM_WORLD_MAX_TREES, sizeof *world->trees);
    world->regions = CM_NEW(self->arena, cm_region, CM_YAML_MAX_KEYS);
    CM_TRY(cm_arena_check(self->arena, self->error));
    memset(world->cells, world->ground, cm_world_index(world, 0, 0, 0));
    return COGMAP_OK;
}

// A world that is given as its own YAML is renamed, for messages.
static cogmap_status find_source(cm_arena *arena, const char **name, cm_bytes *source,
                                 cogmap_error *error)
{
    static const cm_setting built_in[] = {{"forest", CM_FOREST_YAML},
                                          {"corridor", CM_CORRIDOR_YAML},
                                          {"arena", CM_ARENA_YAML},
                                          {"cylinder", CM_CYLINDER_YAML}};
    for (size_t i = 0; i < CM_COUNT(built_in); i++) {
        if (strcmp(*name, built_in[i].key) == 0) {
            *source = (cm_bytes){(const uint8_t *)built_in[i].value, strlen(built_in[i].value)};
            return COGMAP_OK;
        }
    }
    const cogmap_status status = cm_file_read(*name, CM_YAML_MAX_BYTES, arena, source, error);
    if (status != COGMAP_ERROR_FILE)
        return status;
    // Any world's YAML has a key, and its extent is in brackets or on several lines.
    if (!strchr(*name, ':') || !strpbrk(*name, "[{\n"))
        return cm_error_at(error, status,
                           "a world is forest, corridor, arena, cylinder, a YAML file or its text");
    *source = (cm_bytes){(const uint8_t *)cm_arena_string(arena, *name), strlen(*name)};
    *name = "world";
    return cm_arena_check(arena, error);
}

cogmap_status cm_world_load(cm_arena *arena, const char *name, const cm_world_params *params,
                            cm_world *world, cogmap_error *error)
{
    cm_bytes source;
    const cm_yaml *root, *palette;
    CM_TRY(find_source(arena, &name, &source, error));
    CM_TRY(cm_yaml_parse(name, source.data, source.size, arena, &root, error));
    CM_TRY(cm_yaml_parse("blocks", CM_BLOCKS_YAML, strlen(CM_BLOCKS_YAML), arena, &palette, error));

    *world = (cm_world){.name = cm_arena_string(arena, name),
                        .source = (const char *)source.data,
                        .zenith = {92, 148, 236},
                        .horizon = {198, 218, 242},
                        .blocks = {[CM_AIR] = {.name = "air"}},
                        .block_count = 1};
    reader self = {.arena = arena, .world = world, .params = params, .error = error};
    CM_TRY(read_settings(&self, root));
    CM_TRY(read_each(&self, palette, CM_YAML_MAPPING, read_block));
    CM_TRY(read_each(&self, cm_yaml_find(root, "blocks"), CM_YAML_MAPPING, read_block));
    CM_TRY(lay_ground(&self, root));
    CM_TRY(read_each(&self, cm_yaml_find(root, "shapes"), CM_YAML_SEQUENCE, read_shape));
    CM_TRY(read_each(&self, cm_yaml_find(root, "trees"), CM_YAML_SEQUENCE, read_grove));
    return read_each(&self, cm_yaml_find(root, "regions"), CM_YAML_MAPPING, read_region);
}
