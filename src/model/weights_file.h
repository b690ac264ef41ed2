// A graph's flat array, as named tensors in PyTorch's layouts.
#pragma once

#include "io/safetensors.h"
#include "nn/graph.h"

void cm_put_weights(cm_section section, const cm_graph *graph, const float *weights);

/** Refuses tensors that are missing, of another shape or not finite. */
cogmap_status cm_get_weights(cm_section section, const cm_graph *graph, float *weights,
                             cogmap_error *error);
