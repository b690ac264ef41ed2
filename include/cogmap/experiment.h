/** An experiment file, run step by step: simulate or import, train, analyse and report. */
#ifndef COGMAP_EXPERIMENT_H
#define COGMAP_EXPERIMENT_H

#include "context.h"

COGMAP_BEGIN_DECLARATIONS

/** Threads: one at a time. */
typedef struct cogmap_experiment cogmap_experiment;

/**
 * Read and check the YAML file at `path`. Options in `overrides` win over the file's. The run
 * writes its report and models into `folder`, or nothing if that is NULL.
 */
COGMAP_API cogmap_status cogmap_experiment_create(cogmap_context *context, const char *path,
                                                  const char *folder,
                                                  const cogmap_config *overrides,
                                                  cogmap_experiment **experiment,
                                                  cogmap_error *error);
COGMAP_API void cogmap_experiment_retain(cogmap_experiment *experiment);
COGMAP_API void cogmap_experiment_release(cogmap_experiment *experiment);

/**
 * Do the next piece of work: one micro-batch of training, or one walk or analysis. Can be
 * cancelled. After a failure, the next call tries the same piece again.
 */
COGMAP_API cogmap_status cogmap_experiment_step(cogmap_experiment *experiment, cogmap_error *error);

/** Step until done. Can be cancelled, and called again afterwards. */
COGMAP_API cogmap_status cogmap_experiment_run(cogmap_experiment *experiment, cogmap_error *error);

COGMAP_API int32_t cogmap_experiment_done(const cogmap_experiment *experiment);

/**
 * What the next step belongs to, such as "Training mapper"; "Done" at the end. No two stages in a
 * row have the same name. The text lives as long as the experiment.
 */
COGMAP_API const char *cogmap_experiment_stage(const cogmap_experiment *experiment);

/**
 * That stage's frames so far and in all, which are 0 if it does not count them, and its recent
 * loss, which is NaN if it has none. Any output may be NULL.
 */
COGMAP_API void cogmap_experiment_progress(const cogmap_experiment *experiment, int64_t *frames,
                                           int64_t *total_frames, double *loss);

/** Everything that a finished experiment measured. The text "summary" is for a terminal. */
COGMAP_API cogmap_status cogmap_experiment_result(const cogmap_experiment *experiment,
                                                  cogmap_result **result, cogmap_error *error);

COGMAP_END_DECLARATIONS

#endif
