// A survey's models: reading their entries in the file, and training them.
#include <string.h>

#include "experiment/survey.h"
#include "model/presets.h"

enum {
    LONGEST_NAME = 40,
    EXAMPLE_FRAMES = 8,
};

static const char *const model_keys[] = {"load", NULL};

double cm_candidate_number(const cm_candidate *candidate, const char *name)
{
    return cm_entry_value(cm_result_find(candidate->network, name), 0);
}

bool cm_is_same_sort(const cogmap_config *first, const cogmap_config *second)
{
    const cm_model_params a = cm_model_params_of(first), b = cm_model_params_of(second);
    return a.preset == b.preset && a.kind == b.kind;
}

// A name is also that of a file, and a part of the names in metrics.json.
static cogmap_status check_name(const cm_yaml *entry, cogmap_error *error)
{
    static const char allowed[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_";
    const size_t length = strlen(entry->key);
    if (length == 0 || length > LONGEST_NAME || strspn(entry->key, allowed) < length)
        return CM_YAML_FAIL(entry, error,
                            "\"%.80s\" cannot name a model; use up to %d letters, digits, - and _",
                            entry->key, LONGEST_NAME);
    return COGMAP_OK;
}

// The first of an entry's keys that is in a group, whether it is nested or dotted.
static const cm_yaml *find_group(const cm_yaml *entry, const char *group)
{
    const size_t length = strlen(group);
    for (size_t i = 0; entry && i < entry->count; i++) {
        const char *key = entry->items[i].key;
        if (strncmp(key, group, length) == 0 && (key[length] == '\0' || key[length] == '.'))
            return &entry->items[i];
    }
    return NULL;
}

static cogmap_status check_groups(const cm_survey *survey, const cm_yaml *entry,
                                  cogmap_error *error)
{
    static const char *const shared[] = {"experiment", "world", "import", "table", "walk"};
    for (size_t i = 0; i < CM_COUNT(shared) - (survey->world != NULL); i++) {
        const cm_yaml *item = find_group(entry, shared[i]);
        if (item)
            return CM_YAML_FAIL(item, error,
                                "%s options would do nothing for one model; move them to the top "
                                "level",
                                shared[i]);
    }
    return COGMAP_OK;
}

// So that the untrained control is the network in the file, whatever the experiment says.
static cogmap_status adopt_options(cogmap_experiment *experiment, cm_candidate *candidate,
                                   cogmap_error *error)
{
    const cogmap_result *network = candidate->network;
    for (size_t i = 0; i < network->count; i++)
        if (strncmp(network->entries[i].name, "options.", 8) == 0)
            CM_TRY(cogmap_config_set(candidate->config, network->entries[i].name + 8,
                                     network->entries[i].data, error));
    const char *size = cm_experiment_format(experiment, "[%.0f, %.0f]",
                                            cm_candidate_number(candidate, "frame_height"),
                                            cm_candidate_number(candidate, "frame_width"));
    CM_TRY(cm_arena_check(&experiment->object.arena, error));
    CM_TRY(cogmap_config_set(candidate->config, "camera.size", size, error));
    return cogmap_config_set(candidate->config, "train.sequence_length",
                             cm_format_real(cm_candidate_number(candidate, "window")).text, error);
}

static cogmap_status open_model(cogmap_experiment *experiment, cm_candidate *candidate,
                                const cm_yaml *load, cogmap_error *error)
{
    if (load) {
        CM_TRY(cm_yaml_expect(load, CM_YAML_SCALAR, error));
        const char *path = cm_experiment_data_path(experiment, load->text);
        CM_TRY(cm_arena_check(&experiment->object.arena, error));
        CM_TRY(cogmap_model_load(experiment->context, path, &candidate->model, error));
    } else {
        CM_TRY(
            cogmap_model_create(experiment->context, candidate->config, &candidate->model, error));
    }
    candidate->is_loaded = load != NULL;
    CM_TRY(cogmap_model_describe(candidate->model, &candidate->network, error));
    return load ? adopt_options(experiment, candidate, error) : COGMAP_OK;
}

static cogmap_status add_candidate(cogmap_experiment *experiment, const char *name,
                                   const cm_yaml *entry, cogmap_error *error)
{
    cm_survey *survey = experiment->state;
    cm_candidate *candidate = &survey->candidates[survey->candidate_count++];
    candidate->name = name;
    candidate->source = find_group(entry, "walk") ? &candidate->own_source : &survey->source;
    CM_TRY(check_groups(survey, entry, error));
    CM_TRY(cm_experiment_config(experiment, entry, model_keys, &candidate->config, error));
    const cogmap_status status = cm_error_at(
        error, open_model(experiment, candidate, cm_yaml_find(entry, "load"), error), "%s", name);
    return entry ? cm_yaml_at(entry, status, error) : status;
}

// The value of one of an entry's model options, whether it is nested or dotted.
static const char *own_option(const cm_yaml *entry, const char *key)
{
    const cm_yaml *dotted = cm_yaml_find(entry, key);
    const cm_yaml *node =
        dotted ? dotted : cm_yaml_find(cm_yaml_find(entry, "model"), strchr(key, '.') + 1);
    return node ? node->text : NULL;
}

// The key, if any, by which an override takes away an entry's own preset or kind.
static const char *robbing_override(const cogmap_experiment *experiment, const cm_yaml *entry)
{
    static const char *const identity[] = {"model.preset", "model.kind"};
    for (size_t i = 0; i < CM_COUNT(identity); i++) {
        const char *own = own_option(entry, identity[i]);
        const char *given = cogmap_config_get(experiment->overrides, identity[i]);
        if (own && given && strcmp(own, given) != 0)
            return identity[i];
    }
    return NULL;
}

static cogmap_status find_twin(const cogmap_experiment *experiment, const cm_yaml *entry,
                               const cm_candidate **twin, cogmap_error *error)
{
    const cm_survey *survey = experiment->state;
    cogmap_config *config;
    CM_TRY(cm_experiment_config(experiment, entry, model_keys, &config, error));
    for (size_t i = 0; i < survey->candidate_count && !*twin; i++)
        if (cm_is_same_sort(config, survey->candidates[i].config))
            *twin = &survey->candidates[i];
    cm_release(config);
    return COGMAP_OK;
}

static cogmap_status read_model(cogmap_experiment *experiment, const cm_yaml *entry,
                                cogmap_error *error)
{
    CM_TRY(check_name(entry, error));
    const bool is_bare = entry->kind == CM_YAML_SCALAR && !*entry->text;
    if (!is_bare)
        CM_TRY(cm_yaml_expect(entry, CM_YAML_MAPPING, error));

    // A model that an override has made into an earlier one would repeat it under a false name.
    const char *key = robbing_override(experiment, entry);
    const cm_candidate *twin = NULL;
    if (key && !cm_yaml_find(entry, "load"))
        CM_TRY(find_twin(experiment, entry, &twin, error));
    if (!twin)
        return add_candidate(experiment, entry->key, is_bare ? NULL : entry, error);

    const char *reason =
        cm_experiment_format(experiment, "with %s=%s it would repeat %s", key,
                             cogmap_config_get(experiment->overrides, key), twin->name);
    cm_result_text(experiment->result, cm_experiment_format(experiment, "skipped.%s", entry->key),
                   reason);
    cm_text_printf(&experiment->summary, "Left out %s: %s.\n", entry->key, reason);
    return COGMAP_OK;
}

// With no list, a survey is of one model and, as its control, the same network as an auto-encoder.
static cogmap_status add_usual_models(cogmap_experiment *experiment, cogmap_error *error)
{
    const cm_survey *survey = experiment->state;
    const cm_candidate *first = survey->candidates;
    CM_TRY(add_candidate(experiment, "model", NULL, error));
    if (!experiment->params.controls || cm_candidate_number(first, "uses_motion") != 0 ||
        cogmap_config_get(experiment->config, "model.kind"))
        return COGMAP_OK;
    static const char text[] = "model.kind: autoencoder";
    const cm_yaml *entry;
    CM_TRY(cm_yaml_parse(experiment->path, text, strlen(text), &experiment->object.arena, &entry,
                         error));
    return add_candidate(experiment, "auto-encoder", entry, error);
}

cogmap_status cm_survey_read_models(cogmap_experiment *experiment, const cm_yaml *models,
                                    cogmap_error *error)
{
    if (!models)
        return add_usual_models(experiment, error);
    if (models->kind != CM_YAML_MAPPING || models->count == 0 || models->count > CM_MOST_MODELS)
        return CM_YAML_FAIL(models, error,
                            "models must give 1 to %d names, each with its options, as in "
                            "\"coder: {model.preset: small}\"",
                            CM_MOST_MODELS);
    for (size_t i = 0; i < models->count; i++)
        CM_TRY(read_model(experiment, &models->items[i], error));
    return COGMAP_OK;
}

static cogmap_status train(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    cm_candidate *candidate = state;
    cogmap_dataset *const *parts = candidate->source->parts;
    if (!candidate->trainer)
        CM_TRY(cogmap_trainer_create(candidate->model, parts[CM_TRAINING], parts[CM_VALIDATION],
                                     candidate->config, &candidate->trainer, error));
    CM_TRY(cogmap_trainer_step(candidate->trainer, error));
    cm_progress *progress = &experiment->progress;
    cogmap_trainer_progress(candidate->trainer, &progress->frames, &progress->total_frames,
                            &progress->loss);
    progress->frames = cogmap_trainer_done(candidate->trainer)
                           ? progress->total_frames
                           : CM_MIN(progress->frames, progress->total_frames - 1);
    return COGMAP_OK;
}

static cogmap_status save(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    cm_candidate *candidate = state;
    cogmap_result *history;
    CM_TRY(cogmap_trainer_history(candidate->trainer, &history, error));
    int64_t frames;
    cogmap_trainer_progress(candidate->trainer, &frames, NULL, NULL);
    cm_result_real(history, "epochs",
                   (double)frames / (double)candidate->source->parts[CM_TRAINING]->count);
    CM_TRY(cm_result_finish(history, COGMAP_OK, &history, error));
    cm_experiment_take(experiment, history, "models.%s.training", candidate->name);
    if (candidate->output)
        CM_TRY(cogmap_model_save(candidate->model, candidate->output, error));
    CM_REPLACE(candidate->trainer, NULL);
    return COGMAP_OK;
}

static cogmap_status evaluate(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    const cm_candidate *candidate = state;
    cogmap_result *network, *scores;
    CM_TRY(cogmap_model_describe(candidate->model, &network, error));
    cm_experiment_take(experiment, network, "models.%s.network", candidate->name);
    CM_TRY(cogmap_model_evaluate(candidate->model, candidate->source->parts[CM_TEST],
                                 EXAMPLE_FRAMES, &scores, error));
    const double loss = cm_entry_value(cm_result_find(scores, "loss"), 0);
    const double copying = cm_entry_value(cm_result_find(scores, "copy_loss"), 0);
    if (copying > 0) // an auto-encoder's target is the frame that it sees
        cm_result_real(scores, "loss_ratio", loss / copying);
    CM_TRY(cm_result_finish(scores, COGMAP_OK, &scores, error));
    cm_experiment_take(experiment, scores, "models.%s.prediction", candidate->name);
    return COGMAP_OK;
}

void cm_survey_plan_training(cogmap_experiment *experiment, cm_candidate *candidate)
{
    if (!candidate->is_loaded) {
        candidate->output = cm_experiment_output(
            experiment, cm_experiment_format(experiment, "%s.safetensors", candidate->name));
        cm_experiment_add_stage(experiment, train, candidate, "Training %s", candidate->name);
        cm_experiment_add_stage(experiment, save, candidate, "Saving %s", candidate->name);
    }
    cm_experiment_add_stage(experiment, evaluate, candidate, "Predicting with %s", candidate->name);
}
