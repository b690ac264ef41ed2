#pragma once

#include "ddc/belief.h"
#include "ddc/readout.h"

struct cogmap_filter {
    cm_object object;
    const cogmap_ddc *ddc;
    int64_t steps;
    size_t slots, newest; // of the ring of beliefs: one for each lag from 0, and one to write in
    float *beliefs;
    cm_random random;
    cm_workspace work;
    float *inputs, *mean, *terms, *shape;
};

/** The belief held `lag` steps ago. */
static inline float *cm_filter_belief(const cogmap_filter *filter, size_t lag)
{
    const size_t slot = filter->newest + (lag > filter->newest ? filter->slots : 0) - lag;
    return filter->beliefs + slot * filter->ddc->belief_width;
}

/** Check a lag, and say which read-out and beliefs answer for it. */
cogmap_status cm_filter_query(const cogmap_filter *filter, int64_t lag, cm_query *query,
                              cogmap_error *error);
