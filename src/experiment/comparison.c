#include "experiment/comparison.h"

#include "data/camera.h"

static void release_splits(const cm_splits *splits)
{
    cm_release(splits->config);
    cm_release(splits->slam);
    for (size_t i = 0; i < CM_PART_COUNT; i++)
        cm_release(splits->parts[i]);
}

static void destroy(void *object)
{
    const cm_comparison *comparison = object;
    for (const cm_listed_model *each = comparison->models;
         each < comparison->models + CM_MOST_MODELS; each++) {
        cm_release(each->config);
        cm_release(each->model);
        cm_release(each->untrained);
        cm_release(each->trainer);
        release_splits(&each->own_splits);
    }
    for (size_t i = 0; i < comparison->recording_count; i++) {
        cm_release(comparison->recordings[i].importer);
        cm_release(comparison->recordings[i].dataset);
    }
    release_splits(&comparison->splits);
    cm_release(comparison->analyzer);
    cm_release(comparison->environment);
}

// Frames are made once for all the models that share them, as large as the largest needs.
static cogmap_status configure_splits(cogmap_experiment *experiment, cm_splits *splits,
                                      const cogmap_config *config, cogmap_error *error)
{
    const cm_comparison *comparison = experiment->state;
    size_t height = 0, width = 0;
    if (cm_needs_slam(experiment, splits)) // which does best at camera.size
        CM_TRY(cm_camera_size(config, NULL, &height, &width, error));
    for (size_t i = 0; i < comparison->model_count; i++) {
        const cm_listed_model *listed = &comparison->models[i];
        if (listed->splits == splits || listed == comparison->models) {
            height = CM_MAX(height, listed->model->network.frames->height);
            width = CM_MAX(width, listed->model->network.frames->width);
        }
    }
    const char *size = cm_experiment_format(experiment, "[%zu, %zu]", height, width);
    const char *path = cogmap_config_get(config, "walk.path");
    if (cm_follows_path(config) && !cogmap_config_get(experiment->overrides, "walk.path"))
        path = cm_experiment_data_path(experiment, path);
    CM_TRY(cm_arena_check(&experiment->object.arena, error));
    CM_TRY(cogmap_config_copy(config, &splits->config, error));
    if (path)
        CM_TRY(cogmap_config_set(splits->config, "walk.path", path, error));
    return cogmap_config_set(splits->config, "camera.size", size, error);
}

static cogmap_status plan_model(cogmap_experiment *experiment, cm_listed_model *listed,
                                cogmap_error *error)
{
    if (listed->splits == &listed->own_splits) {
        CM_TRY(configure_splits(experiment, listed->splits, listed->config, error));
        cm_comparison_plan_walks(experiment, listed->splits,
                                 cm_experiment_format(experiment, " for %s", listed->name));
        listed->splits->name = listed->name;
        CM_TRY(cm_comparison_plan_slam(experiment, listed->splits, error));
    }
    cm_comparison_plan_training(experiment, listed);
    return COGMAP_OK;
}

static cogmap_status plan(cogmap_experiment *experiment, const cm_yaml *root, cogmap_error *error)
{
    const cm_yaml *world, *recordings;
    CM_TRY(cm_experiment_find_source(root, &world, &recordings, error));
    cm_comparison *comparison = experiment->state = cm_object_create(sizeof *comparison, destroy);
    if (!comparison)
        return CM_OUT_OF_MEMORY(error);

    if (world)
        CM_TRY(cm_comparison_open_world(experiment, world, error));
    CM_TRY(cm_comparison_read_models(experiment, cm_yaml_find(root, "models"), error));
    CM_TRY(configure_splits(experiment, &comparison->splits, experiment->config, error));
    if (world)
        cm_comparison_plan_walks(experiment, &comparison->splits, "");
    else
        CM_TRY(cm_comparison_plan_recordings(experiment, recordings, error));
    comparison->splits.name = "training";
    CM_TRY(cm_comparison_plan_slam(experiment, &comparison->splits, error));
    for (size_t i = 0; i < comparison->model_count; i++)
        CM_TRY(plan_model(experiment, &comparison->models[i], error));
    return cm_comparison_plan_scoring(experiment, error);
}

static const char *const keys[] = {"world", "recordings", "models", NULL};
const cm_experiment_kind cm_comparison_kind = {"maps", keys, plan};
