// Recursive ridge regression, which is fed the residuals of the weights that it has so far. Sums of
// products are taken in single precision, and each solution mends the rounding in those before it.
#pragma once

#include "core/context.h"

/** One thread's sums over rows of terms and residuals. */
typedef struct {
    cm_isa isa;
    size_t terms, width; // the shape of the weights
    size_t stride, waiting, count;
    float *rows, *sums;
    bool skips_gram; // the terms repeat those of an earlier pass
} cm_accumulator;

cm_accumulator cm_accumulator_create(cm_isa isa, size_t terms, size_t width, cm_arena *arena);

/** The caller writes the terms, which may overrun as kernels do, and then the residuals. */
typedef struct {
    float *terms, *residuals;
} cm_accumulator_row;

cm_accumulator_row cm_accumulator_add(cm_accumulator *accumulator);

/** Sum the rows that are waiting, so that absorbing them does not have to. */
void cm_accumulator_flush(cm_accumulator *accumulator);

typedef struct {
    size_t terms, width;
    double *gram, *cross; // terms x terms, of which the upper triangle; terms x width
    double gram_count, cross_count;
    double *penalties; // the caller's: for each term, beside its mean square
    double *factor, *change;
} cm_regression;

cm_regression cm_regression_create(size_t terms, size_t width, cm_arena *arena);

/** Take in an accumulator and empty it. */
void cm_regression_absorb(cm_regression *regression, cm_accumulator *accumulator);

static inline double cm_regression_mean_square(const cm_regression *regression, size_t term)
{
    return regression->gram[term * regression->terms + term] / fmax(regression->gram_count, 1);
}

/**
 * Move the weights to the solution for all rows so far, and then weigh those rows by `keep` against
 * the ones to come.
 */
cogmap_status cm_regression_solve(const cogmap_context *context, cm_regression *regression,
                                  double keep, float *weights, cogmap_error *error);
