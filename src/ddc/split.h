// The caller's sequences, cut into windows: some to learn from, and some to hold out.
#pragma once

#include "ddc/ddc.h"

typedef struct {
    const cm_sequences *sequences;
    cm_range *windows;          // of steps, counted through all the sequences
    cm_range learned, held_out; // of windows
    size_t steps;               // in all the windows
    size_t chain_length;        // of a chain in sleep
    bool is_scarce;             // so more is held out than can be spared
} cm_split;

/** The steps of a chain in sleep, which are more than ddc.window if the lags need that. */
size_t cm_chain_length(const cm_ddc_params *params, size_t total_steps);

/**
 * Windows as long as a chain, in an order that the seed decides; or with `is_long`, windows in
 * which a filter can settle, whatever the seed. The sequences have been checked.
 */
cogmap_status cm_split_create(const cm_ddc_params *params, uint64_t seed, bool is_long,
                              const cm_sequences *sequences, cm_arena *arena, cm_split *split,
                              cogmap_error *error);

/** Whether a chain's next observation is withheld, given whether its last one was. */
bool cm_is_withheld(double share, bool was_withheld, cm_random *random);
