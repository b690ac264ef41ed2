// Between a graph's flat, padded array of weights and tensors in PyTorch's layouts.
#pragma once

#include "nn/graph.h"

size_t cm_parameter_elements(const cm_parameter *parameter);

/** Trainable elements in all. */
size_t cm_graph_trainable(const cm_graph *graph);

/** Fill zeroed weights as PyTorch would. Each parameter's numbers depend on its name and the seed.
 */
void cm_graph_initialize(const cm_graph *graph, uint64_t seed, float *weights);

void cm_parameter_export(const cm_parameter *parameter, const float *weights, float *tensor);
void cm_parameter_import(const cm_parameter *parameter, const float *tensor, float *weights);
