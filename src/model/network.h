// A model's graph, and the values that its callers write and read.
#pragma once

#include "model/presets.h"
#include "nn/layers.h"

typedef struct {
    cm_graph graph;
    cm_value *frames, *target; // standardised RGB
    cm_value *motion;          // NULL unless the network takes odometry and a compass
    cm_value *latent, *prediction;
    size_t encoder_layers; // those that lead to the latent; the rest lead to the prediction
    size_t lead;           // frames from the last one seen to the target
} cm_network;

/** Build a predictive coder or an auto-encoder into a network whose graph has its arena. */
cogmap_status cm_build_coder(const cm_model_params *params, size_t height, size_t width,
                             cm_network *network, cogmap_error *error);

/** A coder's layers up to its attention, under the names that they have in its file. */
cm_value *cm_add_encoder(cm_graph *graph, cm_value *frames, const cm_model_params *params);
