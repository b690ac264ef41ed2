// The size at which frames are kept.
#pragma once

#include "core/config.h"

typedef struct {
    cm_list size;
} cm_camera_params;

extern const cm_option_table cm_camera_options;

/** Resolve camera.size. The config and the preset may be NULL. */
cogmap_status cm_camera_size(const cogmap_config *config, const cm_setting *preset, size_t *height,
                             size_t *width, cogmap_error *error);

/** Change a size to camera.size only if the config sets that. */
cogmap_status cm_camera_override(const cogmap_config *config, size_t *height, size_t *width,
                                 cogmap_error *error);

/** A size as an option's value, for cm_config_record and cm_put_options. */
static inline cm_camera_params cm_camera_of(size_t height, size_t width)
{
    return (cm_camera_params){{2, {(double)height, (double)width}}};
}
