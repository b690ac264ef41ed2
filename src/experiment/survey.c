#include "experiment/survey.h"

static void release_source(const cm_source *source)
{
    cm_release(source->config);
    for (size_t i = 0; i < CM_PART_COUNT; i++)
        cm_release(source->parts[i]);
}

static void destroy(void *object)
{
    const cm_survey *survey = object;
    for (const cm_candidate *each = survey->candidates; each < survey->candidates + CM_MOST_MODELS;
         each++) {
        cm_release(each->config);
        cm_release(each->model);
        cm_release(each->untrained);
        cm_release(each->network);
        cm_release(each->trainer);
        release_source(&each->own_source);
    }
    for (size_t i = 0; i < survey->recording_count; i++) {
        cm_release(survey->recordings[i].importer);
        cm_release(survey->recordings[i].dataset);
    }
    release_source(&survey->source);
    cm_release(survey->analyzer);
    cm_release(survey->environment);
}

// Frames are made once for all the models that share them, as large as the largest needs.
static cogmap_status configure_source(cogmap_experiment *experiment, cm_source *source,
                                      const cogmap_config *config, cogmap_error *error)
{
    const cm_survey *survey = experiment->state;
    double height = 0, width = 0;
    for (size_t i = 0; i < survey->candidate_count; i++) {
        const cm_candidate *candidate = &survey->candidates[i];
        if (candidate->source == source || candidate == survey->candidates) {
            height = fmax(height, cm_candidate_number(candidate, "frame_height"));
            width = fmax(width, cm_candidate_number(candidate, "frame_width"));
        }
    }
    const char *size = cm_experiment_format(experiment, "[%.0f, %.0f]", height, width);
    const char *path = cogmap_config_get(config, "walk.path");
    if (cm_follows_path(config) && !cogmap_config_get(experiment->overrides, "walk.path"))
        path = cm_experiment_data_path(experiment, path);
    CM_TRY(cm_arena_check(&experiment->object.arena, error));
    CM_TRY(cogmap_config_copy(config, &source->config, error));
    if (path)
        CM_TRY(cogmap_config_set(source->config, "walk.path", path, error));
    return cogmap_config_set(source->config, "camera.size", size, error);
}

static cogmap_status plan_candidate(cogmap_experiment *experiment, cm_candidate *candidate,
                                    cogmap_error *error)
{
    if (candidate->source == &candidate->own_source) {
        CM_TRY(configure_source(experiment, candidate->source, candidate->config, error));
        cm_survey_plan_walks(experiment, candidate->source,
                             cm_experiment_format(experiment, " for %s", candidate->name));
    }
    cm_survey_plan_training(experiment, candidate);
    return COGMAP_OK;
}

static cogmap_status plan(cogmap_experiment *experiment, const cm_yaml *root, cogmap_error *error)
{
    const cm_yaml *world, *recordings;
    CM_TRY(cm_experiment_find_source(root, &world, &recordings, error));
    cm_survey *survey = experiment->state = cm_object_create(sizeof *survey, destroy);
    if (!survey)
        return CM_OUT_OF_MEMORY(error);

    if (world)
        CM_TRY(cm_survey_open_world(experiment, world, error));
    CM_TRY(cm_survey_read_models(experiment, cm_yaml_find(root, "models"), error));
    CM_TRY(configure_source(experiment, &survey->source, experiment->config, error));
    if (world)
        cm_survey_plan_walks(experiment, &survey->source, "");
    else
        CM_TRY(cm_survey_plan_recordings(experiment, recordings, error));
    for (size_t i = 0; i < survey->candidate_count; i++)
        CM_TRY(plan_candidate(experiment, &survey->candidates[i], error));
    return cm_survey_plan_scoring(experiment, error);
}

static const char *const keys[] = {"world", "recordings", "models", NULL};
const cm_experiment_kind cm_survey_kind = {"maps", keys, plan};
