// Between a camera's bytes and the standardised floats that networks take and give.
#pragma once

#include "data/dataset.h"
#include "data/resize.h"
#include "io/safetensors.h"
#include "nn/graph.h"

/** By channel, on a scale of 0 to 1. */
typedef struct {
    float mean[3], deviation[3];
} cm_colours;

#define CM_NEUTRAL_COLOURS ((cm_colours){{0.5F, 0.5F, 0.5F}, {0.25F, 0.25F, 0.25F}})

/** From a thousand frames or so, spread over the data set. */
cm_colours cm_colours_of(const cogmap_dataset *dataset);

void cm_put_colours(cm_section section, const cm_colours *colours);
cogmap_status cm_get_colours(cm_section section, cm_colours *colours, cogmap_error *error);

/** Resize a frame to a plain input's size, through `rgb` (room for one such frame), and standardise
 * it. */
void cm_standardize_frame(cm_isa isa, const cm_colours *colours, cm_frame frame,
                          const cm_value *shape, uint8_t *rgb, float *values);

/** The way back. */
void cm_draw_frame(const cm_colours *colours, const float *values, size_t pixels, uint8_t *rgb);

static inline cm_frame cm_frame_at(const cogmap_dataset *dataset, size_t index)
{
    return cm_rgb_frame(cm_dataset_frame(dataset, index), dataset->height, dataset->width);
}
