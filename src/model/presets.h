// The options of models and of training, and the presets that give them values.
#pragma once

#include "core/config.h"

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
    int64_t width, blocks, attention_layers, heads, horizon, keyframe_stride;
    bool position_code, blind;
    double memory, scale, geometry, augment;
} cm_model_params;

typedef struct {
    int64_t epochs, frames, batch, micro_batch, sequence_length;
    int optimizer, schedule;
    double learning_rate, warm_up, momentum, weight_decay;
} cm_train_params;

extern const cm_option_table cm_model_options, cm_train_options;

typedef struct cm_family cm_family;

typedef struct {
    const cm_family *family;
    const cm_setting *settings; // what it changes from the defaults
} cm_preset;

extern const cm_setting cm_contrastive_settings[];

const cm_preset *cm_preset_of(const cm_model_params *params);

/** The model's options under the preset that the config chooses. */
cm_model_params cm_model_params_of(const cogmap_config *config);

/** An error if an option that does not apply to the preset's family has been changed. */
cogmap_status cm_refuse_foreign_options(const cm_model_params *params, cogmap_error *error);
