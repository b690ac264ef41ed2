#include <cogmap/stream.h>

#include "model/encoder.h"

struct cogmap_stream {
    cm_object object;
    cogmap_model *model;
    cm_encoder encoder;
    float *picture;
};

CM_DEFINE_HANDLE(stream);

static void destroy(void *object)
{
    cogmap_stream *stream = object;
    cm_encoder_close(&stream->encoder);
    cm_release(stream->model);
}

cogmap_status cogmap_stream_create(cogmap_model *model, cogmap_stream **stream, cogmap_error *error)
{
    CM_REQUIRE(model, error);
    CM_REQUIRE(stream, error);
    cogmap_stream *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->model = cm_retain(model);
    self->picture = CM_NEW(&self->object.arena, float, cm_value_size(model->network.frames));
    const cogmap_status status =
        cm_encoder_open(&self->encoder, model, CM_REAL_TIME, &self->object.arena, error);
    return CM_DELIVER(status, self, stream);
}

void cogmap_stream_reset(cogmap_stream *stream)
{
    if (stream)
        cm_encoder_reset(&stream->encoder);
}

cogmap_status cogmap_stream_step(cogmap_stream *stream, const uint8_t *pixels, size_t height,
                                 size_t width, size_t stride, cogmap_pixel_format format,
                                 const double *motion, float *latent, size_t units,
                                 cogmap_error *error)
{
    CM_REQUIRE(stream, error);
    CM_REQUIRE(latent, error);
    const cm_frame frame = {pixels, height, width, stride, format};
    CM_TRY(cm_frame_check(&frame, error));
    if (units != cogmap_model_units(stream->model))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the latent holds %zu values, but the model has %zu units", units,
                       cogmap_model_units(stream->model));
    CM_TRY(cm_encoder_check_motion(&stream->encoder, motion, error));
    cm_encoder_take_frame(&stream->encoder, frame, motion);
    cm_encoder_units(&stream->encoder, 0, latent);
    return COGMAP_OK;
}

cogmap_status cogmap_stream_predict(cogmap_stream *stream, uint8_t *pixels, size_t count,
                                    cogmap_error *error)
{
    CM_REQUIRE(stream, error);
    CM_REQUIRE(pixels, error);
    CM_TRY(cm_check_draws(stream->encoder.network, error));
    const cm_frame_shape shape = cm_value_shape(stream->encoder.network->frames);
    if (count != shape.pixels * 3)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the picture holds %zu bytes, but the model draws %zu", count,
                       shape.pixels * 3);
    if (!stream->encoder.pass.frames)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the stream has seen no frame to predict from");
    cm_encoder_predict(&stream->encoder);
    cm_encoder_picture(&stream->encoder, 0, stream->picture);
    cm_draw_frame(&stream->encoder.calibration.colours, stream->picture, shape.pixels, pixels);
    return COGMAP_OK;
}
