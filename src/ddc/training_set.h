// The training data: windows cut from the sequences, shuffled, standardised and laid end to end.
#pragma once

#include "ddc/ddc.h"

typedef struct {
    cm_range *windows;          // of steps: those to learn from, and then those held out
    cm_range learned, held_out; // of windows
    float *targets, *inputs;
    bool *is_seen;
} cm_training_set;

/** Also sets the DDC's scalings. The sequences have been checked. */
cogmap_status cm_training_set_create(cogmap_ddc *ddc, const cm_sequences *sequences,
                                     cm_arena *arena, cm_training_set *set, cogmap_error *error);

/** The steps of a run of windows. */
static inline cm_range cm_steps_in(const cm_training_set *set, cm_range windows)
{
    return (cm_range){set->windows[windows.begin].begin, set->windows[windows.end - 1].end};
}

/** The first of the windows, up to the one that brings their steps to `steps`. */
cm_range cm_first_windows(const cm_training_set *set, cm_range windows, size_t steps);

/** The steps in each training window, which is longer than ddc.window if the lags need that. */
size_t cm_window_length(const cm_ddc_params *params, size_t total_steps);

/** Whether a chain's next observation is withheld, given whether its last one was. */
bool cm_is_withheld(double share, bool was_withheld, cm_random *random);

/** The belief after each step of some windows, each filtered from the prior. */
typedef struct {
    cm_range windows;
    size_t first_step, width;
    float *beliefs;
} cm_replay;

/** `gaps` is the share of observations to withhold. */
cogmap_status cm_replay_create(const cogmap_ddc *ddc, const cm_training_set *set, cm_range windows,
                               double gaps, cm_arena *arena, cm_replay *replay,
                               cogmap_error *error);

static inline float *cm_replay_at(const cm_replay *replay, size_t step)
{
    return replay->beliefs + (step - replay->first_step) * replay->width;
}
