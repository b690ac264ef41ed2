// The loops over every frame and unit, or every pair of frames.
#pragma once

#include "analysis/statistics.h"
#include "analysis/walk.h"
#include "tensor/dispatch.h"

typedef struct {
    double *sums;
    float *lows, *highs;
} cm_unit_summary;

/** Fill some of a walk's latents from the caller's rows, and summarise those. */
typedef void cm_copy_latents_kernel(const float *from, const cm_walk *walk, cm_range frames,
                                    const cm_unit_summary *summary);
CM_DECLARE_KERNEL(cm_copy_latents_kernel, cm_copy_latents);

/** The group of a frame that belongs to none. */
#define CM_NO_GROUP UINT32_MAX

/** Add each weighted frame to its group's row of `sums`, and to `squares` unless that is NULL. */
typedef void cm_sum_groups_kernel(const cm_walk *walk, const uint32_t *groups, cm_range frames,
                                  cm_range units, double *sums, double *squares);
CM_DECLARE_KERNEL(cm_sum_groups_kernel, cm_sum_groups);

#define CM_SHIFTS_AT_ONCE 8

/** CM_PADDING units, whose frames are put in the bins of frames that come a shift later. */
typedef struct {
    const float *rates; // frames x CM_PADDING
    size_t frames, bins;
    const uint32_t *bin_of_frame; // given twice over, so that no shift wraps
    const float *weights;         // likewise
    float *sums;                  // CM_SHIFTS_AT_ONCE x bins x CM_PADDING
} cm_shifted_maps;

typedef void cm_sum_shifted_kernel(const cm_shifted_maps *maps, const size_t *shifts);
CM_DECLARE_KERNEL(cm_sum_shifted_kernel, cm_sum_shifted);

/** In bits, for CM_PADDING units, from their sums in bins that each have a share of the time. */
typedef void cm_skaggs_information_kernel(const float *sums, const float *occupancy, size_t bins,
                                          float *information);
CM_DECLARE_KERNEL(cm_skaggs_information_kernel, cm_skaggs_information);

/** The moments of CM_PADDING maps against others, with each bin paired to its image if it has one.
 */
typedef void cm_pair_bins_kernel(const float *before, const float *after, const uint32_t *images,
                                 size_t bins, cm_moments moments[CM_PADDING]);
CM_DECLARE_KERNEL(cm_pair_bins_kernel, cm_pair_bins);

/** CM_PADDING units' values above their floors, and how many reach them. */
typedef struct {
    float floors[CM_PADDING];
    float *above[CM_PADDING];
    size_t above_count[CM_PADDING];
    int32_t reaching_count[CM_PADDING];
} cm_tails;

typedef void cm_collect_tails_kernel(const cm_walk *walk, size_t first_unit, cm_tails *tails);
CM_DECLARE_KERNEL(cm_collect_tails_kernel, cm_collect_tails);

/** Set the bit of each unit that is above its threshold. `bits` is frames x words, and zeroed. */
typedef void cm_binarize_kernel(const cm_walk *walk, cm_range frames, const float *thresholds,
                                size_t words, uint64_t *bits);
CM_DECLARE_KERNEL(cm_binarize_kernel, cm_binarize);

typedef struct {
    uint32_t first, second;
} cm_pair;

typedef void cm_latent_distances_kernel(const cm_walk *walk, const cm_pair *pairs, size_t count,
                                        float *distances);
CM_DECLARE_KERNEL(cm_latent_distances_kernel, cm_latent_distances);

typedef void cm_hamming_distances_kernel(const uint64_t *bits, size_t words, const cm_pair *pairs,
                                         size_t count, float *distances);
CM_DECLARE_KERNEL(cm_hamming_distances_kernel, cm_hamming_distances);

typedef struct {
    float low, high;
} cm_interval;

/** Widen an interval to hold the values, which have room for `count` rounded up to CM_PADDING. */
typedef void cm_widen_kernel(const float *values, size_t count, cm_interval *interval);
CM_DECLARE_KERNEL(cm_widen_kernel, cm_widen);

/** Each value's place among equal bins, the last of which includes the interval's upper edge. */
typedef void cm_bin_values_kernel(const float *values, size_t count, cm_interval interval,
                                  int32_t bins, int32_t *places);
CM_DECLARE_KERNEL(cm_bin_values_kernel, cm_bin_values);

/** ln(max(value, least)). Both arrays have room for `count` rounded up to CM_PADDING. */
typedef void cm_logarithms_kernel(const float *values, size_t count, float least, float *logs);
CM_DECLARE_KERNEL(cm_logarithms_kernel, cm_logarithms);

/** Replace each x by exp(-x^2 / 2), or beyond 3 by 0. There is room for `count` rounded up. */
typedef void cm_gaussians_kernel(float *values, size_t count);
CM_DECLARE_KERNEL(cm_gaussians_kernel, cm_gaussians);

/** Replace x by each vector's length, and y by its angle in degrees. `count` is padded. */
typedef void cm_to_polar_kernel(float *x, float *y, size_t count);
CM_DECLARE_KERNEL(cm_to_polar_kernel, cm_to_polar);
