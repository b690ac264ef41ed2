// Rigid motions of the plane: x ahead, y to the left, angles in radians counter-clockwise.
#pragma once

#include <stdbool.h>

#include "core/numbers.h"

#define CM_DEGREE (CM_PI / 180)

/** Where a body is, and which way it faces. An array of these is the ABI's rows of (x, y, yaw). */
typedef struct {
    double x, y, yaw;
} cm_pose;

/** A motion, in the frame of the body that makes it: the ABI's rows of (dx, dy, dyaw). */
typedef struct {
    double ahead, left, turn;
} cm_step;

/** The same angle within [-pi, pi]. */
static inline double cm_wrap_angle(double radians)
{
    return remainder(radians, 2 * CM_PI);
}

static inline bool cm_pose_is_known(cm_pose pose)
{
    return isfinite(pose.x + pose.y + pose.yaw);
}

static inline bool cm_step_is_known(cm_step step)
{
    return isfinite(step.ahead + step.left + step.turn);
}

static inline double cm_step_distance(cm_step step)
{
    return hypot(step.ahead, step.left);
}

static inline cm_pose cm_pose_from(const double row[3])
{
    return (cm_pose){row[0], row[1], row[2]};
}

static inline cm_step cm_step_from(const double row[3])
{
    return (cm_step){row[0], row[1], row[2]};
}

static inline void cm_pose_store(cm_pose pose, double row[3])
{
    row[0] = pose.x, row[1] = pose.y, row[2] = pose.yaw;
}

static inline void cm_step_store(cm_step step, double row[3])
{
    cm_pose_store((cm_pose){step.ahead, step.left, step.turn}, row);
}

/** Where a step leads: p + R(yaw) (ahead, left), facing yaw + turn. */
static inline cm_pose cm_pose_compose(cm_pose from, cm_step step)
{
    const double cosine = cos(from.yaw), sine = sin(from.yaw);
    return (cm_pose){from.x + (cosine * step.ahead - sine * step.left),
                     from.y + (sine * step.ahead + cosine * step.left),
                     cm_wrap_angle(from.yaw + step.turn)};
}

/** The step that leads from one pose to another: R(-yaw) (to - from). */
static inline cm_step cm_pose_between(cm_pose from, cm_pose to)
{
    const double dx = to.x - from.x, dy = to.y - from.y;
    const double cosine = cos(from.yaw), sine = sin(from.yaw);
    return (cm_step){cosine * dx + sine * dy, cosine * dy - sine * dx,
                     cm_wrap_angle(to.yaw - from.yaw)};
}

/** Where a step leads from the origin. */
static inline cm_pose cm_step_as_pose(cm_step step)
{
    return (cm_pose){step.ahead, step.left, step.turn};
}

/** The step that leads from the origin to a pose. */
static inline cm_step cm_pose_as_step(cm_pose pose)
{
    return (cm_step){pose.x, pose.y, pose.yaw};
}

/** One step and then another, as one. */
static inline cm_step cm_step_compose(cm_step first, cm_step second)
{
    return cm_pose_as_step(cm_pose_compose(cm_step_as_pose(first), second));
}

/** The step that undoes one. */
static inline cm_step cm_step_invert(cm_step step)
{
    return cm_pose_between(cm_step_as_pose(step), (cm_pose){0});
}
