// Kernels on a swarm of particles. Each array is padded, and those of one quantity's three axes
// follow one another.
#pragma once

#include "localize/belief.h"

typedef struct {
    size_t count;
    float *offsets; // x, y and yaw from the swarm's centre
    float *errors;  // of the last motion, along each axis, in its deviations
    float *scales;  // the lasting error in lengths, likewise
    float *weights; // sum to 1
} cm_pose_swarm;

/** Draw offsets, errors and scales afresh. `deviation` is that of the offsets. */
typedef void cm_pose_swarm_scatter_kernel(const cm_pose_swarm *swarm, const double deviation[3],
                                          cm_random *random);
CM_DECLARE_KERNEL(cm_pose_swarm_scatter_kernel, cm_pose_swarm_scatter);

/** Subtract `shift`, by which the centre has moved, and move. `yaw` is the new centre's. */
typedef void cm_pose_swarm_move_kernel(const cm_pose_swarm *swarm, const double shift[3],
                                       double yaw, const cm_motion *motion, cm_random *random);
CM_DECLARE_KERNEL(cm_pose_swarm_move_kernel, cm_pose_swarm_move);

/**
 * Weigh by the evidence, whose candidates lie at `offsets` from the centre. Returns the mean
 * likelihood.
 */
typedef double cm_pose_swarm_weigh_kernel(const cm_pose_swarm *swarm, const cm_evidence *evidence,
                                          const double *offsets);
CM_DECLARE_KERNEL(cm_pose_swarm_weigh_kernel, cm_pose_swarm_weigh);

/** The mean and covariance of the offsets. */
typedef void cm_pose_swarm_moments_kernel(const cm_pose_swarm *swarm, double mean[3],
                                          double covariance[3][3]);
CM_DECLARE_KERNEL(cm_pose_swarm_moments_kernel, cm_pose_swarm_moments);
