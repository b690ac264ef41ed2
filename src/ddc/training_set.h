// The direct form's training data: windows as long as a chain, standardised and laid end to end.
#pragma once

#include "ddc/standardize.h"

typedef struct {
    cm_range *windows;          // of steps: those to learn from, and then those held out
    cm_range learned, held_out; // of windows
    float *targets, *inputs;
    bool *is_seen;
} cm_training_set;

cogmap_status cm_training_set_create(const cogmap_ddc *ddc, const cm_split *split, cm_arena *arena,
                                     cm_training_set *set, cogmap_error *error);

/** The steps of a run of windows. */
static inline cm_range cm_steps_in(const cm_training_set *set, cm_range windows)
{
    return (cm_range){set->windows[windows.begin].begin, set->windows[windows.end - 1].end};
}

/** The first of the windows, up to the one that brings their steps to `steps`. */
cm_range cm_first_windows(const cm_training_set *set, cm_range windows, size_t steps);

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
