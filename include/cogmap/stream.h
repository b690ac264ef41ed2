/** A model applied to live frames, one at a time. */
#ifndef COGMAP_STREAM_H
#define COGMAP_STREAM_H

#include "model.h"

COGMAP_BEGIN_DECLARATIONS

/** Keeps the weights that the model had at its creation. Threads: one at a time per stream. */
typedef struct cogmap_stream cogmap_stream;

COGMAP_API cogmap_status cogmap_stream_create(cogmap_model *model, cogmap_stream **stream,
                                              cogmap_error *error);
COGMAP_API void cogmap_stream_retain(cogmap_stream *stream);
COGMAP_API void cogmap_stream_release(cogmap_stream *stream);

/** Forget the frames seen, as at the start of an episode. */
COGMAP_API void cogmap_stream_reset(cogmap_stream *stream);

/**
 * Take a frame of any size, whose rows are `stride` bytes apart, and write its latent, of length
 * `units`. `motion` is dx, dy in the last frame's body frame and then the compass heading; it may
 * be NULL unless the model uses motion. That model ignores dx and dy at an episode's first step,
 * and refuses motion that is not finite or is over 100 times the size of its map.
 *
 * Real time: no allocation, lock or system call. On failure the stream is unchanged.
 */
COGMAP_API cogmap_status cogmap_stream_step(cogmap_stream *stream, const uint8_t *pixels,
                                            size_t height, size_t width, size_t stride,
                                            cogmap_pixel_format format, const double *motion,
                                            float *latent, size_t units, cogmap_error *error);

/**
 * Draw the frame that the model expects after the last step, as frame_height x frame_width x 3
 * bytes, which `count` must equal. The mapper expects its last move again, and the
 * contrastive coder is refused. Real time.
 */
COGMAP_API cogmap_status cogmap_stream_predict(cogmap_stream *stream, uint8_t *pixels, size_t count,
                                               cogmap_error *error);

COGMAP_END_DECLARATIONS

#endif
