// A model's graph, the values that its callers write and read, and what its family does its own
// way.
#pragma once

#include "model/presets.h"
#include "nn/layers.h"

/** In the compass frame, with lengths in map scales. */
typedef struct {
    cm_value *step;     // the displacement since the frame before
    cm_value *heading;  // its cosine and sine
    cm_value *question; // the displacement to the frame to draw, and that frame's heading
    cm_value *track;    // steps summed from the start of a training sequence
    cm_value *renewal;  // the share of what was seen before that this frame replaces
    double memory;      // at inference, the length of path over which that fades
} cm_motion_inputs;

typedef struct cm_family cm_family;

typedef struct {
    const cm_family *family;
    cm_graph graph;
    cm_value *frames, *target; // standardised RGB; the target may be coarser
    cm_motion_inputs motion;   // all zero unless the family uses motion
    cm_value *latent, *prediction;
    size_t pixel_stride;    // floats from one predicted pixel to the next
    size_t encoder_layers;  // those that lead to the latent; the rest lead to the losses
    size_t attention_depth; // attention layers on the way to the latent
    size_t lead;            // at inference, frames from the last one seen to the one predicted
} cm_network;

typedef struct cm_sequence cm_sequence;

struct cm_family {
    const char *const *foreign_options; // the model's options that do not apply; ends with NULL
    size_t shortest_sequence;
    bool uses_motion;
    bool compares_frames; // its loss has no meaning outside a training sequence

    /** Into a network whose graph has its arena. */
    cogmap_status (*build)(const cm_model_params *params, size_t height, size_t width,
                           cm_network *network, cogmap_error *error);

    /** Fill one training sequence's share of the inputs. */
    void (*load)(cm_sequence *sequence);
};

extern const cm_family cm_coder_family, cm_mapper_family;

/** A coder's layers up to its attention, under the names that they have in its file. */
cm_value *cm_add_encoder(cm_graph *graph, cm_value *frames, const cm_model_params *params);
