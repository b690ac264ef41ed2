#include "ddc/pursuit.h"

#include <string.h>

#include "tensor/linalg.h"

#define SETTLED 1e-4        // of the squared error: a step that gains less is the last
#define LONGEST_STEP 1.0    // of a centre, or of a gain's logarithm
#define SHARPEST_RIDGE 30.0 // beyond which a filter would see steps, not slopes
#define SHARPEST_LANDMARK 1e3

enum {
    MOST_STEPS = 20,
    MOST_TERMS = 1 + 2 * CM_MOST_FACTORS,
    MOST_PARAMETERS = 1 + 3 * CM_MOST_FACTORS
};

typedef struct {
    cm_basis_shape shape;
    double weights[1 + CM_MOST_FACTORS]; // of the constant, and then of the family
} guess;

// Write a row for each example: the derivatives of the fit by the weights, the centres and the log
// gains, and then the residual. A unit depends on a centre and a gain only through their offset.
static void differentiate(cm_isa isa, cm_pursuit data, const cm_basis *basis, guess *g,
                          double *rows)
{
    const size_t arity = (size_t)basis->arity, family = cm_family_size(basis),
                 width = cm_round_up(arity, CM_QUAD);
    cm_basis bases[CM_MOST_FACTORS];
    cm_basis_shape shapes[CM_MOST_FACTORS];
    int64_t starts[] = {0, 0, 1 + (int64_t)family}, terms[1 + CM_MOST_FACTORS] = {0};
    double values[MOST_TERMS] = {1}, gradients[MOST_TERMS * CM_MOST_FACTORS] = {0}, fit,
           slopes[CM_MOST_FACTORS];
    for (size_t i = 0; i < arity; i++) {
        bases[i] = (cm_basis){basis->kind, basis->arity, {1, 2, 3, 4, 5, 6, 7, 8}, (int64_t)i};
        shapes[i] = g->shape;
        terms[1 + i] = (int64_t)(1 + arity + i);
        gradients[(1 + i) * width + i] = 1;
    }
    const cm_expansion expansion = {arity,  1,     family,     1 + family, bases, shapes,
                                    starts, terms, g->weights, NULL,       NULL};
    for (size_t n = 0; n < data.rows; n++) {
        for (size_t i = 0; i < arity; i++)
            values[1 + i] = data.terms[n * data.stride + basis->factors[i]];
        cm_dispatch(isa, cm_expansion_apply)(&expansion, 0, &(cm_jets){values, gradients, width},
                                             &(cm_jets){&fit, slopes, width});
        for (size_t i = 0; i <= family; i++)
            *rows++ = values[terms[i]];
        for (size_t i = 0; i < arity; i++) {
            *rows++ = -slopes[i];
            *rows++ = slopes[i] * (values[1 + i] - g->shape.centres[i]);
        }
        *rows++ = data.targets[n] - fit;
    }
}

// `sums` are the products of those rows' columns. False if they leave the step undetermined.
static bool take_step(const cm_basis *basis, const double *sums, double damping, guess *g)
{
    const size_t weights = 1 + cm_family_size(basis), count = weights + 2 * (size_t)basis->arity;
    const double sharpest = basis->kind >= CM_BASIS_DISTANCE ? SHARPEST_LANDMARK : SHARPEST_RIDGE;
    double matrix[MOST_PARAMETERS * MOST_PARAMETERS], step[MOST_PARAMETERS], longest = LONGEST_STEP;
    for (size_t i = 0; i < count; i++) {
        memcpy(matrix + i * count, sums + i * (count + 1), count * sizeof *sums);
        matrix[i * count + i] *= 1 + damping;
        step[i] = sums[i * (count + 1) + count];
    }
    if (cm_solve_ridge(count, 1, matrix, 1e-9, step, NULL) != COGMAP_OK)
        return false;
    for (size_t i = weights; i < count; i++)
        longest = fmax(longest, fabs(step[i]));
    for (size_t i = 0; i < weights; i++)
        g->weights[i] += step[i] * LONGEST_STEP / longest;
    for (int64_t i = 0; i < basis->arity; i++) {
        const double *change = step + weights + 2 * i;
        g->shape.centres[i] += change[0] * LONGEST_STEP / longest;
        g->shape.gains[i] = CM_CLAMP(g->shape.gains[i] * exp(change[1] * LONGEST_STEP / longest),
                                     -sharpest, sharpest);
    }
    return true;
}

cogmap_status cm_pursue(cm_isa isa, cm_pursuit data, const cm_basis *basis, cm_basis_shape *shape,
                        cogmap_error *error)
{
    const size_t columns = 2 + cm_family_size(basis) + 2 * (size_t)basis->arity,
                 last = columns * columns - 1;
    CM_SCRATCH(arena);
    double *rows = CM_NEW(arena, double, (data.rows * columns)), damping = 1e-3;
    double *sums = CM_NEW(arena, double, last + 1), *best_sums = CM_NEW(arena, double, last + 1);
    CM_TRY(cm_arena_check(arena, error));
    guess best = {*shape, {0}}, tried = best;
    for (int step = 0; step < MOST_STEPS; step++) {
        differentiate(isa, data, basis, &tried, rows);
        cm_gram(data.rows, columns, rows, 0, sums);
        const double gain = step ? 1 - sums[last] / best_sums[last] : 1;
        if (gain > 0) {
            best = tried;
            memcpy(best_sums, sums, (last + 1) * sizeof *sums);
        }
        damping *= gain > 0 ? 0.2 : 10;
        tried = best;
        if ((gain > 0 && gain < SETTLED && step > 1) ||
            !take_step(basis, best_sums, damping, &tried))
            break;
    }
    *shape = best.shape;
    return COGMAP_OK;
}
