// An alignment is either nearly exact or arbitrary, and a poor fit does not say which. But a camera
// moves smoothly, so the steps before and after predict each one. This is a two-filter smoother of
// an autoregressive motion model, which weighs each alignment by the probability that it is right.
#include "slam/visual_odometry.h"

#define PERSISTENCE 0.7 // the correlation of successive steps
#define JERK 0.05       // the share of steps that the motion model does not foresee
#define EVEN_FIT 0.3    // of a good one: here an alignment is as likely wrong as right
#define MOST_DOUBT 3    // of an alignment that is right

// Deviations. Shifts are in strides.
#define USUAL_SHIFT 0.4 // of the true steps
#define FAILED_SHIFT 0.8
#define FAILED_TURN (25 * CM_DEGREE)

typedef struct {
    double mean, variance;
} gaussian;

/** One of a step's three numbers. */
typedef struct {
    gaussian usual;
    double right, failed; // the deviations of an alignment
} motion_model;

static gaussian update(const motion_model *model, const cm_sensors *sensors, gaussian prior,
                       double measured, double fit)
{
    const double noise = cm_square(model->right * fmin(cm_sensors_doubt(sensors, fit), MOST_DOUBT));
    const double if_right = prior.variance + noise;
    const double if_failed = prior.variance + cm_square(model->failed);
    const double innovation = measured - prior.mean;
    const double likelihood_ratio = sqrt(if_failed / if_right) *
                                    exp(cm_square(innovation) * (1 / if_failed - 1 / if_right) / 2);
    const double odds =
        pow(fmax(fit, 0) / (EVEN_FIT * sensors->good_fit), 6) * (likelihood_ratio + JERK);
    const double trust = odds / (1 + odds), gain = prior.variance / if_right;
    return (gaussian){prior.mean + trust * gain * innovation,
                      prior.variance * (1 - trust * gain) +
                          trust * (1 - trust) * cm_square(gain * innovation)};
}

static gaussian predict(const motion_model *model, gaussian last)
{
    const gaussian usual = model->usual;
    return (gaussian){usual.mean + PERSISTENCE * (last.mean - usual.mean),
                      usual.variance -
                          cm_square(PERSISTENCE) * fmax(usual.variance - last.variance, 0)};
}

// Both predictions hold the usual step, which must count once.
static gaussian combine(const motion_model *model, gaussian a, gaussian b)
{
    const gaussian usual = model->usual;
    const double variance = 1 / (1 / a.variance + 1 / b.variance - 1 / usual.variance);
    return (gaussian){variance *
                          (a.mean / a.variance + b.mean / b.variance - usual.mean / usual.variance),
                      variance};
}

// Replace the measured means. A pause interrupts nothing, and an episode's first keyframe does.
static void smooth(const motion_model *model, const cm_sensors *sensors,
                   const cm_measured_step *steps, size_t count, gaussian *values, gaussian *forward)
{
    gaussian next = model->usual;
    for (size_t i = 0; i < count; i++) {
        next = forward[i] = steps[i].frames > 0 ? next : model->usual;
        if (steps[i].has_moved)
            next = predict(model, update(model, sensors, next, values[i].mean, steps[i].image.fit));
    }
    next = model->usual;
    for (size_t i = count; i-- > 0;) {
        const double measured = values[i].mean, fit = steps[i].image.fit;
        const gaussian prior = steps[i].has_moved ? combine(model, forward[i], next)
                                                  : (gaussian){0, model->usual.variance};
        values[i] = update(model, sensors, prior, measured, fit);
        if (steps[i].has_moved)
            next = predict(model, update(model, sensors, next, measured, fit));
        next = steps[i].frames > 0 ? next : model->usual;
    }
}

cm_edge *cm_smooth_image_steps(const cm_sensors *sensors, const cm_measured_step *steps,
                               size_t count, cm_arena *arena)
{
    cm_edge *edges = CM_NEW(arena, cm_edge, count);
    gaussian *ahead = CM_NEW(arena, gaussian, count), *left = CM_NEW(arena, gaussian, count),
             *turn = CM_NEW(arena, gaussian, count), *forward = CM_NEW(arena, gaussian, count);
    if (arena->failed)
        return NULL;
    for (size_t i = 0; i < count; i++) {
        const cm_step step = cm_sensors_convert(sensors, steps[i].image.step);
        ahead[i].mean = step.ahead, left[i].mean = step.left, turn[i].mean = step.turn;
    }
    motion_model model = {{sensors->usual.ahead, cm_square(USUAL_SHIFT * sensors->stride)},
                          CM_IMAGE_SHIFT * sensors->stride,
                          FAILED_SHIFT * sensors->stride};
    smooth(&model, sensors, steps, count, ahead, forward);
    model.usual.mean = sensors->usual.left;
    smooth(&model, sensors, steps, count, left, forward);
    model = (motion_model){{0, cm_square(sensors->turn_spread)}, CM_IMAGE_TURN, FAILED_TURN};
    smooth(&model, sensors, steps, count, turn, forward);
    for (size_t i = 0; i < count; i++)
        edges[i] = (cm_edge){i - 1,
                             i,
                             {ahead[i].mean, left[i].mean, turn[i].mean},
                             (ahead[i].variance + left[i].variance) / 2,
                             turn[i].variance};
    return edges;
}
