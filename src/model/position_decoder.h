// The paper's position decoder: a convolution to 256 channels, ReLU, max-pool, and two affine
// layers.
#pragma once

#include "core/context.h"

/** frames x height x width x channels. Plain latents have a grid of 1 x 1, and skip the pool. */
typedef struct {
    const float *values;
    size_t frames, height, width, channels;
} cm_latent_grids;

/**
 * Fit a decoder from `training` to `targets` (frames x outputs, in any units), and write its
 * answers for `test` to `predicted` (frames x outputs). Options: decoder.*, seed. Can be cancelled.
 */
cogmap_status cm_decode_positions(cogmap_context *context, const cogmap_config *config,
                                  const cm_latent_grids *training, const double *targets,
                                  size_t outputs, const cm_latent_grids *test, double *predicted,
                                  cogmap_error *error);
