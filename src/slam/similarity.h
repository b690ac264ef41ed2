// The shift, rotation and scale that best lay one set of poses on another.
#pragma once

#include "core/pose.h"

typedef struct {
    cm_pose origin; // where the origin goes
    double scale;
} cm_similarity;

/**
 * Least squares over the rows in which `to` has a position. With a `scale` of 0 that is fitted too.
 * Known headings count as points `lever` ahead, so that one pose is enough.
 */
cm_similarity cm_fit_similarity(const cm_pose *from, const cm_pose *to, size_t count, double scale,
                                double lever);

static inline cm_pose cm_similarity_apply(const cm_similarity *by, cm_pose pose)
{
    return cm_pose_compose(by->origin, (cm_step){by->scale * pose.x, by->scale * pose.y, pose.yaw});
}

/** The mean distance of `from`, laid on `to`, from it. NaN if `to` has no position. */
double cm_similarity_error(const cm_similarity *by, const cm_pose *from, const cm_pose *to,
                           size_t count);
