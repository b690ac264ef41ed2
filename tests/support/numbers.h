// Random arrays, and comparing arrays.
#pragma once

#include "core/random.h"
#include "support/harness.h"

/** Standard normal values, with readable memory on both sides as the kernels expect. */
static inline float *random_floats(cm_random *random, size_t count)
{
    enum {
        MARGIN = 256
    };
    float *values = CM_NEW(&test_arena, float, count + 2 * MARGIN) + MARGIN;
    for (size_t i = 0; i < count; i++)
        values[i] = (float)cm_random_normal(random);
    return values;
}

/** The largest difference must be within `tolerance` of the largest expected value. */
static inline void assert_close(const float *actual, const double *expected, size_t count,
                                double tolerance)
{
    double largest = 0, worst = 0;
    for (size_t i = 0; i < count; i++) {
        const double difference = fabs(actual[i] - expected[i]);
        largest = fmax(largest, fabs(expected[i]));
        worst = isnan(difference) ? INFINITY : fmax(worst, difference);
    }
    ck_assert_msg(worst <= tolerance * largest, "off by %g, in values up to %g", worst, largest);
}
