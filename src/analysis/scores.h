// The errors of decoded positions, beside those of chance, a shuffle and Gaussian noise.
#pragma once

#include "analysis/analyzer.h"

/** Add the array decoded_positions to the result, for a decoder to fill. May return NULL. */
static inline double *cm_output_decoded(const cm_study *study)
{
    return CM_OUTPUT(study, "decoded_positions", study->walk->frames, 2);
}

/** Add the other entries of cogmap_analyzer_score_positions. */
cogmap_status cm_score_positions(const cm_study *study, const double *decoded);

/** The same for some rows of the walk alone. `decoded` is the whole walk's. */
cogmap_status cm_score_rows(const cogmap_analyzer *analyzer, const double *decoded, cm_range rows,
                            cogmap_result **result, cogmap_error *error);
