// Cameras store pixels as the sensor saw them, with a tag that says how to turn them upright.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

/** Exchange rows with columns, and then mirror. Zero leaves an image as it is. */
typedef struct {
    bool transposes, mirrors_x, mirrors_y;
} cm_orientation_tag;

/** Copy RGB pixels upright. `height` and `width` are the copy's, which has no gap between rows. */
static inline void cm_turn_upright(cm_orientation_tag tag, const uint8_t *stored, size_t stride,
                                   uint8_t *rgb, size_t height, size_t width)
{
    const size_t x_step = tag.transposes ? stride : 3, y_step = tag.transposes ? 3 : stride;
    for (size_t y = 0; y < height; y++) {
        const uint8_t *line = stored + (tag.mirrors_y ? height - 1 - y : y) * y_step;
        for (size_t x = 0; x < width; x++, rgb += 3)
            memcpy(rgb, line + (tag.mirrors_x ? width - 1 - x : x) * x_step, 3);
    }
}
