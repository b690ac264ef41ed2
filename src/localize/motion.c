#include "localize/motion.h"

#define STILL_CHANGE 0.3 // of the usual change: below it the camera is slowing

// What odometry gets wrong besides the noise in the options.
#define SLIP 0.03        // in each spacing travelled
#define SCALE_ERROR 0.05 // of its lengths, for SCALE_MEMORY spacings at a time
#define SCALE_MEMORY 50
#define TURN_ERROR 0.05 // of each turn

// With no odometry. Another driver is less like the map's than the map's own frames are.
#define USUAL_STEP_MARGIN 1.5
#define FLOW_MARGIN 2
#define CLEAR_FIT 0.25 // of two frames, from which their alignment is believed
#define ALIGNMENT_ERROR (1.5 * CM_DEGREE)
#define ALIGNED_TURN_ERROR 0.15 // of each turn
#define SPEED_ERROR 0.5         // of the map's mean speed
#define SPEED_PERSISTENCE 0.97
#define LEAST_TURN_DEVIATION (0.2 * CM_DEGREE)
#define GUESSED_SLIP 0.1
#define GUESSED_SCALE_ERROR 0.4
#define GUESSED_SCALE_MEMORY 10

// Scale is measured over legs of a few spacings, between frames that are placed clearly.
#define LEG 2.5
#define LONGEST_GAP 4   // beyond what was reckoned: a farther frame is a mistake or a kidnapping
#define WILDEST_LEG 1.5 // the most by which one departs from the log ratio
#define LEGS_REMEMBERED 5

static void rescale(cm_step_statistics *steps, double unit)
{
    steps->mean.ahead /= unit, steps->mean.left /= unit;
    steps->deviation[0] /= unit, steps->deviation[1] /= unit;
}

cm_motion_model cm_motion_model_in(cm_motion_model model, double unit)
{
    rescale(&model.steps, unit);
    rescale(&model.flow_error, unit);
    for (size_t i = 0; i < CM_FLOW_SIZE; i++)
        model.weights[i][0] /= unit, model.weights[i][1] /= unit;
    return model;
}

double cm_camera_activity(const cm_motion_model *model, const cm_change *change, double rate)
{
    return fmin(1, change->amount / (STILL_CHANGE * model->usual_change * fmin(rate, 1)));
}

cm_step cm_step_from_flow(const cm_motion_model *model, const cm_change *change)
{
    double sum[3] = {0};
    for (size_t i = 0; i < CM_FLOW_SIZE; i++)
        for (size_t axis = 0; axis < 3; axis++)
            sum[axis] += change->flow[i] * model->weights[i][axis];
    return cm_step_from(sum);
}

double cm_turn_between(cm_isa isa, double focal_length, const cm_pyramid *before,
                       const cm_pyramid *after)
{
    const cm_image_motion motion =
        cm_dispatch(isa, cm_align_frames)(&(cm_camera_model){.focal_length = fabs(focal_length)},
                                          before, after, (cm_step){NAN, NAN, NAN});
    return motion.fit > CLEAR_FIT ? copysign(1, focal_length) * motion.step.turn : NAN;
}

cm_motion cm_measured_motion(cm_step odometry, double length_noise, double turn_noise)
{
    const double distance = hypot(odometry.ahead, odometry.left), noise = length_noise * distance;
    return (cm_motion){
        .mean = odometry,
        .deviation = {noise, noise / 2, hypot(turn_noise, TURN_ERROR * odometry.turn)},
        .slip = SLIP * sqrt(distance),
        .scale_deviation = SCALE_ERROR,
        .scale_drift = fmin(distance / SCALE_MEMORY, 1),
    };
}

static cm_motion guess(const cm_motion_model *model, double rate, cm_step mean,
                       const cm_step_statistics *errors, double margin)
{
    cm_motion motion = {mean, .scale_deviation = GUESSED_SCALE_ERROR,
                        .scale_drift =
                            fmin(hypot(mean.ahead, mean.left) / GUESSED_SCALE_MEMORY, 1)};
    const double least[] = {SPEED_ERROR * model->steps.mean.ahead, 0, LEAST_TURN_DEVIATION};
    for (size_t axis = 0; axis < 3; axis++) {
        const double persistence =
            CM_CLAMP(errors->persistence[axis], axis ? 0 : SPEED_PERSISTENCE, 1);
        motion.deviation[axis] = rate * hypot(margin * errors->deviation[axis], least[axis]);
        motion.persistence[axis] = pow(persistence, fmax(rate, 1));
    }
    motion.deviation[CM_YAW] = fmin(motion.deviation[CM_YAW], CM_PI);
    motion.slip = GUESSED_SLIP * sqrt(hypot(motion.deviation[0], motion.deviation[1]));
    return motion;
}

cm_motion cm_motion_from_flow(const cm_motion_model *model, double rate, const cm_change *change)
{
    return guess(model, rate, cm_step_from_flow(model, change), &model->flow_error, FLOW_MARGIN);
}

cm_motion cm_usual_motion(const cm_motion_model *model, double rate, double turn)
{
    const cm_step mean = {rate * model->steps.mean.ahead, rate * model->steps.mean.left, 0};
    cm_motion motion = guess(model, rate, mean, &model->steps, USUAL_STEP_MARGIN);
    if (!isnan(turn)) {
        motion.mean.turn = turn;
        motion.deviation[CM_YAW] = hypot(ALIGNMENT_ERROR, ALIGNED_TURN_ERROR * turn);
        motion.persistence[CM_YAW] = 0;
    }
    return motion;
}

cm_step cm_motion_size(const cm_motion *motion, bool is_measured)
{
    double size[3];
    cm_step_store(motion->mean, size);
    for (size_t axis = 0; axis < 3; axis++)
        size[axis] = fmax(fabs(size[axis]), is_measured ? 0 : motion->deviation[axis]);
    return cm_step_from(size);
}

static double length_of(cm_step step)
{
    return hypot(step.ahead, step.left);
}

void cm_estimate_scale(cm_scale_estimate *e, const cm_lattice *lattice, cm_step step,
                       const cm_pose *seen)
{
    e->reckoned = cm_step_compose(e->reckoned, step);
    e->unseen = cm_step_compose(e->unseen, step);
    if (!seen)
        return;
    const double gone = length_of(cm_lattice_step(lattice, e->start, *seen));
    const double reckoned = length_of(e->reckoned);
    const bool is_broken =
        e->has_begun == 0 || length_of(e->unseen) > 2 * LONGEST_GAP ||
        length_of(cm_lattice_step(lattice, e->latest, *seen)) > LONGEST_GAP + length_of(e->unseen);
    const bool is_over = gone + reckoned > 2 * LEG;
    if (is_over && !is_broken) {
        const double departure = log((gone + 1e-3) / (reckoned + 1e-3)) - e->log_ratio;
        const double wildest = WILDEST_LEG / (1 + e->legs / 2);
        e->legs = fmin(e->legs + 1, LEGS_REMEMBERED);
        e->log_ratio += CM_CLAMP(departure, -wildest, wildest) / (e->legs + 1);
    }
    if (is_over || is_broken)
        e->start = *seen, e->reckoned = (cm_step){0};
    e->has_begun = 1, e->latest = *seen, e->unseen = (cm_step){0};
}
