#pragma once

#include "core/context.h"

/** cm_solve_ridge, for systems that may take seconds. Can be cancelled. */
cogmap_status cm_long_solve(const cogmap_context *context, size_t n, size_t columns, double *a,
                            double ridge, double *b, cogmap_error *error);
