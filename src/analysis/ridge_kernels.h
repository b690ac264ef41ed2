// The inner loops of ridge regression.
#pragma once

#include "analysis/walk.h"
#include "tensor/dispatch.h"

/** What a regression sees of a walk: its latents less `offsets`, or 1 where above them. */
typedef struct {
    const cm_walk *walk;
    const float *offsets;
    bool is_binary;
} cm_regressors;

#define CM_MOST_OUTPUTS 4
#define CM_PANEL 32
#define CM_CHUNK 192

/**
 * A matrix of products has this side. Its rows and columns are the constant 1, then the targets,
 * and from CM_PANEL on the features.
 */
static inline size_t cm_products_side(size_t units)
{
    return CM_PANEL + cm_round_up(units, CM_PANEL);
}

/**
 * Add up to CM_CHUNK frames to the upper triangle of a matrix of products. `targets` is the whole
 * walk's. `staging` is CM_CHUNK x side, and zeroed before its first use.
 */
typedef void cm_add_products_kernel(const cm_regressors *features, const double *targets,
                                    size_t outputs, cm_range frames, float *staging,
                                    double *products);
CM_DECLARE_KERNEL(cm_add_products_kernel, cm_add_products);

typedef struct {
    size_t outputs;
    float *weights; // outputs x the walk's stride
    double biases[CM_MOST_OUTPUTS];
} cm_linear_map;

/** Write some rows of `predicted`, which is frames x outputs. */
typedef void cm_apply_map_kernel(const cm_regressors *features, const cm_linear_map *map,
                                 cm_range frames, double *predicted);
CM_DECLARE_KERNEL(cm_apply_map_kernel, cm_apply_map);

#define CM_STAGED 24

/** Each of `lanes` columns is a problem of its own. */
typedef struct {
    const cm_regressors *features;
    size_t lanes;
    const float *vector; // stride x lanes; may be NULL
    const float *masks;  // frames x lanes
    float *images;       // frames x lanes, which gets X vector
    float *staging;      // CM_STAGED x stride
    float *product;      // stride x lanes
} cm_masked_product;

/** Add X' (masks X vector) over some frames to the product; or with no vector, X' masks. */
typedef void cm_multiply_masked_kernel(const cm_masked_product *job, cm_range frames);
CM_DECLARE_KERNEL(cm_multiply_masked_kernel, cm_multiply_masked);

/**
 * In each lane, make the vector after the first `count` orthogonal to those, and of length 1 or 0.
 * Gives its part along the last of them, and the length that was left.
 */
typedef void cm_extend_basis_kernel(float *basis, size_t count, size_t rows, size_t lanes,
                                    float *along_last, float *lengths);
CM_DECLARE_KERNEL(cm_extend_basis_kernel, cm_extend_basis);
