// The one list of analyses, which cogmap_analyzer_run and experiments both go through.
#pragma once

#include "analysis/analyzer.h"

/** Ends with NULL. */
extern const cm_analysis *const cm_analyses[];

/** Those that an experiment runs by themselves. Stability needs a second walk, and is not listed.
 */
extern const cm_analysis cm_nearest_analysis, cm_neural_analysis, cm_ddc_analysis,
    cm_stability_analysis;

/** The neural decoder's optional argument: whole latent grids, a row for each frame given. */
typedef struct {
    const float *scored, *training;
    size_t height, width;
} cm_given_grids;

static inline bool cm_is_wanted(const cm_analysis *analysis, const cogmap_analyzer *analyzer)
{
    return !analysis->is_wanted || analysis->is_wanted(analyzer);
}

/** Add an analysis's entries under its name, or else note why it does not apply. */
cogmap_status cm_add_analysis(const cogmap_analyzer *analyzer, const cm_analysis *analysis,
                              const void *argument, cogmap_result *result, cogmap_error *error);
