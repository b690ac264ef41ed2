// Corrections to what a form believes, measured on held-out data. They depend on a step's lead: how
// many steps after it the last observation came. A lead is negative in a gap, or in a prediction.
#pragma once

#include "ddc/archive.h"
#include "ddc/scaling.h"

enum {
    CM_GAP_KNOTS = 16
};

/** The gaps at which corrections are measured. Between them they are interpolated. */
static inline int64_t cm_gap_knot(size_t knot)
{
    return knot == 0 ? 1 : (int64_t)(3 - knot % 2) << (knot - 1) / 2;
}

/** Zeros change nothing. Both tables have a row for each lead from `lags` to 0, then for each knot.
 */
typedef struct {
    size_t size, lags; // of the state
    double *stretches; // of each standard deviation, less 1
    double *shrinks;   // the share of each mean that gives way to the prior's
    double *surprise;  // one number: a sensor's usual surprise; 0 in a DDC that is older than this
} cm_ddc_calibration;

static inline size_t cm_calibration_rows(const cm_ddc_calibration *calibration)
{
    return calibration->lags + 1 + CM_GAP_KNOTS;
}

static inline bool cm_is_calibrated(const cm_ddc_calibration *calibration)
{
    return *calibration->surprise > 0;
}

void cm_calibration_archive(cm_ddc_calibration *calibration, cm_archive *archive);

void cm_correct_mean(const cm_ddc_calibration *calibration, const cm_scaling *scaling, int64_t lead,
                     double *mean);
void cm_correct_covariance(const cm_ddc_calibration *calibration, int64_t lead, double *covariance);
