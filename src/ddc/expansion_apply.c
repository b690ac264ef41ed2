// An expansion's values and gradients, by forward differentiation.
#include "ddc/expansion.h"
#include "tensor/simd.h"

// In all of these `quads`, the gradients' width, is a constant once inlined, unless it is large.

CM_INLINE double unit_jet(const cm_basis *basis, const cm_basis_shape *shape, const double *values,
                          const cm_quad *gradients, cm_quad *gradient, const size_t quads,
                          const int64_t arity)
{
    const bool is_ridge = basis->kind == CM_BASIS_RIDGE;
    double slopes[CM_MOST_FACTORS], sum = 0;
    for (int64_t i = 0; i < arity; i++) {
        const double offset = shape->gains[i] * (values[basis->factors[i]] - shape->centres[i]);
        sum += is_ridge ? offset : offset * offset;
        slopes[i] = is_ridge ? shape->gains[i] : offset * shape->gains[i];
    }

    // The gradient is `slope` times the sum of those slopes, and `lead_slope` along the lead.
    const double square = 1 + (is_ridge ? sum * sum : sum);
    double value = 1 / square, slope = -2 * value * value, lead_slope = 0;
    if (basis->kind != CM_BASIS_RADIAL) {
        const double root = sqrt(square), inverse = root * value;
        const double lead = values[basis->factors[basis->lead]] - shape->centres[basis->lead];
        const bool is_distance = basis->kind == CM_BASIS_DISTANCE;
        lead_slope = basis->kind == CM_BASIS_DIRECTION ? shape->gains[basis->lead] * inverse : 0;
        slope = is_ridge ? inverse * value : is_distance ? inverse : -lead * lead_slope * value;
        value = is_ridge ? sum * inverse : is_distance ? root : lead * lead_slope;
    }
    for (size_t q = 0; q < quads; q++) {
        cm_quad total = {0};
        for (int64_t i = 0; i < arity; i++)
            total += slopes[i] * gradients[basis->factors[i] * quads + q];
        gradient[q] =
            slope * total + lead_slope * gradients[basis->factors[basis->lead] * quads + q];
    }
    return value;
}

CM_INLINE void write_bases(const cm_expansion *expansion, double *restrict values,
                           cm_quad *restrict gradients, const size_t quads)
{
    const cm_basis *bases = expansion->bases;
    const size_t count = expansion->basis_count;
    for (size_t k = 0, term = 1 + expansion->variables; k < count; k++, term++) {
        cm_quad *gradient = gradients + term * quads;
        if (bases[k].kind != CM_BASIS_PRODUCT) {
            const cm_basis_shape *shape = &expansion->shapes[k];
            values[term] = bases[k].arity == 2 // most are in a plane
                               ? unit_jet(&bases[k], shape, values, gradients, gradient, quads, 2)
                               : unit_jet(&bases[k], shape, values, gradients, gradient, quads,
                                          bases[k].arity);
            continue;
        }
        const size_t a = bases[k].factors[0], b = bases[k].factors[1];
        const double x = values[a], y = values[b];
        for (size_t q = 0; q < quads; q++)
            gradient[q] = x * gradients[b * quads + q] + y * gradients[a * quads + q];
        values[term] = x * y;
    }
}

enum {
    BLOCK = 4 // quads of an output's gradient that are summed at once, in registers
};

// Add to `count` quads of one output's gradient, from quad `first`, and to its value with those.
CM_INLINE void add_block(const cm_expansion *expansion, const int64_t *start, double share,
                         const cm_jets *terms, const size_t quads, size_t first, const size_t count,
                         const bool keep, double *value, cm_quad *gradient)
{
    const cm_quad *gradients = (const cm_quad *)terms->gradients + first;
    cm_quad sums[BLOCK];
    double sum = keep ? *value : 0;
    for (size_t q = 0; q < count; q++)
        sums[q] = keep ? gradient[first + q] : (cm_quad){0};
    for (int64_t i = start[0]; i < start[1]; i++) {
        const double weight = share * expansion->weights[i];
        const size_t term = (size_t)expansion->terms[i];
        sum += weight * terms->values[term];
        for (size_t q = 0; q < count; q++)
            sums[q] += weight * gradients[term * quads + q];
    }
    for (size_t q = 0; q < count; q++)
        gradient[first + q] = sums[q];
    if (first == 0)
        *value = sum;
}

// outputs = keep outputs + share (one of the two fits), where keep is 0 or 1
CM_INLINE void add_fit(const cm_expansion *expansion, const int64_t *starts, const bool keep,
                       double share, const cm_jets *terms, const cm_jets *outputs,
                       const size_t quads)
{
    const cm_expansion e = *expansion; // copies, which no store can change
    const cm_jets from = *terms, to = *outputs;
    for (size_t o = 0; o < e.outputs; o++) {
        cm_quad *gradient = (cm_quad *)to.gradients + o * quads;
        size_t q = 0;
        if (quads < BLOCK) {
            add_block(&e, starts + o, share, &from, quads, 0, quads, keep, to.values + o, gradient);
            continue;
        }
        for (; q + BLOCK <= quads; q += BLOCK)
            add_block(&e, starts + o, share, &from, quads, q, BLOCK, keep, to.values + o, gradient);
        for (; q + 2 <= quads; q += 2)
            add_block(&e, starts + o, share, &from, quads, q, 2, keep, to.values + o, gradient);
        if (q < quads)
            add_block(&e, starts + o, share, &from, quads, q, 1, keep, to.values + o, gradient);
    }
}

CM_INLINE void apply(const cm_expansion *expansion, double linear_share, const cm_jets *terms,
                     const cm_jets *outputs, const size_t quads)
{
    if (linear_share == 1) {
        add_fit(expansion, expansion->starts, false, 1, terms, outputs, quads);
        return;
    }
    write_bases(expansion, terms->values, (cm_quad *)terms->gradients, quads);
    add_fit(expansion, expansion->starts + expansion->outputs, false, 1 - linear_share, terms,
            outputs, quads);
    if (linear_share > 0)
        add_fit(expansion, expansion->starts, true, linear_share, terms, outputs, quads);
}

void cm_kernel(cm_expansion_apply)(const cm_expansion *expansion, double linear_share,
                                   const cm_jets *terms, const cm_jets *outputs)
{
    if (outputs->width == 0)
        apply(expansion, linear_share, terms, outputs, 0);
    else if (outputs->width == CM_QUAD)
        apply(expansion, linear_share, terms, outputs, 1);
    else if (outputs->width == 2 * CM_QUAD)
        apply(expansion, linear_share, terms, outputs, 2);
    else if (outputs->width == 3 * CM_QUAD)
        apply(expansion, linear_share, terms, outputs, 3);
    else
        apply(expansion, linear_share, terms, outputs, outputs->width / CM_QUAD);
}
