/** Networks that turn frames into latents. */
#ifndef COGMAP_MODEL_H
#define COGMAP_MODEL_H

#include "dataset.h"

COGMAP_BEGIN_DECLARATIONS

/** Threads: any. A call made while a trainer runs sees the weights of its latest update. */
typedef struct cogmap_model cogmap_model;

/** An untrained network. Options: model.*, camera.size, train.sequence_length and seed. */
COGMAP_API cogmap_status cogmap_model_create(cogmap_context *context, const cogmap_config *config,
                                             cogmap_model **model, cogmap_error *error);
COGMAP_API cogmap_status cogmap_model_load(cogmap_context *context, const char *path,
                                           cogmap_model **model, cogmap_error *error);
COGMAP_API cogmap_status cogmap_model_load_bytes(cogmap_context *context, const void *bytes,
                                                 size_t size, cogmap_model **model,
                                                 cogmap_error *error);
COGMAP_API void cogmap_model_retain(cogmap_model *model);
COGMAP_API void cogmap_model_release(cogmap_model *model);

COGMAP_API cogmap_status cogmap_model_save(cogmap_model *model, const char *path,
                                           cogmap_error *error);

/** The contents of the model's file, as the array "bytes". */
COGMAP_API cogmap_status cogmap_model_save_bytes(cogmap_model *model, cogmap_result **bytes,
                                                 cogmap_error *error);

/**
 * The scalars parameters, units, frame_height, frame_width, latent_height, latent_width, window,
 * uses_motion, draws_frames and trained_frames; the text layers, which names them in order with
 * spaces between; and each option as the text "options.KEY". A model that uses motion needs
 * odometry and a compass with its frames, and adds scale: the size of its map.
 */
COGMAP_API cogmap_status cogmap_model_describe(cogmap_model *model, cogmap_result **description,
                                               cogmap_error *error);

/** The length of a frame's latent. A unit is a channel, averaged over the latent's grid. */
COGMAP_API size_t cogmap_model_units(const cogmap_model *model);

/**
 * Write every frame's latent, as a stream would give it when reset at each episode. `count` is the
 * size of `latents`: frames x units. Frames of another size are resized. Can be cancelled.
 */
COGMAP_API cogmap_status cogmap_model_encode(cogmap_model *model, const cogmap_dataset *dataset,
                                             float *latents, size_t count, cogmap_error *error);

/** The same before averaging: frames x latent_height x latent_width x units. */
COGMAP_API cogmap_status cogmap_model_encode_grids(cogmap_model *model,
                                                   const cogmap_dataset *dataset, float *grids,
                                                   size_t count, cogmap_error *error);

/**
 * A layer's output for every frame, as "activity": frames x height x width x channels. It comes
 * after the layer's norm, addend and ReLU. cogmap_model_describe lists the names. Can be cancelled.
 */
COGMAP_API cogmap_status cogmap_model_activity(cogmap_model *model, const cogmap_dataset *dataset,
                                               const char *layer, cogmap_result **activity,
                                               cogmap_error *error);

/**
 * Score the model's predictions: "loss" is the mean squared error of standardised pixels, and
 * "copy_loss" that of answering with the frame last seen. For up to `examples` frames spread over
 * the data set, "seen", "target" and "predicted" are examples x height x width x 3 bytes.
 * Each prediction is the one that cogmap_stream_predict would draw. The contrastive coder
 * draws none, and is refused.
 */
COGMAP_API cogmap_status cogmap_model_evaluate(cogmap_model *model, const cogmap_dataset *dataset,
                                               size_t examples, cogmap_result **scores,
                                               cogmap_error *error);

COGMAP_END_DECLARATIONS

#endif
