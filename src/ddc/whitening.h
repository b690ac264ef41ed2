// Gaussian noise on sensors of which any may be missing. LAPACK cannot serve a real-time step, nor
// skip a row, so the elimination is written here.
#pragma once

#include "ddc/archive.h"

typedef struct {
    size_t size;
    size_t correlated; // the size, or 0 if the sensors are independent
    double *variances, *correlations;
} cm_noise;

void cm_noise_archive(cm_noise *noise, const char *part, cm_archive *archive);

/**
 * Measure noise of `noise->size` from rows of residuals, which are overwritten. NaN is missing. No
 * variance is below `least`. The arrays come from `arena`.
 */
cogmap_status cm_noise_measure(cm_noise *noise, double *residuals, size_t rows, double least,
                               cm_arena *arena, cogmap_error *error);

/** The factor of a noise's correlations, for the sensors that were last present. */
typedef struct {
    const cm_noise *noise;
    bool *missing, is_ready;
    double *factor, *scratch;
} cm_whitener;

cm_whitener cm_whitener_create(const cm_noise *noise, cm_arena *arena);

/** Take the sensors whose values are NaN as missing. Returns whether that is a change. */
bool cm_whitener_select(cm_whitener *whitener, const double *values);

/**
 * Make independent a row for each sensor, whose noise has variance 1. A missing sensor's row loses
 * its expectation, given the others.
 */
void cm_whiten(const cm_whitener *whitener, double *rows, size_t width);

/**
 * Replace each NaN in a draw of the noise by its expectation given the rest. Returns the squared
 * length of the rest, once whitened.
 */
double cm_whitener_complete(cm_whitener *whitener, double *values);
