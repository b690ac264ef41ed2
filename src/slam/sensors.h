// The units and the noise of odometry and of the image's motion, from how the two compare.
#pragma once

#include "slam/keyframes.h"

#define CM_OUTLIER 3.5 // deviations

// The deviations of a perfect alignment. The shift is in strides.
#define CM_IMAGE_SHIFT 0.05
#define CM_IMAGE_TURN (0.2 * CM_DEGREE)

static inline double cm_square(double x)
{
    return x * x;
}

/** One step between keyframes. */
typedef struct {
    cm_image_motion image;
    cm_step odometry; // may be unknown
    double frames;
    bool has_moved;
    bool is_clear; // the picture moved, and aligned well
} cm_measured_step;

/** Variances: the odometry's for each frame, and the image's for each step. */
typedef struct {
    double odometry, image;
} cm_noise;

typedef struct {
    bool has_unit;                 // the odometry's; if not, the stride is 1
    double stride;                 // the usual distance between keyframes
    cm_step usual;                 // and the usual step, by the image
    double turn_spread;            // the deviation of the turns
    double image_unit, image_turn; // what the image's lengths and turns are multiplied by
    double good_fit;               // which a quarter of the steps reach
    cm_noise shift, turn;
} cm_sensors;

/** Marks the clear steps, and corrects their odometry. Fails if the frames show no motion. */
cogmap_status cm_compare_sensors(cm_measured_step *steps, size_t count, cm_sensors *sensors,
                                 cogmap_error *error);

/** How many times the error of an alignment exceeds that of a perfect one. */
static inline double cm_sensors_doubt(const cm_sensors *sensors, double fit)
{
    return 1 + pow(sensors->good_fit / fmax(fit, 0.01), 3);
}

/** A step by the image, in the map's unit. */
static inline cm_step cm_sensors_convert(const cm_sensors *sensors, cm_step image)
{
    return (cm_step){image.ahead * sensors->image_unit,
                     image.left * copysign(sensors->image_unit, sensors->image_turn),
                     image.turn * sensors->image_turn};
}
