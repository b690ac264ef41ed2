// The options of models and of training, and the presets that give them values.
#pragma once

#include "core/config.h"

typedef enum {
    CM_SMALL,
    CM_PAPER,
    CM_RESNET18_UNET,
    CM_MAPPER
} cm_preset;
typedef enum {
    CM_PREDICTIVE,
    CM_AUTOENCODER
} cm_model_kind;
typedef enum {
    CM_ONE_CYCLE,
    CM_CONSTANT_RATE
} cm_schedule;

enum {
    CM_LONGEST_SEQUENCE = 1024
};

typedef struct {
    int preset, kind;
    int64_t width, blocks, attention_layers, heads;
    bool position_code, blind;
    double memory, scale, geometry;
} cm_model_params;

typedef struct {
    int64_t epochs, frames, batch, micro_batch, sequence_length;
    int optimizer, schedule;
    double learning_rate, warm_up, momentum, weight_decay;
} cm_train_params;

extern const cm_option_table cm_model_options, cm_train_options;

/** What a preset changes from the defaults. */
const cm_setting *cm_preset_settings(cm_preset preset);

/** The model's options under the preset that the config chooses. */
cm_model_params cm_model_params_of(const cogmap_config *config);

/** An error if any of these keys, whose list ends with NULL, differs from the preset's value. */
cogmap_status cm_refuse_options(const cm_model_params *params, const char *const *keys,
                                cogmap_error *error);
