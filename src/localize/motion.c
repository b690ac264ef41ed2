#include "localize/motion.h"

#define STILL_CHANGE 0.3 // of the usual change: below it the camera is slowing

// What odometry gets wrong besides the noise in the options.
#define SLIP 0.03        // in each spacing travelled
#define SCALE_ERROR 0.05 // of its lengths, for SCALE_MEMORY spacings at a time
#define SCALE_MEMORY 50
#define TURN_ERROR 0.05 // of each turn

// With no odometry. Another driver is less like the map's than the map's own frames are.
#define VISUAL_MARGIN 2
#define VISUAL_SCALE_ERROR 0.25
#define USUAL_MARGIN 1.5
#define USUAL_SCALE_ERROR 0.4
#define SPEED_ERROR 0.33 // of the map's mean speed
#define SPEED_PERSISTENCE 0.97
#define ALIGNMENT_ERROR (1.5 * CM_DEGREE)
#define ALIGNED_TURN_ERROR 0.15 // of each turn
#define LEAST_TURN_DEVIATION (0.2 * CM_DEGREE)
#define GUESSED_SLIP 0.1
#define GUESSED_SCALE_MEMORY 10

static void rescale(cm_step_statistics *steps, double unit)
{
    steps->mean.ahead /= unit, steps->mean.left /= unit;
    steps->deviation[0] /= unit, steps->deviation[1] /= unit;
}

cm_motion_model cm_motion_model_in(cm_motion_model model, double unit)
{
    rescale(&model.steps, unit);
    for (cm_step_regression *r = model.regressions; r < model.regressions + CM_CUE_SETS; r++) {
        rescale(&r->errors, unit);
        for (size_t i = 0; i < CM_MOTION_CUES; i++)
            r->weights[i][0] /= unit, r->weights[i][1] /= unit;
    }
    return model;
}

double cm_camera_activity(const cm_motion_model *model, const cm_change *change, double rate)
{
    return fmin(1, change->amount / (STILL_CHANGE * model->usual_change * fmin(rate, 1)));
}

cm_step cm_regress_step(const cm_step_regression *regression, const double *cues, size_t count)
{
    double sum[3] = {0};
    for (size_t i = 0; i < count; i++)
        for (size_t axis = 0; axis < 3; axis++)
            sum[axis] += cues[i] * regression->weights[i][axis];
    return cm_step_from(sum);
}

cm_motion cm_measured_motion(cm_step odometry, double length_noise, double turn_noise)
{
    const double distance = cm_step_distance(odometry), noise = length_noise * distance;
    return (cm_motion){
        .mean = odometry,
        .deviation = {noise, noise / 2, hypot(turn_noise, TURN_ERROR * odometry.turn)},
        .slip = SLIP * sqrt(distance),
        .scale_deviation = SCALE_ERROR,
        .scale_drift = fmin(distance / SCALE_MEMORY, 1),
    };
}

// `errors` are those of one of the map's steps, and this one is as long as `rate` of them.
static cm_motion guess(cm_step mean, cm_step_statistics errors, double margin, double scale_error,
                       double rate)
{
    cm_motion motion = {mean, .scale_deviation = scale_error,
                        .scale_drift = fmin(cm_step_distance(mean) / GUESSED_SCALE_MEMORY, 1)};
    for (size_t axis = 0; axis < 3; axis++) {
        const double least = axis == CM_YAW ? LEAST_TURN_DEVIATION : 0;
        motion.deviation[axis] = rate * hypot(margin * errors.deviation[axis], least);
        motion.persistence[axis] = pow(CM_CLAMP(errors.persistence[axis], 0, 1), fmax(rate, 1));
    }
    motion.deviation[CM_YAW] = fmin(motion.deviation[CM_YAW], CM_PI);
    motion.slip = GUESSED_SLIP * sqrt(hypot(motion.deviation[0], motion.deviation[1]));
    return motion;
}

static cm_step_statistics usual_errors(const cm_motion_model *model)
{
    cm_step_statistics errors = model->steps;
    errors.deviation[0] = hypot(errors.deviation[0], SPEED_ERROR * errors.mean.ahead);
    errors.persistence[0] = fmax(errors.persistence[0], SPEED_PERSISTENCE);
    return errors;
}

// By the regression that errs least, if it does better than the usual speed. On a route whose poses
// only count its frames, none does. With no lens, flow is also worth having for its turn alone.
bool cm_visual_motion(const cm_motion_model *model, double rate, const cm_frame_pair *pair,
                      cm_motion *motion)
{
    const bool turns_by_flow = pair->alignment.fit == 0 &&
                               model->regressions[CM_FLOW_AND_ALIGNMENT].errors.deviation[CM_YAW] <
                                   model->steps.deviation[CM_YAW];
    const double usual_error = turns_by_flow ? INFINITY : usual_errors(model).deviation[0];
    double least_error = usual_error;
    for (cm_cue_set set = 0; set < CM_CUE_SETS; set++) {
        const cm_step_regression *regression = &model->regressions[set];
        double cues[CM_MOTION_CUES];
        const size_t count = cm_list_cues(pair, set, cues);
        if (count && regression->is_fitted > 0 && regression->errors.deviation[0] < least_error) {
            least_error = regression->errors.deviation[0];
            *motion = guess(cm_regress_step(regression, cues, count), regression->errors,
                            VISUAL_MARGIN, VISUAL_SCALE_ERROR, rate);
        }
    }
    return least_error < usual_error;
}

cm_motion cm_usual_motion(const cm_motion_model *model, double rate, double turn)
{
    const cm_step mean = {rate * model->steps.mean.ahead, rate * model->steps.mean.left, 0};
    cm_motion motion = guess(mean, usual_errors(model), USUAL_MARGIN, USUAL_SCALE_ERROR, rate);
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
