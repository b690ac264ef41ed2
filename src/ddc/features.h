// Fixed populations of units, and the products of vectors and matrices that a step is made of.
// Every vector here may be read and written up to the next multiple of CM_PADDING past its end.
#pragma once

#include "core/random.h"
#include "tensor/dispatch.h"

/** Part of a long vector: `count` values, each times `gain`. */
typedef struct {
    const float *values;
    size_t count;
    float gain;
} cm_segment;

/** product = the segments, end to end, times a matrix whose width is padded. Skips gains of 0. */
typedef void cm_apply_segments_kernel(const float *matrix, size_t width, const cm_segment *segments,
                                      size_t segment_count, float *product);
CM_DECLARE_KERNEL(cm_apply_segments_kernel, cm_apply_segments);

/** Write the segments end to end. */
typedef void cm_join_segments_kernel(const cm_segment *segments, size_t segment_count,
                                     float *joined);
CM_DECLARE_KERNEL(cm_join_segments_kernel, cm_join_segments);

/** to = from, held within low and high. NaN becomes low. */
typedef void cm_limit_kernel(const float *from, const float *low, const float *high, size_t count,
                             float *to);
CM_DECLARE_KERNEL(cm_limit_kernel, cm_limit);

static inline void cm_apply_matrix(cm_isa isa, const float *matrix, size_t rows, size_t width,
                                   const float *vector, float *product)
{
    cm_dispatch(isa, cm_apply_segments)(matrix, width, &(cm_segment){vector, rows, 1}, 1, product);
}

/** A vector with the room that kernels need after it. */
static inline float *cm_new_vector(cm_arena *arena, size_t count)
{
    return CM_NEW(arena, float, count + CM_PADDING);
}

static inline void cm_swap_vectors(float **a, float **b)
{
    float *first = *a;
    *a = *b;
    *b = first;
}

typedef enum {
    CM_FEATURES_TANH,  // tanh(w . (v - c))
    CM_FEATURES_BUMPS, // Gaussians that are normalised to sum to 1; far ones are exactly 0
    CM_FEATURES_LINEAR
} cm_feature_kind;

/** Each kind is an affine map and then a function; for bumps, the softmax. */
typedef struct {
    cm_feature_kind kind;
    size_t inputs, units;
    float *weights; // (inputs + 1) x padded units, of which the last row is the bias
} cm_features;

typedef void cm_features_apply_kernel(const cm_features *features, const float *input,
                                      float *output);
CM_DECLARE_KERNEL(cm_features_apply_kernel, cm_features_apply);

/** Rows of numbers that have about unit variance. */
typedef struct {
    const float *values;
    size_t count, stride;
} cm_points;

enum {
    CM_CLUSTERED_POINTS = 2000 // are enough to place features on
};

/** For taking about `most` of `count` steps. It is odd, as a window's length seldom is. */
static inline size_t cm_sampling_period(size_t count, size_t most)
{
    return (count / most) | 1;
}

/**
 * Set the weights of tanh units or bumps to suit the points. A larger scale makes sharper units.
 * Linear units get the bumps' logarithms, so the largest is that of the nearest centre. They are
 * centred on k-means clusters, or with `in_box` anywhere within the points' bounds.
 */
cogmap_status cm_features_place(cogmap_context *context, cm_features *features, cm_points points,
                                double scale, bool in_box, cm_random random, cogmap_error *error);

/** Set bumps of one width on rows of centres. */
void cm_features_set_bumps(cm_features *features, const double *centres, double width);

/**
 * Set linear features to the canonical directions of the first `n` inputs that best predict
 * the `m` targets, each scaled by how well it does. The other inputs pass through, as the last
 * units.
 */
cogmap_status cm_features_project(cm_features *features, size_t n, cm_points inputs,
                                  cm_points targets, size_t m, cogmap_error *error);
