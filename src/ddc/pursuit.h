// Projection pursuit: moving and reshaping one unit to fit a target, by Levenberg and Marquardt's
// method.
#pragma once

#include "ddc/expansion.h"

/** A unit's family is itself, or for a direction one unit for each lead. They share a shape. */
static inline size_t cm_family_size(const cm_basis *basis)
{
    return basis->kind == CM_BASIS_DIRECTION ? (size_t)basis->arity : 1;
}

typedef struct {
    size_t rows, stride;
    const double *terms;   // rows that begin with the constant and the variables
    const double *targets; // one for each row
} cm_pursuit;

/** Improve the shape with which a constant and the unit's family fit the targets. */
cogmap_status cm_pursue(cm_isa isa, cm_pursuit data, const cm_basis *basis, cm_basis_shape *shape,
                        cogmap_error *error);
