// How far the camera has moved in a step: by odometry, by optical flow, or as it usually does.
// Lengths are local. All of it is real time.
#pragma once

#include "localize/flow.h"
#include "localize/lattice.h"

/** One step's motion in the body frame, in local units. */
typedef struct {
    cm_step mean;
    double deviation[3];
    double persistence[3];  // the correlation of its error with the last step's
    double slip;            // more position noise, in every direction
    double scale_deviation; // of a lasting error in the lengths, as a share of them
    double scale_drift;     // the share by which that error is drawn afresh
} cm_motion;

/** The statistics of a series of local motions. */
typedef struct {
    cm_step mean;
    double deviation[3];
    double persistence[3]; // the correlation of one with the next
} cm_step_statistics;

/** What a map knows of how its camera moves, for when there is no odometry. */
typedef struct {
    cm_step_statistics steps; // from frame to frame, while moving
    double usual_change;

    double readable_change; // from a smaller change, motion can be read; 0 if from none
    double weights[CM_FLOW_SIZE][3];
    cm_step_statistics flow_error;
} cm_motion_model;

/** 1 if the picture changes as it does in motion, and down to 0 as it comes to rest. */
double cm_camera_activity(const cm_motion_model *model, const cm_change *change);

/** The step that a change suggests, which is linear in its flow. */
cm_step cm_step_from_flow(const cm_motion_model *model, const cm_change *change);

/** `length_noise` is a share of the step's length, and `turn_noise` is in radians. */
cm_motion cm_measured_motion(cm_step odometry, double length_noise, double turn_noise);

/** With no odometry. `change` is NULL if it is not known. */
cm_motion cm_guessed_motion(const cm_motion_model *model, const cm_change *change, double activity);

/** How independent of the last frame a motion makes the next one: wholly from 1 on. */
double cm_independence_after(const cm_motion *motion, bool is_measured);
