// The surprise form: a belief is the state's first two moments. A step predicts them through
// learned dynamics, and then corrects them in proportion to the surprise, x - E[x].
#pragma once

#include <cogmap/ddc.h>

#include "ddc/conditional.h"
#include "ddc/decoder.h"

enum {
    CM_MOST_GAUSSIAN_STATE = 128,
    CM_MOST_GAUSSIAN_INPUTS = 1024
};

/**
 * The hidden state is the state and then, at the second order, its last change. The variables of
 * both conditionals are the hidden state, with each angle's cosine; the control; and the sines.
 */
typedef struct {
    size_t size, width; // of the hidden state; padded to CM_QUAD
    size_t variables;
    bool *is_angle;
    cm_conditional dynamics; // of the hidden state's change
    cm_conditional emission; // of the observation, or of what the decoder makes of it
    cm_decoder decoder;
    double *prior, *start; // the moments of all the states, and of the first ones
    double *relevance; // for each conditional, what a unit of each variance costs its linearisation
    cm_expansion functions; // of what is believed about a step
    double *change_scales;  // of those changes
} cm_gaussian;

/** Moments are a mean and then a covariance, in rows of the hidden state's width. */
static inline size_t cm_moments_size(const cm_gaussian *gaussian)
{
    return (1 + gaussian->size) * gaussian->width;
}

/** Write the variables from which the functions at a lag are read. */
void cm_gaussian_describe_step(cogmap_filter *filter, int64_t lag, double *variables);
