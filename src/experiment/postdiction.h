// What the three postdiction experiments share: a DDC fitted to a built-in system.
#pragma once

#include <cogmap/ddc.h>

#include "ddc/sequences.h"
#include "experiment/experiment.h"

typedef struct {
    cm_object object; // its arena is for the stages too
    cogmap_system *system;
    cogmap_ddc *ddc;
    const char *output; // where the DDC is saved, or NULL
    size_t lags;
    uint64_t seed;
    cogmap_result *samples, *learned, *reference; // of the latest test
} cm_postdiction;

/** The kinds have no keys of their own. */
extern const char *const cm_postdiction_keys[];

/** Add a stage that fits a DDC with at least `least_lags`, and then the stage `test`. */
cogmap_status cm_postdiction_plan(cogmap_experiment *experiment, const char *system,
                                  size_t least_lags, cm_stage_step *test, cogmap_error *error);

/** Each of these replaces one of the latest test's results. */
cogmap_status cm_postdiction_sample(cm_postdiction *self, size_t count, size_t steps,
                                    cm_sequences *sequences, cogmap_error *error);
cogmap_status cm_postdiction_infer(cm_postdiction *self, const cm_sequences *sequences,
                                   cogmap_error *error);

/** The exact smoother's beliefs, or if `particles` is not 0 the particle filter's. */
cogmap_status cm_postdiction_refer(cm_postdiction *self, const cm_sequences *sequences,
                                   size_t particles, cogmap_error *error);

/** In an array of beliefs: the one held after `step`, counted through all sequences, at a lag. */
const double *cm_belief_at(const cogmap_result *beliefs, const char *name, size_t step, size_t lag);
