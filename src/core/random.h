// SplitMix64. Its state is one word, so it is cheap to save, and to seed afresh for each task.
#pragma once

#include "core/numbers.h"

typedef struct {
    uint64_t state;
} cm_random;

/** Generators with the same seed but another purpose, such as "walk", or index are independent. */
cm_random cm_random_seeded(uint64_t seed, const char *purpose, uint64_t index);

static inline uint64_t cm_random_bits(cm_random *random)
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/** In [0, 1). */
static inline double cm_random_uniform(cm_random *random)
{
    return (double)(int64_t)(cm_random_bits(random) >> 11) * 0x1p-53;
}

static inline double cm_random_between(cm_random *random, double low, double high)
{
    return low + (high - low) * cm_random_uniform(random);
}

/** In [0, count). */
static inline size_t cm_random_below(cm_random *random, size_t count)
{
    return (size_t)(cm_random_uniform(random) * (double)count);
}

double cm_random_normal(cm_random *random);

/** Fill `order` with 0..count in a random order. */
void cm_random_permutation(cm_random *random, size_t *order, size_t count);
