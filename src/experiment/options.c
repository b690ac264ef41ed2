// Options in layers: the file's, a model's own, and the caller's.
#include "experiment/experiment.h"

static const cm_option rows[] = {
    CM_TEXT_OPTION(cm_experiment_params, data, "",
                   "The folder that an experiment's recordings are in; if empty, the file's own."),
    CM_TEXT_OPTION(cm_experiment_params, unit, "m",
                   "The recordings' unit of length, for labels. Worlds are in blocks."),
    CM_INT_OPTION(cm_experiment_params, fit_frames, 20000, 100, 1e8,
                  "The most frames that decoders are fitted to."),
    CM_INT_OPTION(cm_experiment_params, test_frames, 10000, 100, 1e8,
                  "The length of the held-out walk, unless the training walk is shorter."),
    CM_BOOL_OPTION(cm_experiment_params, controls, true,
                   "Also score chance, raw pixels, untrained networks and stacked latents."),
    CM_INT_OPTION(cm_experiment_params, stack, 10, 2, 64,
                  "How many of an auto-encoder's recent latents make its control with memory."),
    CM_BOOL_OPTION(cm_experiment_params, stability, true,
                   "In a world with trees, scatter them afresh and compare the place fields."),
    CM_BOOL_OPTION(
        cm_experiment_params, slam, false,
        "Estimate the training frames' poses and score them, even if no model needs them."),
};
const cm_option_table cm_experiment_options = CM_OPTION_TABLE("experiment", rows);

// Epochs and frames both limit training, so a layer that gives one lifts the other from below it.
static cogmap_status add_layer(cogmap_config *config, const cogmap_config *layer,
                               cogmap_error *error)
{
    static const char *const limits[] = {"train.epochs", "train.frames"};
    for (size_t i = 0; i < 2; i++) {
        const char *limit = cogmap_config_get(layer, limits[i]);
        if (limit && cm_strtod(limit, NULL) > 0 && cogmap_config_get(config, limits[1 - i]))
            CM_TRY(cogmap_config_set(config, limits[1 - i], "0", error));
    }
    return cm_config_merge(config, layer, error);
}

cogmap_status cm_experiment_layer(const cogmap_config *base, const cm_yaml *mapping,
                                  const char *const *other_keys, const cogmap_config *overrides,
                                  cogmap_config **config, cogmap_error *error)
{
    CM_OWNED cogmap_config *self = NULL, *layer = NULL;
    CM_TRY(cogmap_config_copy(base, &self, error));
    CM_TRY(cogmap_config_create(&layer, error));
    if (mapping)
        CM_TRY(cm_yaml_apply(mapping, other_keys, layer, error));
    CM_TRY(add_layer(self, layer, error));
    CM_TRY(add_layer(self, overrides, error));
    *config = cm_retain(self);
    return COGMAP_OK;
}

cogmap_status cm_experiment_read_options(cogmap_experiment *experiment, const cm_yaml *root,
                                         const char *const *keys, cogmap_error *error)
{
    const char *all_keys[16] = {"kind", "title", "description"};
    for (size_t i = 3; keys && *keys && i + 1 < CM_COUNT(all_keys); i++)
        all_keys[i] = *keys++;
    CM_TRY(cogmap_config_create(&experiment->written, error));
    CM_TRY(cm_yaml_apply(root, all_keys, experiment->written, error));
    CM_TRY(cm_experiment_layer(experiment->written, NULL, NULL, experiment->overrides,
                               &experiment->config, error));
    cm_config_read(experiment->config, NULL, &cm_experiment_options, &experiment->params);
    return COGMAP_OK;
}
