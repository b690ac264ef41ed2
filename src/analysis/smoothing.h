// Gaussian blurs of maps, as a matrix product along each axis.
#pragma once

#include "analysis/totals.h"

typedef struct {
    cm_isa isa;
    size_t bins[2];
    float *along[2]; // bins x padded bins; symmetric, and 1 on the diagonal
} cm_blur;

/** `sigma` is in bins. Check the study before using the blur. */
cm_blur cm_blur_create(const cm_study *study, const cm_grid *grid, double sigma);

/** Blur CM_PADDING maps in place. They and `scratch` are bins x CM_PADDING. */
void cm_blur_maps(const cm_blur *blur, float *maps, float *scratch);

/** The same for one map, whose rows are padded. */
void cm_blur_map(const cm_blur *blur, float *map, float *scratch);

/** Sums and occupancy are blurred apart, so unvisited bins and the walls pull nothing down. */
typedef struct {
    cm_blur blur;
    size_t size;    // bins x CM_PADDING
    float *scales;  // 1 / each bin's blurred occupancy, or 0 out of reach of any visit
    float *scratch; // `size` for each worker
} cm_smoother;

cogmap_status cm_smoother_create(const cm_study *study, const cm_grid *grid, double sigma,
                                 const double *occupancy, cm_smoother *smoother);

/** Turn sums, which are bins x CM_PADDING, into smoothed means. */
void cm_smooth_sums(const cm_smoother *smoother, size_t worker, float *sums);
