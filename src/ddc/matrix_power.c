#include "ddc/matrix_power.h"

#include "core/arena.h"
#include "tensor/linalg.h"

cogmap_status cm_matrix_power(size_t n, const double *matrix, double power, double *raised,
                              double *smallest, cogmap_error *error)
{
    CM_SCRATCH(arena);
    double *vectors = cm_arena_copy(arena, matrix, cm_times(n, n), sizeof *vectors);
    double *values = CM_NEW(arena, double, n);
    CM_TRY(cm_arena_check(arena, error));
    CM_TRY(cm_eigen_symmetric(n, vectors, values, error));
    for (size_t i = 0; i < n; i++) {
        const double gain = values[i] > 1e-9 * values[n - 1] ? pow(values[i], power / 2) : 0;
        for (size_t j = 0; j < n; j++)
            vectors[i * n + j] *= gain;
    }
    cm_matmul(CM_TRANSPOSED, CM_AS_IS, n, n, n, vectors, vectors, 0, raised);
    if (smallest)
        *smallest = values[0];
    return COGMAP_OK;
}
