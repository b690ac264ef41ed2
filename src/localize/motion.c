#include "localize/motion.h"

#define STILL_CHANGE 0.3 // of the usual change: below it the camera is slowing

// Lengths are in spacings. After either of these, a frame counts as wholly new evidence.
#define NEW_VIEW_DISTANCE 0.6
#define NEW_VIEW_TURN (30 * CM_DEGREE)

// What odometry gets wrong besides the noise in the options.
#define SLIP 0.03        // in each spacing travelled
#define SCALE_ERROR 0.05 // of its lengths, for SCALE_MEMORY spacings at a time
#define SCALE_MEMORY 50
#define TURN_ERROR 0.05 // of each turn

// With no odometry. Another driver is less like the map's than the map's own frames are.
#define USUAL_STEP_MARGIN 1.5
#define FLOW_MARGIN 2
#define SPEED_ERROR 0.5 // of the map's mean speed
#define SPEED_PERSISTENCE 0.97
#define LEAST_TURN_DEVIATION (0.2 * CM_DEGREE)
#define GUESSED_SLIP 0.1
#define GUESSED_SCALE_ERROR 0.4
#define GUESSED_SCALE_MEMORY 10

double cm_camera_activity(const cm_motion_model *model, const cm_change *change)
{
    return fmin(1, change->amount / (STILL_CHANGE * model->usual_change));
}

cm_step cm_step_from_flow(const cm_motion_model *model, const cm_change *change)
{
    double sum[3] = {0};
    for (size_t i = 0; i < CM_FLOW_SIZE; i++)
        for (size_t axis = 0; axis < 3; axis++)
            sum[axis] += change->flow[i] * model->weights[i][axis];
    return cm_step_from(sum);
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

// With no odometry, motion is read from the picture's change if that is known and small enough.
// Otherwise the camera is taken to move as it did when the map was made.
cm_motion cm_guessed_motion(const cm_motion_model *model, const cm_change *change, double activity)
{
    const bool is_read = change && change->amount < model->readable_change;
    const cm_step_statistics *steps = is_read ? &model->flow_error : &model->steps;
    const cm_step usual = {activity * steps->mean.ahead, activity * steps->mean.left, 0};
    cm_motion motion = {.mean = is_read ? cm_step_from_flow(model, change) : usual};
    const double least[] = {SPEED_ERROR * model->steps.mean.ahead, 0, LEAST_TURN_DEVIATION};
    for (size_t axis = 0; axis < 3; axis++) {
        const double margin = is_read ? FLOW_MARGIN : USUAL_STEP_MARGIN;
        motion.deviation[axis] = activity * hypot(margin * steps->deviation[axis], least[axis]);
        motion.persistence[axis] = CM_CLAMP(steps->persistence[axis], 0, 1);
    }
    motion.persistence[0] = fmax(motion.persistence[0], SPEED_PERSISTENCE);
    motion.scale_deviation = GUESSED_SCALE_ERROR;
    motion.scale_drift = fmin(hypot(motion.mean.ahead, motion.mean.left) / GUESSED_SCALE_MEMORY, 1);
    motion.slip = GUESSED_SLIP * sqrt(hypot(motion.deviation[0], motion.deviation[1]));
    return motion;
}

double cm_independence_after(const cm_motion *motion, bool is_measured)
{
    double size[3];
    cm_step_store(motion->mean, size);
    for (size_t axis = 0; axis < 3; axis++)
        size[axis] = fmax(fabs(size[axis]), is_measured ? 0 : motion->deviation[axis]);
    return hypot(size[0], size[1]) / NEW_VIEW_DISTANCE + size[CM_YAW] / NEW_VIEW_TURN;
}
