// Dense linear algebra on OpenBLAS and LAPACKE, for fitting and analysis. Matrices are row-major
// and contiguous, with sides below 2^31. Each call uses one thread, and may be made from any; none
// belongs in a real-time step.
#pragma once

#include <stdbool.h>

#include "core/error.h"

typedef enum {
    CM_AS_IS,
    CM_TRANSPOSED
} cm_orientation;

/** c (m x n) = op(a) (m x k) op(b) (k x n) + keep c. */
void cm_matmul(cm_orientation a_is, cm_orientation b_is, size_t m, size_t n, size_t k,
               const double *a, const double *b, double keep, double *c);

/** gram (n x n) = a^T a + keep gram, for a of rows x n. Only the upper triangle is written. */
void cm_gram(size_t rows, size_t n, const double *a, double keep, double *gram);

/**
 * Replace b (n x columns) by (a + ridge I)^-1 b. Reads the upper triangle of a (n x n), and
 * destroys it. COGMAP_ERROR_NUMERIC if the sum is not positive definite.
 */
cogmap_status cm_solve_ridge(size_t n, size_t columns, double *a, double ridge, double *b,
                             cogmap_error *error);

/** The same for any square matrix, by LU. */
cogmap_status cm_solve(size_t n, size_t columns, double *a, double *b, cogmap_error *error);

/** Replace a symmetric matrix's upper triangle by its eigenvectors, one a row. Values ascend. */
cogmap_status cm_eigen_symmetric(size_t n, double *a, double *values, cogmap_error *error);
