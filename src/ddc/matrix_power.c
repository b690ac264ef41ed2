#include "ddc/matrix_power.h"

#include "core/arena.h"
#include "tensor/linalg.h"

cogmap_status cm_matrix_power(size_t n, const double *matrix, double power, double *raised,
                              double *smallest, cogmap_error *error)
{
    cm_arena arena = {0};
    double *vectors = cm_arena_copy(&arena, matrix, cm_times(n, n), sizeof *vectors);
    double *values = CM_NEW(&arena, double, n);
    const cogmap_status status =
        vectors && values ? cm_eigen_symmetric(n, vectors, values, error) : CM_OUT_OF_MEMORY(error);
    if (status == COGMAP_OK) {
        for (size_t i = 0; i < n; i++) {
            const double gain = values[i] > 1e-9 * values[n - 1] ? pow(values[i], power / 2) : 0;
            for (size_t j = 0; j < n; j++)
                vectors[i * n + j] *= gain;
        }
        cm_matmul(CM_TRANSPOSED, CM_AS_IS, n, n, n, vectors, vectors, 0, raised);
        if (smallest)
            *smallest = values[0];
    }
    cm_arena_free(&arena);
    return status;
}
