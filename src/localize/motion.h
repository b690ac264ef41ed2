// How far the camera has moved in a step: by odometry, by its frames, or as it usually does. All
// of it is real time.
#pragma once

#include "localize/frame_pair.h"
#include "localize/modes.h"

#define CM_SMALLEST_STEP 0.1 // of the mean step; below it the camera stands still

/** One step's motion in the body frame, in local units. */
typedef struct {
    cm_step mean;
    double deviation[3];
    double persistence[3];  // the correlation of its error with the last step's
    double slip;            // more position noise, in every direction
    double scale_deviation; // of a lasting error in the lengths, as a share of them
    double scale_drift;     // the share by which that error is drawn afresh
} cm_motion;

/** A step as a linear function of the cues. */
typedef struct {
    double is_fitted; // 1 or 0
    double weights[CM_MOTION_CUES][3];
    cm_step_statistics errors;
} cm_step_regression;

/** What a map knows of how its camera moves, for when there is no odometry. */
typedef struct {
    cm_step_statistics steps; // from frame to frame, while moving
    double usual_change;      // of the picture, in such a step
    cm_step_regression regressions[CM_CUE_SETS];
} cm_motion_model;

/** The same model, with lengths in a unit that is `unit` of the present one. */
cm_motion_model cm_motion_model_in(cm_motion_model model, double unit);

/** 1 if the picture changes as it does in `rate` steps, and down to 0 as it comes to rest. */
double cm_camera_activity(const cm_motion_model *model, const cm_change *change, double rate);

cm_step cm_regress_step(const cm_step_regression *regression, const double *cues, size_t count);

/** `length_noise` is a share of the step's length, and `turn_noise` is in radians. */
cm_motion cm_measured_motion(cm_step odometry, double length_noise, double turn_noise);

/**
 * With no odometry, in the time of `rate` of the map's own steps, as is the next. Returns false if
 * the pair does not show the motion.
 */
bool cm_visual_motion(const cm_motion_model *model, double rate, const cm_frame_pair *pair,
                      cm_motion *motion);

/** `turn` is NaN if it is not known either. */
cm_motion cm_usual_motion(const cm_motion_model *model, double rate, double turn);

/** The size of a motion along each axis. That of a guess is at least its deviation. */
cm_step cm_motion_size(const cm_motion *motion, bool is_measured);
