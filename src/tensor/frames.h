// Kernels on single frames and rows.
#pragma once

#include "tensor/dispatch.h"

/** A frame of `pixels` rows. Channels from `channels` up to `stride` are padding, and hold 0. */
typedef struct {
    size_t pixels, channels, stride;
} cm_frame_shape;

/** A convolution's windows on frames whose channels need not be padded. */
typedef struct {
    size_t height, width, channels;
    size_t kernel, stride, border;
    size_t output_height, output_width;
} cm_patches;

/**
 * Copy the windows of some output pixels, counted across frames, to rows `row_stride` apart. Reads
 * up to CM_PADDING + border x channels floats around the frames, and writes CM_PADDING past a row.
 */
typedef void cm_gather_patches_kernel(const cm_patches *shape, const float *frames, cm_range pixels,
                                      float *rows, size_t row_stride);
CM_DECLARE_KERNEL(cm_gather_patches_kernel, cm_gather_patches);

/** RGB bytes to floats: byte * scale + shift, by colour. */
typedef void cm_standardize_kernel(const uint8_t *rgb, size_t pixels, const float scale[3],
                                   const float shift[3], float *values);
CM_DECLARE_KERNEL(cm_standardize_kernel, cm_standardize);

/** For each channel, the sum over pixels of a * b. */
typedef void cm_channel_dots_kernel(const cm_frame_shape *shape, const float *a, const float *b,
                                    float *dots);
CM_DECLARE_KERNEL(cm_channel_dots_kernel, cm_channel_dots);

/** The sum of `count` frames, each weighted by its own row of `weights`, by channel. */
typedef void cm_channel_mix_kernel(const cm_frame_shape *shape, const float *const *frames,
                                   const float *weights, size_t count, float *mix);
CM_DECLARE_KERNEL(cm_channel_mix_kernel, cm_channel_mix);

/** Bring a frame to mean 0 and variance 1. Returns the factor that it was scaled by. */
typedef float cm_frame_norm_kernel(const cm_frame_shape *shape, const float *input, float *output);
CM_DECLARE_KERNEL(cm_frame_norm_kernel, cm_layer_norm);

typedef void cm_frame_norm_backward_kernel(const cm_frame_shape *shape, const float *output,
                                           float factor, const float *gradient,
                                           float *input_gradient);
CM_DECLARE_KERNEL(cm_frame_norm_backward_kernel, cm_layer_norm_backward);

/**
 * Sum a loss over the pixels, and replace the predictions by `weight` times its gradient. Targets
 * have no padding, and CM_PADDING floats are read past them.
 */
typedef double cm_loss_kernel(const cm_frame_shape *shape, float *predictions, const float *targets,
                              float weight);
CM_DECLARE_KERNEL(cm_loss_kernel, cm_squared_error);

/** Of the softmax over channels, against targets that sum to 1. */
CM_DECLARE_KERNEL(cm_loss_kernel, cm_cross_entropy);
