// A model's graph, the values that its callers write and read, and what its family does its own
// way. The presets' table lists the families.
#pragma once

#include "model/motion.h"
#include "model/presets.h"
#include "nn/layers.h"

enum {
    CM_MOST_FAMILY_INPUTS = 6
};

typedef struct {
    const cm_family *family;
    const cm_model_params *params;
    cm_graph graph;
    cm_value *frames, *target;               // standardised RGB; the target may be coarser
    cm_value *inputs[CM_MOST_FAMILY_INPUTS]; // any others, which the family names and fills
    cm_value *latent;
    cm_value *prediction;   // NULL, as the target is, if it draws no frames
    size_t pixel_stride;    // floats from one predicted pixel to the next
    size_t attention_depth; // attention layers on the way to the latent
    size_t lead;            // at inference, frames from the last one seen to the one predicted
    bool is_recurrent;      // a latent depends on all of its episode so far
} cm_network;

typedef struct cm_sampler cm_sampler;
typedef struct cm_sequence cm_sequence;
typedef struct cm_encoder cm_encoder;

struct cm_family {
    const char *name;    // for messages
    const char *options; // the model's that apply, with spaces between
    size_t side_multiple, shortest_sequence, smallest_batch;
    bool has_resnet;      // it begins with cm_add_encoder
    bool compares_frames; // its loss has no meaning outside a training sequence
    bool is_contrastive;  // it predicts its own code, and model.geometry trains it on poses

    /** Into a network that has its parameters, its frames and its graph's arena. */
    cogmap_status (*build)(cm_network *network, cogmap_error *error);

    /** Optional: measure what `load` needs to know of the sampler's data. */
    cogmap_status (*measure)(cm_sampler *sampler, cm_arena *arena, cogmap_error *error);

    /** Fill one training sequence's share of the inputs. */
    void (*load)(cm_sequence *sequence);

    /** For a network that takes motion: fill one frame's share of the inputs, at inference. */
    void (*load_motion)(const cm_encoder *encoder, cm_pose move, size_t place);
};

static inline bool cm_uses_motion(const cm_network *network)
{
    return network->family->load_motion != NULL;
}

/** The data set in the episodes that the network can follow. Check the arena. */
static inline const cogmap_dataset *cm_followed(const cm_network *network,
                                                const cogmap_dataset *dataset, cm_arena *arena)
{
    return cm_uses_motion(network) ? cm_split_at_unknown_motion(dataset, arena) : dataset;
}

/** A coder's layers up to its attention, under the names that they have in its file. */
cm_value *cm_add_encoder(cm_graph *graph, cm_value *frames, const cm_model_params *params);

/** The part of those after the stem, which leaves a quarter of each side. */
cm_value *cm_add_resnet_stages(cm_graph *graph, cm_value *x, const cm_model_params *params);
