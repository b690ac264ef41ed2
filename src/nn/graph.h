// A network's structure: values, the layers between them, and where their parameters lie. A graph
// is constant once built. Weights and activations are kept elsewhere; see pass.h.
#pragma once

#include "core/arena.h"
#include "tensor/frames.h"

typedef struct cm_layer cm_layer;

/** One frame of a tensor, channels last. */
typedef struct cm_value {
    const char *name; // of the layer that gives it; NULL for an input or a loss
    size_t index;
    size_t height, width, channels;
    size_t stride;            // floats a pixel: the channels and their padding
    const cm_layer *producer; // NULL for an input of the graph
    const cm_layer *first_user, *last_user;
    size_t uses;
    bool is_kept;   // the graph's caller reads it; set this after building
    bool is_forced; // some user cannot read it through a cm_source

    // What the producer asks of the gradient before its backward step.
    bool is_rectified, wants_sums;
    bool is_normalized; // by batch norm, whose input is the partner of those sums
} cm_value;

static inline cm_frame_shape cm_value_shape(const cm_value *value)
{
    return (cm_frame_shape){value->height * value->width, value->channels, value->stride};
}

static inline size_t cm_value_size(const cm_value *value)
{
    return value->height * value->width * value->stride;
}

/** A tensor as PyTorch shapes it, and where its elements lie in our flat array of weights. */
typedef struct {
    const char *name;
    size_t rank;     // 1, 2 or 4; at rank 2, the last three sides are flattened
    size_t sides[4]; // unused ones are 1
    size_t strides[4];
    size_t size;        // floats, padding included
    float mean, spread; // starts uniform in mean +- spread
    bool is_statistic;  // follows the batch statistic that is left as its gradient
    size_t offset;      // set by the graph
} cm_parameter;

/** Start as {.arena = ...}. After a failed allocation layers come back NULL; check that arena. */
typedef struct {
    cm_arena *arena;
    cm_value **values;
    cm_layer **layers;
    cm_parameter *parameters;
    size_t value_count, layer_count, parameter_count;
    size_t value_capacity, layer_capacity, parameter_capacity;
    size_t weight_count; // floats in the flat array; SIZE_MAX on overflow
} cm_graph;

typedef struct cm_pass cm_pass;

/** Floats that a layer needs in a given pass. */
typedef struct {
    size_t saved;   // from its forward step to its backward step
    size_t state;   // for good: what it remembers of earlier frames
    size_t scratch; // within a step
} cm_needs;

typedef struct {
    cm_needs (*needs)(const cm_layer *layer, const cm_pass *pass);
    void (*forward)(const cm_layer *layer, cm_pass *pass); // NULL for a loss
    void (*backward)(const cm_layer *layer, cm_pass *pass);

    /** Optional: lay out `packed_size` floats of weights for inference. */
    void (*pack)(const cm_layer *layer, const cogmap_context *context, const float *weights,
                 float *scratch, float *packed);

    bool reads_sources; // takes its inputs through cm_pass_source, so they need not be stored
    bool is_affine;   // its backward step never reads its output, and may overwrite its first input
    const char *name; // if set, an output is named "INPUT.NAME"
} cm_layer_kind;

enum {
    CM_MOST_INPUTS = 4
};

/** The first member of each kind of layer. */
struct cm_layer {
    const cm_layer_kind *kind;
    size_t index;
    cm_value *inputs[CM_MOST_INPUTS]; // unused ones are NULL
    cm_value *addend; // an input that is added to the output, and takes its gradient
    cm_value *output;
    size_t packed_size;
};

/** An input that layers read as rows of padded channels. */
cm_value *cm_graph_input(cm_graph *graph, size_t height, size_t width, size_t channels);

/** An input with no padding: an image for a first convolution, or the target of a loss. */
cm_value *cm_graph_plain_input(cm_graph *graph, size_t height, size_t width, size_t channels);

/** Add a copy of `layer`, a struct of `size` bytes, and give it an output. */
cm_value *cm_graph_add_layer(cm_graph *graph, const cm_layer *layer, size_t size, size_t height,
                             size_t width, size_t channels);

/** Add a parameter named "OWNER.NAME", and return its offset in the weights. */
size_t cm_graph_add_parameter(cm_graph *graph, const char *owner, cm_parameter parameter);

/** A parameter with one element for each channel. */
cm_parameter cm_vector_parameter(const char *name, size_t channels, float mean, float spread);

/** "OWNER.PART", for naming layers. It lives as long as the graph. */
const char *cm_graph_name(cm_graph *graph, const char *owner, const char *part);
const char *cm_graph_numbered(cm_graph *graph, const char *owner, size_t number);

/** Name a value, which may be NULL, and return it. The name must live as long as the graph. */
cm_value *cm_name_value(cm_value *value, const char *name);

/** The named values in order, with spaces between. It lives as long as the graph. */
const char *cm_graph_list_names(cm_graph *graph);
