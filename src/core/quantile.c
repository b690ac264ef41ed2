#include "core/quantile.h"

#include <stdbool.h>

#include "core/random.h"

// Move the values below `bound`, or also at it, to the front, with no branch to mispredict.
static inline size_t partition(float *values, size_t count, float bound, bool or_equal)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        const float value = values[i];
        values[i] = values[below];
        values[below] = value;
        below += or_equal ? value <= bound : value < bound;
    }
    return below;
}

float cm_select_rank(float *values, size_t count, size_t rank)
{
    cm_random random = {count};
    while (count > 1) {
        const float pivot = values[cm_random_below(&random, count)];
        size_t below = partition(values, count, pivot, false);
        if (rank < below) {
            count = below;
            continue;
        }
        if (below == 0) {
            below = partition(values, count, pivot, true);
            if (rank < below || below == 0)
                return pivot;
        }
        values += below;
        count -= below;
        rank -= below;
    }
    return values[0];
}

double cm_quantile(float *values, size_t count, double share)
{
    const double place = share * (double)(count - 1);
    const size_t rank = (size_t)ceil(place);
    const float upper = cm_select_rank(values, count, rank);
    float lower = values[0];
    for (size_t i = 1; i < rank; i++)
        lower = CM_MAX(lower, values[i]);
    return upper - ((double)rank - place) * (upper - lower);
}
