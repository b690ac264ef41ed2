/** Poses for recordings that have none, from their frames and any odometry, with loops closed. */
#ifndef COGMAP_SLAM_H
#define COGMAP_SLAM_H

#include "dataset.h"

COGMAP_BEGIN_DECLARATIONS

/** The work in steps, for a caller that shows progress. Threads: one at a time. */
typedef struct cogmap_slam cogmap_slam;

/**
 * Each episode is a recording, and they may overlap anywhere. The compass is never read, nor are
 * poses unless slam.anchors is set. Options: slam.*, seed.
 */
COGMAP_API cogmap_status cogmap_slam_create(cogmap_context *context, cogmap_dataset *dataset,
                                            const cogmap_config *config, cogmap_slam **slam,
                                            cogmap_error *error);
COGMAP_API void cogmap_slam_retain(cogmap_slam *slam);
COGMAP_API void cogmap_slam_release(cogmap_slam *slam);

/** Do a little of the work. Can be cancelled, and called again afterwards. */
COGMAP_API cogmap_status cogmap_slam_step(cogmap_slam *slam, cogmap_error *error);
COGMAP_API int32_t cogmap_slam_done(const cogmap_slam *slam);

/** The work done and in all, as a share of the data set's frames. Either output may be NULL. */
COGMAP_API void cogmap_slam_progress(const cogmap_slam *slam, int64_t *frames,
                                     int64_t *total_frames);

/**
 * Take any steps that are left, and give:
 *
 * - poses and dead_reckoning, frames x (x, y, yaw), with times and episode_starts;
 * - keyframes, and revisits as pairs of frames, of the `candidates` that were tried;
 * - components: for each episode, the first that shares its frame of reference;
 * - lookalikes: keyframes that match a place where they cannot be, and were kept apart from it;
 * - the scalars has_unit, anchors and field_of_view (degrees), and all this in words as "summary".
 */
COGMAP_API cogmap_status cogmap_slam_result(cogmap_slam *slam, cogmap_result **result,
                                            cogmap_error *error);

/** Take any steps that are left, and give the frames with those poses, marked as estimated. */
COGMAP_API cogmap_status cogmap_slam_dataset(cogmap_slam *slam, cogmap_dataset **dataset,
                                             cogmap_error *error);

COGMAP_END_DECLARATIONS

#endif
