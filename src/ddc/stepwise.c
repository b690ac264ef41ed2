#include "ddc/stepwise.h"

#include <string.h>

#include "tensor/linalg.h"

#define LEAST_PIVOT 1e-10 // of a term's own sum of squares
#define LEAST_ERROR 1e-13 // of the target's: what rounding leaves of a perfect fit
#define RELATIVE_RIDGE 1e-13
#define WHOLE_ERROR 0.05 // a weight must be known this well, in its unit, to be made a whole number

// What a term must take from the sum of squared errors: a little more than Schwarz's criterion
// asks.
static double least_gain(const cm_normal_equations *equations, double errors)
{
    return 1.4 * log(equations->rows + 1) * fmax(errors, LEAST_ERROR * equations->squares) /
           fmax(equations->rows, 1);
}

size_t cm_select_forward(const cm_normal_equations *equations, size_t most, double *scratch,
                         size_t *selected)
{
    // Each term's squares, and its products with the target, less what the selected terms explain.
    const size_t n = equations->terms;
    double *squares = scratch, *cross = scratch + n, *factor = scratch + 2 * n;
    double errors = equations->squares;
    for (size_t i = 0; i < n; i++) {
        squares[i] = equations->gram[i * n + i];
        cross[i] = equations->cross[i];
    }
    for (size_t count = 0; count < most; count++) {
        size_t best = 0; // the constant comes first, whatever it gains
        double gain = 0;
        for (size_t i = 1; count && i < n; i++)
            if (squares[i] > LEAST_PIVOT * equations->gram[i * n + i] &&
                cross[i] * cross[i] > gain * squares[i]) {
                gain = cross[i] * cross[i] / squares[i];
                best = i;
            }
        // A term that gains little may yet let the next ones gain much, so this stops late.
        if (count && gain <= least_gain(equations, errors) / 2)
            return count;
        selected[count] = best;

        double *restrict row = factor + count * n;
        memcpy(row, equations->gram + best * n, n * sizeof *row);
        for (const double *earlier = factor; earlier < row; earlier += n)
            for (size_t i = 0; i < n; i++)
                row[i] -= earlier[best] * earlier[i];
        const double inverse = 1 / sqrt(squares[best]), explained = cross[best] * inverse;
        for (size_t i = 0; i < n; i++) {
            row[i] *= inverse;
            squares[i] -= row[i] * row[i];
            cross[i] -= row[i] * explained;
        }
        errors -= explained * explained;
    }
    return most;
}

// Hold one weight at a value, and move the others to suit.
static void fix_weight(size_t n, double *inverse, size_t fixed, double value, double *weights)
{
    double *row = inverse + fixed * n;
    for (size_t i = 0; i < n; i++) {
        const double share = row[i] / row[fixed];
        if (i == fixed || inverse[i * n + i] == 0)
            continue;
        weights[i] -= share * (weights[fixed] - value);
        for (size_t j = 0; j < n; j++)
            inverse[i * n + j] -= share * row[j];
    }
    weights[fixed] = value;
    row[fixed] = 0;
}

cogmap_status cm_eliminate_backward(cm_normal_equations *equations, const double *units,
                                    double *weights, cogmap_error *error)
{
    const size_t n = equations->terms;
    CM_SCRATCH(arena);
    double *inverse = CM_NEW(arena, double, (n + 1) * n),
           *solved = CM_NEW(arena, double, (n + 1) * n);
    CM_TRY(cm_arena_check(arena, error));
    for (size_t i = 0; i < n; i++) {
        equations->gram[i * n + i] += RELATIVE_RIDGE * (equations->gram[i * n + i] + 1);
        solved[i * (n + 1) + i] = 1;
        solved[i * (n + 1) + n] = equations->cross[i];
    }
    CM_TRY(cm_solve(n, n + 1, equations->gram, solved, error));
    double errors = equations->squares;
    for (size_t i = 0; i < n; i++) {
        memcpy(inverse + i * n, solved + i * (n + 1), n * sizeof *inverse);
        weights[i] = solved[i * (n + 1) + n];
        errors -= weights[i] * equations->cross[i];
    }

    const double threshold = least_gain(equations, errors);
    for (;;) {
        size_t weakest = n;
        double least = threshold, simplest = 0;
        for (size_t i = 0; i < n; i++) {
            const double variance = inverse[i * n + i], unit = units ? units[i] : 0;
            const bool is_sharp = variance * errors < pow(WHOLE_ERROR * unit, 2) * equations->rows;
            const double value = is_sharp && unit > 0 ? unit * round(weights[i] / unit) : 0;
            if (variance > 0 && pow(weights[i] - value, 2) <= least * variance) {
                least = pow(weights[i] - value, 2) / variance;
                weakest = i;
                simplest = value;
            }
        }
        if (weakest == n)
            return COGMAP_OK;
        fix_weight(n, inverse, weakest, simplest, weights);
    }
}
