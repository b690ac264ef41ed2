#include "ddc/readout.h"

#include <string.h>

void cm_read_mean(const cogmap_ddc *ddc, cm_query query, float *mean)
{
    const cm_readouts *readouts = &ddc->direct.readouts;
    const size_t lag = query.slot - (size_t)ddc->params.ahead, size = ddc->targets.size;
    if (cm_holds_mean(ddc, query.slot))
        memcpy(mean, query.belief + (lag ? ddc->code.past + (lag - 1) * size : 0),
               size * sizeof *mean);
    else
        cm_apply_matrix(ddc->isa, cm_mean_weights(readouts, query.slot), readouts->mean_terms,
                        readouts->mean_width, query.belief, mean);
    for (size_t i = 0; i < size; i++)
        mean[i] = CM_CLAMP(mean[i], (float)ddc->targets.low[i], (float)ddc->targets.high[i]);
}

void cm_read_shape(const cogmap_ddc *ddc, cm_query query, float *terms, float *shape)
{
    const cm_readouts *readouts = &ddc->direct.readouts;
    const size_t present = ddc->code.present;
    float *restrict added = terms + readouts->mean_terms;
    memcpy(terms, query.belief, readouts->mean_terms * sizeof *terms);

    // A vague belief has its units nearer to their means, which the squares measure.
    for (size_t i = 0; i < present; i++) {
        added[i] = query.earlier[i];
        added[present + i] = query.earlier[i] * query.earlier[i];
        added[2 * present + i] = query.belief[i] * query.belief[i];
    }
    cm_apply_matrix(ddc->isa, cm_shape_weights(readouts, query.slot), readouts->shape_terms,
                    readouts->shape_width, terms, shape);
}

double cm_shape_variance(const cogmap_ddc *ddc, size_t slot, const float *shape, size_t dimension)
{
    const float departure = shape[ddc->code.gamma.units + dimension];
    return ddc->direct.readouts.variances[slot * ddc->sizes.state + dimension] *
           expf(CM_CLAMP(departure, CM_LEAST_LOG_VARIANCE, CM_MOST_LOG_VARIANCE));
}

void cm_shape_covariance(const cogmap_ddc *ddc, size_t slot, const float *shape, double *covariance)
{
    const size_t n = ddc->sizes.state;
    const double *typical = ddc->direct.readouts.correlations + slot * n * n;
    const float *departures = shape + ddc->code.gamma.units + n;

    // The departures' matrix has no trace, which bounds its eigenvalues by this. Holding the bound
    // under the typical correlations' least eigenvalue keeps the sum positive definite.
    double squares = 0;
    for (size_t pair = 0; pair < n * (n - 1) / 2; pair++)
        squares += departures[pair] * departures[pair];
    const double bound = sqrt(2 * squares * (double)(n - 1) / (double)n);
    const double allowed = 0.9 * ddc->direct.readouts.least_eigenvalues[slot];
    const double shrink = bound > allowed ? allowed / bound : 1;

    for (size_t i = 0; i < n; i++) {
        covariance[i * n + i] = cm_shape_variance(ddc, slot, shape, i);
        for (size_t j = 0; j < i; j++)
            covariance[i * n + j] = covariance[j * n + i] =
                (typical[i * n + j] + shrink * *departures++) *
                sqrt(covariance[i * n + i] * covariance[j * n + j]);
    }
}

void cm_expect_observation(const cogmap_ddc *ddc, const float *belief, const float *inputs,
                           float *terms, float *expected)
{
    const size_t present = ddc->code.present;
    memcpy(terms, belief, present * sizeof *terms);
    terms[present] = 1;
    memcpy(terms + present + 1, inputs + ddc->sizes.observation,
           ddc->sizes.control * sizeof *terms);
    cm_apply_matrix(ddc->isa, ddc->direct.expected, cm_expectation_terms(ddc),
                    cm_padded(ddc->sizes.observation), terms, expected);
}
