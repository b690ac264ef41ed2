// A form is a way of holding a belief and of advancing it. Everything here is in standardised
// units.
#pragma once

#include <cogmap/ddc.h>

#include "ddc/archive.h"

/** Equal bins along one dimension of the state, and the moments that its density should have. */
typedef struct {
    size_t dimension, bins;
    double low, width; // of the first bin
    const double *mean;
    double variance;
    double *probabilities; // which start at 0
} cm_histogram;

typedef struct {
    /** Set the sizes that follow from the options, or say why the form does not suit them. */
    cogmap_status (*plan)(cogmap_ddc *ddc, cogmap_error *error);
    void (*archive)(cogmap_ddc *ddc, cm_archive *archive);

    /** Set the type and width of a filter's beliefs, and allocate its workspace. */
    void (*prepare)(cogmap_filter *filter, cm_arena *arena);
    void (*write_prior)(cogmap_filter *filter, void *belief);

    /** Write the belief that follows the filter's newest, by the filter's inputs. */
    cogmap_status (*advance)(cogmap_filter *filter, void *next, cogmap_error *error);

    /** The sum of the squared normalised innovations of the last step, which had an observation. */
    double (*surprise)(cogmap_filter *filter);

    // A lag is within the options' range, and reaches no further back than the first step.
    /** Write the expectations of some targets: the state, the functions, or both. */
    void (*expect)(cogmap_filter *filter, int64_t lag, cm_range targets, double *expectations);
    void (*covariance)(cogmap_filter *filter, int64_t lag, double *covariance);
    void (*code)(cogmap_filter *filter, double *code);

    /** NULL for a Gaussian. */
    cogmap_status (*density)(cogmap_filter *filter, int64_t lag, const cm_histogram *histogram,
                             cogmap_error *error);
} cm_form;

extern const cm_form cm_direct_form, cm_gaussian_form, cm_divisive_form;

/** Add a normal distribution of some mass. The end bins take what lies beyond them. */
void cm_histogram_add_normal(const cm_histogram *histogram, bool is_angle, double mean,
                             double variance, double mass);
