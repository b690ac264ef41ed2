// A video's frames, one batch after another. In a build without video, opening one is unsupported.
#pragma once

#include "core/context.h"
#include "io/frame_batch.h"

/** Let go with cm_release. */
typedef struct cm_video cm_video;

/** Reads only the header. `count` is a guess at the number of frames, which may be 0. */
cogmap_status cm_video_open(cogmap_context *context, const char *path, cm_video **video,
                            size_t *count, cogmap_error *error);

/**
 * The next frames, upright and resized, with their times. A failure names the file and how far it
 * was read. A decoder cannot go back, so every later call gives it again.
 */
cogmap_status cm_video_read(cm_video *video, cm_frame_batch *batch, cogmap_error *error);
