#include "model/fixtures.h"
#include "support/allocations.h"

static cogmap_stream *stream_of(cogmap_model *model)
{
    cogmap_stream *stream;
    ASSERT_OK(cogmap_stream_create(model, &stream, &test_error));
    return release_later(stream);
}

static cogmap_status step(cogmap_stream *stream, const cogmap_dataset *data, size_t frame,
                          float *latent, size_t units)
{
    return cogmap_stream_step(stream, cm_dataset_frame(data, frame), data->height, data->width,
                              data->width * 3, COGMAP_PIXELS_RGB, NULL, latent, units, &test_error);
}

static const char *const variants[] = {
    "",
    "threads=2 model.attention_layers=2 model.position_code=true",
    "model.kind=autoencoder",
    "model.preset=resnet18-unet model.blocks=1 camera.size=32",
    "train.sequence_length=1",
};

TEST_EACH(a_stream_equals_batch_encoding, CM_COUNT(variants))
{
    // Around the window of 4, and one past a whole number of batches.
    cogmap_dataset *data = STRIPES(1, 3, 4, 5, 193);
    cogmap_model *model = tiny_model(variants[_i]);
    const float *expected = latents_of(model, data);
    cogmap_stream *stream = stream_of(model);
    for (size_t i = 0; i < data->episode_count; i++) {
        cogmap_stream_reset(stream);
        for (size_t frame = cm_dataset_episode(data, i).begin;
             frame < cm_dataset_episode(data, i).end; frame++) {
            float latent[12];
            ASSERT_OK(step(stream, data, frame, latent, 12));
            ck_assert_mem_eq(latent, expected + frame * 12, sizeof latent);
        }
    }
}

TEST_EACH(a_streams_prediction_is_the_evaluated_one_however_often_asked, 2)
{
    cogmap_dataset *data = STRIPES(4);
    cogmap_model *model = tiny_model(_i ? variants[3] : "");
    cogmap_result *scores;
    ASSERT_OK(cogmap_model_evaluate(model, data, 3, &scores, &test_error));
    const size_t size = _i ? 32 * 32 * 3 : 16 * 24 * 3;
    const uint8_t *expected =
        test_array(release_later(scores), "predicted", COGMAP_UINT8, 3 * size);
    uint8_t *picture = CM_NEW(&test_arena, uint8_t, size);
    cogmap_stream *stream = stream_of(model);
    ASSERT_FAILS(cogmap_stream_predict(stream, picture, size, &test_error), COGMAP_ERROR_ARGUMENT,
                 "no frame");
    for (size_t frame = 0; frame < 3; frame++) {
        float latent[12];
        ASSERT_OK(step(stream, data, frame, latent, 12));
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

TEST(ten_thousand_steps_allocate_nothing)
{
    cogmap_dataset *data = STRIPES(7);
    cogmap_stream *stream = stream_of(tiny_model("threads=2 camera.size=8"));
    float latent[12];
    uint8_t picture[8 * 8 * 3];
    const size_t before = allocation_count();
    bool succeeded = true;
    for (size_t i = 0; i < 10000; i++)
        succeeded &= step(stream, data, i % 7, latent, 12) == COGMAP_OK &&
                     cogmap_stream_predict(stream, picture, sizeof picture, NULL) == COGMAP_OK;
    const size_t after = allocation_count();
    ck_assert(succeeded);
    ck_assert_uint_eq(after, before);
}
