// The latents, or any layer's activity, of a whole data set.
//
// A coder remembers only a few frames, so each thread takes a stretch of its own, starting that
// much earlier. Nothing then passes between the cores' caches. With a recurrent network, the
// threads share each layer.
#include <string.h>

#include "model/encoder.h"

enum {
    SHORTEST_STRETCH = 64,
    USUAL_STRETCH = 1024 // short enough for fast cores to take more than slow ones
};

typedef struct {
    const cogmap_dataset *dataset;
    cm_encoder *encoders; // one for each worker
    size_t stretches;
    size_t lookback; // frames before its own that a latent depends on
    bool keeps_grid;
    size_t frame_size; // floats of output
    float *output;
    cm_watch *watch;
} encoding;

static void write_latent(const encoding *job, const cm_encoder *encoder, size_t place, size_t frame)
{
    float *output = job->output + frame * job->frame_size;
    if (!job->keeps_grid) {
        cm_encoder_units(encoder, place, output);
        return;
    }
    const cm_value *latent = encoder->output;
    const cm_frame_shape shape = cm_value_shape(latent);
    const float *grid = cm_pass_frame(&encoder->pass, latent, place);
    for (size_t pixel = 0; pixel < shape.pixels; pixel++)
        memcpy(output + pixel * shape.channels, grid + pixel * shape.stride,
               shape.channels * sizeof *grid);
}

static void encode_within_episode(const encoding *job, cm_encoder *encoder, cm_range episode,
                                  cm_range wanted)
{
    const size_t start = wanted.begin - CM_MIN(job->lookback, wanted.begin - episode.begin);
    cm_encoder_reset(encoder);
    for (size_t first = start; first < wanted.end && !cm_watch_says_stop(job->watch);
         first += encoder->pass.capacity) {
        const size_t end = CM_MIN(first + encoder->pass.capacity, wanted.end);
        cm_encoder_take_frames(encoder, job->dataset, (cm_range){first, end});
        for (size_t frame = CM_MAX(first, wanted.begin); frame < end; frame++)
            write_latent(job, encoder, frame - first, frame);
    }
}

static void encode_stretch(void *argument, size_t index, size_t worker)
{
    const encoding *job = argument;
    const cm_range stretch = cm_share(job->dataset->count, index, job->stretches);
    for (size_t i = 0; i < job->dataset->episode_count; i++) {
        const cm_range episode = cm_dataset_episode(job->dataset, i);
        const cm_range wanted = {CM_MAX(episode.begin, stretch.begin),
                                 CM_MIN(episode.end, stretch.end)};
        if (wanted.begin < wanted.end)
            encode_within_episode(job, &job->encoders[worker], episode, wanted);
    }
}

static cogmap_status encode(cogmap_model *model, const cogmap_dataset *dataset,
                            const cm_value *layer, bool keeps_grid, float *output, size_t count,
                            cogmap_error *error)
{
    CM_REQUIRE(model, error);
    CM_REQUIRE(dataset, error);
    CM_REQUIRE(output, error);
    layer = layer ? layer : model->network.latent;
    const cm_frame_shape shape = cm_value_shape(layer);
    encoding job = {.keeps_grid = keeps_grid,
                    .frame_size = (keeps_grid ? shape.pixels : 1) * shape.channels,
                    .output = output,
                    .watch = &(cm_watch){.context = model->context}};
    if (count != cm_times(dataset->count, job.frame_size))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the output holds %zu values, not %zu frames x %zu", count, dataset->count,
                       job.frame_size);
    CM_SCRATCH(arena);
    const size_t frames = dataset->count, threads = model->context->threads;
    const bool apart = !model->network.is_recurrent && frames >= threads * SHORTEST_STRETCH;
    __attribute__((cleanup(cm_encoder_close))) cm_encoder first = {0};
    job.dataset = cm_followed(&model->network, dataset, arena);
    job.encoders = CM_NEW(arena, cm_encoder, threads);
    CM_TRY(cm_encoder_open(&first, model, apart ? CM_ONE_THREAD : CM_ALL_THREADS, arena, error));
    CM_TRY(cm_encoder_check_dataset(&first, dataset, error));
    first.output = layer;
    job.encoders[0] = first;
    for (size_t i = 1; apart && i < threads; i++)
        CM_TRY(cm_encoder_clone(&job.encoders[i], &first, arena, error));
    job.stretches = apart ? threads * cm_divide_up(frames, threads * USUAL_STRETCH) : 1;
    job.lookback = model->network.attention_depth * (first.pass.window - 1);
    cm_parallel_for(model->context, job.stretches, encode_stretch, &job);
    return cm_watch_check(job.watch, error);
}

cogmap_status cogmap_model_encode(cogmap_model *model, const cogmap_dataset *dataset,
                                  float *latents, size_t count, cogmap_error *error)
{
    return encode(model, dataset, NULL, false, latents, count, error);
}

cogmap_status cogmap_model_encode_grids(cogmap_model *model, const cogmap_dataset *dataset,
                                        float *grids, size_t count, cogmap_error *error)
{
    return encode(model, dataset, NULL, true, grids, count, error);
}

static cogmap_status find_layer(const cm_graph *graph, const char *name, const cm_value **value,
                                cogmap_error *error)
{
    const char *nearest = NULL;
    for (size_t i = 0; i < graph->value_count; i++) {
        *value = graph->values[i];
        if (!(*value)->name)
            continue;
        if (strcmp((*value)->name, name) == 0)
            return COGMAP_OK;
        nearest = cm_nearer_word(name, nearest, (*value)->name);
    }
    return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                   "the model has no layer \"%.80s\"; did you mean \"%s\"? Its description lists "
                   "them all, under layers",
                   name, nearest);
}

cogmap_status cogmap_model_activity(cogmap_model *model, const cogmap_dataset *dataset,
                                    const char *layer, cogmap_result **activity,
                                    cogmap_error *error)
{
    CM_REQUIRE(model, error);
    CM_REQUIRE(dataset, error);
    CM_REQUIRE(layer, error);
    CM_REQUIRE(activity, error);
    const cm_value *value;
    CM_TRY(find_layer(&model->network.graph, layer, &value, error));
    cogmap_result *result;
    CM_TRY(cm_result_create(&result, error));
    float *values =
        cm_result_array(result, "activity", COGMAP_FLOAT32,
                        CM_SHAPE(dataset->count, value->height, value->width, value->channels));
    const size_t count = dataset->count * value->height * value->width * value->channels;
    const cogmap_status status = values ? encode(model, dataset, value, true, values, count, error)
                                        : CM_OUT_OF_MEMORY(error);
    return cm_result_finish(result, status, activity, error);
}
