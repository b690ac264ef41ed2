#include "model/fixtures.h"
#include "support/allocations.h"

enum {
    MAPPER_UNITS = 24,
    MOST_UNITS = 54
};

static cogmap_stream *stream_of(cogmap_model *model)
{
    cogmap_stream *stream;
    ASSERT_OK(cogmap_stream_create(model, &stream, &test_error));
    return release_later(stream);
}

static cogmap_status step(cogmap_stream *stream, const cogmap_dataset *data, size_t frame,
                          float *latent, size_t units)
{
    const double motion[] = {data->odometry[3 * frame], data->odometry[3 * frame + 1],
                             data->compass[frame]};
    return cogmap_stream_step(stream, cm_dataset_frame(data, frame), data->height, data->width,
                              data->width * 3, COGMAP_PIXELS_RGB, motion, latent, units,
                              &test_error);
}

static const char *const variants[] = {
    "",
    "threads=2 model.attention_layers=2 model.position_code=true",
    "model.kind=autoencoder",
    "model.preset=resnet18-unet model.blocks=1 camera.size=32",
    "train.sequence_length=1",
    "model.width=27 precision=int16",
    "model.preset=mapper",
    "model.preset=mapper threads=2 model.blind=true",
    "model.preset=contrastive threads=2", // those that draw no frames come last
    "model.preset=contrastive threads=2 model.memory=0",
};

TEST_EACH(a_stream_equals_batch_encoding, CM_COUNT(variants))
{
    // Around the window of 4, and one past a whole number of batches.
    cogmap_dataset *data = STRIPES(1, 3, 4, 5, 193);
    cogmap_model *model = tiny_model(variants[_i]);
    const float *expected = latents_of(model, data);
    const size_t units = cogmap_model_units(model);
    cogmap_stream *stream = stream_of(model);
    for (size_t i = 0; i < data->episode_count; i++) {
        cogmap_stream_reset(stream);
        for (size_t frame = cm_dataset_episode(data, i).begin;
             frame < cm_dataset_episode(data, i).end; frame++) {
            float latent[MOST_UNITS];
            ASSERT_OK(step(stream, data, frame, latent, units));
            ck_assert_mem_eq(latent, expected + frame * units, units * sizeof *latent);
        }
    }
}

TEST_EACH(a_streams_prediction_is_the_evaluated_one_however_often_asked, CM_COUNT(variants) - 2)
{
    cogmap_dataset *data = STRIPES(4);
    cogmap_model *model = tiny_model(variants[_i]);
    cogmap_result *scores;
    ASSERT_OK(cogmap_model_evaluate(model, data, 4, &scores, &test_error));
    const size_t size = strstr(variants[_i], "camera.size=32") ? 32 * 32 * 3 : 16 * 24 * 3;
    const size_t frames = strstr(variants[_i], "autoencoder") ? 4 : 3;
    const uint8_t *expected =
        test_array(release_later(scores), "predicted", COGMAP_UINT8, frames * size);
    uint8_t *picture = CM_NEW(&test_arena, uint8_t, size);
    cogmap_stream *stream = stream_of(model);
    ASSERT_FAILS(cogmap_stream_predict(stream, picture, size, &test_error), COGMAP_ERROR_ARGUMENT,
                 "no frame");
    for (size_t frame = 0; frame < 3; frame++) {
        float latent[MOST_UNITS];
        ASSERT_OK(step(stream, data, frame, latent, cogmap_model_units(model)));
        for (int again = 0; again < 2; again++) {
            ASSERT_OK(cogmap_stream_predict(stream, picture, size, &test_error));
            ck_assert_mem_eq(picture, expected + frame * size, size);
        }
    }
}

TEST(a_refused_step_leaves_the_stream_unchanged)
{
    cogmap_dataset *data = STRIPES(2);
    cogmap_model *model = tiny_model("");
    cogmap_stream *stream = stream_of(model);
    float latent[12];
    ASSERT_OK(step(stream, data, 0, latent, 12));
    ASSERT_FAILS(step(stream, data, 0, latent, 11), COGMAP_ERROR_ARGUMENT, "12 units");
    ck_assert_int_eq(cogmap_stream_step(stream, data->frames, 16, 24, 10, COGMAP_PIXELS_RGB, NULL,
                                        latent, 12, NULL),
                     COGMAP_ERROR_ARGUMENT);
    ASSERT_OK(step(stream, data, 1, latent, 12));
    ck_assert_mem_eq(latent, latents_of(model, data) + 12, sizeof latent);
}

static const double bad_motions[][3] = {{NAN, 0, 1},   {0, INFINITY, 1}, {0, 0, NAN},
                                        {1e256, 0, 1}, {0, -1e6, 1},     {0, 0, 1e256}};

TEST(refused_motion_leaves_the_stream_unchanged)
{
    cogmap_dataset *data = STRIPES(2);
    cogmap_model *model = tiny_model("model.preset=mapper");
    cogmap_stream *stream = stream_of(model);
    float latent[MAPPER_UNITS];
    ASSERT_OK(step(stream, data, 0, latent, MAPPER_UNITS));
    for (size_t i = 0; i <= CM_COUNT(bad_motions); i++)
        ASSERT_FAILS(cogmap_stream_step(stream, data->frames, 16, 24, 72, COGMAP_PIXELS_RGB,
                                        i < CM_COUNT(bad_motions) ? bad_motions[i] : NULL, latent,
                                        MAPPER_UNITS, &test_error),
                     COGMAP_ERROR_ARGUMENT, "motion");
    ASSERT_OK(step(stream, data, 1, latent, MAPPER_UNITS));
    ck_assert_mem_eq(latent, latents_of(model, data) + MAPPER_UNITS, sizeof latent);
}

TEST_EACH(ten_thousand_steps_allocate_nothing, 3)
{
    static const char *const settings[] = {"threads=2 camera.size=8",
                                           "threads=2 camera.size=8 model.preset=mapper",
                                           "threads=2 camera.size=8 model.preset=contrastive"};
    cogmap_dataset *data = STRIPES(7);
    cogmap_model *model = tiny_model(settings[_i]);
    cogmap_stream *stream = stream_of(model);
    float latent[MAPPER_UNITS];
    uint8_t picture[8 * 8 * 3];
    const size_t before = allocation_count();
    bool succeeded = true;
    for (size_t i = 0; i < 10000; i++)
        succeeded &= step(stream, data, i % 7, latent, cogmap_model_units(model)) == COGMAP_OK &&
                     cogmap_stream_predict(stream, picture, sizeof picture, NULL) ==
                         (_i < 2 ? COGMAP_OK : COGMAP_ERROR_ARGUMENT);
    const size_t after = allocation_count();
    ck_assert(succeeded);
    ck_assert_uint_eq(after, before);
}

// The sizes that make a batch be cut up in other ways must not change any layer.
TEST_EACH(every_layers_activity_is_causal_and_the_same_in_any_batch, CM_COUNT(variants))
{
    cogmap_dataset *whole = STRIPES(140), *start = STRIPES(75);
    cogmap_model *model = tiny_model(variants[_i]);
    cogmap_result *facts, *all, *first;
    ASSERT_OK(cogmap_model_describe(model, &facts, &test_error));
    char *names =
        cm_arena_string(&test_arena, cm_result_find(release_later(facts), "layers")->data);
    for (char *rest, *name = strtok_r(names, " ", &rest); name; name = strtok_r(NULL, " ", &rest)) {
        ASSERT_OK(cogmap_model_activity(model, whole, name, &all, &test_error));
        ASSERT_OK(cogmap_model_activity(model, start, name, &first, &test_error));
        const cm_entry *expected = cm_result_find(release_later(first), "activity");
        ck_assert_mem_eq(cm_result_find(release_later(all), "activity")->data, expected->data,
                         expected->count * sizeof(float));
    }
    ASSERT_FAILS(cogmap_model_activity(model, start, "hiden", &all, &test_error),
                 COGMAP_ERROR_ARGUMENT, "no layer \"hiden\"");
}
