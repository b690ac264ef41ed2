// A model at inference, taking an episode's frames a few at a time. Batch encoding and the stream
// are both this, which is why they agree.
#pragma once

#include "model/model.h"

struct cm_encoder {
    const cm_network *network;
    const cm_value *output; // the latent, unless changed; taking frames stops at its layer
    cm_calibration calibration;
    cm_pass pass;
    double heading; // at the last frame taken
    uint8_t *rgb;   // a resized frame for each thread
};

typedef enum {
    CM_REAL_TIME,  // one frame at a time, on the caller's thread
    CM_ONE_THREAD, // several at a time, on the caller's thread
    CM_ALL_THREADS
} cm_encoder_pace;

/** Close it even on failure. */
cogmap_status cm_encoder_open(cm_encoder *encoder, cogmap_model *model, cm_encoder_pace pace,
                              cm_arena *arena, cogmap_error *error);
void cm_encoder_close(cm_encoder *encoder);

/** Another encoder with the same weights and pace. It lasts until the original is closed. */
cogmap_status cm_encoder_clone(cm_encoder *clone, const cm_encoder *original, cm_arena *arena,
                               cogmap_error *error);

/** Forget the frames seen. */
void cm_encoder_reset(cm_encoder *encoder);

/** Whether the network can take this motion, as a stream is given it, or this data set's. */
cogmap_status cm_encoder_check_motion(const cm_encoder *encoder, const double *motion,
                                      cogmap_error *error);
cogmap_status cm_encoder_check_dataset(const cm_encoder *encoder, const cogmap_dataset *dataset,
                                       cogmap_error *error);

/** Compute the latents of the episode's next frame, or frames: at most the pass's capacity. */
void cm_encoder_take_frame(cm_encoder *encoder, cm_frame frame, const double *motion);
void cm_encoder_take_frames(cm_encoder *encoder, const cogmap_dataset *dataset, cm_range frames);

/** Write the units of one of the frames last taken. */
void cm_encoder_units(const cm_encoder *encoder, size_t frame, float *units);

/** Refuses a network that draws no frames. */
cogmap_status cm_check_draws(const cm_network *network, cogmap_error *error);

/** Predict from the frames last taken. Then write any one's picture, laid out as a frame is. */
void cm_encoder_predict(cm_encoder *encoder);
void cm_encoder_picture(const cm_encoder *encoder, size_t frame, float *values);
