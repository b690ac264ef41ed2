// Whether two data sets hold the same footage, wherever each came from.
#pragma once

#include "data/dataset.h"

/**
 * Count the frames of `test` that lie in a run which `training` also has. A run is 8 frames, or a
 * whole data set that is shorter, in which the picture changes: drives may share a starting view.
 * Frames of one size must be equal; those of two sizes, alike when shrunk. Can be cancelled.
 */
cogmap_status cm_count_shared_frames(cogmap_context *context, const cogmap_dataset *training,
                                     const cogmap_dataset *test, size_t *shared,
                                     cogmap_error *error);
