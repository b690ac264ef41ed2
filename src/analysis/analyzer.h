// The analyzer's state, and what each analysis is given to work with.
#pragma once

#include <cogmap/analyzer.h>

#include "analysis/space.h"
#include "core/random.h"
#include "core/result.h"

typedef struct {
    cm_list bins, extent, period, aliased;
    double smoothing, block, reach, gap, within, still, field_quantile, field_density, place_bin;
    int64_t steps, pairs, information_bins, shuffles, heading_bins, gap_frames, references;
    bool neural;
} cm_analysis_params;

extern const cm_option_table cm_analysis_options;

struct cogmap_analyzer {
    cm_object object;
    cogmap_context *context;
    cogmap_config *config; // for the neural decoder; may be NULL
    cm_analysis_params params;
    uint64_t seed;
    cm_space space;
    cm_walk walk;
    cm_walk training; // has no frames until set
    cm_arena training_arena;
};

/** One analysis under way. */
typedef struct {
    cogmap_context *context;
    const cogmap_config *config;
    const cm_analysis_params *params;
    uint64_t seed;
    const cm_space *space;
    const cm_walk *walk;
    const cm_walk *training; // may be NULL
    const void *argument;    // what the public function was given besides the analyzer
    cm_arena *scratch;       // freed when the analysis ends
    cm_watch *watch;
    cogmap_result *result;
    cogmap_error *error;
} cm_study;

typedef cogmap_status cm_analysis(const cm_study *study);

cogmap_status cm_analyze(const cogmap_analyzer *analyzer, cm_analysis *analysis,
                         const void *argument, cogmap_result **result, cogmap_error *error);

/** Define cogmap_analyzer_NAME as the analysis NAME. */
#define CM_DEFINE_ANALYSIS(name)                                                                  \
    cogmap_status cogmap_analyzer_##name(const cogmap_analyzer *analyzer, cogmap_result **result, \
                                         cogmap_error *error)                                     \
    {                                                                                             \
        CM_REQUIRE(analyzer, error);                                                              \
        CM_REQUIRE(result, error);                                                                \
        return cm_analyze(analyzer, name, NULL, result, error);                                   \
    }                                                                                             \
    _Static_assert(true, "takes a semicolon")

/** Fails if scratch memory or the result ran out, or the context was cancelled. */
cogmap_status cm_study_check(const cm_study *study);

/** For a task, which leaves early and lets the next cm_study_check say why. */
static inline bool cm_study_is_cancelled(const cm_study *study)
{
    return cm_watch_says_stop(study->watch);
}

/** The walk that decoders and maps are fitted on. */
static inline const cm_walk *cm_fitting_walk(const cm_study *study)
{
    return study->training ? study->training : study->walk;
}

/** Add an array of doubles to the result, with the sizes that follow its name. */
#define CM_OUTPUT(study, name, ...) \
    ((double *)cm_result_array((study)->result, name, COGMAP_FLOAT64, CM_SHAPE(__VA_ARGS__)))

/** The data cannot support this analysis. */
#define CM_REFUSE(study, ...) CM_FAIL((study)->error, COGMAP_ERROR_ARGUMENT, __VA_ARGS__)

void cm_output_extent(const cm_study *study);

/** Add the edges of equal bins. */
void cm_output_edges(const cm_study *study, const char *name, double low, double high, size_t bins);
