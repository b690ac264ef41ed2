// A frame's edges by orientation, which outlast a change of light or season.
#pragma once

#include "data/resize.h"

enum {
    CM_EDGE_HEIGHT = 32, // of the picture that they are found in
    CM_EDGE_WIDTH = 64,
    CM_EDGE_LINES = 4 * 8, // rows of cells, for each orientation in turn
    CM_EDGE_COLUMNS = 32,
    CM_EDGE_SIZE = CM_EDGE_LINES * CM_EDGE_COLUMNS,

    CM_DESCRIPTOR_SIZE = CM_EDGE_SIZE / 2,
    CM_WIDEST_SHIFT = 5, // columns
    CM_SHIFTS = 2 * CM_WIDEST_SHIFT + 1
};

/** All 0 for a blank frame. Real time, as is the next. */
typedef void cm_find_edges_kernel(const cm_frame *frame, float edges[CM_EDGE_SIZE]);
CM_DECLARE_KERNEL(cm_find_edges_kernel, cm_find_edges);

/**
 * Take out what the edges share with `usual`, and pool their columns in pairs. Descriptor i is of
 * the frame moved i - `reach` columns to the right, and there are 2 `reach` + 1.
 */
typedef void cm_describe_edges_kernel(const float *edges, const float *usual, size_t reach,
                                      float *descriptors);
CM_DECLARE_KERNEL(cm_describe_edges_kernel, cm_describe_edges);

/** Scale each of `rows` vectors to length 1, unless it is 0. `size` is padded. */
typedef void cm_normalize_rows_kernel(float *values, size_t rows, size_t size);
CM_DECLARE_KERNEL(cm_normalize_rows_kernel, cm_normalize_rows);
