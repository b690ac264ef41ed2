#pragma once

#include "localize/belief.h"
#include "localize/scale.h"

typedef struct {
    int belief;
    int64_t particles, units, lags, revision;
    double odometry_noise, turn_noise, within;
    bool odometry;
} cm_localize_params;

extern const cm_option_table cm_localize_options;

#define CM_NO_TIME INT64_MIN

struct cogmap_localizer {
    cm_object object;
    const cogmap_map *map;
    cm_localize_params params;
    uint64_t seed;
    cm_observer observer;
    cm_observation observation; // scratch, as is the next
    float *flow_scratch;

    cm_belief *belief;
    cm_route_filter route_filter;
    cm_appearance last; // of the last frame; blank before the first
    cm_random random;
    size_t steps;
    int64_t time; // of the last step, or CM_NO_TIME
    struct cm_recent {
        double agreement;    // a running mean of how well frames bear the belief out, from 0 to 1
        double independence; // that motion has earned since the last frame
        double had_frame;    // 1 if the last step had one
    } recent;
    struct cm_adaptation {
        cm_track_record record;
        cm_scale_estimate odometry; // of its lengths
        cm_scale_estimate pace;     // of the map's usual speed
        double progress;            // along the route, since the last frame
        struct cm_confirmation {
            cm_pose start; // of the likeliest hypothesis's present leg, so that jitter is no travel
            double farthest;     // from there that it has been
            double earned;       // on the way; from 1 it is confirmed
            cm_step corrections; // a running sum of how far frames have moved it
        } confirmation;
        double had_odometry; // 1 if the last step had it
    } adaptation;
    cm_modes present; // what the belief recalls at lag 0
};

cogmap_status cm_localizer_create(const cogmap_map *map, const cm_localize_params *params,
                                  uint64_t seed, cogmap_localizer **localizer, cogmap_error *error);

/** Refuse odometry that would poison a belief. */
cogmap_status cm_check_odometry(const cogmap_map *map, cm_step odometry, cogmap_error *error);

/** The rest of a step, once any frame has been observed. The odometry may be NaN. */
void cm_localizer_advance(cogmap_localizer *localizer, int64_t time,
                          const cm_observation *observation, cm_step odometry);

/** Take in how far a frame agreed with the belief. The motion alone led to `expected`. */
void cm_update_status(cogmap_localizer *localizer, cm_pose expected, const cm_agreement *agreement,
                      double independence);

/** The hypotheses, likeliest first, at a lag that is within localize.lags. */
cm_modes cm_localizer_recall(cogmap_localizer *localizer, size_t lag);

/** The likeliest pose and the covariance of its error, in the caller's units. */
void cm_report_pose(const cogmap_localizer *localizer, const cm_modes *hypotheses, double pose[3],
                    double covariance[9]);

/** Rows of x, y, yaw and probability. Returns their number. */
size_t cm_report_hypotheses(const cogmap_map *map, const cm_modes *hypotheses, double *rows,
                            size_t capacity);
