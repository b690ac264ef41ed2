#pragma once

#include "ddc/measures.h"
#include "support/allocations.h"
#include "support/harness.h"

/** Settings that fit in a few hundredths of a second, and that fit at all in a few allocations. */
#define QUICK                                                               \
    "ddc.samples=8000 ddc.state_scale=1.5 ddc.ridge=100 ddc.state_units=6 " \
    "ddc.observation_units=6 "
#define TINY "ddc.samples=100 ddc.lags=1 ddc.ahead=0 ddc.state_units=2 ddc.observation_units=2 "

static inline int test_seed(void)
{
    const char *text = getenv("COGMAP_TEST_SEED");
    return text ? (int)strtol(text, NULL, 10) : 1;
}

static inline cogmap_system *test_system(const char *name)
{
    return release_later(system_of(test_context(""), name));
}

static inline cogmap_ddc *test_ddc(const char *system, const char *settings)
{
    return release_later(ddc_of(test_system(system), settings, test_seed()));
}

static inline test_set test_samples(const cogmap_system *system, size_t sequences, size_t steps)
{
    const test_set set = sample_set(system, sequences, steps, test_seed() + 6);
    release_later(set.samples);
    return set;
}

static inline void assert_same_beliefs(const cogmap_filter *a, const cogmap_filter *b)
{
    cogmap_result *states[2];
    ASSERT_OK(cogmap_filter_save_state(a, &states[0], &test_error));
    ASSERT_OK(cogmap_filter_save_state(b, &states[1], &test_error));
    const size_t size = side_of(release_later(states[0]), "bytes", 0);
    ck_assert_mem_eq(array_of(states[0], "bytes"),
                     test_array(release_later(states[1]), "bytes", COGMAP_UINT8, size), size);
}
