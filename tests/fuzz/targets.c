#include "fuzz/targets.h"

#include <cogmap/cogmap.h>
#include <stdio.h>
#include <stdlib.h>

#include "data/dataset.h"
#include "data/raw_log.h"
#include "io/container.h"
#include "io/npy.h"
#include "io/yaml.h"

#define PROMISE(condition)                                                          \
    do {                                                                            \
        if (!(condition)) {                                                         \
            fprintf(stderr, "%s:%d: broken: %s\n", __FILE__, __LINE__, #condition); \
            abort();                                                                \
        }                                                                           \
    } while (0)

static cm_bytes bytes_of(const char *text)
{
    return (cm_bytes){(const uint8_t *)text, strlen(text)};
}

// Without a true checksum, no damaged file would get as far as the data set's own checks.
static cm_bytes with_true_checksum(cm_bytes input, cm_arena *arena)
{
    const uint8_t *copy = cm_arena_copy(arena, input.data, input.size, 1);
    uint8_t *place = cm_find_checksum(copy, input.size);
    if (place) {
        const size_t before = (size_t)(place - copy), after = before + CM_CHECKSUM_DIGITS;
        const cm_bytes pieces[] = {{copy, before}, {copy + after, input.size - after}};
        char digits[CM_CHECKSUM_DIGITS + 1];
        cm_checksum(NULL, pieces, 2, digits, NULL);
        memcpy(place, digits, CM_CHECKSUM_DIGITS);
    }
    return (cm_bytes){copy, input.size};
}

static cogmap_status run_safetensors(cm_bytes input, cm_arena *arena, cogmap_error *error)
{
    input = with_true_checksum(input, arena);
    cm_section file;
    cogmap_dataset *dataset;
    cogmap_result *facts;
    CM_TRY(cm_container_open_bytes(input.data, input.size, "dataset", &file, error));
    const cogmap_status status = cm_dataset_read(file, &dataset, error);
    cm_release(file.container);
    CM_TRY(status);
    PROMISE(cm_arena_copy(arena, dataset->frames, dataset->count, cm_dataset_frame_size(dataset)));
    PROMISE(cogmap_dataset_describe(dataset, &facts, NULL) == COGMAP_OK);
    cm_release(facts);
    cm_release(dataset);
    return COGMAP_OK;
}

static cm_bytes seed_safetensors(size_t index, cm_arena *arena)
{
    const cm_dataset_layout layout = {2, 1, 2, 1, index > 0, index > 1, index > 1, NULL};
    cogmap_dataset *dataset;
    cm_bytes file;
    PROMISE(cm_dataset_create(&layout, &dataset, NULL) == COGMAP_OK);
    PROMISE(cogmap_dataset_save(dataset, "input", NULL) == COGMAP_OK);
    PROMISE(cm_file_read("input", 10000, arena, &file, NULL) == COGMAP_OK);
    cm_release(dataset);
    return file;
}

static cogmap_status run_npy(cm_bytes input, cm_arena *arena, cogmap_error *error)
{
    cm_npy_layout layout;
    CM_TRY(cm_npy_read_layout(input, input.size, &layout, error));
    if (!layout.kind)
        return COGMAP_OK;
    PROMISE(layout.array.count <= input.size);
    void *values = cm_arena_alloc(arena, layout.array.count, cm_type_size(layout.array.type));
    return cm_npy_convert(&layout, input.data, values, error);
}

static cm_bytes seed_npy(size_t index, cm_arena *arena)
{
    static const char *const headers[] = {
        "{'descr': '<f8', 'fortran_order': False, 'shape': (3,), }\n",
        "{'descr': '>f2', 'fortran_order': True, 'shape': (2, 3, 2), }\n",
        "{'descr': '<u4', 'fortran_order': False, 'shape': (), }\n"};
    cm_text file = {.arena = arena};
    cm_text_printf(&file, "\x93NUMPY\1%c%c%c%s%24s", 0, (int)strlen(headers[index]), 0,
                   headers[index], "values");
    return (cm_bytes){(uint8_t *)file.data, file.length};
}

static cogmap_status run_options(cm_bytes input, cm_arena *arena, cogmap_error *error)
{
    const cm_yaml *root;
    cogmap_config *config, *copy;
    CM_TRY(cm_yaml_parse("input", input.data, input.size, arena, &root, error));
    CM_TRY(cogmap_config_create(&config, error));
    const cogmap_status status = cm_yaml_apply(root, NULL, config, error);
    PROMISE(cogmap_config_copy(config, &copy, NULL) == COGMAP_OK);
    cm_release(config);
    cm_release(copy);
    return status;
}

static cm_bytes seed_options(size_t index, cm_arena *arena)
{
    (void)arena;
    static const char *const texts[] = {
        "seed: 3\ncamera:\n  size: [32, 48]\nimport: {skip_missing: yes, tolerance: 1e-2}\n",
        "---\nseed: &n 4\ncamera.size:\n  - *n\n  - *n\ntable.x: \"a\\tb\" # note\n",
        "table:\n  angle_unit: degrees\n  t: >\n    folded\n"};
    return bytes_of(texts[index]);
}

static cogmap_status run_world(cm_bytes input, cm_arena *arena, cogmap_error *error)
{
    (void)arena;
    FILE *file = fopen("input", "wb");
    PROMISE(file && fwrite(input.data, 1, input.size, file) == input.size && fclose(file) == 0);
    cogmap_context *context;
    cogmap_environment *environment = NULL;
    CM_TRY(cogmap_context_create(NULL, &context, error));
    const cogmap_status status =
        cogmap_environment_create(context, "input", NULL, &environment, error);
    cm_release(environment);
    cm_release(context);
    return status;
}

static cm_bytes seed_world(size_t index, cm_arena *arena)
{
    (void)arena;
    static const char *const texts[] = {
        "extent: [-3, 5, 0, 6]\nground: grass\nshapes:\n"
        "- {dome: stone, x: [-2, 2], y: [1, 4], z: [0, 3]}\n"
        "- {box: water, y: [4, 5], z: [-1, 0], repeat: 2, step: [1, 0, 0]}\n",
        "extent: [0, 9, 0, 9]\nseed: 1\ntrees: [{count: 2, x: [1, 8], y: [1, 8]}]\n"
        "regions: {wood: [1, 8, 1, 8]}\n",
        "extent: [0, 6, 0, 3]\nwrap: x\nroof: 3\nwalk: {route: one_way, gaze: 10}\nblocks:\n"
        "  red: {colour: [204, 58, 50], texture: folds, solid: false, parts: [[0, 0, 0, 1, 0, "
        "1]]}\n"
        "shapes: [{box: red, x: [0, 1], z: [0, 3]}]\n"};
    return bytes_of(texts[index]);
}

static cogmap_status run_poses(cm_bytes input, cm_arena *arena, cogmap_error *error)
{
    cm_text text = {.arena = arena};
    cm_text_append(&text, input.data, input.size);
    cm_raw_log raw = {.log.path = "input",
                      .conventions = cm_table_conventions(NULL),
                      .purpose = CM_LOG_ANY,
                      .arena = arena,
                      .scratch = arena};
    CM_TRY(cm_raw_from_table((cm_bytes){(uint8_t *)text.data, text.length}, &raw, error));
    CM_TRY(cm_interpret(&raw, error));
    const cm_log log = raw.log;
    PROMISE(log.count > 0 && log.count <= input.size);
    for (size_t i = 0; i < 3 * log.count; i++) {
        PROMISE(!log.poses || !isinf(log.poses[i]));
        PROMISE(!log.odometry || !isinf(log.odometry[i]));
    }
    return COGMAP_OK;
}

static cm_bytes seed_poses(size_t index, cm_arena *arena)
{
    (void)arena;
    static const char *const texts[] = {
        "Run\r\nepisode;Time;X (m);y;yaw;file\r\n;ms;m;m;deg\ra;1,5;1.234,5;NA;90;\"1.png\"",
        "# timestamp tx ty tz qx qy qz qw\n1305031102.1753 1 2 3\t0.5 0.5 0.5 0.5\n",
        "t,frame,dx,dy,dyaw,compass\n2024-05-01T10:02:51.3+02:00,1,,,,0\n1e3,2,1,2,-3,1\n"};
    return bytes_of(texts[index]);
}

const fuzz_target fuzz_targets[] = {{"safetensors", run_safetensors, seed_safetensors},
                                    {"npy", run_npy, seed_npy},
                                    {"options", run_options, seed_options},
                                    {"world", run_world, seed_world},
                                    {"poses", run_poses, seed_poses}};

cogmap_status fuzz_run(const fuzz_target *target, cm_bytes input)
{
    cm_arena arena = {0};
    cogmap_error error = {0};
    const cogmap_status status = target->run(input, &arena, &error);
    cm_arena_free(&arena);
    PROMISE(status == COGMAP_OK || (error.status == status && *error.message));
    PROMISE(status != COGMAP_ERROR_MEMORY);
    return status;
}
