#include "tensor/layout_lanes.h"

void cm_kernel(cm_transpose)(const float *from, size_t rows, size_t columns, float *to)
{
    for (size_t i = 0; i < rows; i += CM_LANES)
        for (size_t j = 0; j < columns; j += CM_LANES)
            cm_transpose_lanes(from + i * columns + j, columns, to + j * rows + i, rows);
}

void cm_kernel(cm_make_panels)(const float *from, size_t rows, size_t columns, float *to)
{
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < columns; j += CM_LANES)
            cm_store(to + cm_in_panels(i, j, rows, columns), cm_load(from + i * columns + j));
}

void cm_kernel(cm_fix_panels)(const float *from, size_t rows, size_t used_rows, size_t columns,
                              float *to)
{
    const size_t pairs = cm_fixed_pairs(used_rows);
    for (size_t j = 0; j < columns; j += CM_LANES) {
        cm_vec squares = {0};
        for (size_t i = 0; i < 2 * pairs; i++) {
            const cm_vec value = cm_load(from + cm_in_panels(i, j, rows, columns));
            squares += value * value;
        }
        const cm_vec unit = cm_fixed_unit(squares);
        for (size_t i = 0; i < pairs; i++)
            cm_store(
                to + cm_in_panels(i, j, pairs + 1, columns),
                cm_fixed_pair(cm_load(from + cm_in_panels(i, j, rows, columns)) / unit,
                              cm_load(from + cm_in_panels(pairs + i, j, rows, columns)) / unit));
        cm_store(to + cm_in_panels(pairs, j, pairs + 1, columns), unit);
    }
}
