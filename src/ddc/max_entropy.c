// q(z) = q0(z) exp(eta . gamma(z)) / Z, where eta minimises the convex
// log Z - eta . m + ridge |eta|^2 / 2, by Newton's method with backtracking.
#include "ddc/max_entropy.h"

#include <string.h>

#include "tensor/linalg.h"

#define SETTLED 1e-10    // the decrease that Newton's method expects
#define UNSEEN_MASS 1e-4 // spread over a density's bins, as the support has only so many points

enum {
    MOST_ITERATIONS = 100,
    MOST_HALVINGS = 40
};

typedef struct {
    const double *features, *base, *moments;
    size_t points, size;
    double ridge, *probabilities;
} problem;

// Write the distribution at eta, and return the objective there.
static double evaluate(const problem *p, const double *eta)
{
    double *q = p->probabilities, peak = -INFINITY, total = 0;
    cm_matmul(CM_AS_IS, CM_AS_IS, p->points, 1, p->size, p->features, eta, 0, q);
    for (size_t n = 0; n < p->points; n++) {
        q[n] += p->base ? log(p->base[n]) : 0;
        peak = fmax(peak, q[n]);
    }
    for (size_t n = 0; n < p->points; n++)
        total += q[n] = exp(q[n] - peak);
    for (size_t n = 0; n < p->points; n++)
        q[n] /= total;
    double objective = peak + log(total);
    for (size_t i = 0; i < p->size; i++)
        objective += eta[i] * (p->ridge / 2 * eta[i] - p->moments[i]);
    return objective;
}

// The gradient is the error in the moments, and the Hessian is the features' covariance.
static void differentiate(const problem *p, const double *eta, double *centred, double *gradient,
                          double *hessian)
{
    const size_t size = p->size;
    cm_matmul(CM_AS_IS, CM_AS_IS, 1, size, p->points, p->probabilities, p->features, 0, gradient);
    for (size_t n = 0; n < p->points; n++) {
        const double root = sqrt(p->probabilities[n]);
        for (size_t i = 0; i < size; i++)
            centred[n * size + i] = root * (p->features[n * size + i] - gradient[i]);
    }
    cm_gram(p->points, size, centred, 0, hessian);
    for (size_t i = 0; i < size; i++)
        gradient[i] += p->ridge * eta[i] - p->moments[i];
}

static cogmap_status minimize(const problem *p, cogmap_error *error)
{
    CM_SCRATCH(arena);
    const size_t size = p->size;
    double *eta = CM_NEW(arena, double, size), *tried = CM_NEW(arena, double, size);
    double *gradient = CM_NEW(arena, double, size), *step = CM_NEW(arena, double, size);
    double *hessian = CM_NEW(arena, double, cm_times(size, size));
    double *centred = CM_NEW(arena, double, cm_times(p->points, size));
    CM_TRY(cm_arena_check(arena, error));
    double objective = evaluate(p, eta), expected = INFINITY;
    for (int iteration = 0; iteration < MOST_ITERATIONS && expected > SETTLED; iteration++) {
        differentiate(p, eta, centred, gradient, hessian);
        memcpy(step, gradient, size * sizeof *step);
        CM_TRY(cm_solve_ridge(size, 1, hessian, p->ridge, step, error));
        cm_matmul(CM_AS_IS, CM_AS_IS, 1, 1, size, gradient, step, 0, &expected);

        const double before = objective;
        for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
            const double length = ldexp(1, -halvings);
            for (size_t i = 0; i < size; i++)
                tried[i] = eta[i] - length * step[i];
            objective = evaluate(p, tried);
            if (objective <= before - 0.1 * length * expected + SETTLED)
                break;
        }
        memcpy(eta, tried, size * sizeof *eta);
    }
    return COGMAP_OK;
}

static cogmap_status check_base(const double *base, size_t points, cogmap_error *error)
{
    CM_TRY(cm_check_values("base", base, points, false, error));
    double least = 0, total = 0;
    for (size_t n = 0; n < points; n++) {
        least = fmin(least, base[n]);
        total += base[n];
    }
    return least == 0 && total > 0 ? COGMAP_OK
                                   : CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                                             "the base must have no negative weight, and not be 0");
}

cogmap_status cogmap_max_entropy(const double *features, size_t points, size_t size,
                                 const double *base, const double *moments, double ridge,
                                 double *probabilities, cogmap_error *error)
{
    CM_REQUIRE(features, error);
    CM_REQUIRE(moments, error);
    CM_REQUIRE(probabilities, error);
    if (points == 0 || size == 0 || cm_times(points, size) > INT32_MAX)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "there are %zu points of %zu features; there must be 1 to 2^31 values",
                       points, size);
    if (!(ridge > 0 && isfinite(ridge)))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "the ridge is %g, but must be positive",
                       ridge);
    CM_TRY(cm_check_values("features", features, points * size, false, error));
    CM_TRY(cm_check_values("moments", moments, size, false, error));
    if (base)
        CM_TRY(check_base(base, points, error));
    return minimize(&(problem){features, base, moments, points, size, ridge, probabilities}, error);
}

cogmap_status cm_decode_density(const cogmap_ddc *ddc, const float *expected_gamma,
                                const cm_histogram *histogram, cogmap_error *error)
{
    const size_t units = ddc->code.gamma.units, states = ddc->sizes.state;
    const size_t size = units + states + 1, bins = histogram->bins;
    CM_SCRATCH(arena);
    double *features = CM_NEW(arena, double, (CM_SUPPORT_POINTS * size));
    double *moments = CM_NEW(arena, double, size),
           *weights = CM_NEW(arena, double, CM_SUPPORT_POINTS);
    float *gamma = cm_new_vector(arena, units);
    CM_TRY(cm_arena_check(arena, error));

    // Each feature is taken less its expectation, which leaves moments of 0.
    for (size_t n = 0; n < CM_SUPPORT_POINTS; n++) {
        const float *state = ddc->direct.support + n * states;
        double *row = features + n * size;
        cm_dispatch(ddc->isa, cm_features_apply)(&ddc->code.gamma, state, gamma);
        for (size_t i = 0; i < units; i++)
            row[i] = gamma[i] - expected_gamma[i];
        for (size_t i = 0; i < states; i++)
            row[units + i] = state[i] - histogram->mean[i];
        row[size - 1] = pow(row[units + histogram->dimension], 2) - histogram->variance;
    }
    CM_TRY(minimize(&(problem){features, NULL, moments, CM_SUPPORT_POINTS, size,
                               ddc->params.density_ridge, weights},
                    error));

    for (size_t bin = 0; bin < bins; bin++)
        histogram->probabilities[bin] = UNSEEN_MASS / (double)bins;
    for (size_t n = 0; n < CM_SUPPORT_POINTS; n++) {
        const double place =
            (ddc->direct.support[n * states + histogram->dimension] - histogram->low) /
            histogram->width;
        histogram->probabilities[(size_t)fmin(fmax(place, 0), (double)(bins - 1))] +=
            (1 - UNSEEN_MASS) * weights[n];
    }
    return COGMAP_OK;
}
