#include "tensor/gemm.h"

#include "tensor/simd.h"

enum {
    MOST_ROWS = 8,
    MOST_VECTORS = 4
};

CM_INLINE void run_errand(cm_errand *errand, size_t multiply_adds)
{
    if (!errand || !errand->count)
        return;
    const size_t run = errand->count - 1, due = (errand->pace * multiply_adds >> 16) + 1;
    const size_t lines = CM_MIN(due, errand->runs[run].lines);
    const char *next = errand->runs[run].next;
    for (size_t line = 0; line < lines; line++)
        __builtin_prefetch(next + line * CM_LINE, 0, 2);
    errand->runs[run].next += lines * CM_LINE;
    errand->runs[run].lines -= lines;
    errand->count -= errand->runs[run].lines == 0;
}

// One block of c, held in registers. The last three arguments are constants once inlined.
CM_INLINE void multiply_block(const cm_product *p, size_t row, size_t column, const int rows,
                              const int vectors, const bool transposed)
{
    const size_t a_row = transposed ? 1 : p->a_stride, a_step = transposed ? p->a_stride : 1;
    const size_t b_stride = p->b_stride, c_stride = p->c_stride;
    const float *a = p->a + row * a_row, *b = p->b + column;
    float *c = p->c + row * c_stride + column;
    const bool accumulate = p->accumulate;
    run_errand(p->errand, p->k * rows * vectors * CM_LANES);
    cm_vec sums[MOST_ROWS][MOST_VECTORS];
    CM_UNROLL
    for (int i = 0; i < rows; i++) {
        CM_UNROLL
        for (int j = 0; j < vectors; j++)
            sums[i][j] = (cm_vec){0};
    }
    for (size_t left = p->k; left; left--, a += a_step, b += b_stride) {
        CM_UNROLL
        for (int i = 0; i < rows; i++) {
            CM_UNROLL
            for (int j = 0; j < vectors; j++)
                sums[i][j] += a[i * a_row] * cm_load(b + j * CM_LANES);
        }
    }
    CM_UNROLL
    for (int i = 0; i < rows; i++) {
        CM_UNROLL
        for (int j = 0; j < vectors; j++) {
            float *to = c + i * c_stride + j * CM_LANES;
            cm_store(to, accumulate ? sums[i][j] + cm_load(to) : sums[i][j]);
        }
    }
}

CM_INLINE void multiply_panel(const cm_product *p, size_t column, const int rows, const int vectors,
                              const bool transposed)
{
    size_t row = 0;
    for (; row + rows <= p->m; row += rows)
        multiply_block(p, row, column, rows, vectors, transposed);
    if (row + 4 <= p->m) {
        multiply_block(p, row, column, 4, vectors, transposed);
        row += 4;
    }
    if (row + 2 <= p->m) {
        multiply_block(p, row, column, 2, vectors, transposed);
        row += 2;
    }
    if (row < p->m)
        multiply_block(p, row, column, 1, vectors, transposed);
}

CM_INLINE void multiply(const cm_product *p, const bool transposed)
{
    size_t column = 0;
    if (CM_REGISTERS == 32)
        for (; column + 4 * CM_LANES <= p->n; column += 4 * CM_LANES)
            multiply_panel(p, column, 6, 4, transposed);
    for (; column + 2 * CM_LANES <= p->n; column += 2 * CM_LANES)
        multiply_panel(p, column, CM_REGISTERS == 32 ? 8 : 6, 2, transposed);
    if (CM_LANES == CM_PADDING && column < p->n)
        multiply_panel(p, column, 8, 1, transposed);
}

void CM_KERNEL(cm_gemm)(const cm_product *product)
{
    if (product->a_transposed)
        multiply(product, true);
    else
        multiply(product, false);
}

#if CM_LANES == 16
#define ZIP(at)                                                                              \
    at, at + 16, at + 1, at + 17, at + 2, at + 18, at + 3, at + 19, at + 4, at + 20, at + 5, \
        at + 21, at + 6, at + 22, at + 7, at + 23
#elif CM_LANES == 8
#define ZIP(at) at, at + 8, at + 1, at + 9, at + 2, at + 10, at + 3, at + 11
#else
#define ZIP(at) at, at + 4, at + 1, at + 5
#endif

// Interleaving the two halves of a square, log2(side) times over, transposes it.
CM_INLINE void transpose_square(const float *from, size_t from_stride, float *to, size_t to_stride)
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

void CM_KERNEL(cm_transpose)(const float *from, size_t rows, size_t columns, float *to)
{
    for (size_t i = 0; i < rows; i += CM_LANES)
        for (size_t j = 0; j < columns; j += CM_LANES)
            transpose_square(from + i * columns + j, columns, to + j * rows + i, rows);
}
