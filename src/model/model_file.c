#include "data/camera.h"
#include "model/model.h"
#include "model/weights_file.h"

static cogmap_status get_learned(cm_section section, cogmap_model *model, cogmap_error *error)
{
    CM_TRY(cm_get_integer(section, "window", 1, CM_LONGEST_SEQUENCE, &model->state.window, error));
    CM_TRY(cm_get_integer(section, "trained_frames", 0, INT64_MAX / 2, &model->state.trained_frames,
                          error));
    CM_TRY(cm_get_colours(section, &model->state.calibration.colours, error));
    double *scale = &model->state.calibration.scale;
    if (cm_uses_motion(&model->network)) {
        CM_TRY(cm_get_real(section, "scale", scale, error));
        if (!isnormal(*scale) || *scale < 0)
            return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                           "%s: the map's scale is not a positive length",
                           cm_container_name(section));
    }
    return cm_get_weights(section, &model->network.graph, model->weights, error);
}

cogmap_status cm_get_model(cogmap_context *context, cm_section section, cogmap_model **model,
                           cogmap_error *error)
{
    cm_model_params params;
    cm_camera_params camera;
    CM_TRY(cm_get_options(section, &cm_model_options, &params, error));
    CM_TRY(cm_get_options(section, &cm_camera_options, &camera, error));
    if (camera.size.count != 2)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: the model's frame size is missing",
                       cm_container_name(section));

    cogmap_model *self;
    cogmap_status status = cm_model_build(context, &params, (size_t)camera.size.values[0],
                                          (size_t)camera.size.values[1], &self, error);
    if (status != COGMAP_OK)
        return cm_error_at(error, status == COGMAP_ERROR_OPTION ? COGMAP_ERROR_FORMAT : status,
                           "%s", cm_container_name(section));
    status = get_learned(section, self, error);
    return CM_DELIVER(status, self, model);
}

cogmap_status cogmap_model_load(cogmap_context *context, const char *path, cogmap_model **model,
                                cogmap_error *error)
{
    CM_REQUIRE(context, error);
    CM_REQUIRE(path, error);
    CM_REQUIRE(model, error);
    cm_section file;
    CM_TRY(cm_container_open(NULL, path, "model", &file, error));
    CM_OWNED cm_container *opened = file.container;
    return cm_get_model(context, file, model, error);
}

cogmap_status cogmap_model_load_bytes(cogmap_context *context, const void *bytes, size_t size,
                                      cogmap_model **model, cogmap_error *error)
{
    CM_REQUIRE(context, error);
    CM_REQUIRE(bytes, error);
    CM_REQUIRE(model, error);
    cm_section file;
    CM_TRY(cm_container_open_bytes(bytes, size, "model", &file, error));
    CM_OWNED cm_container *opened = file.container;
    return cm_get_model(context, file, model, error);
}

cogmap_status cm_start_model_file(cogmap_model *model, cm_section *file, cogmap_error *error)
{
    CM_TRY(cm_container_create("model", file, error));
    cm_lock(&model->weights_lock);
    const cm_value *frames = model->network.frames;
    const cm_camera_params camera = cm_camera_of(frames->height, frames->width);
    cm_put_options(*file, &cm_model_options, &model->params);
    cm_put_options(*file, &cm_camera_options, &camera);
    cm_put_integer(*file, "window", model->state.window);
    cm_put_integer(*file, "trained_frames", model->state.trained_frames);
    cm_put_colours(*file, &model->state.calibration.colours);
    if (cm_uses_motion(&model->network))
        cm_put_real(*file, "scale", model->state.calibration.scale);
    cm_put_weights(*file, &model->network.graph, model->weights);
    cm_unlock(&model->weights_lock);
    return COGMAP_OK;
}

cogmap_status cogmap_model_save(cogmap_model *model, const char *path, cogmap_error *error)
{
    CM_REQUIRE(model, error);
    CM_REQUIRE(path, error);
    cm_section file;
    CM_TRY(cm_start_model_file(model, &file, error));
    return cm_container_save(file, NULL, path, error);
}

cogmap_status cogmap_model_save_bytes(cogmap_model *model, cogmap_result **bytes,
                                      cogmap_error *error)
{
    CM_REQUIRE(model, error);
    CM_REQUIRE(bytes, error);
    cm_section file;
    CM_TRY(cm_start_model_file(model, &file, error));
    return cm_container_save_bytes(file, bytes, error);
}
