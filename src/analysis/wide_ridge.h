// Ridge regression on so many units that their matrix of products would cost too much.
#pragma once

#include "analysis/ridge.h"
#include "analysis/ridge_kernels.h"
#include "analysis/split.h"

/** The penalty is the features' mean sum of squares, times ten to one of these powers. */
#define CM_WEAKEST_POWER (-7)
#define CM_STRONGEST_POWER 4

typedef struct {
    cm_linear_map map;
    int power;
} cm_ridge_fit;

/** The fold whose frames choose the penalty for another. */
static inline size_t cm_validation_fold(size_t fold)
{
    return (fold + 2) % CM_FOLDS;
}

/** Fill in each fold's fit, whose weights have their room. */
cogmap_status cm_fit_wide_ridge(const cm_study *study, const cm_ridge_problem *regression,
                                const cm_regressors *features, const cm_segments *segments,
                                cm_ridge_fit fits[CM_FOLDS]);
