// What the three postdiction experiments share: a DDC fitted to a built-in system.
#pragma once

#include "ddc/ddc.h"
#include "experiment/experiment.h"

typedef struct {
    cm_object object; // its arena is for the stages too
    cogmap_system *system;
    cogmap_ddc *ddc;
    const char *output; // where the DDC is saved, or NULL
    size_t lags;
    uint64_t seed;
    cm_sequences samples; // of the latest test, as are the beliefs
    cm_beliefs learned, reference;
} cm_postdiction;

/** Add a stage that fits a DDC with at least `least_lags`, and then the stage `test`. */
cogmap_status cm_postdiction_plan(cogmap_experiment *experiment, const char *system,
                                  size_t least_lags, cm_stage_step *test, cogmap_error *error);

/** Release the latest test's sequences and beliefs. */
void cm_postdiction_clear(cm_postdiction *self);
