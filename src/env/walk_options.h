#pragma once

#include "core/options.h"

#define CM_MAX_WALK_FRAMES 50000000

enum {
    CM_ROUTE_WAYPOINTS,
    CM_ROUTE_ONE_WAY,
    CM_ROUTE_FORAGE,
};

typedef struct {
    int64_t frames, episodes;
    int route;
    double speed, speed_variation, clearance; // blocks
    double turn_rate, gaze;                   // degrees
    bool poses;
    double odometry_noise;
    double turn_noise, compass_noise; // degrees
    char path[CM_TEXT_CAPACITY];
    bool fit, resample;
} cm_walk_params;

extern const cm_option_table cm_walk_options;
