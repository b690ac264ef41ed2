// The checks that all poses and odometry pass, whether they came from files or from memory.
#pragma once

#include "data/conventions.h"
#include "data/dataset.h"
#include "data/resize.h"

/**
 * Convert poses, in the order of their times, as the options poses.* say; or refuse them if another
 * reading fits far better. A yaw may be NaN. `starts_episode` may be NULL. Latitudes and
 * longitudes become metres from `origin`, which is written.
 */
cogmap_status cm_check_poses(const cogmap_config *config, cm_pose *poses,
                             const bool *starts_episode, size_t count, cm_geodetic *origin,
                             cogmap_error *error);

/**
 * Compare a data set's poses, odometry and compass with each other and with the turns in its
 * frames, which follow `first`. Fails with `status` if that, or anything before it, left the
 * reading in doubt.
 */
cogmap_status cm_check_agreement(const cogmap_context *context, const cogmap_dataset *records,
                                 cm_frame first, cm_reading reading, const char *source,
                                 cogmap_status status, cogmap_error *error);
