// How one of the network's pictures differs from the last. Unlike alignment, this assumes nothing
// of the lens or the ground, and the maps of version 0.1 read their steps from it alone.
#pragma once

#include "nn/graph.h"

enum {
    CM_FLOW_ROWS = 8,
    CM_FLOW_COLUMNS = 4,
    CM_FLOW_SIZE = 2 * CM_FLOW_ROWS * CM_FLOW_COLUMNS
};

typedef struct {
    float amount;             // cm_picture_change
    float flow[CM_FLOW_SIZE]; // each cell's shift in x and y, by Lucas and Kanade's method
} cm_change;

/** `scratch` holds a float for each pixel. Real time. */
cm_change cm_measure_change(cm_isa isa, const cm_value *shape, const float *before,
                            const float *after, float *scratch);
