#pragma once

#include "core/config.h"
#include "ddc/sequences.h"

enum {
    CM_MEMORY_DELAY,
    CM_MEMORY_RANDOM
};

enum {
    CM_CENTERS_DATA,
    CM_CENTERS_BOX
};

enum {
    CM_UPDATE_BILINEAR,
    CM_UPDATE_LINEAR,
    CM_UPDATE_HYBRID,
    CM_UPDATE_FORMAL,
    CM_UPDATE_SURPRISE,
    CM_UPDATE_DIVISIVE,
    CM_UPDATE_AUTO
};

/** The poster's updates all belong to the direct form. */
static inline bool cm_is_direct(int update)
{
    return update <= CM_UPDATE_FORMAL;
}

enum {
    CM_START_AUTO,
    CM_START_ANYWHERE,
    CM_START_KNOWN
};

enum {
    CM_SENSORS_AUTO,
    CM_SENSORS_MODELED,
    CM_SENSORS_DECODED
};

enum {
    CM_TRAINING_CLOSED_FORM,
    CM_TRAINING_DELTA
};

typedef struct {
    int preset;
    int64_t lags, ahead;
    int memory;
    int64_t code_size, pairs;
    int state_features, observation_features, centers;
    int64_t state_units, observation_units;
    double state_scale, observation_scale;
    bool linear_terms;
    int update;
    cm_list state_angles, observation_angles;
    int64_t order, cells;
    double temper;
    int start, sensors;
    int64_t gated_units;
    int training;
    double ridge, learning_rate;
    int64_t samples, window;
    double gaps, noise, density_ridge;
    int64_t adaptation_rounds;
} cm_ddc_params;

extern const cm_option_table cm_ddc_options;

/** The config's options, over those that its preset and its update bring. */
cm_ddc_params cm_ddc_params_read(const cogmap_config *config);

/** Refuse options that contradict each other or the sizes. */
cogmap_status cm_ddc_params_check(const cm_ddc_params *params, cm_step_sizes sizes,
                                  cogmap_error *error);
