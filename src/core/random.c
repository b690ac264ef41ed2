#include "core/random.h"

static void absorb(cm_random *random, uint64_t word)
{
    random->state = cm_random_bits(random) ^ word;
}

cm_random cm_random_seeded(uint64_t seed, const char *purpose, uint64_t index)
{
    cm_random random = {seed};
    for (; *purpose; purpose++)
        absorb(&random, (unsigned char)*purpose);
    absorb(&random, index);
    absorb(&random, 0);
    return random;
}

// Marsaglia's polar method.
double cm_random_normal(cm_random *random)
{
    for (;;) {
        const double u = cm_random_between(random, -1, 1), v = cm_random_between(random, -1, 1);
        const double square = u * u + v * v;
        if (square > 0 && square < 1)
            return u * sqrt(-2 * log(square) / square);
    }
}

void cm_random_permutation(cm_random *random, size_t *order, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const size_t other = cm_random_below(random, i + 1);
        order[i] = i;
        order[i] = order[other];
        order[other] = i;
    }
}
