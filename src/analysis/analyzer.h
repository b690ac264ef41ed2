// The analyzer's state, and what each analysis is given to work with.
#pragma once

#include <cogmap/analyzer.h>

#include "analysis/space.h"
#include "core/random.h"
#include "core/result.h"

struct cogmap_analyzer {
    cm_object object;
    cogmap_context *context;
    cogmap_config *config; // for the neural and DDC decoders; may be NULL
    cm_analysis_params params;
    uint64_t seed;
    bool poses_are_estimated;
    cm_space space;
    cm_walk walk;
    cm_walk training; // has no frames until set
    cm_arena training_arena;
};

cogmap_status cm_analyzer_create(cogmap_context *context, const cm_walk_arrays *arrays,
                                 cogmap_analyzer **analyzer, cogmap_error *error);

static inline bool cm_has_spikes(const cogmap_analyzer *analyzer)
{
    return analyzer->walk.spike_size > 0;
}

/** One analysis under way. */
typedef struct {
    cogmap_context *context;
    const cogmap_config *config;
    const cm_analysis_params *params;
    uint64_t seed;
    bool poses_are_estimated;
    const cm_space *space;
    const cm_walk *walk;
    const cm_walk *training; // may be NULL
    const void *argument;    // what the public function was given besides the analyzer
    cm_arena *scratch;       // freed when the analysis ends
    cm_watch *watch;
    cogmap_result *result;
    cogmap_error *error;
} cm_study;

typedef cogmap_status cm_method(const cm_study *study);

typedef enum {
    CM_OF_UNITS, // describes each unit, which an experiment does for its models alone
    CM_OF_CODE,  // scores the units together, which it does for their controls too
    CM_OF_GRIDS, // a slow decoder, which it runs by name and on whole latent grids, if at all
} cm_analysis_scope;

typedef struct {
    const char *name; // also of its entries' group, when all are run
    cm_method *method;
    cm_analysis_scope scope;
    bool (*is_wanted)(const cogmap_analyzer *analyzer); // when all are run; NULL if always
    const char *unwanted;                               // what to note if not; may be NULL
    bool is_ungrouped;
} cm_analysis;

/** The arguments are right, but the data cannot support an analysis. Never crosses the ABI. */
#define CM_DOES_NOT_APPLY ((cogmap_status)-1)
#define CM_REFUSE(study, ...) CM_FAIL((study)->error, CM_DOES_NOT_APPLY, __VA_ARGS__)

cogmap_status cm_run_study(const cogmap_analyzer *analyzer, cm_method *method, const void *argument,
                           cogmap_result **result, cogmap_error *error);

/** The same for a public function, where CM_DOES_NOT_APPLY is COGMAP_ERROR_ARGUMENT. */
cogmap_status cm_analyze(const cogmap_analyzer *analyzer, cm_method *method, const void *argument,
                         cogmap_result **result, cogmap_error *error);

/** Fails if scratch memory or the result ran out, or the context was cancelled. */
cogmap_status cm_study_check(const cm_study *study);

/** For an analysis that scores anything against the poses. */
cogmap_status cm_require_true_poses(const cm_study *study);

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

static inline void cm_output_values(const cm_study *study, const char *name, const double *values,
                                    size_t count)
{
    cm_result_copy(study->result, name, values, COGMAP_FLOAT64, CM_SHAPE(count));
}

/** An entry's name, in scratch memory. */
const char *cm_prefixed(const cm_study *study, const char *prefix, const char *name);

void cm_output_extent(const cm_study *study);

/** Only if the units came as spikes. */
void cm_output_unit_ids(const cm_study *study);

/** Add the edges of equal bins. */
void cm_output_edges(const cm_study *study, const char *name, double low, double high, size_t bins);
