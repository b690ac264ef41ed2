#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/** Room for frames of RGB, which a reader fills from the start. */
typedef struct {
    uint8_t *rgb;
    int64_t *times;
    size_t capacity, height, width; // the capacity is at least 1
    size_t count;                   // set by the reader, which takes a fraction of a second
    bool is_last;
} cm_frame_batch;

static inline uint8_t *cm_batch_frame(const cm_frame_batch *batch, size_t index)
{
    return batch->rgb + index * batch->height * batch->width * 3;
}
