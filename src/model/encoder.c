#include "model/encoder.h"

#include <string.h>

#include "model/motion.h"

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
    *encoder = (cm_encoder){.network = &model->network};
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
    if (!encoder->network->family->uses_motion)
        return COGMAP_OK;
    if (!motion)
        return CM_FAIL(
            error, COGMAP_ERROR_ARGUMENT,
            "motion is NULL, but this model needs dx, dy and the compass heading at every step");
    return cm_check_motion(motion, encoder->calibration.scale, error);
}

cogmap_status cm_encoder_check_dataset(const cm_encoder *encoder, const cogmap_dataset *dataset,
                                       cogmap_error *error)
{
    return encoder->network->family->uses_motion
               ? cm_check_all_motion(dataset, encoder->calibration.scale, error)
               : COGMAP_OK;
}

static float *input_at(const cm_encoder *encoder, const cm_value *input, size_t place)
{
    return cm_pass_data(&encoder->pass, input) + place * cm_value_size(input);
}

// The question is what the same move would show if it were made again.
static void load_motion(cm_encoder *encoder, const double motion[3], size_t place)
{
    const cm_motion_inputs *inputs = &encoder->network->motion;
    const bool is_first = encoder->pass.history + encoder->pass.frames + place == 0;
    const cm_move move =
        is_first ? (cm_move){.heading = motion[2]} : cm_move_of(motion, encoder->heading);
    float *question = input_at(encoder, inputs->question, place);
    cm_write_displacement(move, encoder->calibration.scale, question);
    cm_write_heading(move, question + 2);
    memcpy(input_at(encoder, inputs->step, place), question, 2 * sizeof *question);
    memcpy(input_at(encoder, inputs->heading, place), question + 2, 2 * sizeof *question);
    *input_at(encoder, inputs->renewal, place) =
        cm_renewal(move, encoder->calibration.scale, inputs->memory);
    encoder->heading = move.heading;
}

static void load_frame(const cm_encoder *encoder, cm_frame frame, size_t place, size_t worker)
{
    const cm_value *input = encoder->network->frames;
    cm_standardize_frame(encoder->pass.isa, &encoder->calibration.colours, frame, input,
                         encoder->rgb + worker * cm_value_size(input),
                         input_at(encoder, input, place));
}

static void run(cm_encoder *encoder, size_t frames)
{
    encoder->pass.history += encoder->pass.frames;
    encoder->pass.frames = frames;
    cm_pass_forward(&encoder->pass, 0, encoder->network->encoder_layers);
}

void cm_encoder_take_frame(cm_encoder *encoder, cm_frame frame, const double *motion)
{
    load_frame(encoder, frame, 0, 0);
    if (encoder->network->family->uses_motion)
        load_motion(encoder, motion, 0);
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
    for (size_t i = frames.begin; i < frames.end && encoder->network->family->uses_motion; i++) {
        double motion[3];
        cm_motion_at(dataset, i, motion);
        load_motion(encoder, motion, i - frames.begin);
    }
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

void cm_encoder_predict(cm_encoder *encoder)
{
    cm_pass_forward(&encoder->pass, encoder->network->encoder_layers,
                    encoder->network->graph.layer_count);
}

void cm_encoder_picture(const cm_encoder *encoder, size_t frame, float *values)
{
    const cm_network *network = encoder->network;
    const cm_value *fine = network->frames, *coarse = network->target;
    const float *predicted = cm_pass_data(&encoder->pass, network->prediction) +
                             frame * cm_value_size(network->prediction);
    for (size_t y = 0; y < fine->height; y++) {
        const size_t row = y * coarse->height / fine->height * coarse->width;
        for (size_t x = 0; x < fine->width; x++, values += 3)
            memcpy(values,
                   predicted + (row + x * coarse->width / fine->width) * network->pixel_stride,
                   3 * sizeof *values);
    }
}
