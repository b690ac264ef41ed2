#pragma once

#include "core/error.h"

/**
 * Raise a symmetric, positive semi-definite matrix to a power. Eigenvalues below 1e-9 of the
 * largest count as 0, and stay 0. `smallest`, unless NULL, receives the least eigenvalue.
 */
cogmap_status cm_matrix_power(size_t n, const double *matrix, double power, double *raised,
                              double *smallest, cogmap_error *error);
