#pragma once

#include "localize/belief.h"
#include "localize/observer.h"

typedef struct {
    int belief;
    int64_t particles, units, lags, revision;
    double odometry_noise, turn_noise, within;
    bool odometry;
} cm_localize_params;

extern const cm_option_table cm_localize_options;

struct cogmap_localizer {
    cm_object object;
    const cogmap_map *map;
    cm_localize_params params;
    uint64_t seed;
    cm_observer observer;
    cm_belief *belief;

    cm_random random;
    size_t steps;
    struct cm_recent {
        double agreement;    // a running mean of how well frames bear the belief out, from 0 to 1
        double independence; // that motion has earned since the last frame
        double had_frame;    // 1 if the last step had one
    } recent;
    cm_modes present; // what the belief recalls at lag 0
};

/** The defaults and the config's options, checked against one another. */
cogmap_status cm_localize_params_of(const cogmap_config *config, cm_localize_params *params,
                                    cogmap_error *error);

cogmap_status cm_localizer_create(const cogmap_map *map, const cm_localize_params *params,
                                  uint64_t seed, cogmap_localizer **localizer, cogmap_error *error);

/** Refuse odometry that would poison a belief. */
cogmap_status cm_check_odometry(const cogmap_map *map, cm_step odometry, cogmap_error *error);

/** The rest of a step, after its frame has been looked at. It may have none, and NaN odometry. */
void cm_localizer_advance(cogmap_localizer *localizer, const cm_observation *observation,
                          cm_step odometry);

/** Take in how far a frame points to where the belief now lies. */
void cm_update_agreement(cogmap_localizer *localizer, const cm_evidence *evidence);

/** The hypotheses, likeliest first, at a lag that is within localize.lags. */
cm_modes cm_localizer_recall(cogmap_localizer *localizer, size_t lag);

/** The likeliest pose and the covariance of its error, in the caller's units. */
void cm_report_pose(const cogmap_map *map, const cm_modes *hypotheses, double pose[3],
                    double covariance[9]);

/** Rows of x, y, yaw and probability. Returns their number. */
size_t cm_report_hypotheses(const cogmap_map *map, const cm_modes *hypotheses, double *rows,
                            size_t capacity);
