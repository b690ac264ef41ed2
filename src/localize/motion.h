// How far the camera has moved in a step: by odometry, by its pictures, or as it usually does. All
// of it is real time.
#pragma once

#include "data/image_motion.h"
#include "localize/flow.h"
#include "localize/modes.h"

/** One step's motion in the body frame, in local units. */
typedef struct {
    cm_step mean;
    double deviation[3];
    double persistence[3];  // the correlation of its error with the last step's
    double slip;            // more position noise, in every direction
    double scale_deviation; // of a lasting error in the lengths, as a share of them
    double scale_drift;     // the share by which that error is drawn afresh
} cm_motion;

/** The statistics of a series of steps. */
typedef struct {
    cm_step mean;
    double deviation[3];
    double persistence[3]; // the correlation of one with the next
} cm_step_statistics;

/** What a map knows of how its camera moves, for when there is no odometry. */
typedef struct {
    cm_step_statistics steps; // from frame to frame, while moving
    double usual_change;      // of the picture, in such a step

    double readable_change; // from a smaller change, a step can be read; 0 if from none
    double weights[CM_FLOW_SIZE][3];
    cm_step_statistics flow_error;
} cm_motion_model;

/** The same model, with lengths in a unit that is `unit` of the present one. */
cm_motion_model cm_motion_model_in(cm_motion_model model, double unit);

/** 1 if the picture changes as it does in `rate` steps, and down to 0 as it comes to rest. */
double cm_camera_activity(const cm_motion_model *model, const cm_change *change, double rate);

/** The step that a change suggests, which is linear in its flow. */
cm_step cm_step_from_flow(const cm_motion_model *model, const cm_change *change);

/**
 * The turn between two frames that are too far apart for flow, in radians; or NaN if they do not
 * fit. The focal length is signed as a site's.
 */
double cm_turn_between(cm_isa isa, double focal_length, const cm_pyramid *before,
                       const cm_pyramid *after);

/** `length_noise` is a share of the step's length, and `turn_noise` is in radians. */
cm_motion cm_measured_motion(cm_step odometry, double length_noise, double turn_noise);

/** With no odometry, in the time of `rate` of the map's own steps, as is the next. */
cm_motion cm_motion_from_flow(const cm_motion_model *model, double rate, const cm_change *change);

/** `turn` is NaN if it is not known either. */
cm_motion cm_usual_motion(const cm_motion_model *model, double rate, double turn);

/** The size of a motion along each axis. That of a guess is at least its deviation. */
cm_step cm_motion_size(const cm_motion *motion, bool is_measured);

/** How much farther the camera is seen to go than it is reckoned to. All 0 at first. */
typedef struct {
    double log_ratio, legs;
    double has_begun;      // a leg; 1 or 0
    cm_pose start, latest; // where it was seen
    cm_step reckoned;      // since the start
    cm_step unseen;        // since the latest
} cm_scale_estimate;

/** Take in a step, and where a frame then clearly placed the camera, or NULL. */
void cm_estimate_scale(cm_scale_estimate *estimate, const cm_lattice *lattice, cm_step step,
                       const cm_pose *seen);
