// What the position decoders share.
#pragma once

#include "analysis/scores.h"

/** Positions as a decoder learns them: blocks from the middle, or cos and sin where an axis wraps.
 */
typedef struct {
    size_t outputs;
    double *fitting;   // frames of the fitting walk x outputs
    double *predicted; // frames of the study's walk x outputs, for the decoder to fill
} cm_targets;

cogmap_status cm_targets_create(const cm_study *study, cm_targets *targets);

/** Turn the predictions into positions: frames x 2. */
void cm_targets_decode(const cm_study *study, const cm_targets *targets, double *decoded);

/** The linear read-out of the latents, or with thresholds of their binary code. */
cogmap_status cm_decode_linearly(const cm_study *study, const float *thresholds, double *decoded);
