#pragma once

#include "core/result.h"

/** cogmap_control_stack of frames x cells x units, in which each cell gets its own past. */
cogmap_status cm_stack_grids(const float *grids, size_t frames, size_t cells, size_t units,
                             const int64_t *episodes, size_t depth, cogmap_result **features,
                             cogmap_error *error);
