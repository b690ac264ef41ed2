#pragma once

#include <string.h>

#include "ddc/ddc.h"

struct cogmap_filter {
    cm_object object;
    const cogmap_ddc *ddc;
    int64_t steps, gap;   // taken; and of those, the latest without an observation
    uint64_t revision;    // rises by 1 with a step, and by `slots` when the beliefs are replaced
    size_t slots, newest; // of the ring of beliefs: one for each lag from 0, and one to write in
    cogmap_type belief_type;
    size_t belief_width, belief_bytes;
    char *beliefs;
    cm_random random;
    double *inputs; // of the last step, standardised; a missing sensor is NaN
    size_t missing; // sensors
    bool is_out_of_range;
    double widening; // added to each variance, for what the form cannot know that it has missed
    void *work;      // the form's
};

static inline size_t cm_filter_slot(const cogmap_filter *filter, size_t lag)
{
    return filter->newest + (lag > filter->newest ? filter->slots : 0) - lag;
}

/** The belief held `lag` steps ago. */
static inline void *cm_filter_belief(const cogmap_filter *filter, size_t lag)
{
    return filter->beliefs + cm_filter_slot(filter, lag) * filter->belief_bytes;
}

/** A step of checked sequences, counted through them all, with its observation or without. */
cogmap_status cm_filter_take(cogmap_filter *filter, const cm_sequences *sequences, size_t step,
                             bool is_withheld, cogmap_error *error);

/** Write the entries of a code that hold the targets, now and at each lag. */
static inline void cm_read_delay_line(cogmap_filter *filter, double *code)
{
    const cogmap_ddc *ddc = filter->ddc;
    for (int64_t lag = 0; lag <= ddc->params.lags; lag++) {
        double *targets = lag ? code + ddc->code.past + (lag - 1) * ddc->code.carried : code;
        if (lag == 0 || lag < filter->steps)
            ddc->form->expect(filter, lag, (cm_range){0, ddc->targets.size}, targets);
        else
            memset(targets, 0, ddc->targets.size * sizeof *targets);
    }
}
