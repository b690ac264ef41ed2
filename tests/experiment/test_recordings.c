// Comparisons of recordings, made up so that the right scores are known.
#include <math.h>

#include "core/random.h"
#include "data/dataset.h"
#include "experiments.h"

enum {
    PLACES = 50,
    SIDE = 16,
    FRAME_SIZE = SIDE * SIDE * 3
};

// Each place has a look of its own, and each drive its noise.
// The poses that are logged lie `offset` to one side of it.
static void record_drive(const char *path, size_t frames, double offset, bool has_poses)
{
    uint8_t *pixels = CM_NEW(&test_arena, uint8_t, frames * FRAME_SIZE);
    double *poses = CM_NEW(&test_arena, double, 3 * frames);
    cm_random noise = cm_random_seeded(1, path, 0);
    for (size_t i = 0; i < frames; i++) {
        cm_random look = cm_random_seeded(1, "look", i % PLACES);
        for (size_t j = 0; j < FRAME_SIZE; j++)
            pixels[i * FRAME_SIZE + j] =
                (uint8_t)(cm_random_bits(&look) ^ (cm_random_bits(&noise) & 3));
        poses[3 * i] = 30 * cos((double)(i % PLACES) / 8) + offset;
        poses[3 * i + 1] = 30 * sin((double)(i % PLACES) / 8);
    }
    poses[3 * 7] = NAN;
    cogmap_dataset *dataset;
    ASSERT_OK(cogmap_dataset_create(test_context(""), NULL, pixels, frames, SIDE, SIDE,
                                    COGMAP_PIXELS_RGB, has_poses ? poses : NULL, NULL, NULL, NULL,
                                    NULL, 0, &dataset, &test_error));
    ASSERT_OK(cogmap_dataset_save(release_later(dataset), path, &test_error));
}

static const char drives[] =
    "recordings:\n  training: [one, two]\n  test: [near, far.v2]\nmodels: {a: }\n";

TEST(each_held_out_recording_has_its_own_scores)
{
    record_drive("data/one", 150, 0, true);
    record_drive("data/two", 250, 0, true);
    record_drive("data/near", 60, 2, true);
    record_drive("data/far.v2", 70, 7, true);
    const cogmap_result *result =
        run_experiment(drives, "out", TINY "experiment.data=data experiment.fit_frames=200");
    ck_assert_double_eq(test_number(result, "data.training.frames"), 400);
    ck_assert_double_eq(test_number(result, "data.fitting.frames"), 200);
    ck_assert_double_eq_tol(test_number(result, "tests.near.controls.patches.nearest.mean_error"),
                            2, 1e-9);
    ck_assert_double_eq_tol(test_number(result, "tests.far_v2.controls.pixels.nearest.mean_error"),
                            7, 1e-9);
    ck_assert_double_eq(test_number(result, "tests.near.controls.pixels.nearest.share_within"), 1);
    ck_assert_double_eq(test_number(result, "tests.far_v2.controls.pixels.nearest.share_within"),
                        0);
    ck_assert_double_gt(test_number(result, "tests.near.models.a.neural.mean_error"), 0);
}

TEST(recordings_are_found_beside_the_file_and_need_poses_to_be_scored)
{
    record_drive("site/one", 50, 0, true);
    record_drive("site/two", 50, 0, true);
    record_drive("site/near", 50, 0, true);
    record_drive("site/far.v2", 50, 0, false);
    cogmap_experiment *experiment = NULL;
    ASSERT_OK(open_experiment("site/trial.yaml", drives, NULL, TINY, &experiment));
    ASSERT_FAILS(cogmap_experiment_run(experiment, &test_error), COGMAP_ERROR_FORMAT,
                 "site/far.v2 has no poses");
}

TEST(a_test_recording_too_short_to_score_is_refused_before_any_training)
{
    record_drive("one", 50, 0, true);
    record_drive("two", 50, 0, true);
    record_drive("near", 8, 0, true); // of which one has no position
    record_drive("far.v2", 50, 0, true);
    cogmap_experiment *experiment = NULL;
    ASSERT_OK(open_experiment("trial.yaml", drives, NULL, TINY, &experiment));
    ck_assert_int_ne(cogmap_experiment_run(experiment, &test_error), COGMAP_OK);
    ck_assert_str_eq(cogmap_experiment_stage(experiment), "Importing near");
    ck_assert_msg(strstr(test_error.message, "near has 7 poses"), "%s", test_error.message);
}

static void copy_drive(const char *from, const char *to, bool as_estimate)
{
    cogmap_dataset *dataset;
    ASSERT_OK(cogmap_dataset_load(test_context(""), from, &dataset, &test_error));
    dataset->poses_are_estimated = as_estimate;
    ASSERT_OK(cogmap_dataset_save(release_later(dataset), to, &test_error));
}

TEST(no_score_comes_from_a_copy_of_training_frames_or_from_estimated_poses)
{
    record_drive("one", 50, 0, true);
    record_drive("two", 50, 0, true);
    record_drive("near", 50, 0, true);
    record_drive("other", 50, 0, true);
    cogmap_experiment *experiment = NULL;
    copy_drive("two", "far.v2", false);
    ASSERT_OK(open_experiment("trial.yaml", drives, NULL, TINY, &experiment));
    ASSERT_FAILS(cogmap_experiment_run(experiment, &test_error), COGMAP_ERROR_FORMAT,
                 "far.v2 is not held out: 50 of its 50 frames");
    copy_drive("other", "far.v2", true);
    ASSERT_OK(open_experiment("trial.yaml", drives, NULL, TINY, &experiment));
    ASSERT_FAILS(cogmap_experiment_run(experiment, &test_error), COGMAP_ERROR_FORMAT,
                 "far.v2 has estimated poses");
}
