// How each form learns. The DDC is new, with its scalings set. All of these can be cancelled.
#pragma once

#include "ddc/rows.h"

/** What the surprise form's fit finds out about the system. */
typedef struct {
    bool is_markov; // the state's changes depend on nothing earlier than the state
    bool is_linear;
    bool is_gaussian; // and white
} cm_findings;

/** Unless asked, the surprise form learns no more than a linear emission for so many. */
static inline bool cm_has_many_sensors(cm_step_sizes sizes)
{
    return sizes.observation > CM_MAX(32, 2 * sizes.state);
}

cogmap_status cm_gaussian_fit(cogmap_ddc *ddc, const cm_split *split, cm_effort effort,
                              cm_findings *findings, cogmap_error *error);

/** Fit the read-out of the functions, once the temper is settled. */
cogmap_status cm_gaussian_fit_functions(cogmap_ddc *ddc, const cm_split *split,
                                        cogmap_error *error);

cogmap_status cm_divisive_fit(cogmap_ddc *ddc, const cm_split *split, cogmap_error *error);

/** Learn the updates, after which a delay line can give its means. A trial sleeps only briefly. */
cogmap_status cm_direct_fit(cogmap_ddc *ddc, const cm_split *split, bool is_trial,
                            cogmap_error *error);

cogmap_status cm_direct_fit_readouts(cogmap_ddc *ddc, const cm_split *split, cogmap_error *error);
