// Whether a unit scores higher than its own time course would anywhere else on the walk.
#pragma once

#include "analysis/totals.h"

#define CM_SIGNIFICANCE 0.05

/** CM_PADDING units' weighted sums, in the groups that have any frames. */
typedef struct {
    size_t count;
    const uint32_t *groups;
    const float *occupancy; // each one's share of the time
    const float *sums;      // count x CM_PADDING
} cm_shuffled_sums;

typedef void cm_scorer(const void *job, const cm_shuffled_sums *sums, size_t worker,
                       float scores[CM_PADDING]);

typedef struct {
    cm_scorer *score;
    const void *job;
    bool stops_early; // for a unit that can no longer be significant, if scoring is dear
} cm_statistic;

/** For each unit. With analysis.shuffles at 0 there are no samples, and no p-values either. */
typedef struct {
    double *observed, *as_high; // the unshifted score, and how many reached it with that one
    double *p_values, *means;
    size_t samples_each;
    double *samples; // the first few shuffles' scores
} cm_null;

/** Check the study before using it. */
cm_null cm_null_create(const cm_study *study, size_t units);

/** 0, and then one for each shuffle, and CM_SHIFTS_AT_ONCE more of 0. May return NULL. */
size_t *cm_draw_shifts(const cm_study *study, size_t frames);

/** Each unit's scores come in the order of the shifts. */
void cm_record_score(const cm_null *null, size_t unit, size_t shift, float score);

/** `totals` are the walk's, and give each frame's group. */
cogmap_status cm_shuffle_test(const cm_study *study, const cm_walk *walk, const cm_totals *totals,
                              cm_statistic statistic, cm_null *null);

/** With shuffles, add NAME_p_value and shuffled_NAME_scores (units x samples). */
void cm_output_null(const cm_study *study, const char *name, const cm_null *null);

/** Without shuffles, a score's own threshold has to do. */
static inline bool cm_passes_shuffles(const cm_null *null, size_t unit)
{
    return null->samples_each == 0 || null->p_values[unit] <= CM_SIGNIFICANCE;
}
