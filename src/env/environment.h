#pragma once

#include <cogmap/environment.h>

#include "core/result.h"
#include "env/scene.h"

struct cogmap_environment {
    cm_object object;
    cogmap_context *context;
    cm_world_params params;
    cm_world world;
    cm_scene scene;
};

/** Add the world's options to a result, as "options.KEY". */
void cm_environment_record(const cogmap_environment *environment, cogmap_result *result);
