// Convolutions by Winograd's F(4x4, 3x3).
//
// A stride of 2 splits the finer tensor into four phases, and each phase meets the coarser tensor
// in a 3x3 convolution that lacks some taps. A missing first or last tap zeroes a row or column of
// the 36 transformed weights, and those points are skipped. So one set of transforms serves strided
// and transposed layers at the cost of their own minimal algorithms.
//
// A layer's input gradient is its adjoint applied to the output gradient. The weight gradient
// multiplies the same transformed tiles, so one sweep gives both.
#pragma once

#include "tensor/gemm.h"
#include "tensor/port.h"

enum {
    CM_TILE = 4,
    CM_SPAN = 6,
    CM_POINTS = CM_SPAN * CM_SPAN
};

/** A kernel of 3 with stride 1, or of 1, 3 or 4 with stride 2. Sizes are kept, halved or doubled.
 */
typedef struct {
    size_t height, width;   // of the coarser tensor
    size_t inputs, outputs; // padded channels
    int kernel, stride;
    bool transposed;
} cm_convolution;

static inline cm_convolution cm_convolution_adjoint(cm_convolution shape)
{
    const size_t inputs = shape.inputs;
    shape.inputs = shape.outputs;
    shape.outputs = inputs;
    shape.transposed = !shape.transposed;
    return shape;
}

static inline int cm_winograd_phases(const cm_convolution *shape)
{
    return shape->stride * shape->stride;
}

/** Along one axis, the kernel's index for a phase's tap 0, 1 or 2; -1 if it has no such tap. */
static inline int cm_winograd_tap(const cm_convolution *shape, int phase, int tap)
{
    const int reach = (shape->transposed ? 1 - tap : tap - 1) * shape->stride;
    const int index = reach + phase + (shape->kernel > 1);
    return index >= 0 && index < shape->kernel ? index : -1;
}

/** Along one axis, a bit for each of the six points that a phase needs. */
static inline unsigned cm_winograd_axis(const cm_convolution *shape, int phase)
{
    if (cm_winograd_tap(shape, phase, 1) < 0)
        return 0;
    return 0x1EU | (cm_winograd_tap(shape, phase, 0) >= 0) |
           (cm_winograd_tap(shape, phase, 2) >= 0) << 5;
}

/** A bit for each of the 36 points that a phase needs. */
static inline uint64_t cm_winograd_points(const cm_convolution *shape, int phase)
{
    const unsigned rows = cm_winograd_axis(shape, phase / 2);
    const uint64_t columns = cm_winograd_axis(shape, phase % 2);
    uint64_t points = 0;
    for (int row = 0; row < CM_SPAN; row++)
        points |= (rows >> row & 1) * columns << row * CM_SPAN;
    return points;
}

/** Floats in the transformed weights: for each point of each phase, inputs x outputs in panels. */
static inline size_t cm_winograd_size(const cm_convolution *shape)
{
    size_t points = 0;
    for (int phase = 0; phase < cm_winograd_phases(shape); phase++)
        points += (size_t)__builtin_popcountll(cm_winograd_points(shape, phase));
    return points * shape->inputs * shape->outputs;
}

static inline size_t cm_winograd_tiles(const cm_convolution *shape, size_t frames)
{
    return frames * cm_divide_up(shape->height, CM_TILE) * cm_divide_up(shape->width, CM_TILE);
}

/** Tiles that are transformed together. */
enum {
    CM_TILE_BLOCK = 24
};

/** Floats from one point's tiles to the next's. The odd line spreads them over the cache's sets. */
static inline size_t cm_winograd_point_stride(size_t channels)
{
    return CM_TILE_BLOCK * channels + CM_PADDING;
}

/** Floats of scratch for one thread. */
static inline size_t cm_winograd_scratch(const cm_convolution *shape)
{
    return CM_POINTS *
           (cm_winograd_point_stride(shape->inputs) + 2 * cm_winograd_point_stride(shape->outputs));
}

typedef struct {
    cm_convolution shape;
    size_t used_inputs, used_outputs; // the channels after these are padding
    const float *weights;             // transformed
    cm_layout layout;                 // of those: panels, or fixed ones
    cm_source source;
    cm_sink sink; // with no data, only the weight gradient is computed
    cm_range tiles;
    float *scratch;

    // When `shape` is a layer's adjoint: that layer's input, which the sink may overwrite, and
    // where to write its transformed weight gradient, with outputs x inputs matrices.
    cm_source layer_input;
    float *weight_gradient;
} cm_winograd_job;

typedef void cm_winograd_kernel(const cm_winograd_job *job);
CM_DECLARE_KERNEL(cm_winograd_kernel, cm_winograd);

/** Transform kernel x kernel matrices of weights; and as its adjoint, their gradient back. */
typedef void cm_winograd_pack_kernel(const cm_convolution *shape, const float *from, float *to);
CM_DECLARE_KERNEL(cm_winograd_pack_kernel, cm_winograd_pack);
CM_DECLARE_KERNEL(cm_winograd_pack_kernel, cm_winograd_unpack);
