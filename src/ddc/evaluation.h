// Judging a fitted DDC on held-out windows. All of these can be cancelled.
#pragma once

#include "ddc/split.h"

/**
 * The mean log of the targets' squared errors, now and at the furthest lag. A difference of 0.02 is
 * one of 1 % in RMSE.
 */
cogmap_status cm_held_out_loss(const cogmap_ddc *ddc, const cm_split *split, double *loss,
                               cogmap_error *error);

/**
 * Measure the held-out error at every lag and, unless the DDC `is_exact`, calibrate its covariance
 * there and through gaps.
 */
cogmap_status cm_evaluate(cogmap_ddc *ddc, const cm_split *split, bool is_exact,
                          cogmap_error *error);
