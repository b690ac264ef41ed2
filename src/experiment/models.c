// A comparison's models: reading their entries in the file, under the caller's overrides.
#include <string.h>

#include "experiment/comparison.h"

enum {
    LONGEST_NAME = 40
};

static const char *const model_keys[] = {"load", NULL};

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

static cogmap_status check_groups(const cm_comparison *comparison, const cm_yaml *entry,
                                  cogmap_error *error)
{
    static const char *const shared[] = {"experiment", "world", "import", "table", "walk"};
    for (size_t i = 0; i < CM_COUNT(shared) - (comparison->world != NULL); i++) {
        const cm_yaml *item = find_group(entry, shared[i]);
        if (item)
            return CM_YAML_FAIL(item, error,
                                "%s options would do nothing for one model; move them to the top "
                                "level",
                                shared[i]);
    }
    return COGMAP_OK;
}

static cogmap_status open_model(cogmap_experiment *experiment, cm_listed_model *listed,
                                const cm_yaml *load, cogmap_error *error)
{
    listed->is_loaded = load != NULL;
    if (!load)
        return cogmap_model_create(experiment->context, listed->config, &listed->model, error);
    CM_TRY(cm_yaml_expect(load, CM_YAML_SCALAR, error));
    const char *path = cm_experiment_data_path(experiment, load->text);
    CM_TRY(cm_arena_check(&experiment->object.arena, error));
    return cogmap_model_load(experiment->context, path, &listed->model, error);
}

static cogmap_status add_model(cogmap_experiment *experiment, const char *name,
                               const cm_yaml *entry, cogmap_error *error)
{
    cm_comparison *comparison = experiment->state;
    cm_listed_model *listed = &comparison->models[comparison->model_count++];
    listed->name = name;
    listed->splits = find_group(entry, "walk") ? &listed->own_splits : &comparison->splits;
    CM_TRY(check_groups(comparison, entry, error));
    CM_TRY(cm_experiment_layer(experiment->config, entry, model_keys, experiment->overrides,
                               &listed->config, error));
    const cogmap_status status = cm_error_at(
        error, open_model(experiment, listed, cm_yaml_find(entry, "load"), error), "%s", name);
    return entry ? cm_yaml_at(entry, status, error) : status;
}

// A model's preset and kind as the file has them, and as the caller's overrides leave them.
typedef struct {
    const cm_yaml *entry; // NULL for a bare name
    cm_model_params written, given;
    bool is_changed;
} listing;

static cogmap_status read_listing(const cogmap_experiment *experiment, const cm_yaml *entry,
                                  listing *model, cogmap_error *error)
{
    CM_TRY(check_name(entry, error));
    model->entry = entry->kind == CM_YAML_SCALAR && !*entry->text ? NULL : entry;
    CM_OWNED cogmap_config *config = NULL;
    CM_TRY(
        cm_experiment_layer(experiment->written, model->entry, model_keys, NULL, &config, error));
    model->written = cm_model_params_of(config);
    CM_TRY(cm_config_merge(config, experiment->overrides, error));
    model->given = cm_yaml_find(entry, "load") ? model->written : cm_model_params_of(config);
    model->is_changed = !cm_is_same_network(&model->given, &model->written);
    return COGMAP_OK;
}

// The model that an override has turned this one into, or NULL.
static const char *find_twin(const cm_yaml *models, const listing *all, size_t index)
{
    for (size_t i = 0; all[index].is_changed && i < models->count; i++)
        if (cm_is_same_network(&all[i].given, &all[index].given) &&
            !cm_is_same_network(&all[i].written, &all[index].written) &&
            (i < index || !all[i].is_changed))
            return models->items[i].key;
    return NULL;
}

static void leave_out(cogmap_experiment *experiment, const char *name, const char *reason)
{
    cm_result_text(experiment->result, cm_experiment_format(experiment, "skipped.%s", name),
                   reason);
    cm_text_printf(&experiment->summary, "Left out %s: %s.\n", name, reason);
}

// Overriding the preset or kind of every model may make one into a copy of another, under a false
// name, or into something that does not exist, such as the mapper's auto-encoder.
static cogmap_status add_listed_models(cogmap_experiment *experiment, const cm_yaml *models,
                                       const listing *all, cogmap_error *error)
{
    cm_comparison *comparison = experiment->state;
    cogmap_error cause = {0};
    for (size_t i = 0; i < models->count; i++) {
        const char *name = models->items[i].key, *twin = find_twin(models, all, i);
        if (twin) {
            leave_out(experiment, name,
                      cm_experiment_format(experiment,
                                           "the overrides make it the same network as %s", twin));
            continue;
        }
        const cogmap_status status = add_model(experiment, name, all[i].entry, &cause);
        if (status == COGMAP_ERROR_OPTION && all[i].is_changed) {
            cm_listed_model *refused = &comparison->models[--comparison->model_count];
            CM_REPLACE(refused->config, NULL);
            leave_out(experiment, name, cause.message);
        } else if (status != COGMAP_OK) {
            return CM_FAIL(error, status, "%s", cause.message);
        }
    }
    return comparison->model_count ? COGMAP_OK
                                   : CM_FAIL(error, COGMAP_ERROR_OPTION, "%s", cause.message);
}

// With no list, a comparison is of one model and, as its control, the same network as an
// auto-encoder.
static cogmap_status add_usual_models(cogmap_experiment *experiment, cogmap_error *error)
{
    const cm_comparison *comparison = experiment->state;
    const cm_listed_model *first = comparison->models;
    CM_TRY(add_model(experiment, "model", NULL, error));
    if (!experiment->params.controls || !first->model->network.family->has_resnet ||
        cogmap_config_get(experiment->config, "model.kind"))
        return COGMAP_OK;
    static const char text[] = "model.kind: autoencoder";
    const cm_yaml *entry;
    CM_TRY(cm_yaml_parse(experiment->path, text, strlen(text), &experiment->object.arena, &entry,
                         error));
    return add_model(experiment, "auto-encoder", entry, error);
}

cogmap_status cm_comparison_read_models(cogmap_experiment *experiment, const cm_yaml *models,
                                        cogmap_error *error)
{
    if (!models)
        return add_usual_models(experiment, error);
    if (models->kind != CM_YAML_MAPPING || models->count == 0 || models->count > CM_MOST_MODELS)
        return CM_YAML_FAIL(models, error,
                            "models must give 1 to %d names, each with its options, as in "
                            "\"coder: {model.preset: small}\"",
                            CM_MOST_MODELS);
    listing all[CM_MOST_MODELS];
    for (size_t i = 0; i < models->count; i++)
        CM_TRY(read_listing(experiment, &models->items[i], &all[i], error));
    return add_listed_models(experiment, models, all, error);
}
