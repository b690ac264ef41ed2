// Result entries that point into another object's memory.
#pragma once

#include "core/result.h"

/** Add an array without copying it. The result retains `owner`, which is any cm_object. */
void cm_result_view(cogmap_result *result, const void *owner, const char *name, const void *data,
                    cogmap_type type, size_t rank, const size_t *shape);
