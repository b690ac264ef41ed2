// How one of the network's pictures differs from the last, and the motion that this suggests.
#pragma once

#include "nn/graph.h"

enum {
    CM_FLOW_ROWS = 8,
    CM_FLOW_COLUMNS = 4,
    CM_FLOW_SIZE = 2 * CM_FLOW_ROWS * CM_FLOW_COLUMNS
};

typedef struct {
    float amount;             // cm_picture_change
    float flow[CM_FLOW_SIZE]; // each cell's shift in x and y, by Lucas and Kanade's method
} cm_change;

/** `scratch` holds a float for each pixel. Real time, as are the rest. */
cm_change cm_measure_change(cm_isa isa, const cm_value *shape, const float *before,
                            const float *after, float *scratch);

/** The statistics of a series of local motions. */
typedef struct {
    double mean[3], deviation[3];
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

/** The motion that a change suggests, which is linear in its flow. */
void cm_step_from_flow(const cm_motion_model *model, const cm_change *change, double motion[3]);
