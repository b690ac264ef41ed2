#include "localize/pose_swarm.h"

#include "ddc/noise.h"

#define TURN ((float)(2 * CM_PI))

// Within [-pi, pi], for angles of up to a few million.
CM_INLINE cm_vec wrap(cm_vec angle)
{
    const float rounder = 0x1.8p23F;
    return angle - TURN * ((angle * (1 / TURN) + rounder) - rounder);
}

// To 4e-6: Taylor's series on the half turn that the angle folds into.
CM_INLINE cm_vec sine(cm_vec angle)
{
    cm_vec x = wrap(angle);
    x = cm_max(cm_min(x, TURN / 2 - x), -TURN / 2 - x);
    const cm_vec s = x * x;
    return x * (1 + s * (-1.F / 6 + s * (1.F / 120 + s * (-1.F / 5040 + s * (1.F / 362880)))));
}

static void fill_normal(float *values, size_t count, double deviation, cm_random *random)
{
    const uint64_t key = cm_random_bits(random);
    for (size_t i = 0; i < count; i += CM_LANES)
        cm_store(values + i, (float)deviation * cm_normals(key, i));
}

void cm_kernel(cm_pose_swarm_scatter)(const cm_pose_swarm *swarm, const double deviation[3],
                                      cm_random *random)
{
    const size_t count = swarm->count;
    for (size_t axis = 0; axis < 3; axis++) {
        fill_normal(swarm->offsets + axis * count, count, deviation[axis], random);
        fill_normal(swarm->errors + axis * count, count, 1, random);
    }
    fill_normal(swarm->scales, count, 1, random);
    for (size_t i = 0; i < count; i += CM_LANES) {
        float *yaws = swarm->offsets + CM_YAW * count + i;
        cm_store(yaws, wrap(cm_load(yaws)));
        cm_store(swarm->weights + i, cm_splat(1 / (float)count));
    }
}

// One step of a process that keeps a deviation of 1, and forgets at the given rate.
static void wander(float *values, size_t count, double persistence, cm_random *random)
{
    const uint64_t key = cm_random_bits(random);
    const float kept = (float)persistence;
    const float fresh = (float)sqrt(1 - persistence * persistence);
    for (size_t i = 0; i < count; i += CM_LANES)
        cm_store(values + i, kept * cm_load(values + i) + fresh * cm_normals(key, i));
}

CM_INLINE cm_vec own_error(const cm_pose_swarm *swarm, const cm_motion *motion, size_t axis,
                           size_t first)
{
    return (float)motion->deviation[axis] * cm_load(swarm->errors + axis * swarm->count + first);
}

void cm_kernel(cm_pose_swarm_move)(const cm_pose_swarm *swarm, const double shift[3], double yaw,
                                   const cm_motion *motion, cm_random *random)
{
    const size_t count = swarm->count;
    for (size_t axis = 0; axis < 3; axis++)
        wander(swarm->errors + axis * count, count, motion->persistence[axis], random);
    wander(swarm->scales, count, 1 - motion->scale_drift, random);

    const uint64_t key = cm_random_bits(random);
    const float slip = (float)motion->slip;
    float *x = swarm->offsets, *y = x + count, *turned = y + count;
    for (size_t i = 0; i < count; i += CM_LANES) {
        const cm_vec scale = cm_exp((float)motion->scale_deviation * cm_load(swarm->scales + i));
        const cm_vec forward = scale * ((float)motion->mean.ahead + own_error(swarm, motion, 0, i));
        const cm_vec left = scale * ((float)motion->mean.left + own_error(swarm, motion, 1, i));
        const cm_vec turn = (float)motion->mean.turn + own_error(swarm, motion, CM_YAW, i);
        const cm_vec offset = cm_load(turned + i) - (float)shift[CM_YAW];
        const cm_vec s = sine(offset + (float)yaw), c = sine(offset + ((float)yaw + TURN / 4));
        cm_store(x + i, cm_load(x + i) - (float)shift[0] + c * forward - s * left +
                            slip * cm_normals(key, i));
        cm_store(y + i, cm_load(y + i) - (float)shift[1] + s * forward + c * left +
                            slip * cm_normals(key, count + i));
        cm_store(turned + i, wrap(offset + turn));
    }
}

CM_INLINE cm_vec candidate_likelihood(const cm_candidate *candidate, cm_vec x, cm_vec y, cm_vec yaw)
{
    const double(*p)[3] = candidate->precision;
    const cm_vec square =
        x * ((float)p[0][0] * x + (float)(2 * p[0][1]) * y + (float)(2 * p[0][2]) * yaw) +
        y * ((float)p[1][1] * y + (float)(2 * p[1][2]) * yaw) + (float)p[2][2] * yaw * yaw;
    // The limits keep out rounding below 0, and slow subnormal numbers.
    const cm_vec held = cm_max(cm_min(square, cm_splat(1e6F)), cm_splat(0));
    const cm_vec root = CM_CANDIDATE_FREEDOM / (CM_CANDIDATE_FREEDOM + held);
    return (float)candidate->gain * (root * root) * (root * root);
}

double cm_kernel(cm_pose_swarm_weigh)(const cm_pose_swarm *swarm, const cm_evidence *evidence,
                                      const double *offsets)
{
    const size_t count = swarm->count;
    const float *x = swarm->offsets, *y = x + count, *yaw = y + count;
    cm_vec total = {0};
    for (size_t i = 0; i < count; i += CM_LANES) {
        cm_vec likelihood = cm_splat((float)evidence->floor);
        for (size_t s = 0; s < evidence->count; s++) {
            const double *at = offsets + 3 * s;
            likelihood += candidate_likelihood(
                &evidence->candidates[s], cm_load(x + i) - (float)at[0],
                cm_load(y + i) - (float)at[1], wrap(cm_load(yaw + i) - (float)at[CM_YAW]));
        }
        const cm_vec weight = cm_max(cm_load(swarm->weights + i), cm_splat(1e-20F)) *
                              cm_exp((float)evidence->independence * cm_logarithm(likelihood));
        cm_store(swarm->weights + i, weight);
        total += weight;
    }
    const float sum = cm_sum(total);
    for (size_t i = 0; i < count; i += CM_LANES)
        cm_store(swarm->weights + i, cm_load(swarm->weights + i) * (1 / sum));
    return sum;
}

void cm_kernel(cm_pose_swarm_moments)(const cm_pose_swarm *swarm, double mean[3],
                                      double covariance[3][3])
{
    const size_t count = swarm->count;
    for (size_t a = 0; a < 3; a++) {
        const float *first = swarm->offsets + a * count;
        cm_vec sum = {0};
        for (size_t i = 0; i < count; i += CM_LANES)
            sum += cm_load(swarm->weights + i) * cm_load(first + i);
        mean[a] = cm_sum(sum);
        for (size_t b = 0; b <= a; b++) {
            const float *second = swarm->offsets + b * count;
            sum = (cm_vec){0};
            for (size_t i = 0; i < count; i += CM_LANES)
                sum += cm_load(swarm->weights + i) * (cm_load(first + i) - (float)mean[a]) *
                       (cm_load(second + i) - (float)mean[b]);
            covariance[a][b] = covariance[b][a] = cm_sum(sum);
        }
    }
}
