// A model at inference, taking an episode's frames a few at a time. Batch encoding and the stream
// are both this, which is why they agree.
#pragma once

#include "model/model.h"

typedef struct {
    const cm_network *network;
    cm_colours colours;
    cm_pass pass;
    uint8_t *rgb; // a resized frame for each thread
} cm_encoder;

/** A real-time encoder takes one frame at a time, on its caller's thread. Close it even on failure.
 */
cogmap_status cm_encoder_open(cm_encoder *encoder, cogmap_model *model, bool real_time,
                              cm_arena *arena, cogmap_error *error);
void cm_encoder_close(cm_encoder *encoder);

/** Forget the frames seen. */
void cm_encoder_reset(cm_encoder *encoder);

/** Compute the latents of the episode's next frame, or frames: at most the pass's capacity. */
void cm_encoder_take_frame(cm_encoder *encoder, cm_frame frame);
void cm_encoder_take_frames(cm_encoder *encoder, const cogmap_dataset *dataset, cm_range frames);

/** Write the units of one of the frames last taken. */
void cm_encoder_units(const cm_encoder *encoder, size_t frame, float *units);

/** The predictions for the frames last taken, as the network's prediction lays them out. */
const float *cm_encoder_predict(cm_encoder *encoder);
