// Where a matrix's elements lie in each layout, for the kernels that write and read them.
#pragma once

#include "tensor/layout.h"
#include "tensor/simd.h"

/** Columns in every panel but the last. A panel is in rows, and the next one follows it. */
enum {
    CM_PANEL_WIDTH = CM_LANES == 16 ? 64 : CM_PADDING
};

CM_INLINE size_t cm_panel_width(size_t first, size_t columns)
{
    return CM_PANEL_WIDTH == CM_PADDING ? CM_PADDING
                                        : CM_MIN(cm_padded(columns) - first, CM_PANEL_WIDTH);
}

CM_INLINE size_t cm_in_panels(size_t row, size_t column, size_t rows, size_t columns)
{
    const size_t first = column / CM_PANEL_WIDTH * CM_PANEL_WIDTH;
    return first * rows + row * cm_panel_width(first, columns) + column - first;
}

// In fixed point, each row of a and column of b is scaled to this length and rounded, so that by
// Cauchy's inequality no sum can overflow. Its two halves share 32-bit words, and the word after
// them is the float that undoes the scaling.
#define CM_FIXED_LENGTH 32000.F

CM_INLINE size_t cm_fixed_pairs(size_t k)
{
    return cm_divide_up(k, 2);
}

CM_INLINE cm_vec cm_fixed_unit(cm_vec squares)
{
    return cm_sqrt(squares + 1e-30F) * (1 / CM_FIXED_LENGTH);
}

CM_INLINE cm_vec cm_fixed_pair(cm_vec low, cm_vec high)
{
    return (cm_vec)(((cm_uvec)(low + CM_ROUNDER) & 0xFFFF) | (cm_uvec)(high + CM_ROUNDER) << 16);
}

// The lanes of two vectors taken in turn, from lane `at` of each.
#define ZIP_2(at) (at), (at) + CM_LANES
#define ZIP_4(at) ZIP_2(at), ZIP_2((at) + 1)
#define ZIP_8(at) ZIP_4(at), ZIP_4((at) + 2)
#define ZIP_16(at) ZIP_8(at), ZIP_8((at) + 4)
#define ZIP(at) CM_JOIN(ZIP, CM_LANES)(at)

// Interleaving the two halves of a square, log2(side) times over, transposes it.
CM_INLINE void cm_transpose_lanes(const float *from, size_t from_stride, float *to,
                                  size_t to_stride)
{
    cm_vec rows[CM_LANES], zipped[CM_LANES];
    CM_UNROLL
    for (int i = 0; i < CM_LANES; i++)
        rows[i] = cm_load(from + i * from_stride);
    CM_UNROLL
    for (int round = 1; round < CM_LANES; round *= 2) {
        CM_UNROLL
        for (int i = 0; i < CM_LANES / 2; i++) {
            const cm_vec upper = rows[i], lower = rows[i + CM_LANES / 2];
            zipped[2 * i] = __builtin_shufflevector(upper, lower, ZIP(0));
            zipped[2 * i + 1] = __builtin_shufflevector(upper, lower, ZIP(CM_LANES / 2));
        }
        CM_UNROLL
        for (int i = 0; i < CM_LANES; i++)
            rows[i] = zipped[i];
    }
    CM_UNROLL
    for (int i = 0; i < CM_LANES; i++)
        cm_store(to + i * to_stride, rows[i]);
}
