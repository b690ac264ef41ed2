// Finding what an experiment file names: its world, its recordings and other files.
#include <string.h>

#include "data/overlap.h"
#include "experiment/experiment.h"

static const char *start_from(cm_arena *arena, const char *folder, const char *path)
{
    return *path == '/' ? path : cm_path_join(arena, folder, path);
}

const char *cm_experiment_file_path(cogmap_experiment *experiment, const char *path)
{
    cm_arena *arena = &experiment->object.arena;
    return start_from(arena, cm_path_folder(arena, experiment->path), path);
}

const char *cm_experiment_data_path(cogmap_experiment *experiment, const char *path)
{
    const char *data = experiment->params.data;
    if (!*data)
        return cm_experiment_file_path(experiment, path);
    // What the caller gives starts from the working folder, as on any command line.
    if (!cogmap_config_get(experiment->overrides, "experiment.data"))
        data = cm_experiment_file_path(experiment, data);
    return start_from(&experiment->object.arena, data, path);
}

cogmap_status cm_experiment_find_source(const cm_yaml *root, const cm_yaml **world,
                                        const cm_yaml **recordings, cogmap_error *error)
{
    *world = cm_yaml_find(root, "world");
    *recordings = cm_yaml_find(root, "recordings");
    if (!*world == !*recordings)
        return CM_YAML_FAIL(*world ? *recordings : root, error,
                            "an experiment needs either a world, as in \"world: forest\", or "
                            "recordings%s",
                            *world ? ", and this has both" : "");
    return COGMAP_OK;
}

cogmap_status cm_experiment_open_world(cogmap_experiment *experiment, const cm_yaml *world,
                                       const char **name, cogmap_environment **environment,
                                       cogmap_error *error)
{
    if (world->kind != CM_YAML_SCALAR || !*world->text)
        return CM_YAML_FAIL(world, error,
                            "world must be a name or a file, as in \"world: forest\"; its options "
                            "go on lines of their own, as in \"world.seed: 2\"");
    const bool is_file = strpbrk(world->text, "./");
    *name = is_file ? cm_experiment_file_path(experiment, world->text) : world->text;
    CM_TRY(cm_arena_check(&experiment->object.arena, error));
    return cm_yaml_at(world,
                      cogmap_environment_create(experiment->context, *name, experiment->config,
                                                environment, error),
                      error);
}

bool cm_follows_path(const cogmap_config *config)
{
    const char *path = cogmap_config_get(config, "walk.path");
    return path && *path;
}

size_t cm_listed_count(const cm_yaml *list)
{
    return !list ? 0 : list->kind == CM_YAML_SEQUENCE ? list->count : 1;
}

const cm_yaml *cm_listed_item(const cm_yaml *list, size_t index)
{
    return list->kind == CM_YAML_SEQUENCE ? &list->items[index] : list;
}

cogmap_status cm_experiment_recording_path(cogmap_experiment *experiment, const cm_yaml *item,
                                           const char **path, cogmap_error *error)
{
    CM_TRY(cm_yaml_expect(item, CM_YAML_SCALAR, error));
    *path = cm_experiment_data_path(experiment, item->text);
    CM_TRY(cm_arena_check(&experiment->object.arena, error));
    if (*item->text && (cm_is_folder(*path) || cm_is_file(*path)))
        return COGMAP_OK;
    return cm_yaml_at(item,
                      CM_FAIL(error, COGMAP_ERROR_FILE,
                              "there is no recording \"%s\"; set experiment.data to the folder "
                              "that holds it",
                              *path),
                      error);
}

cogmap_status cm_check_held_out(cogmap_context *context, const cogmap_dataset *learned,
                                const cogmap_dataset *test, const char *path, cogmap_error *error)
{
    size_t shared;
    CM_TRY(cm_count_shared_frames(context, learned, test, &shared, error));
    if (shared)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "%s is not held out: %zu of its %zu frames are also in the recordings that "
                       "are learned from; give each part frames of its own",
                       path, shared, test->count);
    return COGMAP_OK;
}
