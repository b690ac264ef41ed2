// Stepwise regression, from sums of products. A term earns its place by its squared t statistic.
#pragma once

#include "core/arena.h"

enum {
    CM_MOST_SELECTED = 80
};

/** Normal equations. The Gram matrix is symmetric. */
typedef struct {
    size_t terms;
    double *gram, *cross; // of the terms with each other, and with the target
    double squares, rows; // of the target
} cm_normal_equations;

/**
 * List the terms that forward selection takes, at most CM_MOST_SELECTED, and return how many.
 * `scratch` has room for (CM_MOST_SELECTED + 2) x terms numbers.
 */
size_t cm_select_forward(const cm_normal_equations *equations, size_t most, double *scratch,
                         size_t *selected);

/**
 * Solve for the weights, and by backward elimination fix at 0 each that the data cannot tell from
 * it. Unless `units` is NULL, a weight may be fixed at any whole number of its unit. Destroys the
 * equations.
 */
cogmap_status cm_eliminate_backward(cm_normal_equations *equations, const double *units,
                                    double *weights, cogmap_error *error);
