#include "model/fixtures.h"
#include "model/model_trainer.h"

static cogmap_result *history_of(const cogmap_trainer *trainer)
{
    cogmap_result *history;
    ASSERT_OK(cogmap_trainer_history(trainer, &history, &test_error));
    return release_later(history);
}

static int64_t total_frames(const cogmap_trainer *trainer)
{
    int64_t total;
    cogmap_trainer_progress(trainer, NULL, &total, NULL);
    return total;
}

TEST(a_coder_learns_to_predict_better_than_copying)
{
    cogmap_dataset *data = STRIPES(60, 60);
    cogmap_trainer *trainer =
        tiny_trainer(data, "train.frames=4000 train.batch=4 train.learning_rate=0.02");
    ASSERT_OK(cogmap_trainer_run(trainer, &test_error));
    cogmap_result *scores;
    ASSERT_OK(cogmap_model_evaluate(cogmap_trainer_model(trainer), data, 0, &scores, &test_error));
    release_later(scores);
    ck_assert_double_lt(test_number(scores, "loss"), 0.3 * test_number(scores, "copy_loss"));
    const double *validation =
        test_array(history_of(trainer), "validation_loss", COGMAP_FLOAT64, 20);
    ck_assert_double_eq_tol(validation[19], test_number(scores, "loss"), 0.02);
    ASSERT_FAILS(cogmap_trainer_step(trainer, &test_error), COGMAP_ERROR_ARGUMENT, "finished");
}

TEST(the_length_of_training_follows_what_was_set)
{
    cogmap_dataset *data = STRIPES(64);
    ck_assert_int_eq(total_frames(tiny_trainer(data, "")), 200 * 64);
    ck_assert_int_eq(total_frames(tiny_trainer(data, "train.epochs=10000")), 10000 * 64);
    ck_assert_int_eq(total_frames(tiny_trainer(data, "train.frames=32000")), 32000);
    ck_assert_int_eq(total_frames(tiny_trainer(data, "train.frames=32000 train.epochs=2")), 128);
    ck_assert_int_eq(tiny_trainer(data, "")->params.batch, 4);
    ck_assert_int_eq(tiny_trainer(data, "train.batch=9")->params.batch, 9);
}

static const char *const resumable[] = {"", "train.optimizer=sgd", "model.preset=mapper"};

TEST_EACH(a_resumed_run_equals_an_unbroken_one, CM_COUNT(resumable))
{
    char settings[128];
    cm_format(settings, sizeof settings,
              "%s train.batch=5 train.micro_batch=2 train.frames=200 threads=2", resumable[_i]);
    cogmap_dataset *data = STRIPES(30, 9);
    cogmap_trainer *unbroken = tiny_trainer(data, settings), *resumed;
    for (int i = 0; i < 10; i++) // into the fourth batch
        ASSERT_OK(cogmap_trainer_step(unbroken, &test_error));
    ASSERT_OK(cogmap_trainer_save(unbroken, "checkpoint", &test_error));
    ASSERT_OK(cogmap_trainer_load(test_context("threads=2"), "checkpoint", data, negative_of(data),
                                  &resumed, &test_error));
    ASSERT_OK(cogmap_trainer_run(unbroken, &test_error));
    ASSERT_OK(cogmap_trainer_run(release_later(resumed), &test_error));
    ck_assert(same_weights(cogmap_trainer_model(unbroken), cogmap_trainer_model(resumed)));
    ck_assert_mem_eq(&unbroken->curve, &resumed->curve, sizeof(cm_curve));
    ck_assert_mem_eq(&unbroken->validation_curve, &resumed->validation_curve, sizeof(cm_curve));

    ASSERT_FAILS(cogmap_trainer_load(test_context(""), "checkpoint", STRIPES(39), NULL, &resumed,
                                     &test_error),
                 COGMAP_ERROR_ARGUMENT, "other training data");
    ASSERT_OK(cogmap_model_save(cogmap_trainer_model(unbroken), "model", &test_error));
    ASSERT_FAILS(cogmap_trainer_load(test_context(""), "model", data, NULL, &resumed, &test_error),
                 COGMAP_ERROR_FORMAT, "not a checkpoint");
}

TEST_EACH(two_ranks_match_one_process_that_accumulates, 2)
{
    const char *settings =
        _i ? "train.batch=4 train.micro_batch=2 train.frames=160 model.preset=mapper"
           : "train.batch=4 train.micro_batch=2 train.frames=160";
    cogmap_dataset *data = STRIPES(50);
    cogmap_trainer *alone = tiny_trainer(data, settings), *ranks[2];
    ASSERT_OK(cogmap_trainer_run(alone, &test_error));
    for (size_t rank = 0; rank < 2; rank++)
        ASSERT_OK(
            cogmap_trainer_share(ranks[rank] = tiny_trainer(data, settings), rank, 2, &test_error));
    ASSERT_FAILS(cogmap_trainer_apply(ranks[0], &test_error), COGMAP_ERROR_ARGUMENT,
                 "compute first");
    while (!cogmap_trainer_done(ranks[0])) {
        float *gradients[2];
        size_t count;
        for (size_t rank = 0; rank < 2; rank++)
            ASSERT_OK(cogmap_trainer_compute(ranks[rank], &gradients[rank], &count, &test_error));
        for (size_t i = 0; i < count; i++)
            gradients[0][i] = gradients[1][i] += gradients[0][i];
        for (size_t rank = 0; rank < 2; rank++)
            ASSERT_OK(cogmap_trainer_apply(ranks[rank], &test_error));
    }
    ck_assert(same_weights(cogmap_trainer_model(ranks[0]), cogmap_trainer_model(ranks[1])));
    float worst = 0;
    for (size_t i = 0; i < alone->optimizer.graph->weight_count; i++)
        worst = fmaxf(worst, fabsf(cogmap_trainer_model(alone)->weights[i] -
                                   cogmap_trainer_model(ranks[0])->weights[i]));
    ck_assert_float_le(worst, 1e-5);
}

TEST(no_sequence_spans_two_episodes)
{
    cogmap_dataset *data = STRIPES(4, 5, 1, 7);
    for (size_t frame = 0; frame < data->count; frame++)
        memset(cm_dataset_frame(data, frame), (int)frame, cm_dataset_frame_size(data));
    cogmap_trainer *trainer = tiny_trainer(data, "train.batch=1");
    const cm_sampler *sampler = &((cm_model_trainer *)trainer)->sampler;
    const cm_network *network = sampler->network;
    const cm_calibration raw = {.colours = {{0}, {1 / 255.F, 1 / 255.F, 1 / 255.F}}};
    unsigned starts = 0;
    for (size_t i = 0; i < 200; i++) {
        cm_sampler_load(sampler, &raw, 0, (cm_range){i, i + 1}, &trainer->pass);
        const long first = lroundf(*cm_pass_data(&trainer->pass, network->frames));
        starts |= 1U << first;
        for (long j = 0; j < 4; j++)
            ck_assert_int_eq(
                lroundf(cm_pass_data(&trainer->pass, network->target)[j * 16 * 24 * 3]),
                first + j + 1);
    }
    ck_assert_uint_eq(starts, 1U << 4 | 1U << 10 | 1U << 11 | 1U << 12);
    ASSERT_FAILS(cogmap_trainer_create(cogmap_trainer_model(trainer), STRIPES(4, 3), NULL, NULL,
                                       &trainer, &test_error),
                 COGMAP_ERROR_ARGUMENT, "train.sequence_length");
}

TEST(divergence_is_an_error_that_leaves_the_model_finite)
{
    cogmap_trainer *trainer = tiny_trainer(
        STRIPES(50), "train.optimizer=sgd train.learning_rate=1e6 train.schedule=constant");
    ASSERT_FAILS(cogmap_trainer_run(trainer, &test_error), COGMAP_ERROR_NUMERIC,
                 "train.learning_rate");
    cogmap_model *model;
    ASSERT_OK(cogmap_trainer_save(trainer, "checkpoint", &test_error));
    ASSERT_OK(cogmap_model_load(test_context(""), "checkpoint", &model, &test_error));
    ck_assert(same_weights(release_later(model), cogmap_trainer_model(trainer)));
}

TEST(a_cancelled_run_can_go_on)
{
    cogmap_trainer *trainer = tiny_trainer(STRIPES(50), "train.epochs=1");
    cogmap_context_cancel(cogmap_trainer_model(trainer)->context);
    ASSERT_FAILS(cogmap_trainer_run(trainer, &test_error), COGMAP_ERROR_CANCELLED, "cancelled");
    cogmap_context_resume(cogmap_trainer_model(trainer)->context);
    ASSERT_OK(cogmap_trainer_run(trainer, &test_error));
    ck_assert(cogmap_trainer_done(trainer));
}

TEST(validation_data_that_was_trained_on_is_refused)
{
    cogmap_trainer *trainer;
    ASSERT_FAILS(cogmap_trainer_create(tiny_model(""), STRIPES(50), STRIPES(20), NULL, &trainer,
                                       &test_error),
                 COGMAP_ERROR_ARGUMENT, "20 of the 20 validation frames");
}
