// A 7x7 convolution of an RGB image with stride 2, by Winograd's F(4x4, 4x4).
//
// Take each block of 2 x 2 pixels as 12 channels. With a row and a column of zeros before it, the
// kernel is 4 x 4 blocks, at a stride of one block.
#pragma once

#include "tensor/winograd.h"

enum {
    CM_STEM_KERNEL = 7,
    CM_STEM_SPAN = 7,
    CM_STEM_POINTS = CM_STEM_SPAN * CM_STEM_SPAN,
    CM_STEM_DEPTH = 12
};

typedef struct {
    size_t height, width, channels; // of the output; channels are padded
    size_t used_channels;
    const float *frames;
    const float *weights; // transformed: a CM_STEM_DEPTH x channels matrix for each point
    cm_range tiles;
    float *scratch;

    cm_sink sink;           // for the output; or else, going backward,
    cm_source gradient;     // its gradient,
    float *weight_gradient; // and that of the transformed weights, to add to
} cm_stem_job;

/** Floats of scratch for one thread. */
static inline size_t cm_stem_scratch(size_t channels)
{
    return CM_STEM_POINTS *
           (cm_winograd_point_stride(CM_PADDING) + cm_winograd_point_stride(channels));
}

typedef void cm_stem_kernel(const cm_stem_job *job);
CM_DECLARE_KERNEL(cm_stem_kernel, cm_stem);
