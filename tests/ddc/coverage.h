// How often the truth lies within a DDC's 95 % interval, in each dimension of the state.
#pragma once

#include "measures.h"

static const size_t measured_gaps[] = {1, 2, 5, 10, 20, 60, 100, 200};

enum {
    GAP_START = 100,
    GAP_STEPS = GAP_START + 200 // of a sequence in which coverage is measured
};

typedef struct {
    double now, past; // before the gap
    double gaps[CM_COUNT(measured_gaps)];
} coverage;

static inline double share_covered(cogmap_filter *filter, size_t lag, const double *truth,
                                   size_t size, size_t dimensions)
{
    double mean[64], covariance[64 * 64], covered = 0;
    MUST(cogmap_filter_mean(filter, (int64_t)lag, mean, size, &bench_error));
    MUST(cogmap_filter_covariance(filter, (int64_t)lag, covariance, size * size, &bench_error));
    for (size_t i = 0; i < dimensions; i++)
        covered += fabs(mean[i] - truth[i]) <= 1.96 * sqrt(covariance[i * size + i]);
    return covered / (double)dimensions;
}

/** Over the first `dimensions`. The set has GAP_STEPS, and is withheld from GAP_START. */
static inline coverage coverage_of(const cogmap_ddc *ddc, const test_set *set, size_t dimensions)
{
    const size_t n = set->state_size, m = set->observation_size, period = 20;
    const double runs = (double)set->sequences, readings = runs * GAP_START / (double)period;
    cogmap_filter *filter = filter_of(ddc);
    coverage found = {0};
    for (size_t step = 0, gap = 0; step < set->sequences * GAP_STEPS; step++) {
        const size_t taken = step % GAP_STEPS + 1;
        const bool is_seen = taken <= GAP_START;
        const double *truth = set->states + step * n;
        if (taken == 1)
            cogmap_filter_reset(filter);
        MUST(cogmap_filter_step_controlled(
            filter, is_seen ? set->observations + step * m : NULL, is_seen ? m : 0,
            set->controls + step * set->control_size, set->control_size, &bench_error));
        if (is_seen && taken % period == 0) {
            found.now += share_covered(filter, 0, truth, n, dimensions) / readings;
            found.past += share_covered(filter, LAGS, truth - LAGS * n, n, dimensions) / readings;
        }
        if (taken == GAP_START + measured_gaps[gap]) {
            found.gaps[gap] += share_covered(filter, 0, truth, n, dimensions) / runs;
            gap = (gap + 1) % CM_COUNT(measured_gaps);
        }
    }
    cogmap_filter_release(filter);
    return found;
}

typedef struct {
    double low, high;
} interval;

static inline interval widened(interval range, double value)
{
    return (interval){fmin(range.low, value), fmax(range.high, value)};
}

static inline interval with_gaps(interval range, const coverage *found)
{
    for (size_t i = 0; i < CM_COUNT(measured_gaps); i++)
        range = widened(range, found->gaps[i]);
    return range;
}
