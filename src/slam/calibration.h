// A camera's field of view and horizon, from its frames alone.
#pragma once

#include "data/dataset.h"
#include "data/image_motion.h"

/**
 * The model under which a sample of successive keyframes align best: a turn moves the edges of a
 * wide view faster than its middle. `focal_length` is kept unless it is 0. Can be cancelled.
 */
cogmap_status cm_calibrate_camera(cogmap_context *context, const cogmap_dataset *dataset,
                                  double focal_length, cm_camera_model *camera,
                                  cogmap_error *error);
