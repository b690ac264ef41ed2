// What a linear-Gaussian system needs beyond its four matrices.
#include <string.h>

#include "ddc/matrix_power.h"
#include "ddc/system.h"
#include "tensor/linalg.h"

enum {
    MOST_ELEMENTS = CM_MOST_SYSTEM_SIZE * CM_MOST_SYSTEM_SIZE
};

// S = A S A^T + Q, by doubling: each pass adds as many steps of noise as there were before it.
static cogmap_status find_stationary(const cm_linear_system *linear, size_t n, cogmap_error *error)
{
    double power[MOST_ELEMENTS], product[MOST_ELEMENTS], *sum = linear->stationary;
    memcpy(power, linear->transition, n * n * sizeof *power);
    memcpy(sum, linear->state_noise, n * n * sizeof *sum);
    for (int pass = 0; pass < 30; pass++) {
        cm_matmul(CM_AS_IS, CM_AS_IS, n, n, n, power, sum, 0, product);
        cm_matmul(CM_AS_IS, CM_TRANSPOSED, n, n, n, product, power, 1, sum);
        cm_matmul(CM_AS_IS, CM_AS_IS, n, n, n, power, power, 0, product);
        memcpy(power, product, n * n * sizeof *power);
    }
    for (size_t i = 0; i < n * n; i++)
        if (!(fabs(power[i]) < 1e-12))
            return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                           "the transition is not stable: its eigenvalues must be smaller than 1");
    return COGMAP_OK;
}

// A root of a covariance, and that root's inverse if asked for. They are taken of the correlations,
// so that the units of each dimension do not matter.
static cogmap_status find_roots(const char *name, const double *covariance, size_t n, double *root,
                                double *inverse, cogmap_error *error)
{
    double correlation[MOST_ELEMENTS] = {0}, scales[CM_MOST_SYSTEM_SIZE], smallest;
    for (size_t i = 0; i < n; i++)
        scales[i] = covariance[i * n + i] != 0 ? sqrt(fabs(covariance[i * n + i])) : 1;
    bool is_symmetric = true;
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            const double scale = scales[i] * scales[j];
            correlation[i * n + j] = covariance[i * n + j] / scale;
            is_symmetric &= fabs(covariance[i * n + j] - covariance[j * n + i]) < 1e-6 * scale;
        }
    CM_TRY(cm_matrix_power(n, correlation, 0.5, root, &smallest, error));
    if (!is_symmetric || smallest < (inverse ? 1e-7 : -1e-7))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "%s must be symmetric and positive %sdefinite",
                       name, inverse ? "" : "semi-");
    if (inverse)
        CM_TRY(cm_matrix_power(n, correlation, -0.5, inverse, NULL, error));
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            root[i * n + j] *= scales[i];
            if (inverse)
                inverse[i * n + j] /= scales[j];
        }
    return COGMAP_OK;
}

cogmap_status cm_linear_system_prepare(cm_linear_system *linear, cm_step_sizes sizes,
                                       cm_arena *arena, cogmap_error *error)
{
    const size_t n = sizes.state, m = sizes.observation;
    linear->stationary = CM_NEW(arena, double, (n * n));
    linear->stationary_root = CM_NEW(arena, double, (n * n));
    linear->state_root = CM_NEW(arena, double, (n * n));
    linear->observation_root = CM_NEW(arena, double, (m * m));
    linear->whitening = CM_NEW(arena, double, (m * m));
    CM_TRY(cm_arena_check(arena, error));

    CM_TRY(cm_check_values("transition", linear->transition, n * n, false, error));
    CM_TRY(cm_check_values("state noise", linear->state_noise, n * n, false, error));
    CM_TRY(cm_check_values("emission", linear->emission, m * n, false, error));
    CM_TRY(cm_check_values("observation noise", linear->observation_noise, m * m, false, error));
    CM_TRY(find_roots("state_noise", linear->state_noise, n, linear->state_root, NULL, error));
    CM_TRY(find_roots("observation_noise", linear->observation_noise, m, linear->observation_root,
                      linear->whitening, error));
    CM_TRY(find_stationary(linear, n, error));
    return find_roots("the stationary covariance", linear->stationary, n, linear->stationary_root,
                      NULL, error);
}
