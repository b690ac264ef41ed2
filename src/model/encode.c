// The latents of a whole data set.
#include <string.h>

#include "model/encoder.h"

typedef struct {
    cm_encoder encoder;
    bool keeps_grid;
    size_t frame_size; // floats of output
    float *output;     // for the frames last taken
} encoding;

static void write_part(void *argument, size_t part, size_t worker)
{
    (void)worker;
    const encoding *job = argument;
    const cm_pass *pass = &job->encoder.pass;
    const cm_value *latent = job->encoder.network->latent;
    const cm_frame_shape shape = cm_value_shape(latent);
    const cm_range frames = cm_share(pass->frames, part, pass->parts);
    if (job->keeps_grid)
        for (size_t row = frames.begin * shape.pixels; row < frames.end * shape.pixels; row++)
            memcpy(job->output + row * shape.channels,
                   cm_pass_data(pass, latent) + row * shape.stride, shape.channels * sizeof(float));
    else
        for (size_t frame = frames.begin; frame < frames.end; frame++)
            cm_encoder_units(&job->encoder, frame, job->output + frame * job->frame_size);
}

static cogmap_status encode_episodes(encoding *job, const cogmap_dataset *dataset,
                                     cogmap_error *error)
{
    cm_pass *pass = &job->encoder.pass;
    CM_TRY(cm_encoder_check_dataset(&job->encoder, dataset, error));
    for (size_t i = 0; i < dataset->episode_count; i++) {
        const cm_range episode = cm_dataset_episode(dataset, i);
        cm_encoder_reset(&job->encoder);
        for (size_t first = episode.begin; first < episode.end; first += pass->capacity) {
            CM_TRY(cm_check_cancelled(pass->context, error));
            cm_encoder_take_frames(&job->encoder, dataset,
                                   (cm_range){first, CM_MIN(first + pass->capacity, episode.end)});
            cm_pass_each_part(pass, write_part, job);
            job->output += pass->frames * job->frame_size;
        }
    }
    return COGMAP_OK;
}

static cogmap_status encode(cogmap_model *model, const cogmap_dataset *dataset, bool keeps_grid,
                            float *output, size_t count, cogmap_error *error)
{
    CM_REQUIRE(model, error);
    CM_REQUIRE(dataset, error);
    CM_REQUIRE(output, error);
    const cm_frame_shape shape = cm_value_shape(model->network.latent);
    encoding job = {.keeps_grid = keeps_grid,
                    .frame_size = (keeps_grid ? shape.pixels : 1) * shape.channels,
                    .output = output};
    if (count != cm_times(dataset->count, job.frame_size))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the output holds %zu values, not %zu frames x %zu", count, dataset->count,
                       job.frame_size);
    cm_arena arena = {0};
    cogmap_status status = cm_encoder_open(&job.encoder, model, false, &arena, error);
    if (status == COGMAP_OK)
        status = encode_episodes(&job, dataset, error);
    cm_encoder_close(&job.encoder);
    cm_arena_free(&arena);
    return status;
}

cogmap_status cogmap_model_encode(cogmap_model *model, const cogmap_dataset *dataset,
                                  float *latents, size_t count, cogmap_error *error)
{
    return encode(model, dataset, false, latents, count, error);
}

cogmap_status cogmap_model_encode_grids(cogmap_model *model, const cogmap_dataset *dataset,
                                        float *grids, size_t count, cogmap_error *error)
{
    return encode(model, dataset, true, grids, count, error);
}
