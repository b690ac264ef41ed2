// Canonical correlation analysis. Distances between raw observations are mostly noise when they
// have many channels; along these directions they are mostly differences of state.
#include "ddc/features.h"
#include "ddc/matrix_power.h"
#include "tensor/linalg.h"

// A direction may say nothing linearly and yet matter, as the size of a noise does.
#define LEAST_WEIGHT 0.2

// Keeps directions that barely vary, and so are badly estimated, from being blown up.
#define VARIANCE_FLOOR 1e-4

typedef struct {
    double *centred;   // count x size
    double *whitening; // size x size
} variables;

static cogmap_status prepare(cm_points points, size_t size, cm_arena *arena, variables *prepared,
                             cogmap_error *error)
{
    double *centred = CM_NEW(arena, double, cm_times(points.count, size));
    double *covariance = CM_NEW(arena, double, cm_times(size, size));
    CM_TRY(cm_arena_check(arena, error));
    for (size_t i = 0; i < size; i++) {
        double mean = 0;
        for (size_t n = 0; n < points.count; n++)
            mean += points.values[n * points.stride + i] / (double)points.count;
        for (size_t n = 0; n < points.count; n++)
            centred[n * size + i] =
                (points.values[n * points.stride + i] - mean) / sqrt((double)points.count);
    }
    cm_gram(points.count, size, centred, 0, covariance);
    // With few points a channel, chance alone would make every correlation near 1.
    for (size_t i = 0; i < size; i++)
        covariance[i * size + i] += VARIANCE_FLOOR + pow((double)size / (double)points.count, 2);
    *prepared = (variables){centred, covariance};
    return cm_matrix_power(size, covariance, -0.5, covariance, NULL, error);
}

cogmap_status cm_features_project(cm_features *features, size_t n, cm_points inputs,
                                  cm_points targets, size_t m, cogmap_error *error)
{
    const size_t stride = cm_padded(features->units);
    for (size_t back = 1; features->units && back <= features->inputs - n; back++)
        features->weights[(features->inputs - back) * stride + features->units - back] = 1;
    if (features->units == 0 || n == 0)
        return COGMAP_OK;
    CM_SCRATCH(arena);
    variables x, y;
    CM_TRY(prepare(inputs, n, arena, &x, error));
    CM_TRY(prepare(targets, m, arena, &y, error));
    double *cross = CM_NEW(arena, double, cm_times(n, m));
    double *half = CM_NEW(arena, double, cm_times(n, m));
    double *vectors = CM_NEW(arena, double, cm_times(n, n));
    double *squares = CM_NEW(arena, double, n), *direction = CM_NEW(arena, double, n);
    CM_TRY(cm_arena_check(arena, error));
    cm_matmul(CM_TRANSPOSED, CM_AS_IS, m, n, inputs.count, y.centred, x.centred, 0, cross);
    cm_matmul(CM_AS_IS, CM_AS_IS, m, n, m, y.whitening, cross, 0, half);
    cm_matmul(CM_AS_IS, CM_AS_IS, m, n, n, half, x.whitening, 0, cross);
    cm_gram(m, n, cross, 0, vectors);
    CM_TRY(cm_eigen_symmetric(n, vectors, squares, error));

    const size_t kept = features->units - (features->inputs - n);
    for (size_t k = 0; k < kept; k++) {
        const size_t rank = n - 1 - k;
        const double weight = fmax(sqrt(squares[rank] / squares[n - 1]), LEAST_WEIGHT);
        cm_matmul(CM_AS_IS, CM_AS_IS, 1, n, n, vectors + rank * n, x.whitening, 0, direction);
        for (size_t i = 0; i < n; i++)
            features->weights[i * stride + k] = (float)(weight * direction[i]);
    }
    return COGMAP_OK;
}
