#pragma once

#include "core/result.h"
#include "io/file.h"

/**
 * A result's scalars and texts as a JSON file that lives in the arena, nested at the names' dots.
 * Where a name is also a group, its own value is under "value".
 */
cogmap_status cm_result_json(const cogmap_result *result, cm_arena *arena, cm_bytes *json,
                             cogmap_error *error);
