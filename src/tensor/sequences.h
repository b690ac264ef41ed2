// Kernels on sequences of rows, one row a frame. A row is `stride` floats, a multiple of
// CM_PADDING.
#pragma once

#include "tensor/frames.h"

/** The weight of a frame's evidence is sigmoid(trust) + CM_LEAST_TRUST, and so never 0. */
#define CM_LEAST_TRUST 1e-4F

/**
 * A weighted mean of past evidence, with each piece carried along by the moves made since:
 *     total = total + renewal (weight - total)
 *     state = state + move + (evidence - state - move) renewal weight / total
 */
typedef struct {
    size_t frames, stride;
    const float *renewals; // one a frame, above 0 and at most 1
    const float *evidence, *trust, *moves;
    float *states, *totals; // after each frame
} cm_integration;

/** `carried` is a row of state and one of totals, from before the frames; NULL starts afresh. */
typedef void cm_integrate_kernel(const cm_integration *run, const float *carried);
CM_DECLARE_KERNEL(cm_integrate_kernel, cm_integrate);

/** For a run that started afresh. `gradients` are those of the evidence, trust and moves. */
typedef void cm_integrate_backward_kernel(const cm_integration *run, const float *state_gradients,
                                          float *const gradients[3]);
CM_DECLARE_KERNEL(cm_integrate_backward_kernel, cm_integrate_backward);

/**
 * The past fades by a factor of e in `frames`. A row that is nearer than `full_change` to the last
 * counts for that share of a frame, so a pause forgets nothing.
 */
typedef struct {
    float frames, full_change;
} cm_fading;

/** Write the mean after each row. `carried` is the row and the mean before them, and is updated. */
typedef void cm_fade_kernel(cm_fading fading, const float *rows, size_t count, size_t stride,
                            float *carried, float *means);
CM_DECLARE_KERNEL(cm_fade_kernel, cm_fade);

/** Added to squared distances, so that their roots have a gradient at 0. */
#define CM_DISTANCE_FLOOR 1e-3F

/**
 * Sum (distance - target)^2 over the pairs of rows i > j, and write `weight` times its gradient.
 * `targets` is a count x count matrix, of which only that triangle is read. NaN is no target.
 */
typedef double cm_match_distances_kernel(const float *rows, size_t count, size_t stride,
                                         const float *targets, float weight, float *gradients);
CM_DECLARE_KERNEL(cm_match_distances_kernel, cm_match_distances);

/** Scale a row to length 1, unless it is about 0. Returns the factor. */
CM_DECLARE_KERNEL(cm_frame_norm_kernel, cm_unit_length);
CM_DECLARE_KERNEL(cm_frame_norm_backward_kernel, cm_unit_length_backward);
