// A fitted DDC. Inside it every quantity is standardised, and in single precision. A step's
// "targets" are its state and then its functions; its "inputs" are its observation and control.
#pragma once

#include <cogmap/ddc.h>

#include "ddc/code.h"
#include "ddc/params.h"
#include "ddc/system.h"

enum {
    CM_SUPPORT_POINTS = 4096,
    CM_MOST_DDC_ARRAYS = 32
};

/** Between the caller's units and ours. The bounds, those of the training data, are in ours. */
typedef struct {
    size_t size;
    double *mean, *deviation, *low, *high;
} cm_scaling;

/**
 * A belief is the expected code, then the constant 1, then its uncertainty: 1 at the start, falling
 * with each observation and rising without one. The uncertainty lets the gain vary as a Kalman
 * filter's does.
 */
enum {
    CM_BELIEF_ONE,
    CM_BELIEF_UNCERTAINTY,
    CM_BELIEF_EXTRAS
};

/** The recognition function h_W. */
typedef struct {
    int form; // CM_UPDATE_*
    cm_features projection, sigma;
    size_t gated;        // entries of the belief that are multiplied by each unit of sigma
    size_t terms, width; // the shape of W
    float *weights;
} cm_update;

/** Read-outs, in slots: from the furthest step ahead to the furthest lag, and then the prior. */
typedef struct {
    size_t slots;
    size_t mean_terms, mean_width;   // from the belief to the targets
    size_t shape_terms, shape_width; // to gamma, each log variance, and each pair's correlation
    float *mean_weights, *shape_weights;
    double *variances, *correlations; // the typical ones, which the shape departs from
    double *least_eigenvalues;        // of those correlations
} cm_readouts;

/** One of the arrays that a DDC is made of, for copying and saving. */
typedef struct {
    const char *name;
    void *data;
    cogmap_type type;
    size_t rows, columns;
} cm_ddc_array;

struct cogmap_ddc {
    cm_object object;
    cogmap_context *context;
    cm_isa isa;
    cm_ddc_params params;
    uint64_t seed;
    cm_step_sizes sizes;
    cm_scaling targets, inputs;
    cm_code code;
    size_t belief_width;
    cm_update observed, unobserved; // for steps with and without an observation
    cm_readouts readouts;
    float *support;        // CM_SUPPORT_POINTS states, on which densities are decoded
    double *held_out_rmse; // a row of targets for each lag
    cm_ddc_array arrays[CM_MOST_DDC_ARRAYS];
    size_t array_count;
};

/** A DDC whose arrays are all zero. */
cogmap_status cm_ddc_create(cogmap_context *context, const cm_ddc_params *params, uint64_t seed,
                            cm_step_sizes sizes, cogmap_ddc **ddc, cogmap_error *error);
cogmap_status cm_ddc_copy(const cogmap_ddc *ddc, cogmap_ddc **copy, cogmap_error *error);

cogmap_status cm_ddc_fit(cogmap_context *context, const cm_ddc_params *params, uint64_t seed,
                         const cm_sequences *sequences, cogmap_ddc **ddc, cogmap_error *error);

cogmap_status cm_ddc_infer(const cogmap_ddc *ddc, const cm_sequences *sequences,
                           bool with_covariance, cm_beliefs *beliefs, cogmap_error *error);

/** As many steps as the options ask for, in sequences that are `windows` windows long. */
cogmap_status cm_ddc_dream(const cogmap_system *system, const double *parameters,
                           const cm_ddc_params *params, size_t windows, uint64_t seed,
                           cm_sequences *samples, cogmap_error *error);

/** Standardise `count` values, which are the scaling's from `first`, into `to` at the same place.
 */
void cm_standardize(const cm_scaling *scaling, size_t first, const double *values, size_t count,
                    float *to);
