// The direct form, which is the poster's: the next belief is regressed on the last and on sigma. It
// is in single precision.
#pragma once

#include "ddc/features.h"
#include "ddc/whitening.h"

enum {
    CM_SUPPORT_POINTS = 4096
};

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

typedef struct {
    cm_update observed, unobserved; // for steps with and without an observation
    cm_readouts readouts;
    float *support; // CM_SUPPORT_POINTS states, on which densities are decoded
    float
        *expected;  // from the present part of a belief, 1 and the control, to the next observation
    cm_noise noise; // about that
} cm_direct;
