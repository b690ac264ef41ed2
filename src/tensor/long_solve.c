// LAPACK cannot be interrupted, so a large system is eliminated a band of rows at a time.
#include "tensor/long_solve.h"

#include <string.h>

#include "tensor/linalg.h"

enum {
    MOST_AT_ONCE = 2048, // equations, which take about a tenth of a second
    BAND = 256
};

// Part of a matrix.
typedef struct {
    double *first;
    size_t rows, columns, stride;
} block;

// BLAS is given contiguous copies, for which each of these has room.
typedef struct {
    const cogmap_context *context;
    size_t n, columns;
    double *a, *b;
    double *left, *right, *product, *solved;
} elimination;

static void copy(block from, block to)
{
    for (size_t i = 0; i < from.rows; i++)
        memcpy(to.first + i * to.stride, from.first + i * from.stride,
               from.columns * sizeof(double));
}

static double *pack(block from, double *room)
{
    copy(from, (block){room, from.rows, from.columns, from.columns});
    return room;
}

// to -= op(left) right
static void subtract_product(const elimination *job, cm_orientation left_is, block left,
                             block right, block to)
{
    cm_matmul(left_is, CM_AS_IS, to.rows, to.columns, right.rows, pack(left, job->left),
              pack(right, job->right), 0, job->product);
    for (size_t i = 0; i < to.rows; i++)
        for (size_t j = 0; j < to.columns; j++)
            to.first[i * to.stride + j] -= job->product[i * to.columns + j];
}

static block of_a(const elimination *job, size_t row, size_t column, size_t columns)
{
    return (block){job->a + row * job->n + column, CM_MIN(BAND, job->n - row), columns, job->n};
}

static block of_b(const elimination *job, size_t row, size_t rows)
{
    return (block){job->b + row * job->columns, rows, job->columns, job->columns};
}

// Divide a band by its diagonal block, and take it out of the upper triangle below it.
static cogmap_status eliminate(const elimination *job, size_t top, double ridge,
                               cogmap_error *error)
{
    const size_t rows = CM_MIN(BAND, job->n - top), end = top + rows, rest = job->n - end;
    const size_t width = rest + job->columns;
    const block solved_a = {job->solved, rows, rest, width};
    const block solved_b = {job->solved + rest, rows, job->columns, width};
    copy(of_a(job, top, end, rest), solved_a);
    copy(of_b(job, top, rows), solved_b);
    CM_TRY(cm_solve_ridge(rows, width, pack(of_a(job, top, top, rows), job->left), ridge,
                          job->solved, error));

    for (size_t row = end; row < job->n; row += BAND) {
        CM_TRY(cm_check_cancelled(job->context, error));
        const block lower = of_a(job, row, row, job->n - row);
        const block coupling = of_a(job, top, row, lower.rows);
        const block onwards = {job->solved + (row - end), rows, lower.columns, width};
        subtract_product(job, CM_TRANSPOSED, coupling, onwards, lower);
        subtract_product(job, CM_TRANSPOSED, coupling, solved_b, of_b(job, row, lower.rows));
    }
    copy(solved_a, of_a(job, top, end, rest));
    copy(solved_b, of_b(job, top, rows));
    return COGMAP_OK;
}

static void substitute_back(const elimination *job)
{
    for (size_t end = (job->n - 1) / BAND * BAND; end > 0; end -= BAND)
        subtract_product(job, CM_AS_IS, of_a(job, end - BAND, end, job->n - end),
                         of_b(job, end, job->n - end), of_b(job, end - BAND, BAND));
}

cogmap_status cm_long_solve(const cogmap_context *context, size_t n, size_t columns, double *a,
                            double ridge, double *b, cogmap_error *error)
{
    if (n <= MOST_AT_ONCE)
        return cm_solve_ridge(n, columns, a, ridge, b, error);

    CM_SCRATCH(arena);
    const size_t band_size = BAND * (n + columns);
    const elimination job = {.context = context,
                             .n = n,
                             .columns = columns,
                             .a = a,
                             .b = b,
                             .left = CM_NEW(arena, double, band_size),
                             .right = CM_NEW(arena, double, CM_MAX(band_size, n * columns)),
                             .product = CM_NEW(arena, double, band_size),
                             .solved = CM_NEW(arena, double, band_size)};
    CM_TRY(cm_arena_check(arena, error));
    for (size_t top = 0; top < n; top += BAND)
        CM_TRY(eliminate(&job, top, ridge, error));
    substitute_back(&job);
    return COGMAP_OK;
}
