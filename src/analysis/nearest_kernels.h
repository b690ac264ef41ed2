// Exact nearest-neighbour search. The nearest reference r to a query q has the greatest score
// q . r - |r|^2 / 2. Projecting both on a few directions can only shorten their distance, which
// bounds the score, so a batch is searched only for the queries that it might improve on.
#pragma once

#include "analysis/walk.h"
#include "tensor/dispatch.h"

enum {
    CM_BATCH = 64, // references
    CM_QUERIES = 96,
    CM_DIRECTIONS = CM_PADDING
};

typedef struct {
    size_t size;   // of a vector; padded
    float *values; // for each batch, size x CM_BATCH in panels
    float *biases; // -|r|^2 / 2, or minus infinity in an empty place
} cm_packed_vectors;

typedef struct {
    const cm_walk *walk;
    float *directions; // the walk's stride x CM_DIRECTIONS; orthonormal, or 0
    size_t *frames, count;
    cm_packed_vectors latents, projections;
} cm_references;

/** A worker's scratch: two sets of CM_QUERIES latents, and a bound for each query and batch. */
static inline size_t cm_search_size(size_t stride, size_t references)
{
    return CM_QUERIES * (2 * stride + cm_divide_up(references, CM_BATCH));
}

typedef void cm_pack_references_kernel(const cm_references *references, size_t batch,
                                       float *scratch);
CM_DECLARE_KERNEL(cm_pack_references_kernel, cm_pack_references);

/** The nearest reference to each of up to CM_QUERIES frames of a walk; of equals, the earliest. */
typedef void cm_find_nearest_kernel(const cm_references *references, const cm_walk *walk,
                                    const size_t *frames, size_t count, float *scratch,
                                    size_t *nearest);
CM_DECLARE_KERNEL(cm_find_nearest_kernel, cm_find_nearest);
