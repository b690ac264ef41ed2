// A decoded frame of video as upright RGB of another size.
#pragma once

#include "core/arena.h"
#include "io/ffmpeg.h"
#include "io/orientation.h"

/** What FFmpeg's scaler was made for. A stream may change any of it on the way. */
typedef struct {
    int height, width, format, colours, range, new_height, new_width;
} cm_scaling;

/** Ready for use when zeroed. */
typedef struct {
    cm_scaling scaling;
    struct SwsContext *context;
    cm_arena arena;
    uint8_t *scaled;
    size_t capacity;
} cm_scaler;

cogmap_status cm_scaler_run(cm_scaler *scaler, const AVFrame *frame, cm_orientation_tag tag,
                            uint8_t *rgb, size_t height, size_t width, cogmap_error *error);
void cm_scaler_free(cm_scaler *scaler);
