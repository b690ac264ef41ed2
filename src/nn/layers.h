// The layers that graphs are built from. Each returns its output, or NULL once an allocation has
// failed, and then accepts NULL inputs. Every value must lead to a loss.
#pragma once

#include "nn/graph.h"

typedef enum {
    CM_NO_LOSS,
    CM_SQUARED_ERROR, // the mean over elements
    CM_CROSS_ENTROPY, // of the softmax over channels; the mean over pixels
} cm_loss;

/** output = ReLU(norm(convolution(input) + bias) + addend), with each part optional. */
typedef struct {
    const char *name;
    size_t channels;

    // Kernel 1 or 3 at stride 1, and 1, 3 or 4 at stride 2; on a plain input, any. 0 means 1. Sizes
    // are divided by the stride, or multiplied if transposed.
    int kernel, stride;
    bool transposed;
    bool flat; // PyTorch's Linear, on the whole flattened input

    bool biased;
    const char *norm; // the name of a batch norm, which replaces the bias
    cm_value *addend;
    bool rectified;

    // A flat or 1x1 layer with only a bias may end the graph in a loss against a plain input.
    // Training then computes the output a few rows at a time, and never stores it.
    cm_loss loss;
    cm_value *target;
} cm_convolution_spec;

cm_value *cm_add_convolution(cm_graph *graph, cm_value *input, cm_convolution_spec spec);

/** Stride 2, with a kernel of 2, or of 3 and a border of 1. */
cm_value *cm_add_max_pool(cm_graph *graph, cm_value *input, int kernel);

/** Over one frame, with no parameters. */
cm_value *cm_add_layer_norm(cm_graph *graph, cm_value *input);

/** Along channels. */
cm_value *cm_add_concatenation(cm_graph *graph, cm_value *first, cm_value *second);

/** Causal, with one token a frame and the heads split by channel. */
typedef struct {
    cm_value *queries, *keys, *values, *addend;
    size_t heads;
    bool position_code; // head h of H loses 2^(-8h/H) of score for each frame of lag
} cm_attention_spec;

cm_value *cm_add_attention(cm_graph *graph, cm_attention_spec spec);

/** Each frame scaled to length 1. */
cm_value *cm_add_unit_length(cm_graph *graph, cm_value *input);

/** By channel, the trusted mean of past evidence, each piece shifted by the moves since. */
typedef struct {
    cm_value *evidence, *trust, *moves; // rows of the same channels; trust is before a sigmoid
    cm_value *renewal; // a plain input: the share of the past that each frame replaces, in (0, 1]
    size_t stretches;  // equal shares of a training sequence, each of which starts afresh
} cm_integrator_spec;

cm_value *cm_add_integrator(cm_graph *graph, cm_integrator_spec spec);

/**
 * At inference, the mean of the rows so far, fading as cm_fading (tensor/sequences.h) says. In
 * training, each row as it is.
 */
cm_value *cm_add_running_mean(cm_graph *graph, cm_value *input, float frames, float full_change);

/** A mean of squared errors over the pairs of frames in each training sequence. */
typedef struct {
    cm_value *input; // a row
    cm_value *track; // a plain input: each frame's x and y, from any origin
    float weight;
    float width;  // for the distance loss, which passes over frames whose track is NaN
    size_t group; // if the track is one for all sequences, the frames to compare at a time; or 0
} cm_pair_loss_spec;

/** The difference of two rows, of two channels, should be that of the track. */
void cm_add_displacement_loss(cm_graph *graph, cm_pair_loss_spec spec);

/** Rows d apart on the track should be as far apart as unit vectors that overlap by a Gaussian of
 * d. */
void cm_add_distance_loss(cm_graph *graph, cm_pair_loss_spec spec);

/**
 * The cross-entropy with which each row picks out the others of its sequence, of at least 2 frames,
 * from all in the run. The logits are their dot products over the temperature.
 */
void cm_add_contrastive_loss(cm_graph *graph, cm_value *input, float temperature);
