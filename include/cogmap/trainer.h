/** Training, one micro-batch at a time. */
#ifndef COGMAP_TRAINER_H
#define COGMAP_TRAINER_H

#include "model.h"

COGMAP_BEGIN_DECLARATIONS

/** Threads: one at a time. */
typedef struct cogmap_trainer cogmap_trainer;

/**
 * Prepare to train `model`, which receives the new weights at each update. `validation` may be
 * NULL; otherwise a sample of it is scored 20 times in the run, and it must not share footage with
 * `training`. Positions are never read, but by a contrastive coder with model.geometry set.
 * Options: train.*, seed.
 */
COGMAP_API cogmap_status cogmap_trainer_create(cogmap_model *model, cogmap_dataset *training,
                                               cogmap_dataset *validation,
                                               const cogmap_config *config,
                                               cogmap_trainer **trainer, cogmap_error *error);

/** Go on from a checkpoint, with its options and the same data, exactly as if never stopped. */
COGMAP_API cogmap_status cogmap_trainer_load(cogmap_context *context, const char *path,
                                             cogmap_dataset *training, cogmap_dataset *validation,
                                             cogmap_trainer **trainer, cogmap_error *error);
COGMAP_API void cogmap_trainer_retain(cogmap_trainer *trainer);
COGMAP_API void cogmap_trainer_release(cogmap_trainer *trainer);

/** Write a checkpoint, at any step. cogmap_model_load opens a model's too. */
COGMAP_API cogmap_status cogmap_trainer_save(cogmap_trainer *trainer, const char *path,
                                             cogmap_error *error);

/** The model being trained. Retain it to keep it longer than the trainer. */
COGMAP_API cogmap_model *cogmap_trainer_model(const cogmap_trainer *trainer);

/**
 * Learn from one micro-batch, and update the weights if that completes a batch. A loss that is not
 * finite is COGMAP_ERROR_NUMERIC, and leaves the model as it was.
 */
COGMAP_API cogmap_status cogmap_trainer_step(cogmap_trainer *trainer, cogmap_error *error);

/** Step until done. Can be cancelled, and called again afterwards. */
COGMAP_API cogmap_status cogmap_trainer_run(cogmap_trainer *trainer, cogmap_error *error);

COGMAP_API int32_t cogmap_trainer_done(const cogmap_trainer *trainer);

/** Frames learned from so far and in all, and the recent loss. Any output may be NULL. */
COGMAP_API void cogmap_trainer_progress(const cogmap_trainer *trainer, int64_t *frames,
                                        int64_t *total_frames, double *loss);

/**
 * The loss curve as the arrays "frames" and "loss", the same for "validation_frames" and
 * "validation_loss", and each option as the text "options.KEY".
 */
COGMAP_API cogmap_status cogmap_trainer_history(const cogmap_trainer *trainer,
                                                cogmap_result **history, cogmap_error *error);

/**
 * Data-parallel training. Each of `ranks` processes makes the same trainer and calls this once with
 * its own rank, and then takes its share of every batch. For each batch it calls
 * cogmap_trainer_compute, sums the array over all ranks in place, and calls cogmap_trainer_apply.
 */
COGMAP_API cogmap_status cogmap_trainer_share(cogmap_trainer *trainer, size_t rank, size_t ranks,
                                              cogmap_error *error);

/** Finish this rank's micro-batches. The array, which the trainer owns, holds their gradients. */
COGMAP_API cogmap_status cogmap_trainer_compute(cogmap_trainer *trainer, float **gradients,
                                                size_t *count, cogmap_error *error);
COGMAP_API cogmap_status cogmap_trainer_apply(cogmap_trainer *trainer, cogmap_error *error);

COGMAP_END_DECLARATIONS

#endif
