// Batch norm as factors by channel. The convolutions around it gather its sums and apply the
// factors.
#pragma once

#include "nn/pass.h"

/** Offsets in the weights. */
typedef struct {
    size_t gain, bias, mean, variance;
} cm_batch_norm;

cm_batch_norm cm_batch_norm_add(cm_graph *graph, const char *name, size_t channels);

/** Floats that the two steps below keep between them. */
size_t cm_batch_norm_memory(const cm_value *output);

/** With the output's sums holding those of `input` and its square: how to read the normalised
 * value. */
cm_source cm_batch_norm_forward(const cm_batch_norm *norm, cm_pass *pass, const cm_value *output,
                                const float *input, float *memory);

/** With the output's gradient finished: add to the gradients, and say how to read that of `input`.
 */
cm_source cm_batch_norm_backward(const cm_batch_norm *norm, cm_pass *pass, const cm_value *output,
                                 const float *input, float *memory);

/** A channel's scale and shift under the running statistics. */
void cm_batch_norm_fold(const cm_batch_norm *norm, const float *weights, size_t channel,
                        float *scale, float *shift);
