#include "model/presets.h"

#include <string.h>

#include "model/network.h"

static const cm_option model_rows[] = {
    CM_CHOICE_OPTION(cm_model_params, preset, "small",
                     "small|paper|resnet18-unet|mapper|contrastive",
                     "The network, with its own frame size, optimiser and length of training. The "
                     "other defaults of model and train are those of small."),
    CM_CHOICE_OPTION(cm_model_params, kind, "predictive", "predictive|autoencoder",
                     "An auto-encoder has no attention, and draws the frame that it sees."),
    CM_INT_OPTION(cm_model_params, width, 16, 1, 256,
                  "Channels of the first stage. A coder has twice as many units, and the mapper "
                  "and the contrastive coder 8 times."),
    CM_INT_OPTION(cm_model_params, blocks, 1, 1, 8, "Residual blocks in each stage."),
    CM_INT_OPTION(cm_model_params, attention_layers, 1, 1, 8,
                  "Attention layers, one after another."),
    CM_INT_OPTION(cm_model_params, heads, 8, 1, 64, "Attention heads. They must divide the units."),
    CM_BOOL_OPTION(cm_model_params, position_code, false,
                   "Let attention tell how long ago a frame was, by a penalty on its score that "
                   "grows with the lag."),
    CM_BOOL_OPTION(cm_model_params, blind, false,
                   "Hide the frames from the mapper, which leaves it path integration: a control."),
    CM_REAL_OPTION(
        cm_model_params, memory, 1, 0, 100,
        "The length of path, in map scales, over which the mapper forgets what it saw. "
        "Lower it for odometry that drifts fast. For the contrastive coder it is in frames."),
    CM_REAL_OPTION(
        cm_model_params, scale, 0, 0, 1e10,
        "The size of the map, in the unit of the odometry or poses. 0 measures how far apart "
        "the training frames get."),
    CM_REAL_OPTION(cm_model_params, geometry, 1, 0, 1000,
                   "Weight of the mapper's losses that tie its latents to odometry. With 0 it "
                   "learns by predicting views alone. The contrastive coder has 0; with more it "
                   "reads the data set's positions, such as `cogmap slam` estimates."),
    CM_INT_OPTION(cm_model_params, horizon, 10, 1, 1e6,
                  "How many keyframes ahead the contrastive coder predicts. More gives broader "
                  "fields, which depend less on heading."),
    CM_INT_OPTION(cm_model_params, keyframe_stride, 0, 0, 1e6,
                  "Frames for each keyframe, pauses aside. 0 follows the pace at which the view "
                  "changes."),
    CM_REAL_OPTION(
        cm_model_params, augment, 0, 0, 2,
        "How far the contrastive coder's training frames are shifted, zoomed and relit."),
};
const cm_option_table cm_model_options = CM_OPTION_TABLE("model", model_rows);

static const cm_option train_rows[] = {
    CM_INT_OPTION(cm_train_params, epochs, 200, 0, 1e6,
                  "Stop after this many times the frames in the data set. Setting it lifts the "
                  "preset's train.frames. 0 is no limit."),
    CM_INT_OPTION(
        cm_train_params, frames, 400000, 0, 1e13,
        "Stop after this many frames. Setting it lifts the preset's train.epochs. 0 is no limit."),
    CM_INT_OPTION(cm_train_params, batch, 8, 1, 65536,
                  "Sequences in each update. Unless set, it shrinks to give a small data set four "
                  "updates an epoch."),
    CM_INT_OPTION(
        cm_train_params, micro_batch, 16, 1, 4096,
        "The most sequences in memory at once. Batch norm takes its statistics from these."),
    CM_INT_OPTION(cm_train_params, sequence_length, 10, 1, CM_LONGEST_SEQUENCE,
                  "Frames in a training sequence, and so how far attention looks back."),
    CM_CHOICE_OPTION(cm_train_params, optimizer, "adamw", "sgd|adamw",
                     "SGD has Nesterov momentum."),
    CM_CHOICE_OPTION(cm_train_params, schedule, "one-cycle", "one-cycle|constant",
                     "How the learning rate changes."),
    CM_REAL_OPTION(cm_train_params, learning_rate, 0.005, 0, 1e6,
                   "The rate, or its peak in the one cycle."),
    CM_REAL_OPTION(cm_train_params, warm_up, 0.1, 0, 1,
                   "The share of the one cycle in which the rate rises."),
    CM_REAL_OPTION(cm_train_params, momentum, 0.9, 0, 0.9999,
                   "SGD's momentum, or AdamW's first beta."),
    CM_REAL_OPTION(cm_train_params, weight_decay, 0.01, 0, 10,
                   "Added to SGD's gradient; decoupled in AdamW."),
};
const cm_option_table cm_train_options = CM_OPTION_TABLE("train", train_rows);

static const cm_setting small_settings[] = {{"camera.size", "32"}, {NULL, NULL}};

static const cm_setting paper_settings[] = {
    {"camera.size", "64"},
    {"model.width", "64"},
    {"model.blocks", "2"},
    {"train.frames", "0"},
    {"train.batch", "64"},
    {"train.micro_batch", "8"},
    {"train.optimizer", "sgd"},
    {"train.learning_rate", "0.1"},
    {"train.warm_up", "0.3"},
    {"train.weight_decay", "5e-6"},
    {NULL, NULL},
};

static const cm_setting mapper_settings[] = {
    {"camera.size", "32"},
    {"train.frames", "600000"},
    {"train.sequence_length", "16"},
    {"train.learning_rate", "0.003"},
    {NULL, NULL},
};

const cm_setting cm_contrastive_settings[] = {
    {"model.preset", "contrastive"},
    {"camera.size", "32"},
    {"model.memory", "4"},
    {"model.geometry", "0"},
    {"train.epochs", "30"},
    {"train.frames", "1500000"},
    {"train.batch", "32"},
    {"train.micro_batch", "256"},
    {"train.sequence_length", "4"},
    {"train.learning_rate", "0.015"},
    {NULL, NULL},
};

extern const cm_family cm_coder_family, cm_unet_family, cm_mapper_family, cm_contrastive_family;

// In the order of model.preset's choices.
static const cm_preset presets[] = {
    {&cm_coder_family, small_settings},
    {&cm_coder_family, paper_settings},
    {&cm_unet_family, paper_settings},
    {&cm_mapper_family, mapper_settings},
    {&cm_contrastive_family, cm_contrastive_settings},
};

const cm_preset *cm_preset_of(const cm_model_params *params)
{
    return &presets[params->preset];
}

cm_model_params cm_model_params_of(const cogmap_config *config)
{
    cm_model_params params;
    cm_config_read(config, NULL, &cm_model_options, &params);
    cm_config_read(config, cm_preset_of(&params)->settings, &cm_model_options, &params);
    // A code that has learned distances is steady by itself, and a long memory only makes it lag.
    if (cm_preset_of(&params)->family == &cm_contrastive_family && params.geometry > 0 &&
        !cogmap_config_get(config, "model.memory"))
        params.memory = 1;
    return params;
}

static bool same_option(const cm_option *row, const void *a, const void *b)
{
    const size_t size = row->kind == CM_OPTION_BOOL     ? sizeof(bool)
                        : row->kind == CM_OPTION_CHOICE ? sizeof(int)
                                                        : sizeof(int64_t);
    return memcmp((const char *)a + row->offset, (const char *)b + row->offset, size) == 0;
}

cogmap_status cm_refuse_foreign_options(const cm_model_params *params, cogmap_error *error)
{
    const cm_preset *preset = cm_preset_of(params);
    cm_model_params unset;
    cm_config_read(NULL, preset->settings, &cm_model_options, &unset);
    unset.preset = params->preset;
    for (const cm_option *row = model_rows; row < model_rows + CM_COUNT(model_rows); row++)
        if (!strstr(preset->family->options, row->name) && !same_option(row, params, &unset))
            return CM_FAIL(error, COGMAP_ERROR_OPTION,
                           "model.%s does not apply to %s; leave it unset, or change model.preset",
                           row->name, preset->family->name);
    return COGMAP_OK;
}
