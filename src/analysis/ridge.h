// Ridge regression from latents, whose every prediction is of a held-out frame.
#pragma once

#include "analysis/analyzer.h"

typedef struct {
    const double *targets;   // frames of the fitting walk x outputs, near enough 0 for floats
    size_t outputs;          // at most CM_MOST_OUTPUTS
    const float *thresholds; // if not NULL, the features are the binary code
} cm_ridge_problem;

/**
 * Write `predicted`, which is frames of the study's walk x outputs, and add ridge_strength and
 * held_out to the result. Each fit's strength is chosen on a part of its own fitting frames.
 */
cogmap_status cm_ridge_predict(const cm_study *study, const cm_ridge_problem *regression,
                               double *predicted);
