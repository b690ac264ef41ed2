#include "ddc/fixtures.h"

enum {
    POINTS = 201
};

// Two humps, exp(0.4 z + 1.5 z^2 - 0.5 z^4), over a base that is uniform or a ramp.
TEST_EACH(exponential_family_is_recovered_from_its_moments, 2)
{
    double features[POINTS][4], base[POINTS], truth[POINTS], found[POINTS];
    double moments[4] = {0}, total = 0;
    for (size_t n = 0; n < POINTS; n++) {
        const double z = 0.03 * (double)n - 3;
        base[n] = _i ? (double)n : 1;
        total += truth[n] = base[n] * exp(0.4 * z + 1.5 * z * z - 0.5 * pow(z, 4));
        for (size_t i = 0; i < 4; i++)
            features[n][i] = pow(z, (double)i + 1);
    }
    for (size_t n = 0; n < POINTS; n++)
        for (size_t i = 0; i < 4; i++)
            moments[i] += truth[n] / total * features[n][i];
    ASSERT_OK(cogmap_max_entropy(features[0], POINTS, 4, _i ? base : NULL, moments, 1e-10, found,
                                 &test_error));
    for (size_t n = 0; n < POINTS; n++)
        ck_assert_double_eq_tol(found[n], truth[n] / total, 1e-7);
}

TEST(unattainable_moments_give_the_nearest_distribution)
{
    double found[3];
    ASSERT_OK(cogmap_max_entropy((double[]){0, 1, 2}, 3, 1, NULL, &(double){5}, 1e-6, found,
                                 &test_error));
    ck_assert_double_eq_tol(found[2], 1, 1e-9);
}

TEST(bad_moments_are_refused)
{
    const double values[] = {0, 1}, negative[] = {2, -1};
    const cogmap_status refused = COGMAP_ERROR_ARGUMENT;
    double found[2];
    ASSERT_FAILS(cogmap_max_entropy(values, 2, 1, NULL, values, 0, found, &test_error), refused,
                 "ridge");
    ASSERT_FAILS(cogmap_max_entropy(values, 0, 1, NULL, values, 1, found, &test_error), refused,
                 "0 points");
    ASSERT_FAILS(cogmap_max_entropy(values, 2, 1, negative, values, 1, found, &test_error), refused,
                 "negative");
    ASSERT_FAILS(cogmap_max_entropy(values, 2, 1, NULL, &(double){NAN}, 1, found, &test_error),
                 refused, "moments");
}

TEST(decoded_density_is_near_kalmans_gaussian)
{
    const cogmap_system *system = test_system("linear");
    const test_set set = test_samples(system, 1, 30);
    const cogmap_result *exact = release_later(exactly(system, &set));
    cogmap_filter *filter = release_later(filter_of(test_ddc("linear", "")));
    for (size_t t = 0; t < 30; t++)
        ASSERT_OK(cogmap_filter_step(filter, set.observations + t, 1, &test_error));
    for (size_t lag = 0; lag <= LAGS; lag += 4) {
        const double mean = array_of(exact, "mean")[(29 * (LAGS + 1) + lag) * 2];
        const double width = sqrt(2 * array_of(exact, "covariance")[(29 * (LAGS + 1) + lag) * 4]);
        double bins[20], variation = 0, total = 0;
        ASSERT_OK(cogmap_filter_density(filter, (int64_t)lag, 0, -4, 4, bins, 20, &test_error));
        for (size_t bin = 0; bin < 20; bin++) {
            const double low = 0.4 * (double)bin - 4 - mean;
            variation += fabs(bins[bin] - (erf((low + 0.4) / width) - erf(low / width)) / 2) / 2;
            total += bins[bin];
        }
        ck_assert_double_eq_tol(total, 1, 1e-9);
        ck_assert_double_lt(variation, 0.15);
    }
}
