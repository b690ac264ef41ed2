// A learned smooth function: each output is a sparse sum of basis functions of the variables.
//
// Term 0 is the constant 1, the variables follow, and each later term is a basis function of those
// before it. Every output also has a plain linear fit, which takes over where the nonlinear one
// cannot be trusted.
#pragma once

#include "core/random.h"
#include "ddc/archive.h"
#include "tensor/dispatch.h"

enum {
    CM_MOST_FACTORS = 8,
    CM_MOST_BASES = 1024,
    CM_QUAD = 4 // rows of doubles are padded to this many
};

typedef double cm_quad __attribute__((vector_size(CM_QUAD * 8), aligned(8), may_alias));

/** All but the first are units, on the offsets o = gain (variable - centre) of their factors. */
enum {
    CM_BASIS_PRODUCT,  // of two earlier terms
    CM_BASIS_RIDGE,    // s / sqrt(1 + s^2), where s is the sum of the offsets
    CM_BASIS_RADIAL,   // 1 / (1 + |o|^2)
    CM_BASIS_DISTANCE, // sqrt(1 + |o|^2), which at large gains is the range of a landmark
    CM_BASIS_DIRECTION // o[lead] / sqrt(1 + |o|^2), and likewise a cosine of its bearing
};

typedef struct {
    int64_t kind, arity, factors[CM_MOST_FACTORS], lead;
} cm_basis;

typedef struct {
    double gains[CM_MOST_FACTORS], centres[CM_MOST_FACTORS];
} cm_basis_shape;

typedef struct {
    size_t variables, outputs, basis_count, weight_count;
    cm_basis *bases;
    cm_basis_shape *shapes;
    int64_t *starts; // of the weights of each output's linear fit, then of each one's own fit
    int64_t *terms;  // that the weights multiply
    double *weights;
    double *low, *high; // of each variable; equal if no basis function reads it
} cm_expansion;

static inline size_t cm_term_count(const cm_expansion *expansion)
{
    return 1 + expansion->variables + expansion->basis_count;
}

/** Values, each with a gradient of `width` numbers: a multiple of CM_QUAD, which may be 0. */
typedef struct {
    double *values, *gradients;
    size_t width;
} cm_jets;

static inline cm_jets cm_jets_create(size_t count, size_t width, cm_arena *arena)
{
    return (cm_jets){CM_NEW(arena, double, count), CM_NEW(arena, double, (count * width)), width};
}

/**
 * Write the basis functions after the variables in `terms`, whose first gradient is 0; then the
 * outputs, which are `linear_share` of the linear fit and the rest of their own.
 */
typedef void cm_expansion_apply_kernel(const cm_expansion *expansion, double linear_share,
                                       const cm_jets *terms, const cm_jets *outputs);
CM_DECLARE_KERNEL(cm_expansion_apply_kernel, cm_expansion_apply);

/** How far the variables lie outside what the basis functions were fitted on, in its own widths. */
static inline double cm_expansion_excess(const cm_expansion *expansion, const double *variables)
{
    double excess = 0;
    for (size_t j = 0; expansion->basis_count && j < expansion->variables; j++) {
        const double low = expansion->low[j], high = expansion->high[j];
        const double beyond = CM_MAX(low - variables[j], variables[j] - high);
        if (beyond > 0 && low < high)
            excess = fmax(excess, beyond / (high - low));
    }
    return excess;
}

/** At this excess a quadratic's departure from its tangent is about that from the linear fit. */
#define CM_TRUSTED_EXCESS 0.2

/** An expansion's error at an excess, in squared errors of its linear fit; at most 1. */
static inline double cm_extrapolation_error(double excess)
{
    const double part = CM_CLAMP(excess / CM_TRUSTED_EXCESS, 0, 1), square = part * part;
    return square * square;
}

/** The linear fit takes over once it can be no worse. */
static inline double cm_linear_share(double excess)
{
    return cm_extrapolation_error(excess - CM_TRUSTED_EXCESS);
}

void cm_expansion_archive(cm_expansion *expansion, const char *part, cm_archive *archive);

/** How far to search for basis functions. */
typedef enum {
    CM_EFFORT_LINEAR,
    CM_EFFORT_SKETCH, // for a few terms, with no target taken for an outlier
    CM_EFFORT_TRIAL,
    CM_EFFORT_FAINT, // for the expectations of noisy targets, with none taken for an outlier
    CM_EFFORT_FULL
} cm_effort;

/** Examples in the order of time. A target may be NaN. */
typedef struct {
    size_t count, variables, outputs;
    const double *inputs, *targets;
    // Unless NULL, the size of 1 in the caller's units. A linear weight that cannot be told from a
    // whole number in those is made one, so that it holds however far it is extrapolated.
    const double *variable_units, *output_units;
    cm_effort effort;
} cm_examples;

/** The arrays come from `arena`. Can be cancelled. */
cogmap_status cm_expansion_fit(cogmap_context *context, const cm_examples *examples,
                               cm_random random, cm_arena *arena, cm_expansion *expansion,
                               cogmap_error *error);
