#include <pthread.h>

#include "model/fixtures.h"
#include "support/allocations.h"

static double described(const char *settings, const char *name)
{
    cogmap_model *model;
    cogmap_result *description;
    ASSERT_OK(cogmap_model_create(test_context(""), test_config(settings), &model, &test_error));
    ASSERT_OK(cogmap_model_describe(release_later(model), &description, &test_error));
    return test_number(release_later(description), name);
}

TEST(presets_have_their_specified_sizes)
{
    ck_assert_double_eq(described("model.preset=paper", "parameters"), 1434435);
    ck_assert_double_eq(described("model.preset=small", "parameters"), 59539);
    ck_assert_double_eq(described("model.preset=small", "frame_width"), 32);
    ck_assert_double_eq(described("model.preset=resnet18-unet model.width=8", "latent_width"), 8);
}

static const char *const impossible[][2] = {
    {"camera.size=36", "multiples of 8"},
    {"model.preset=resnet18-unet camera.size=[64,80]", "multiples of 32"},
    {"model.heads=5", "does not divide the 32 units"},
    {"model.preset=resnet18-unet model.width=256 model.blocks=8", "over the limit"},
    {"camera.size=2048", "at most 1024"},
    {"model.preset=mapper camera.size=36", "multiples of 8"},
    {"model.preset=mapper model.kind=autoencoder", "model.kind does not apply"},
    {"model.preset=mapper model.heads=4", "model.heads does not apply"},
    {"model.blind=true", "model.blind does not apply to a pixel coder"},
    {"model.preset=paper model.memory=8", "model.memory does not apply to a pixel coder"},
};

TEST_EACH(an_impossible_model_is_refused, CM_COUNT(impossible))
{
    cogmap_model *model;
    ASSERT_FAILS(
        cogmap_model_create(test_context(""), test_config(impossible[_i][0]), &model, &test_error),
        COGMAP_ERROR_OPTION, impossible[_i][1]);
}

TEST(weights_follow_the_seed_alone)
{
    ck_assert(same_weights(tiny_model("seed=1"), tiny_model("seed=1 threads=2")));
    ck_assert(!same_weights(tiny_model("seed=1"), tiny_model("seed=2")));
}

TEST(a_saved_model_encodes_as_before)
{
    cogmap_dataset *data = STRIPES(30);
    cogmap_trainer *trainer =
        tiny_trainer(data, "train.epochs=2 model.attention_layers=2 model.position_code=true");
    ASSERT_OK(cogmap_trainer_run(trainer, &test_error));
    cogmap_model *model = cogmap_trainer_model(trainer), *from_file, *from_bytes;
    cogmap_result *saved;
    size_t size;
    const void *bytes;
    ASSERT_OK(cogmap_model_save(model, "model", &test_error));
    ASSERT_OK(cogmap_model_save_bytes(model, &saved, &test_error));
    ASSERT_OK(
        cogmap_result_get(release_later(saved), "bytes", NULL, NULL, &size, &bytes, &test_error));
    ASSERT_OK(cogmap_model_load(test_context(""), "model", &from_file, &test_error));
    ASSERT_OK(cogmap_model_load_bytes(test_context(""), bytes, size, &from_bytes, &test_error));
    ck_assert_mem_eq(latents_of(release_later(from_file), data), latents_of(model, data),
                     sizeof(float[30][12]));
    ck_assert_mem_eq(latents_of(release_later(from_bytes), data), latents_of(model, data),
                     sizeof(float[30][12]));
}

TEST(stretches_of_a_data_set_encode_as_the_whole_does)
{
    cogmap_dataset *data = STRIPES(70, 1, 3, 126); // stretches begin early and late in episodes
    const float *whole = latents_of(tiny_model("model.attention_layers=2 threads=1"), data);
    const float *shared = latents_of(tiny_model("model.attention_layers=2 threads=4"), data);
    const float *apart = latents_of(tiny_model("model.attention_layers=2 threads=3"), data);
    ck_assert_mem_eq(shared, whole, sizeof(float[200][12]));
    ck_assert_mem_eq(apart, whole, sizeof(float[200][12]));
}

static const char *const wide_models[] = {"model.width=51", "model.preset=mapper model.width=16",
                                          "model.preset=contrastive model.width=16"};

TEST_EACH(int16_moves_the_latents_by_under_a_thousandth, CM_COUNT(wide_models))
{
    char settings[128];
    cm_format(settings, sizeof settings, "%s precision=int16", wide_models[_i]);
    const cogmap_dataset *data = STRIPES(6);
    cogmap_model *model = tiny_model(wide_models[_i]);
    const float *exact = latents_of(model, data), *rounded = latents_of(tiny_model(settings), data);
    double errors = 0, squares = 0;
    for (size_t at = 0; at < data->count * cogmap_model_units(model); at++) {
        errors += pow(rounded[at] - exact[at], 2);
        squares += pow(exact[at], 2);
    }
    ck_assert_double_gt(errors, 0);
    ck_assert_double_lt(sqrt(errors / squares), 1e-3);
}

TEST(interleaved_trainers_do_not_disturb_each_other)
{
    cogmap_dataset *data = STRIPES(30);
    cogmap_trainer *alone = tiny_trainer(data, "seed=1"), *first = tiny_trainer(data, "seed=1"),
                   *second = tiny_trainer(data, "seed=2");
    for (int step = 0; step < 4; step++)
        ASSERT_OK(cogmap_trainer_step(alone, &test_error));
    for (int step = 0; step < 8; step++)
        ASSERT_OK(cogmap_trainer_step(step % 2 ? second : first, &test_error));
    ck_assert(same_weights(cogmap_trainer_model(first), cogmap_trainer_model(alone)));
    ck_assert(!same_weights(cogmap_trainer_model(second), cogmap_trainer_model(alone)));
}

TEST(a_later_frame_never_changes_an_earlier_latent)
{
    cogmap_model *model = tiny_model("threads=2");
    cogmap_dataset *data = STRIPES(20);
    const float *before = latents_of(model, data);
    memset(cm_dataset_frame(data, 9), 0, cm_dataset_frame_size(data));
    const float *after = latents_of(model, data);
    // Frame 9 is in the windows of frames 9 to 12, and of no others.
    for (size_t frame = 0; frame < 20; frame++) {
        bool changed = false;
        for (size_t at = frame * 12; at < (frame + 1) * 12; at++)
            changed |= before[at] != after[at];
        ck_assert_int_eq(changed, frame >= 9 && frame <= 12);
    }
}

TEST(units_are_the_means_of_the_grids)
{
    cogmap_model *model = tiny_model("");
    cogmap_dataset *data = STRIPES(5);
    float grids[5][2 * 3][12];
    ASSERT_OK(cogmap_model_encode_grids(model, data, &grids[0][0][0], 5 * 6 * 12, &test_error));
    const float *latents = latents_of(model, data);
    for (size_t at = 0; at < 5 * 12; at++) {
        float sum = 0;
        for (size_t pixel = 0; pixel < 6; pixel++)
            sum += grids[at / 12][pixel][at % 12];
        ck_assert_float_eq_tol(latents[at], sum / 6, 1e-6);
    }
    ASSERT_FAILS(cogmap_model_encode(model, data, &grids[0][0][0], 59, &test_error),
                 COGMAP_ERROR_ARGUMENT, "5 frames x 12");
}

TEST(the_copy_loss_is_the_squared_difference_of_neighbours)
{
    cogmap_dataset *data = STRIPES(3, 1, 2);
    for (size_t frame = 0; frame < 6; frame++)
        memset(cm_dataset_frame(data, frame), (int)(frame * frame * 5),
               cm_dataset_frame_size(data));
    cogmap_result *scores;
    ASSERT_OK(cogmap_model_evaluate(tiny_model(""), data, 9, &scores, &test_error));
    release_later(scores);
    // An untrained model takes a quarter of the range for the deviation.
    ck_assert_double_eq_tol(test_number(scores, "copy_loss"),
                            (5 * 5 + 15 * 15 + 45 * 45) / 3.0 / pow(255 / 4.0, 2), 1e-6);
    const uint8_t *targets =
        test_array(scores, "target", COGMAP_UINT8, 3 * cm_dataset_frame_size(data));
    ck_assert_mem_eq(targets + 2 * cm_dataset_frame_size(data), cm_dataset_frame(data, 5),
                     cm_dataset_frame_size(data));
    ASSERT_FAILS(cogmap_model_evaluate(tiny_model(""), STRIPES(1, 1), 0, &scores, &test_error),
                 COGMAP_ERROR_ARGUMENT, "second frame");
}

typedef struct {
    cogmap_model *model;
    cogmap_dataset *data;
    float latents[40 * 12];
    bool failed;
} reader;

static void *encode_often(void *argument)
{
    reader *r = argument;
    for (int i = 0; i < 10; i++)
        r->failed |= cogmap_model_encode(r->model, r->data, r->latents, CM_COUNT(r->latents),
                                         NULL) != COGMAP_OK;
    return NULL;
}

TEST_EACH(threads_may_share_a_model_even_while_it_trains, 2)
{
    cogmap_dataset *data = STRIPES(40);
    cogmap_trainer *trainer = tiny_trainer(data, "threads=2 train.epochs=4");
    reader readers[2] = {{cogmap_trainer_model(trainer), .data = data},
                         {cogmap_trainer_model(trainer), .data = data}};
    pthread_t threads[2];
    for (int i = 0; i < 2; i++)
        ck_assert_int_eq(pthread_create(&threads[i], NULL, encode_often, &readers[i]), 0);
    if (_i)
        ASSERT_OK(cogmap_trainer_run(trainer, &test_error));
    for (int i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    ck_assert(!readers[0].failed && !readers[1].failed);
    if (_i) {
        cogmap_trainer *alone = tiny_trainer(data, "threads=2 train.epochs=4");
        ASSERT_OK(cogmap_trainer_run(alone, &test_error));
        ck_assert(same_weights(cogmap_trainer_model(alone), readers[0].model));
    } else {
        ck_assert_mem_eq(readers[0].latents, latents_of(readers[0].model, data),
                         sizeof readers[0].latents);
    }
}

typedef struct {
    cogmap_context *context;
    cogmap_config *config;
    cogmap_dataset *data;
} setting;

static cogmap_status create_and_use(void *argument)
{
    const setting *s = argument;
    cogmap_model *model = NULL;
    cogmap_stream *stream = NULL;
    cogmap_result *scores = NULL;
    cogmap_status status = cogmap_model_create(s->context, s->config, &model, &test_error);
    if (status == COGMAP_OK)
        status = cogmap_stream_create(model, &stream, &test_error);
    if (status == COGMAP_OK)
        status = cogmap_model_evaluate(model, s->data, 1, &scores, &test_error);
    cogmap_model_release(model); // before its stream, as a garbage collector might
    cogmap_stream_release(stream);
    cogmap_result_release(scores);
    return status;
}

static cogmap_status load_checkpoint(void *argument)
{
    const setting *s = argument;
    cogmap_trainer *trainer = NULL;
    const cogmap_status status =
        cogmap_trainer_load(s->context, "checkpoint", s->data, NULL, &trainer, &test_error);
    cogmap_trainer_release(trainer);
    return status;
}

TEST_EACH(models_streams_and_trainers_survive_failed_allocations, 2)
{
    setting s = {test_context(""), tiny_config(_i ? "model.preset=mapper" : ""), STRIPES(6)};
    fail_each_allocation(create_and_use, &s);
    ASSERT_OK(
        cogmap_trainer_save(tiny_trainer(s.data, _i ? "model.preset=mapper"
                                                    : "model.kind=autoencoder train.optimizer=sgd"),
                            "checkpoint", &test_error));
    fail_each_allocation(load_checkpoint, &s);
}
