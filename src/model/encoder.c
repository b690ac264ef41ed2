#include "model/encoder.h"

#include <string.h>

// Enough frames to keep the kernels busy, and few enough to stay in the cache.
static size_t frames_at_once(const cogmap_model *model)
{
    const size_t frame_size = cm_value_size(model->network.graph.layers[0]->output);
    return model->context->threads * CM_CLAMP(786432 / frame_size, 1, 48);
}

cogmap_status cm_encoder_open(cm_encoder *encoder, cogmap_model *model, bool real_time,
                              cm_arena *arena, cogmap_error *error)
{
    *encoder = (cm_encoder){.network = &model->network};
    cm_packed *packed;
    cm_model_state state;
    CM_TRY(cm_model_snapshot(model, &packed, &state, error));
    encoder->colours = state.colours;
    encoder->pass = (cm_pass){
        .graph = &model->network.graph,
        .context = real_time ? NULL : model->context,
        .isa = model->context->isa,
        .capacity = real_time ? 1 : frames_at_once(model),
        .window = (size_t)state.window,
        .packed = packed,
    };
    CM_TRY(cm_pass_plan(&encoder->pass, arena, error));
    encoder->rgb =
        CM_NEW(arena, uint8_t, encoder->pass.parts * cm_value_size(model->network.frames));
    return cm_arena_check(arena, error);
}

void cm_encoder_close(cm_encoder *encoder)
{
    cm_release(encoder->pass.packed);
}

void cm_encoder_reset(cm_encoder *encoder)
{
    encoder->pass.history = encoder->pass.frames = 0;
}

static void load_frame(const cm_encoder *encoder, cm_frame frame, size_t place, size_t worker)
{
    const cm_value *input = encoder->network->frames;
    const size_t size = cm_value_size(input);
    cm_standardize_frame(encoder->pass.isa, &encoder->colours, frame, input,
                         encoder->rgb + worker * size,
                         cm_pass_data(&encoder->pass, input) + place * size);
}

static void run(cm_encoder *encoder, size_t frames)
{
    encoder->pass.history += encoder->pass.frames;
    encoder->pass.frames = frames;
    cm_pass_forward(&encoder->pass, 0, encoder->network->encoder_layers);
}

void cm_encoder_take_frame(cm_encoder *encoder, cm_frame frame)
{
    load_frame(encoder, frame, 0, 0);
    run(encoder, 1);
}

typedef struct {
    const cm_encoder *encoder;
    const cogmap_dataset *dataset;
    cm_range frames;
} load_job;

static void load_part(void *argument, size_t part, size_t worker)
{
    const load_job *job = argument;
    const cm_range places =
        cm_share(job->frames.end - job->frames.begin, part, job->encoder->pass.parts);
    for (size_t place = places.begin; place < places.end; place++)
        load_frame(job->encoder, cm_frame_at(job->dataset, job->frames.begin + place), place,
                   worker);
}

void cm_encoder_take_frames(cm_encoder *encoder, const cogmap_dataset *dataset, cm_range frames)
{
    cm_pass_each_part(&encoder->pass, load_part, &(load_job){encoder, dataset, frames});
    run(encoder, frames.end - frames.begin);
}

void cm_encoder_units(const cm_encoder *encoder, size_t frame, float *restrict units)
{
    const cm_value *latent = encoder->network->latent;
    const cm_frame_shape shape = cm_value_shape(latent);
    const float *grid = cm_pass_data(&encoder->pass, latent) + frame * cm_value_size(latent);
    memset(units, 0, shape.channels * sizeof *units);
    for (size_t pixel = 0; pixel < shape.pixels; pixel++, grid += shape.stride)
        for (size_t c = 0; c < shape.channels; c++)
            units[c] += grid[c];
    for (size_t c = 0; c < shape.channels; c++)
        units[c] /= (float)shape.pixels;
}

const float *cm_encoder_predict(cm_encoder *encoder)
{
    cm_pass_forward(&encoder->pass, encoder->network->encoder_layers,
                    encoder->network->graph.layer_count);
    return cm_pass_data(&encoder->pass, encoder->network->prediction);
}
