// Read-outs: what a belief says about the step at one lag.
//
// The mean is linear in the belief. The shape also draws on the belief that was held at that step,
// as a delay line carries only means. Variances are log-linear, and so always positive.
#pragma once

#include "ddc/training_set.h"

#define CM_LEAST_LOG_VARIANCE (-6.F) // relative to the typical variance
#define CM_MOST_LOG_VARIANCE 3.F

static inline size_t cm_slot_of(const cogmap_ddc *ddc, int64_t lag)
{
    return (size_t)(lag + ddc->params.ahead);
}

static inline size_t cm_prior_slot(const cogmap_ddc *ddc)
{
    return ddc->direct.readouts.slots - 1;
}

/** A question put to a belief. For a step that is not past, `earlier` is the belief itself. */
typedef struct {
    size_t slot;
    const float *belief, *earlier;
} cm_query;

static inline float *cm_mean_weights(const cm_readouts *readouts, size_t slot)
{
    return readouts->mean_weights + slot * readouts->mean_terms * readouts->mean_width;
}

static inline float *cm_shape_weights(const cm_readouts *readouts, size_t slot)
{
    return readouts->shape_weights + slot * readouts->shape_terms * readouts->shape_width;
}

/** The expected targets, within their range. */
void cm_read_mean(const cogmap_ddc *ddc, cm_query query, float *mean);

/** Write the shape's terms, and then the shape. */
void cm_read_shape(const cogmap_ddc *ddc, cm_query query, float *terms, float *shape);

/** A state's variance by a shape, in standardised units. */
double cm_shape_variance(const cogmap_ddc *ddc, size_t slot, const float *shape, size_t dimension);

/** In standardised units too. */
void cm_shape_covariance(const cogmap_ddc *ddc, size_t slot, const float *shape,
                         double *covariance);

static inline size_t cm_expectation_terms(const cogmap_ddc *ddc)
{
    return ddc->code.present + 1 + ddc->sizes.control;
}

/** Write the terms, and then the observation that a belief expects after the inputs' control. */
void cm_expect_observation(const cogmap_ddc *ddc, const float *belief, const float *inputs,
                           float *terms, float *expected);

/** Fit every read-out to the updates as they are. */
cogmap_status cm_readouts_fit(cogmap_ddc *ddc, const cm_training_set *set, cogmap_error *error);

/** Whether the belief holds a slot's mean as it is, so that its read-out has nothing to learn. */
static inline bool cm_holds_mean(const cogmap_ddc *ddc, size_t slot)
{
    const cm_ddc_params *params = &ddc->params;
    return ddc->code.is_delay && params->noise == 0 && params->update != CM_UPDATE_FORMAL &&
           slot >= (size_t)params->ahead && slot != cm_prior_slot(ddc);
}
