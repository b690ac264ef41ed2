#include "model/fixtures.h"
#include "model/model_trainer.h"

#define MAPPER "model.preset=mapper "

enum {
    UNITS = 24,
    SIDE = 8
};

// A tour of a square 20 units wide, times `unit`. Red and green hint at x and y, with an error of
// about 2 units that differs from frame to frame.
static cogmap_dataset *tour(size_t frames, double speed, double unit, uint64_t seed)
{
    uint8_t *pixels = CM_NEW(&test_arena, uint8_t, frames * SIDE * SIDE * 3);
    double(*poses)[3] = cm_arena_alloc(&test_arena, frames, sizeof *poses);
    cm_random random = cm_random_seeded(seed, "tour", 0);
    for (size_t i = 0; i < frames; i++) {
        const double time = speed * (double)i + 100 * (double)seed;
        const double place[2] = {10 * sin(0.11 * time), 10 * sin(0.068 * time)};
        for (size_t axis = 0; axis < 2; axis++) {
            const double level = 128 + 6 * (place[axis] + 2 * cm_random_normal(&random));
            for (size_t pixel = 0; pixel < SIDE * SIDE; pixel++)
                pixels[(i * SIDE * SIDE + pixel) * 3 + axis] = (uint8_t)CM_CLAMP(level, 0, 255);
            poses[i][axis] = unit * place[axis];
        }
        poses[i][2] = cm_random_between(&random, -CM_PI, CM_PI);
    }
    cogmap_dataset *dataset;
    ASSERT_OK(cogmap_dataset_create(test_context(""), NULL, pixels, frames, SIDE, SIDE,
                                    COGMAP_PIXELS_RGB, *poses, NULL, NULL, NULL, NULL, 0, &dataset,
                                    &test_error));
    return release_later(dataset);
}

static cogmap_model *trained(cogmap_dataset *data, const char *settings)
{
    cogmap_trainer *trainer = tiny_trainer(data, settings);
    ASSERT_OK(cogmap_trainer_run(trainer, &test_error));
    return cogmap_trainer_model(trainer);
}

// Over some frames of a walk, by blocks of time.
static double linear_error(const float *latents, const cogmap_dataset *data, cm_range frames)
{
    const size_t count = frames.end - frames.begin;
    cogmap_analyzer *analyzer;
    cogmap_result *scores;
    ASSERT_OK(cogmap_analyzer_create(
        test_context(""), test_config("analysis.block=1"), latents + frames.begin * UNITS, count,
        UNITS, data->poses + frames.begin * 3, count, 3, NULL, 0, NULL, 0, &analyzer, &test_error));
    ASSERT_OK(cogmap_analyzer_linear_decoding(release_later(analyzer), &scores, &test_error));
    return test_number(release_later(scores), "mean_error");
}

// One frame's hint errs by 2 sqrt(pi / 2) = 2.5 on average, so less takes path integration.
TEST(a_mapper_beats_any_single_frame_throughout_a_long_episode)
{
    cogmap_model *model = trained(tour(2000, 1, 1, 0), MAPPER
                                  "camera.size=8 train.sequence_length=16 train.frames=40000 "
                                  "train.learning_rate=0.01");
    cogmap_dataset *walk = tour(30000, 1, 1, 1);
    const float *latents = latents_of(model, walk);
    ck_assert_double_lt(linear_error(latents, walk, (cm_range){0, 2000}), 1.2);
    ck_assert_double_lt(linear_error(latents, walk, (cm_range){28000, 30000}), 1.2);
}

TEST(training_never_reads_positions)
{
    cogmap_environment *forest;
    cogmap_dataset *walks[2];
    ASSERT_OK(cogmap_environment_create(test_context(""), "forest", NULL, &forest, &test_error));
    release_later(forest);
    for (int i = 0; i < 2; i++)
        ASSERT_OK(
            cogmap_environment_walk(forest,
                                    test_config(i ? "walk.frames=80 camera.size=8 walk.poses=false"
                                                  : "walk.frames=80 camera.size=8"),
                                    &walks[i], &test_error));
    ck_assert(walks[0]->poses && !walks[1]->poses);
    ck_assert(same_weights(trained(release_later(walks[0]), MAPPER "train.epochs=2"),
                           trained(release_later(walks[1]), MAPPER "train.epochs=2")));
}

static double scale_of(cogmap_model *model)
{
    cogmap_result *description;
    ASSERT_OK(cogmap_model_describe(model, &description, &test_error));
    return test_number(release_later(description), "scale");
}

// A power of two changes no rounding.
TEST(the_unit_of_length_changes_nothing_but_the_scale)
{
    cogmap_dataset *coarse = tour(300, 1, 1, 0), *fine = tour(300, 1, 1024, 0);
    cogmap_model *first = trained(coarse, MAPPER "train.epochs=1"), *loaded;
    ASSERT_OK(cogmap_model_save(trained(fine, MAPPER "train.epochs=1"), "model", &test_error));
    ASSERT_OK(cogmap_model_load(test_context(""), "model", &loaded, &test_error));
    ck_assert_double_eq(scale_of(release_later(loaded)), 1024 * scale_of(first));
    ck_assert_mem_eq(latents_of(loaded, fine), latents_of(first, coarse),
                     sizeof(float[300][UNITS]));
}

static cm_path path_of(cogmap_dataset *data)
{
    return ((cm_model_trainer *)tiny_trainer(data, MAPPER))->sampler.path;
}

TEST(a_slower_tour_has_the_same_scale_and_a_longer_reach)
{
    const cm_path fast = path_of(tour(4000, 1, 1, 0));
    const cm_path slow = path_of(tour(4000, 0.125, 1, 0));
    ck_assert_double_eq_tol(fast.scale, 22, 4); // the square's side is 20, and its diagonal 28
    ck_assert_double_eq_tol(slow.scale / fast.scale, 1, 0.1);
    ck_assert_double_eq_tol((double)slow.reach / (double)fast.reach, 8, 2);
}

TEST(a_walk_that_never_turns_back_is_mapped_on_the_scale_of_eight_steps)
{
    cogmap_dataset *data = STRIPES(600);
    for (size_t frame = 1; frame < data->count; frame++)
        data->odometry[3 * frame + 1] = data->compass[frame] = 0;
    ck_assert_double_eq_tol(path_of(data).scale, 8, 0.01);
}

TEST(a_given_or_learned_scale_is_kept)
{
    cogmap_model *model = trained(tour(100, 1, 1, 0), MAPPER "train.epochs=1 model.scale=5");
    ck_assert_double_eq(scale_of(model), 5);
    model = trained(tour(100, 1, 1, 0), MAPPER "train.epochs=1");
    const double scale = scale_of(model);
    cogmap_trainer *again;
    ASSERT_OK(cogmap_trainer_create(model, tour(100, 1, 3, 0), NULL, test_config("train.epochs=1"),
                                    &again, &test_error));
    ASSERT_OK(cogmap_trainer_run(release_later(again), &test_error));
    ck_assert_double_eq(scale_of(model), scale);
}

static double gap(const float *a, const float *b, size_t in_a, size_t in_b)
{
    double length = 0;
    for (size_t unit = 0; unit < UNITS; unit++)
        length = hypot(length, a[in_a * UNITS + unit] - b[in_b * UNITS + unit]);
    return length;
}

TEST(a_blind_mapper_follows_its_motion_alone)
{
    cogmap_dataset *data = STRIPES(20);
    cogmap_model *model = trained(data, MAPPER "model.blind=true train.epochs=2");
    const float *before = latents_of(model, data);
    memset(data->frames, 0, data->count * cm_dataset_frame_size(data));
    ck_assert_mem_eq(latents_of(model, data), before, sizeof(float[20][UNITS]));
    data->odometry[3 * 9] += 1;
    const float *after = latents_of(model, data);
    for (size_t frame = 0; frame < 20; frame++)
        ck_assert_int_eq(gap(before, after, frame, frame) > 0, frame >= 9);
}

TEST(sequences_carry_true_displacements_and_stay_in_one_episode)
{
    cogmap_dataset *data = tour(60, 1, 1, 0);
    data->episode_starts = (int64_t[]){0, 25};
    data->episode_count = 2;
    for (size_t frame = 0; frame < data->count; frame++)
        memset(cm_dataset_frame(data, frame), (int)frame, cm_dataset_frame_size(data));
    cogmap_trainer *trainer = tiny_trainer(data, MAPPER "train.batch=1");
    const cm_sampler *sampler = &((cm_model_trainer *)trainer)->sampler;
    const cm_network *network = sampler->network;
    const cm_calibration raw = {{{0}, {1 / 255.F, 1 / 255.F, 1 / 255.F}}, .scale = 1};
    const cm_sequence loaded = {sampler, .pass = &trainer->pass};
    for (size_t number = 0; number < 100; number++) {
        cm_sampler_load(sampler, &raw, 0, (cm_range){number, number + 1}, &trainer->pass);
        for (size_t i = 1; i < 4; i++) {
            const long before = lroundf(*cm_sequence_input(&loaded, network->frames, i - 1));
            const long seen = lroundf(*cm_sequence_input(&loaded, network->frames, i));
            const long asked = lroundf(*cm_sequence_input(&loaded, network->target, i));
            ck_assert((before < 25) == (seen < 25) && (asked < 25) == (seen < 25));
            const float *step = cm_sequence_input(&loaded, network->inputs[0], i);
            const float *question = cm_sequence_input(&loaded, network->inputs[2], i);
            const double *poses = data->poses;
            for (long axis = 0; axis < 2; axis++) {
                ck_assert_double_eq_tol(step[axis],
                                        poses[3 * seen + axis] - poses[3 * before + axis], 1e-4);
                ck_assert_double_eq_tol(question[axis],
                                        poses[3 * asked + axis] - poses[3 * seen + axis], 1e-4);
            }
            ck_assert_double_eq_tol(question[3], sin(poses[3 * asked + 2]), 1e-6);
        }
    }
}

static void assert_refused(cogmap_dataset *data, const char *words)
{
    cogmap_model *model = tiny_model(MAPPER);
    cogmap_trainer *trainer;
    cogmap_result *scores;
    float latents[20 * UNITS];
    ASSERT_FAILS(cogmap_trainer_create(model, data, NULL, NULL, &trainer, &test_error),
                 COGMAP_ERROR_ARGUMENT, words);
    ASSERT_FAILS(
        cogmap_trainer_create(model, negative_of(STRIPES(20)), data, NULL, &trainer, &test_error),
        COGMAP_ERROR_ARGUMENT, "the validation data");
    ASSERT_FAILS(cogmap_model_encode(model, data, latents, CM_COUNT(latents), &test_error),
                 COGMAP_ERROR_ARGUMENT, words);
    ASSERT_FAILS(cogmap_model_evaluate(model, data, 0, &scores, &test_error), COGMAP_ERROR_ARGUMENT,
                 words);
}

TEST(data_without_usable_motion_is_refused)
{
    cogmap_dataset *data = STRIPES(20);
    data->compass[7] = 1e200;
    assert_refused(data, "frame 7: the motion's heading");
    data->compass = NULL;
    assert_refused(data, "no compass");
    data = STRIPES(20);
    data->odometry = NULL;
    assert_refused(data, "no odometry");

    cogmap_trainer *trainer;
    ASSERT_FAILS(cogmap_trainer_create(tiny_model(MAPPER), tour(20, 0, 1, 0), NULL, NULL, &trainer,
                                       &test_error),
                 COGMAP_ERROR_ARGUMENT, "never moves");
    data = tour(300, 1, 1, 0);
    data->odometry[3 * 150] = 1e5;
    ASSERT_FAILS(cogmap_trainer_create(tiny_model(MAPPER), data, NULL, NULL, &trainer, &test_error),
                 COGMAP_ERROR_ARGUMENT, "frame 150");
}

TEST(a_sequence_too_short_to_compare_frames_is_refused)
{
    cogmap_trainer *trainer;
    ASSERT_FAILS(cogmap_trainer_create(tiny_model(MAPPER), STRIPES(20), NULL,
                                       test_config("train.sequence_length=3"), &trainer,
                                       &test_error),
                 COGMAP_ERROR_OPTION, "at least 4");
}

TEST(a_pause_does_not_wipe_out_what_was_seen)
{
    cogmap_dataset *data = STRIPES(300);
    memset(cm_dataset_frame(data, 100), 255, 200 * cm_dataset_frame_size(data));
    memset(data->odometry + 3 * 100, 0, sizeof(double[200][3]));
    const float *standing = latents_of(tiny_model(MAPPER), data);
    for (size_t frame = 100; frame < 300; frame++) { // pacing to and fro
        data->odometry[3 * frame] = frame % 2 ? 1 : -1;
        data->compass[frame] = data->compass[99];
    }
    const float *pacing = latents_of(tiny_model(MAPPER), data);
    ck_assert_double_lt(gap(standing, standing, 99, 299), 0.1 * gap(pacing, pacing, 99, 299));
}

TEST(a_checkpoint_knows_its_odometry)
{
    cogmap_trainer *resumed;
    ASSERT_OK(
        cogmap_trainer_save(tiny_trainer(tour(40, 1, 1, 0), MAPPER), "checkpoint", &test_error));
    ASSERT_FAILS(cogmap_trainer_load(test_context(""), "checkpoint", tour(40, 1, 2, 0), NULL,
                                     &resumed, &test_error),
                 COGMAP_ERROR_ARGUMENT, "other training data");
}

TEST(validation_measures_the_training_loss_and_changes_no_weight)
{
    const char *settings = MAPPER "camera.size=8 train.frames=16000";
    cogmap_dataset *data = tour(500, 1, 1, 0);
    cogmap_trainer *watched, *alone;
    ASSERT_OK(cogmap_trainer_create(tiny_model(settings), data, tour(500, 1, 1, 1),
                                    tiny_config(settings), &watched, &test_error));
    ASSERT_OK(cogmap_trainer_create(tiny_model(settings), data, NULL, tiny_config(settings), &alone,
                                    &test_error));
    ASSERT_OK(cogmap_trainer_run(release_later(alone), &test_error));
    ASSERT_OK(cogmap_trainer_run(release_later(watched), &test_error));
    ck_assert(same_weights(cogmap_trainer_model(watched), cogmap_trainer_model(alone)));
    double last_tenth = 0;
    for (size_t i = 180; i < 200; i++)
        last_tenth += watched->curve.loss[i] / 20;
    ck_assert_double_eq_tol(watched->validation_curve.loss[19] / last_tenth, 1, 0.25);
}

static cogmap_dataset *broken_tour(bool by_episode)
{
    cogmap_dataset *data = tour(200, 1, 1, 0);
    data->odometry[3 * 90] = data->odometry[3 * 90 + 1] = data->odometry[3 * 90 + 2] =
        by_episode ? 0 : NAN;
    data->episode_starts = cm_arena_copy(&test_arena, (int64_t[]){0, 90}, 2, sizeof(int64_t));
    data->episode_count = 1 + by_episode;
    return data;
}

TEST(an_unknown_step_parts_two_episodes)
{
    cogmap_dataset *gapped = broken_tour(false), *parted = broken_tour(true);
    cogmap_model *model = trained(gapped, MAPPER "train.frames=400");
    ck_assert(same_weights(model, trained(parted, MAPPER "train.frames=400")));
    ck_assert_mem_eq(latents_of(model, gapped), latents_of(model, parted),
                     sizeof(float[200][UNITS]));
}

TEST(true_yaw_is_no_compass_for_measured_odometry)
{
    cogmap_dataset *data = tour(200, 1, 1, 0);
    data->odometry_is_derived = false;
    cogmap_trainer *trainer;
    float latents[200 * UNITS];
    ASSERT_FAILS(cogmap_trainer_create(tiny_model(MAPPER), data, NULL, NULL, &trainer, &test_error),
                 COGMAP_ERROR_ARGUMENT, "true yaw");
    ASSERT_FAILS(
        cogmap_model_encode(tiny_model(MAPPER), data, latents, CM_COUNT(latents), &test_error),
        COGMAP_ERROR_ARGUMENT, "true yaw");
    data->poses_are_estimated = true;
    ck_assert(latents_of(tiny_model(MAPPER), data));
}
