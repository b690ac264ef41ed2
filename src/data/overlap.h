// Whether two data sets hold the same footage, wherever each came from.
#pragma once

#include "data/dataset.h"

/**
 * Count the frames of `test` that lie in a run which `training` also has: 8 equal frames, or 96
 * that differ only as resizing and compression make them, or a whole data set that is shorter. The
 * picture must change within a run, since drives may share a starting view. Can be cancelled.
 */
cogmap_status cm_count_shared_frames(cogmap_context *context, const cogmap_dataset *training,
                                     const cogmap_dataset *test, size_t *shared,
                                     cogmap_error *error);
