// Kernels on arrays with a value for each keyframe, and room for whole blocks of them.
#pragma once

#include "localize/route.h"

/** For one block, the best of CM_SHIFTS rows of cosines, and the shift that gave it. */
typedef void cm_choose_shifts_kernel(const float *cosines, float *best, float *shifts);
CM_DECLARE_KERNEL(cm_choose_shifts_kernel, cm_choose_shifts);

/** To a mean of 0 and a deviation of 1. What lies beyond `count` must be 0. */
typedef void cm_standardize_scores_kernel(float *scores, size_t count);
CM_DECLARE_KERNEL(cm_standardize_scores_kernel, cm_standardize_scores);

/**
 * Likelihood ratios floor + (1 - floor) e^(sharpness z) / mean, and 0 beyond `count`. z is a score
 * less the keyframe's usual one, which then moves towards it at `rate`.
 */
typedef void cm_weigh_scores_kernel(const float *scores, size_t count, float sharpness, float floor,
                                    float rate, float *usual, float *ratios);
CM_DECLARE_KERNEL(cm_weigh_scores_kernel, cm_weigh_scores);

enum {
    CM_ROUTE_SPEEDS = 11,
    CM_ROUTE_TAPS = 6,
    CM_LONGEST_ADVANCE = 64 // keyframes; each row of a belief has this many zeros at both ends
};

/** One step of a hidden Markov model over keyframes and speeds. */
typedef struct {
    size_t count, stride;
    struct {
        int advance;
        float weight;
    } taps[CM_ROUTE_SPEEDS][CM_ROUTE_TAPS];
    float speed_change;             // the chance of taking each next speed
    float entries[CM_ROUTE_SPEEDS]; // added to each keyframe
    const float *ratios;
    float power; // of the ratios
} cm_route_transition;

typedef struct {
    double predicted, weighed;
} cm_route_totals;

/** Move and weigh `belief`, through `spare` of its size. `marginal` gets its sum over speeds. */
typedef cm_route_totals cm_advance_on_route_kernel(const cm_route_transition *transition,
                                                   float *belief, float *spare, float *marginal);
CM_DECLARE_KERNEL(cm_advance_on_route_kernel, cm_advance_on_route);
