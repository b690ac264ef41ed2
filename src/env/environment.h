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

/** Refuse a frame's size, or a `count` of bytes that is not that of so many frames. */
cogmap_status cm_check_frames(size_t frames, size_t height, size_t width, size_t count,
                              cogmap_error *error);

static inline void cm_environment_draw(const cogmap_environment *environment, cm_pose pose,
                                       size_t height, size_t width, uint8_t *pixels)
{
    cm_dispatch(environment->context->isa, cm_ray_cast)(&environment->scene, pose, height, width,
                                                        pixels);
}

/** Add the world's options to a result, as "options.KEY". */
void cm_environment_record(const cogmap_environment *environment, cogmap_result *result);
