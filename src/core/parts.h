// Parallel loops whose tasks can fail. The first failure is reported, and ends the loop early.
#pragma once

#include "core/context.h"

typedef cogmap_status cm_part_task(void *job, size_t part, cogmap_error *error);

cogmap_status cm_run_parts(cogmap_context *context, size_t parts, cm_part_task *task, void *job,
                           cogmap_error *error);

typedef cogmap_status cm_share_task(void *job, cm_range share, cogmap_error *error);

/** Divide 0..count among the threads. No share is empty. */
cogmap_status cm_run_shares(cogmap_context *context, size_t count, cm_share_task *task, void *job,
                            cogmap_error *error);
