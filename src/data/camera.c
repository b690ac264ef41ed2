#include "data/camera.h"

static const cm_option camera_rows[] = {
    CM_INTS_OPTION(cm_camera_params, size, "64", 1, 4096,
                   "Pixels of a frame: the side of a square, or [height, width]. A model's preset "
                   "brings its own."),
};
const cm_option_table cm_camera_options = CM_OPTION_TABLE("camera", camera_rows);

cogmap_status cm_camera_size(const cogmap_config *config, const cm_setting *preset, size_t *height,
                             size_t *width, cogmap_error *error)
{
    cm_camera_params params;
    cm_config_read(config, preset, &cm_camera_options, &params);
    const cm_list *size = &params.size;
    if (size->count != 1 && size->count != 2)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "camera.size has %zu numbers; give one, or [height, width]", size->count);
    *height = (size_t)size->values[0];
    *width = (size_t)size->values[size->count - 1];
    return COGMAP_OK;
}

cogmap_status cm_camera_override(const cogmap_config *config, size_t *height, size_t *width,
                                 cogmap_error *error)
{
    return cogmap_config_get(config, "camera.size")
               ? cm_camera_size(config, NULL, height, width, error)
               : COGMAP_OK;
}
