// A video's frames, one after another. In a build without video, opening one is unsupported.
#pragma once

#include "core/error.h"

/** Let go with cm_release. */
typedef struct cm_video cm_video;

/** Reads only the header. `count` is a guess at the number of frames, which may be 0. */
cogmap_status cm_video_open(const char *path, size_t threads, cm_video **video, size_t *count,
                            cogmap_error *error);

/**
 * The next frame, upright and resized, and its time. `pixels` is how many were decoded for it, and
 * 0 after the last. A failure names the file and how far it was read, and ends the video.
 */
cogmap_status cm_video_next(cm_video *video, uint8_t *rgb, size_t height, size_t width,
                            int64_t *time, size_t *pixels, cogmap_error *error);
