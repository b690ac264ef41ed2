// The handle, and what each stage leaves in it for the next.
#pragma once

#include <cogmap/slam.h>
#include <cogmap/trainer.h>

#include "core/config.h"
#include "slam/placement.h"

typedef struct {
    bool odometry, anchors;
    double field_of_view;
    int64_t frames;
} cm_slam_params;

extern const cm_option_table cm_slam_options;

struct cogmap_slam {
    cm_object object;
    cogmap_context *context;
    cogmap_dataset *dataset;
    cm_slam_params params;
    uint64_t seed;
    size_t stage, done, total; // the last two count the stage's own units of work

    cm_camera_model camera;
    cm_range *runs;
    cm_tracked_frame *frames;
    cm_chain chain;
    cogmap_dataset *keyframes; // these two only while the code is learned
    cogmap_trainer *trainer;
    cm_revisit_search search;
    cm_verdict verdict;
    cm_trajectory trajectory;
};

/** Take every step that is left. */
cogmap_status cm_slam_finish(cogmap_slam *slam, cogmap_error *error);

/**
 * A slam's result, laid on the true poses of the same frames by a shift and a rotation, and a scale
 * if it has no unit. Adds true_poses, and the mean distances error and dead_reckoning_error.
 */
cogmap_status cm_slam_score(cogmap_slam *slam, const cogmap_dataset *truth, cogmap_result **result,
                            cogmap_error *error);

/** The frames, times and episodes of `source`, with poses to fill that are marked as estimated. */
cogmap_status cm_dataset_for_estimates(const cogmap_dataset *source, cogmap_dataset **posed,
                                       cogmap_error *error);

/**
 * A new reference to the data set, or if it needs poses, one with those of a slam that is anchored
 * to any that there are. Can be cancelled.
 */
cogmap_status cm_complete_poses(cogmap_context *context, cogmap_dataset *dataset,
                                const cogmap_config *config, cogmap_dataset **posed,
                                cogmap_error *error);
