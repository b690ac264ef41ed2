#include "core/random.h"
#include "model/contrastive.h"
#include "model/fixtures.h"
#include "model/keyframes.h"
#include "model/model.h"

#define CONTRASTIVE "model.preset=contrastive camera.size=8 "

enum {
    SIDE = 8,
    SIZE = SIDE * SIDE * 3,
    UNITS = 24,
    LAP = 100
};

// Frames at the given places on a loop of length LAP, where each pixel is a wave of its own. A view
// is a new one 3 or 4 further on.
static cogmap_dataset *loop(const double *places, size_t count, double noise, bool has_poses)
{
    uint8_t *pixels = CM_NEW(&test_arena, uint8_t, count * SIZE);
    cm_pose *poses = CM_NEW(&test_arena, cm_pose, count);
    cm_random sensor = cm_random_seeded(count, "sensor", 0);
    for (size_t i = 0; i < count; i++) {
        const double angle = 2 * CM_PI * places[i] / LAP;
        cm_random world = cm_random_seeded(0, "world", 0);
        for (size_t at = 0; at < SIZE; at++) {
            const double waves = (double)(3 + cm_random_below(&world, 6));
            pixels[i * SIZE + at] = (uint8_t)(128 + 80 * sin(waves * angle + (double)at) +
                                              cm_random_between(&sensor, -noise, noise));
        }
        poses[i] = (cm_pose){16 * cos(angle), 16 * sin(angle), NAN};
    }
    cogmap_dataset *dataset;
    ASSERT_OK(cogmap_dataset_create(test_context(""), NULL, pixels, count, SIDE, SIDE,
                                    COGMAP_PIXELS_RGB, has_poses ? &poses->x : NULL, NULL, NULL,
                                    NULL, NULL, 0, &dataset, &test_error));
    return release_later(dataset);
}

typedef struct {
    size_t frames;
    double speed;
} leg;

// From place 0, so it has one frame more than its legs.
static cogmap_dataset *drive(const leg *legs, size_t leg_count, bool has_poses)
{
    double *places = CM_NEW(&test_arena, double, 30000);
    size_t count = 1;
    for (size_t i = 0; i < leg_count; i++)
        for (const size_t end = count + legs[i].frames; count < end; count++)
            places[count] = places[count - 1] + legs[i].speed;
    return loop(places, count, 2, has_poses);
}

static cogmap_dataset *laps(size_t frames, double speed, bool has_poses)
{
    return drive(&(leg){frames - 1, speed}, 1, has_poses);
}

static cogmap_model *trained(cogmap_dataset *data, const char *settings)
{
    cogmap_trainer *trainer = tiny_trainer(data, settings);
    ASSERT_OK(cogmap_trainer_run(trainer, &test_error));
    return cogmap_trainer_model(trainer);
}

// The mean dot product of latents `lag` frames apart.
static double overlap(const float *latents, size_t units, size_t lag)
{
    double sum = 0;
    for (size_t i = 0; i < LAP * units; i++)
        sum += latents[i] * latents[i + lag * units];
    return sum / LAP;
}

TEST(keyframes_count_the_way_through_pauses_and_crawls)
{
    const leg legs[] = {{2000, 1}, {15000, 0}, {10000, 0.1}, {2000, 1}};
    cm_keyframes keys;
    ASSERT_OK(cm_choose_keyframes(test_context(""), drive(legs, CM_COUNT(legs), false), 0,
                                  &test_arena, &keys, &test_error));
    size_t paused = 0, crawling = 0, early = 0;
    for (size_t i = 0; i < keys.count; i++) {
        early += keys.frames[i] < 1500;
        paused += keys.frames[i] > 2000 && keys.frames[i] <= 17000;
        crawling += keys.frames[i] > 17000 && keys.frames[i] <= 27000;
    }
    ck_assert_uint_eq(early, 1500);
    ck_assert_uint_eq(paused, 0);
    ck_assert(crawling >= 1000 && crawling < 3500); // for 1,000 of the way
}

// At 6 apart the pictures are unrelated, as they are at 30.
TEST_EACH(codes_overlap_within_the_horizon_at_any_speed, 2)
{
    cogmap_model *model =
        trained(laps(_i ? 5000 : 500, _i ? 0.1 : 1.01, false),
                CONTRASTIVE "model.memory=0 model.horizon=20 train.batch=16 train.frames=20000");
    const float *latents = latents_of(model, laps(2 * LAP, 1, false));
    ck_assert_double_eq_tol(overlap(latents, UNITS, 0), 1, 1e-4);
    ck_assert_double_gt(overlap(latents, UNITS, 6), 0.6);
    ck_assert_double_lt(overlap(latents, UNITS, 45), 0.3);
}

TEST(poses_odometry_and_compass_change_no_byte_unless_asked_for)
{
    const char *settings = CONTRASTIVE "model.augment=1 train.frames=1000";
    cogmap_dataset *sensed = laps(200, 1, true), *moving = STRIPES(200);
    sensed->odometry = moving->odometry;
    sensed->compass = moving->compass;
    const cogmap_model *blind = trained(laps(200, 1, false), settings);
    ck_assert(same_weights(blind, trained(sensed, settings)));
    ck_assert(!same_weights(
        blind, trained(sensed, CONTRASTIVE "model.augment=1 train.frames=1000 model.geometry=1")));
}

TEST(the_distance_loss_gives_codes_the_overlap_that_it_asks_for)
{
    cogmap_dataset *data = laps(500, 1.01, true);
    for (size_t i = 0; i < 3 * 100; i++)
        data->poses[i] = NAN;
    cogmap_model *model =
        trained(data, CONTRASTIVE "model.memory=0 model.geometry=2 model.scale=40 "
                                  "model.horizon=1 train.batch=16 train.frames=20000");
    const float *latents = latents_of(model, laps(2 * LAP, 1, false));
    for (size_t lag = 10; lag <= 40; lag += 15) {
        const double distance = 32 * sin(CM_PI * (double)lag / LAP) / 40;
        ck_assert_double_eq_tol(overlap(latents, UNITS, lag),
                                exp(-distance * distance / (2 * 0.38 * 0.38)), 0.1);
    }
}

TEST(a_checkpoint_of_the_distance_loss_knows_its_poses)
{
    cogmap_dataset *data = laps(200, 1, true);
    cogmap_trainer *trainer = tiny_trainer(data, CONTRASTIVE "model.geometry=1");
    ASSERT_OK(cogmap_trainer_save(trainer, "checkpoint", &test_error));
    ASSERT_OK(
        cogmap_trainer_load(test_context(""), "checkpoint", data, NULL, &trainer, &test_error));
    release_later(trainer);
    data->poses[30] += 1;
    ASSERT_FAILS(
        cogmap_trainer_load(test_context(""), "checkpoint", data, NULL, &trainer, &test_error),
        COGMAP_ERROR_ARGUMENT, "other training data");
}

TEST(a_pause_forgets_nothing_and_a_new_view_renews_its_share)
{
    const double places[] = {0, 50, 50, 50};
    cogmap_dataset *data = loop(places, 4, 0, false);
    cogmap_model *model =
        trained(laps(200, 1, false), CONTRASTIVE "model.memory=2 train.frames=8000");
    cogmap_result *result;
    ASSERT_OK(cogmap_model_activity(model, data, "code", &result, &test_error));
    const float *codes = test_array(release_later(result), "activity", COGMAP_FLOAT32, 4 * UNITS);
    const float *latents = latents_of(model, data);
    for (size_t i = 0; i < UNITS; i++)
        for (size_t frame = 1; frame < 4; frame++)
            ck_assert_double_eq_tol(latents[frame * UNITS + i],
                                    exp(-0.5) * codes[i] + (1 - exp(-0.5)) * codes[UNITS + i],
                                    1e-6);
}

TEST(a_keyframe_trainer_learns_codes_of_length_one)
{
    cogmap_trainer *trainer;
    cogmap_dataset *data = laps(2 * LAP, 1, false);
    ASSERT_OK(cm_keyframe_trainer(test_context(""), data, 5000, 1, &trainer, &test_error));
    ASSERT_OK(cogmap_trainer_run(release_later(trainer), &test_error));
    const float *latents = latents_of(cogmap_trainer_model(trainer), data);
    ck_assert_double_eq_tol(overlap(latents, 128, 0), 1, 1e-4);
    ck_assert_double_gt(overlap(latents, 128, LAP), overlap(latents, 128, 12) + 0.3);
}

TEST(what_a_contrastive_coder_cannot_do_is_refused)
{
    cogmap_trainer *trainer;
    cogmap_model *model = tiny_model(CONTRASTIVE);
    cogmap_dataset *still = loop((double[100]){0}, 100, 0, false), *data = laps(50, 1, false);
    ASSERT_FAILS(cogmap_trainer_create(model, still, NULL, NULL, &trainer, &test_error),
                 COGMAP_ERROR_ARGUMENT, "the view changes 0 times in 100 frames");
    ASSERT_FAILS(cogmap_trainer_create(model, data, NULL, test_config("train.micro_batch=1"),
                                       &trainer, &test_error),
                 COGMAP_ERROR_OPTION, "at least 2");
    ASSERT_FAILS(cogmap_trainer_create(tiny_model(CONTRASTIVE "model.geometry=1"), data, NULL, NULL,
                                       &trainer, &test_error),
                 COGMAP_ERROR_ARGUMENT, "cogmap slam");
    cogmap_result *scores;
    ASSERT_FAILS(cogmap_model_evaluate(model, data, 0, &scores, &test_error), COGMAP_ERROR_ARGUMENT,
                 "draws no frames");
}
