// The ways to compute a convolution's linear part: in Winograd tiles, or as a dense product.
#pragma once

#include "nn/layers.h"
#include "nn/pass.h"
#include "tensor/layout.h"

/** The weights are kernel x kernel matrices of input stride x output stride. */
typedef struct {
    const cm_value *input, *output;
    cm_convolution_spec spec;
    size_t weight_count;
} cm_linear_map;

typedef struct {
    cm_source input;
    const float *weights; // the packed ones at inference
    bool is_fixed;        // they are in fixed panels
    float *scratch;
} cm_operands;

typedef struct {
    cm_source gradient; // of the map's output; unused with a loss
    const float *bias;
    float *weight_gradient;
    const cm_sink *input_sink; // NULL if the input needs no gradient
} cm_backward_step;

typedef struct {
    size_t (*packed_size)(const cm_linear_map *map);
    void (*pack)(const cm_linear_map *map, cm_isa isa, const float *weights, float *packed);

    /** Optional: the used rows of each packed matrix, which are padded and in panels. */
    size_t (*depth)(const cm_linear_map *map);
    size_t (*scratch_size)(const cm_linear_map *map, const cm_pass *pass);

    void (*forward)(const cm_linear_map *map, cm_pass *pass, const cm_operands *operands,
                    cm_sink sink);
    void (*backward)(const cm_linear_map *map, cm_pass *pass, const cm_operands *operands,
                     const cm_backward_step *step);
} cm_engine;

extern const cm_engine cm_tiled_engine, cm_stem_engine, cm_dense_engine;
