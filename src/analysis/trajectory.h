// Which of the caller's rows are analysed, in what order, and how the body moves through them.
#pragma once

#include "analysis/walk.h"

/** Fill in all of a walk but what it says of latents and units. */
cogmap_status cm_trace_trajectory(const cm_walk_arrays *arrays, const cm_analysis_params *params,
                                  cm_arena *arena, cm_walk *walk, cogmap_error *error);
