// Drawing training sequences from a data set into a network's inputs.
#pragma once

#include "core/random.h"
#include "model/keyframes.h"
#include "model/model.h"

struct cm_sampler {
    const cm_network *network;
    cogmap_context *context;
    const cogmap_dataset *dataset;
    size_t length; // frames that the network sees in a sequence
    uint8_t *rgb;  // a resized frame for each thread

    // No sequence spans two runs. They are the episodes, unless the family measures others.
    const cm_range *runs;
    size_t run_count, span; // a sequence can start where its run has `span` more to come
    size_t *windows;        // for each run, how many sequences can start in it or in those before

    cm_keyframes keyframes; // if the runs count those
    cm_path path;           // if the network learns distances
};

/** `scale` is the map's, or 0 to measure it. */
cogmap_status cm_sampler_open(cm_sampler *sampler, const cogmap_model *model,
                              const cogmap_dataset *dataset, size_t length, double scale,
                              cm_arena *arena, cogmap_error *error);

/**
 * Load the sequences with these numbers. Each depends only on its number and the seed, so that
 * resumed and shared runs see the same ones.
 */
void cm_sampler_load(const cm_sampler *sampler, const cm_calibration *calibration, uint64_t seed,
                     cm_range sequences, cm_pass *pass);

/** One sequence, for the network's family to load. */
struct cm_sequence {
    const cm_sampler *sampler;
    const cm_calibration *calibration;
    const cm_pass *pass;
    size_t place; // among the sequences of the pass
    cm_random random;
    cm_range run;
    size_t first; // a random frame, from which the run holds the span
    uint8_t *rgb;
};

/** Where an input's values go for the sequence's frame `i`. */
static inline float *cm_sequence_input(const cm_sequence *sequence, const cm_value *input, size_t i)
{
    return cm_pass_frame(sequence->pass, input, sequence->place * sequence->sampler->length + i);
}

/** Put one of the data set's frames there. */
void cm_sequence_load_frame(const cm_sequence *sequence, const cm_value *input, size_t i,
                            size_t frame);
