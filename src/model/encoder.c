#include "model/encoder.h"

#include <string.h>

// Enough frames to keep the kernels busy, and few enough to stay in the cache.
static size_t frames_at_once(const cogmap_model *model, cm_encoder_pace pace)
{
    if (pace == CM_REAL_TIME)
        return 1;
    const size_t frame_size = cm_value_size(model->network.graph.layers[0]->output);
    return pace == CM_ONE_THREAD ? CM_CLAMP(393216 / frame_size, 1, 12)
                                 : model->context->threads * CM_CLAMP(786432 / frame_size, 1, 48);
}

static cogmap_status allocate(cm_encoder *encoder, cm_arena *arena, cogmap_error *error)
{
    CM_TRY(cm_pass_plan(&encoder->pass, arena, error));
    encoder->rgb =
        CM_NEW(arena, uint8_t, encoder->pass.parts * cm_value_size(encoder->network->frames));
    return cm_arena_check(arena, error);
}

cogmap_status cm_encoder_open(cm_encoder *encoder, cogmap_model *model, cm_encoder_pace pace,
                              cm_arena *arena, cogmap_error *error)
{
    *encoder = (cm_encoder){.network = &model->network, .output = model->network.latent};
    cm_packed *packed;
    cm_model_state state;
    CM_TRY(cm_model_snapshot(model, &packed, &state, error));
    encoder->calibration = state.calibration;
    encoder->pass = (cm_pass){
        .graph = &model->network.graph,
        .context = pace == CM_ALL_THREADS ? model->context : NULL,
        .isa = model->context->isa,
        .capacity = frames_at_once(model, pace),
        .window = (size_t)state.window,
        .packed = packed,
    };
    return allocate(encoder, arena, error);
}

cogmap_status cm_encoder_clone(cm_encoder *clone, const cm_encoder *original, cm_arena *arena,
                               cogmap_error *error)
{
    *clone = *original;
    return allocate(clone, arena, error);
}

void cm_encoder_close(cm_encoder *encoder)
{
    cm_release(encoder->pass.packed);
}

void cm_encoder_reset(cm_encoder *encoder)
{
    encoder->pass.history = encoder->pass.frames = 0;
}

cogmap_status cm_encoder_check_motion(const cm_encoder *encoder, const double *motion,
                                      cogmap_error *error)
{
    if (!cm_uses_motion(encoder->network))
        return COGMAP_OK;
    if (!motion)
        return CM_FAIL(
            error, COGMAP_ERROR_ARGUMENT,
            "motion is NULL, but this model needs dx, dy and the compass heading at every step");
    return cm_check_motion((cm_compass_step){motion[0], motion[1], motion[2]},
                           encoder->calibration.scale, error);
}

cogmap_status cm_encoder_check_dataset(const cm_encoder *encoder, const cogmap_dataset *dataset,
                                       cogmap_error *error)
{
    return cm_uses_motion(encoder->network)
               ? cm_check_all_motion(dataset, encoder->calibration.scale, error)
               : COGMAP_OK;
}

static void load_motion(cm_encoder *encoder, cm_compass_step motion, size_t place)
{
    const bool is_first = encoder->pass.history + encoder->pass.frames + place == 0;
    encoder->network->family->load_motion(
        encoder, is_first ? (cm_pose){.yaw = motion.heading} : cm_move_of(motion, encoder->heading),
        place);
    encoder->heading = motion.heading;
}

static void load_frame(const cm_encoder *encoder, cm_frame frame, size_t place, size_t worker)
{
    const cm_value *input = encoder->network->frames;
    cm_standardize_frame(encoder->pass.isa, &encoder->calibration.colours, frame, input,
                         encoder->rgb + worker * cm_value_size(input),
                         cm_pass_frame(&encoder->pass, input, place));
}

static void run(cm_encoder *encoder, size_t frames)
{
    encoder->pass.history += encoder->pass.frames;
    encoder->pass.frames = frames;
    cm_pass_forward(&encoder->pass, 0, encoder->output->producer->index + 1);
}

void cm_encoder_take_frame(cm_encoder *encoder, cm_frame frame, const double *motion)
{
    load_frame(encoder, frame, 0, 0);
    if (cm_uses_motion(encoder->network))
        load_motion(encoder, (cm_compass_step){motion[0], motion[1], motion[2]}, 0);
    run(encoder, 1);
}

typedef struct {
    const cm_encoder *encoder;
    const cogmap_dataset *dataset;
    size_t first;
} load_job;

static void load_place(void *argument, size_t place, size_t worker)
{
    const load_job *job = argument;
    load_frame(job->encoder, cm_frame_at(job->dataset, job->first + place), place, worker);
}

void cm_encoder_take_frames(cm_encoder *encoder, const cogmap_dataset *dataset, cm_range frames)
{
    cm_pass_each(&encoder->pass, frames.end - frames.begin, load_place,
                 &(load_job){encoder, dataset, frames.begin});
    for (size_t i = frames.begin; i < frames.end && cm_uses_motion(encoder->network); i++)
        load_motion(encoder, cm_motion_at(dataset, i), i - frames.begin);
    run(encoder, frames.end - frames.begin);
}

void cm_encoder_units(const cm_encoder *encoder, size_t frame, float *restrict units)
{
    const cm_value *latent = encoder->network->latent;
    const cm_frame_shape shape = cm_value_shape(latent);
    const float *grid = cm_pass_frame(&encoder->pass, latent, frame);
    memset(units, 0, shape.channels * sizeof *units);
    for (size_t pixel = 0; pixel < shape.pixels; pixel++, grid += shape.stride)
        for (size_t c = 0; c < shape.channels; c++)
            units[c] += grid[c];
    for (size_t c = 0; c < shape.channels; c++)
        units[c] /= (float)shape.pixels;
}

cogmap_status cm_check_draws(const cm_network *network, cogmap_error *error)
{
    return network->prediction
               ? COGMAP_OK
               : CM_FAIL(
                     error, COGMAP_ERROR_ARGUMENT,
                     "%s predicts codes, and draws no frames; score its latents with the analyzer",
                     network->family->name);
}

void cm_encoder_predict(cm_encoder *encoder)
{
    cm_pass_forward(&encoder->pass, encoder->output->producer->index + 1,
                    encoder->network->graph.layer_count);
}

void cm_encoder_picture(const cm_encoder *encoder, size_t frame, float *values)
{
    const cm_network *network = encoder->network;
    const cm_value *fine = network->frames, *coarse = network->target;
    const float *predicted = cm_pass_frame(&encoder->pass, network->prediction, frame);
    for (size_t y = 0; y < fine->height; y++) {
        const size_t row = y * coarse->height / fine->height * coarse->width;
        for (size_t x = 0; x < fine->width; x++, values += 3)
            memcpy(values,
                   predicted + (row + x * coarse->width / fine->width) * network->pixel_stride,
                   3 * sizeof *values);
    }
}
