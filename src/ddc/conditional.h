// A learned conditional distribution: y = mean(v) + scale(v) noise, with Gaussian noise.
#pragma once

#include "ddc/expansion.h"
#include "ddc/scaling.h"
#include "ddc/whitening.h"

typedef struct {
    size_t size, angles;
    const bool *is_angle; // or NULL. The mean gives an angle's cosine, and after the rest its sine.
    cm_expansion mean, scale;
    cm_noise noise;
    double *linear_variances; // about the linear fit; 0 for an output that is linear anyway
    double *limit; // one number: a sum of squared normalised errors that chance never gives
} cm_conditional;

/** A conditional with its sizes set, and no arrays. */
cm_conditional cm_conditional_plan(size_t variables, size_t size, const bool *is_angle);

void cm_conditional_archive(cm_conditional *conditional, const char *part, cm_archive *archive);

/** Replace each angle's cosine by the angle. */
static inline void cm_fold_angles(const cm_conditional *conditional, const cm_jets *outputs)
{
    const size_t width = outputs->width;
    for (size_t i = 0, sine = conditional->size; sine < conditional->mean.outputs; i++) {
        if (!conditional->is_angle[i])
            continue;
        const double x = outputs->values[i], y = outputs->values[sine];
        for (double *gradient = outputs->gradients, *end = gradient + width; gradient < end;
             gradient++)
            gradient[i * width] =
                (x * gradient[sine * width] - y * gradient[i * width]) / (x * x + y * y + 1e-9);
        outputs->values[i] = atan2(y, x);
        sine++;
    }
}

/** The least scale, of a typical 1. */
#define CM_LEAST_SCALE 0.2

/** What the residuals of a fit say about its assumptions. */
typedef struct {
    bool is_white;    // each is independent of the one before
    bool is_gaussian; // and of constant variance
} cm_diagnosis;

/** The examples have a target for each of the conditional's `size`. Can be cancelled. */
cogmap_status cm_conditional_fit(cogmap_context *context, const cm_examples *examples,
                                 cm_random random, cm_arena *arena, cm_conditional *conditional,
                                 cm_diagnosis *diagnosis, cogmap_error *error);
