// Drawing training sequences from a data set into a network's inputs.
#pragma once

#include "model/model.h"

typedef struct {
    const cm_network *network;
    const cogmap_dataset *dataset;
    size_t length;   // frames that the network sees in a sequence
    size_t *windows; // for each episode, how many sequences can start in it or in those before
    uint8_t *rgb;    // a resized frame for each thread
} cm_sampler;

cogmap_status cm_sampler_open(cm_sampler *sampler, const cogmap_model *model,
                              const cogmap_dataset *dataset, size_t length, cm_arena *arena,
                              cogmap_error *error);

/**
 * Load the sequences with these numbers. Each depends only on its number and the seed, so that
 * resumed and shared runs see the same ones. None spans two episodes.
 */
void cm_sampler_load(const cm_sampler *sampler, const cm_colours *colours, uint64_t seed,
                     cm_range sequences, cm_pass *pass);
