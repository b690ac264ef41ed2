#include "ddc/regression.h"

#include <string.h>

#include "tensor/gemm.h"
#include "tensor/long_solve.h"

// Keeps the equations positive definite despite the rounding in the sums. Terms that hardly vary
// round the same way each time, and need more.
#define DAMPING 1e-5

enum {
    BATCH_ROWS = 96,
    BAND = 48 // rows of the Gram matrix that are summed together, from their diagonal on
};

cm_accumulator cm_accumulator_create(cm_isa isa, size_t terms, size_t width, cm_arena *arena)
{
    // An odd number of cache lines, so that a column's rows do not share a set of the cache.
    const size_t stride = (cm_padded(terms) + width) | CM_PADDING;
    return (cm_accumulator){.isa = isa,
                            .terms = terms,
                            .width = width,
                            .stride = stride,
                            .rows = CM_NEW(arena, float, cm_times(BATCH_ROWS, stride)),
                            .sums = CM_NEW(arena, float, cm_times(terms, stride))};
}

void cm_accumulator_flush(cm_accumulator *accumulator)
{
    const size_t residuals = cm_padded(accumulator->terms), stride = accumulator->stride;
    for (size_t row = 0; accumulator->waiting && row < accumulator->terms; row += BAND) {
        const size_t column = accumulator->skips_gram ? residuals : row;
        const cm_product product = {
            .m = CM_MIN(BAND, accumulator->terms - row),
            .n = residuals + accumulator->width - column,
            .k = accumulator->waiting,
            .a = accumulator->rows + row,
            .b = accumulator->rows + column,
            .c = accumulator->sums + row * stride + column,
            .a_stride = stride,
            .b_stride = stride,
            .c_stride = stride,
            .a_transposed = true,
            .accumulate = true,
        };
        cm_dispatch(accumulator->isa, cm_gemm)(&product);
    }
    accumulator->waiting = 0;
}

cm_accumulator_row cm_accumulator_add(cm_accumulator *accumulator)
{
    if (accumulator->waiting == BATCH_ROWS)
        cm_accumulator_flush(accumulator);
    accumulator->count++;
    float *row = accumulator->rows + accumulator->waiting++ * accumulator->stride;
    return (cm_accumulator_row){row, row + cm_padded(accumulator->terms)};
}

cm_regression cm_regression_create(size_t terms, size_t width, cm_arena *arena)
{
    return (cm_regression){.terms = terms,
                           .width = width,
                           .gram = CM_NEW(arena, double, cm_times(terms, terms)),
                           .cross = CM_NEW(arena, double, cm_times(terms, width)),
                           .penalties = CM_NEW(arena, double, terms),
                           .factor = CM_NEW(arena, double, cm_times(terms, terms)),
                           .change = CM_NEW(arena, double, cm_times(terms, width))};
}

static void drain(float *restrict from, size_t count, double *restrict to)
{
    for (size_t i = 0; i < count; i++) {
        to[i] += from[i];
        from[i] = 0;
    }
}

void cm_regression_absorb(cm_regression *regression, cm_accumulator *accumulator)
{
    const size_t n = regression->terms, width = regression->width;
    cm_accumulator_flush(accumulator);
    for (size_t i = 0; i < n; i++) {
        float *sums = accumulator->sums + i * accumulator->stride;
        drain(sums + i, accumulator->skips_gram ? 0 : n - i, regression->gram + i * n + i);
        drain(sums + cm_padded(n), width, regression->cross + i * width);
    }
    regression->gram_count += accumulator->skips_gram ? 0 : (double)accumulator->count;
    regression->cross_count += (double)accumulator->count;
    accumulator->count = 0;
}

// The weights already fit the earlier rows, so only the new rows, and their share of the penalty,
// pull on them.
static cogmap_status find_change(const cogmap_context *context, cm_regression *regression,
                                 const float *weights, double damping, cogmap_error *error)
{
    const size_t n = regression->terms, width = regression->width;
    for (size_t i = 0; i < n; i++) {
        const double penalty = regression->penalties[i];
        double *row = regression->factor + i * n;
        memcpy(row + i, regression->gram + i * n + i, (n - i) * sizeof *row);
        row[i] += damping * row[i] + (penalty + damping / 10) * (regression->gram_count + 1);
        for (size_t at = i * width; at < (i + 1) * width; at++)
            regression->change[at] =
                regression->cross[at] - penalty * regression->cross_count * weights[at];
    }
    return cm_long_solve(context, n, width, regression->factor, 0, regression->change, error);
}

cogmap_status cm_regression_solve(const cogmap_context *context, cm_regression *regression,
                                  double keep, float *weights, cogmap_error *error)
{
    const size_t n = regression->terms;
    const cogmap_status status = find_change(context, regression, weights, DAMPING, NULL);
    if (status == COGMAP_ERROR_MEMORY)
        return CM_OUT_OF_MEMORY(error);
    if (status == COGMAP_ERROR_CANCELLED)
        return CM_FAIL(error, status, "cancelled");
    if (status != COGMAP_OK)
        CM_TRY(find_change(context, regression, weights, 300 * DAMPING, error));

    for (size_t at = 0; at < n * regression->width; at++) {
        weights[at] += (float)regression->change[at];
        regression->cross[at] = 0;
    }
    for (size_t i = 0; i < n; i++)
        for (size_t j = i; j < n; j++)
            regression->gram[i * n + j] *= keep;
    regression->gram_count *= keep;
    regression->cross_count = 0;
    return COGMAP_OK;
}
