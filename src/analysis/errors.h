// The one summary of errors of position, for decoders, the localiser and trajectories.
#pragma once

#include "core/arena.h"

typedef struct {
    size_t frames;
    double mean, median, p80, rms, share_within;
} cm_error_summary;

/**
 * Of the errors that are not NaN and, unless `chosen` is NULL, are chosen. With none, every figure
 * is NaN. Check `scratch` afterwards.
 */
cm_error_summary cm_summarize_errors(const double *errors, const bool *chosen, size_t count,
                                     double within, cm_arena *scratch);
