#pragma once

#include <cogmap/model.h>

#include "core/critical.h"
#include "io/safetensors.h"
#include "model/colours.h"
#include "model/network.h"
#include "nn/pass.h"

/** What a model takes from the first data set that it is trained on. */
typedef struct {
    cm_colours colours;
    double scale; // of the map, in the odometry's unit; for a network that uses motion
} cm_calibration;

/** What training changes besides the weights. */
typedef struct {
    cm_calibration calibration;
    int64_t window, trained_frames;
} cm_model_state;

struct cogmap_model {
    cm_object object;
    cogmap_context *context;
    cm_model_params params;
    cm_network network;
    const char *layer_names;

    // To change what follows, hold both locks, taken in this order. To read it, hold either.
    pthread_mutex_t training_lock, weights_lock;
    float *weights;
    cm_model_state state;
    cm_packed *packed; // made on demand, under weights_lock alone; NULL when out of date
};

/** A model whose weights are still zero. */
cogmap_status cm_model_build(cogmap_context *context, const cm_model_params *params, size_t height,
                             size_t width, cogmap_model **model, cogmap_error *error);

/** Give a model that nobody shares yet its first weights. */
void cm_model_initialize(cogmap_model *model, int64_t window, uint64_t seed);

cm_model_state cm_model_state_of(cogmap_model *model);

/** The present weights, packed for inference, and the state that goes with them. Release `packed`.
 */
cogmap_status cm_model_snapshot(cogmap_model *model, cm_packed **packed, cm_model_state *state,
                                cogmap_error *error);

/** A new file that holds the model; and the model in one. */
cogmap_status cm_start_model_file(cogmap_model *model, cm_section *file, cogmap_error *error);
cogmap_status cm_get_model(cogmap_context *context, cm_section section, cogmap_model **model,
                           cogmap_error *error);
