// Vectors of normal random numbers, for vector sources.
#pragma once

#include "tensor/uniforms.h"

CM_INLINE cm_vec cm_polynomial(cm_vec x, const float coefficients[9])
{
    cm_vec sum = cm_splat(coefficients[0]);
    CM_UNROLL
    for (int i = 1; i < 9; i++)
        sum = sum * x + coefficients[i];
    return sum;
}

/** Standard normal numbers, by the inverse error function with M. Giles's coefficients. */
CM_INLINE cm_vec cm_normals(uint64_t key, size_t first)
{
    static const float centre[] = {2.81022636e-8F,  3.43273939e-7F, -3.5233877e-6F,
                                   -4.39150654e-6F, 2.1858087e-4F,  -1.25372503e-3F,
                                   -4.17768164e-3F, 0.246640727F,   1.50140941F};
    static const float tail[] = {-2.00214257e-4F, 1.00950558e-4F, 1.34934322e-3F,
                                 -3.67342844e-3F, 5.73950773e-3F, -7.6224613e-3F,
                                 9.43887047e-3F,  1.00167406F,    2.83297682F};
    const cm_vec u = cm_uniforms(key, first), w = -cm_logarithm(4 * u * (1 - u));
    const cm_vec slope = cm_select(w < 5, cm_polynomial(w - 2.5F, centre),
                                   cm_polynomial(cm_sqrt(cm_max(w, cm_splat(0))) - 3, tail));
    return 1.41421356F * slope * (2 * u - 1);
}
