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

/** Set a DDC's scalings from the windows that it learns from. */
cogmap_status cm_measure_scalings(cogmap_ddc *ddc, const cm_split *split, cogmap_error *error);

/** Write a step's standardised state and functions; or its observation and control. */
void cm_standardize_targets(const cogmap_ddc *ddc, const cm_sequences *sequences, size_t step,
                            double *targets);
void cm_standardize_inputs(const cogmap_ddc *ddc, const cm_sequences *sequences, size_t step,
                           double *inputs);

/** The learned steps whose targets are known, window by window. */
typedef struct {
    size_t count;
    size_t *steps;
    size_t *history; // for each, how many of the rows before it are the steps just before it
    double *targets, *inputs; // standardised rows
} cm_rows;

cogmap_status cm_rows_create(const cogmap_ddc *ddc, const cm_split *split, cm_arena *arena,
                             cm_rows *rows, cogmap_error *error);

/** Up to `most` rows of `size` columns, evenly spread, in single precision. NULL on failure. */
cm_points cm_spread_rows(const double *values, size_t count, size_t stride, size_t size,
                         size_t most, cm_arena *arena);

/** Place gamma on the rows' states, for a form that does not learn from it. */
cogmap_status cm_place_gamma_on(cogmap_ddc *ddc, const cm_rows *rows, cogmap_error *error);

/** Whether a chain's next observation is withheld, given whether its last one was. */
bool cm_is_withheld(double share, bool was_withheld, cm_random *random);

/** The sensors that are plainly angles: they span one turn, and jump only by a whole one. */
cm_list cm_find_wrapping_sensors(const cm_split *split);
