// Localising a whole data set.
#include "site.h"
#include "support/allocations.h"

static const cogmap_result *localize(const cogmap_map *map, const cogmap_dataset *dataset,
                                     const double *odometry, const char *settings)
{
    cogmap_result *track;
    ASSERT_OK(cogmap_map_localize(map, dataset, odometry, dataset->count, test_config(settings),
                                  &track, &test_error));
    return release_later(track);
}

// Along the corridor, since a map as small as the stored one can hardly tell how far across it is.
static double error_along(const cogmap_result *track, const char *name)
{
    const cm_entry *truth = cm_result_find(track, "true_poses");
    const double *poses = test_array(track, name, COGMAP_FLOAT64, truth->count);
    double sum = 0;
    for (size_t i = 0; i < truth->count; i += 3)
        sum += fabs(remainder(poses[i] - cm_entry_value(truth, i), LAP));
    return sum;
}

TEST_EACH(a_held_out_walk_is_tracked_and_revision_improves_it, 2 * BELIEFS)
{
    char settings[80];
    cm_format(settings, sizeof settings, "%s localize.within=1.5 localize.odometry=%s",
              belief_setting(_i % BELIEFS), _i < BELIEFS ? "true" : "false");
    const cogmap_result *track =
        localize(stored_map(""), take_walk("corridor", "walk.frames=150"), NULL, settings);
    ck_assert_double_eq(test_number(track, "used_odometry"), _i < BELIEFS);
    ck_assert_double_gt(test_number(track, "score.moving.share_within"), 0.95);
    // A DDC has no velocity, so with no odometry it often stays too broad to be tracking.
    ck_assert_double_gt(test_number(track, "fix.tracking"), _i == 3 ? 0.4 : 0.85);
    ck_assert_double_lt(test_number(track, "score.all.false_tracking"), 0.01);
    ck_assert_double_lt(test_number(track, "score.moving.median_error"), 0.5);
    ck_assert_double_lt(error_along(track, "revised_poses"), error_along(track, "poses"));
}

TEST_EACH(each_episode_is_what_stepping_gives_on_any_number_of_threads, BELIEFS)
{
    const cogmap_dataset *walk = take_walk("corridor", "walk.frames=45 walk.episodes=3");
    const cogmap_map *map = stored_map("threads=2");
    const cogmap_result *track = localize(map, walk, NULL, belief_setting(_i));
    const double *poses = test_array(track, "poses", COGMAP_FLOAT64, 45 * 3);
    const double *revised = test_array(track, "revised_poses", COGMAP_FLOAT64, 45 * 3);
    const double *covariances = test_array(track, "covariances", COGMAP_FLOAT64, 45 * 9);
    const int64_t *fixes = test_array(track, "fixes", COGMAP_INT64, 45);
    cogmap_localizer *localizer = new_localizer(map, belief_setting(_i));
    for (size_t i = 0; i < 45; i++) {
        double pose[3], covariance[9];
        if (i % 15 == 0)
            cogmap_localizer_reset(localizer);
        step_frame(localizer, walk, i, true);
        ASSERT_OK(cogmap_localizer_pose(localizer, 0, pose, covariance, &test_error));
        ck_assert_mem_eq(pose, poses + 3 * i, sizeof pose);
        ck_assert_mem_eq(covariance, covariances + 9 * i, sizeof covariance);
        ck_assert_int_eq(fixes[i], cogmap_localizer_fix(localizer));
        for (size_t lag = i % 15 == 14 ? 0 : 10; lag <= CM_MIN(10, i % 15); lag++) {
            ASSERT_OK(cogmap_localizer_pose(localizer, (int64_t)lag, pose, NULL, &test_error));
            ck_assert_mem_eq(pose, revised + 3 * (i - lag), sizeof pose);
        }
    }
}

static cogmap_dataset *copy_of(const cogmap_dataset *walk, const double *poses,
                               const int64_t *times)
{
    cogmap_dataset *copy;
    ASSERT_OK(cogmap_dataset_create(test_context(""), NULL, walk->frames, walk->count, 32, 32,
                                    COGMAP_PIXELS_RGB, poses, NULL, NULL, times, NULL, 0, &copy,
                                    &test_error));
    return release_later(copy);
}

TEST(true_poses_never_help_unless_their_odometry_is_passed)
{
    const cogmap_dataset *walk = drive_from(7, 12), *posed = copy_of(walk, walk->poses, NULL);
    const cogmap_map *map = stored_map("");
    ck_assert(posed->odometry);
    const cogmap_result *with_poses = localize(map, posed, NULL, "");
    const cogmap_result *without = localize(map, copy_of(walk, NULL, NULL), NULL, "");
    assert_same_entry(with_poses, without, "poses");
    ck_assert_double_eq(test_number(with_poses, "used_odometry"), 0);
    ck_assert_ptr_null(cm_result_find(without, "errors"));
    assert_same_entry(localize(map, posed, walk->odometry, ""), localize(map, walk, NULL, ""),
                      "poses");
}

TEST(a_row_of_unknown_odometry_is_a_step_without_it)
{
    const cogmap_dataset *drive = drive_from(7, 12);
    const cogmap_map *map = stored_map("");
    for (size_t i = 3 * 5; i < 3 * 9; i++)
        drive->odometry[i] = NAN;
    cogmap_localizer *localizer = new_localizer(map, "");
    for (size_t i = 0; i < 12; i++)
        step_frame(localizer, drive, i, i < 5 || i >= 9);
    double pose[3];
    ASSERT_OK(cogmap_localizer_pose(localizer, 0, pose, NULL, &test_error));
    const double *poses =
        test_array(localize(map, drive, NULL, ""), "poses", COGMAP_FLOAT64, 12 * 3);
    ck_assert_mem_eq(pose, poses + 3 * 11, sizeof pose);
}

// In feet, in metres for feet, as it should be, and from badly measured wheels.
TEST_EACH(odometry_in_another_unit_ends_tracking, 5)
{
    const double scale = (double[]){3.28, 1 / 3.28, 1, 1.2, 1 / 1.2}[_i];
    const cogmap_dataset *drive = drive_from(7, 80);
    for (size_t i = 0; i < 80; i++)
        drive->odometry[3 * i] *= scale;
    const cogmap_result *track = localize(stored_map(""), drive, NULL, "");
    const int64_t *fixes = test_array(track, "fixes", COGMAP_INT64, 80);
    for (size_t i = 30; i < 80; i++)
        ck_assert_int_eq(fixes[i] == COGMAP_FIX_TRACKING, _i >= 2);
    ck_assert_double_eq_tol(log(test_number(track, "odometry_scale")), log(scale), 0.25);
}

TEST(nanosecond_stamps_survive_with_their_duplicates_and_gaps)
{
    const int64_t times[] = {1305031102175304123, 1305031102175304123, 1305031102175304124,
                             1305039999000000001};
    const cogmap_result *track =
        localize(stored_map(""), copy_of(drive_from(7, 4), NULL, times), NULL, "");
    ck_assert_mem_eq(test_array(track, "times", COGMAP_INT64, 4), times, sizeof times);
}

TEST(scores_leave_out_missing_poses_and_count_moving_frames_apart)
{
    const cogmap_dataset *walk = drive_from(7, 20);
    double *truth = cm_arena_copy(&test_arena, walk->poses, 20 * 3, sizeof(double));
    memcpy(truth + 3 * 19, truth + 3 * 18, 3 * sizeof *truth);
    truth[3 * 15 + 1] += 5;
    truth[3 * 4] = truth[3 * 4 + 1] = truth[3 * 4 + 2] = NAN;
    const cogmap_result *track =
        localize(stored_map(""), copy_of(walk, truth, NULL), walk->odometry, "localize.within=2");
    const double *poses = test_array(track, "poses", COGMAP_FLOAT64, 20 * 3);
    double sum = 0;
    for (size_t i = 0; i < 20; i++)
        sum += i == 4 ? 0 : corridor_distance(poses + 3 * i, truth + 3 * i);
    ck_assert_double_eq(test_number(track, "score.all.frames"), 19);
    ck_assert_double_eq(test_number(track, "score.moving.frames"), 17);
    ck_assert_double_eq_tol(test_number(track, "score.all.mean_error"), sum / 19, 1e-3);
    ck_assert_double_eq_tol(test_number(track, "score.all.share_within"), 18. / 19, 1e-12);
    ck_assert_double_eq_tol(test_number(track, "score.all.false_tracking"), 1. / 19, 1e-12);
    ck_assert_double_le(test_number(track, "score.all.coverage"), 18. / 19);
}

TEST(bad_odometry_options_and_cancelling_are_named)
{
    const cogmap_dataset *walk = drive_from(7, 4);
    cogmap_context *context = test_context("");
    cogmap_map *map;
    cogmap_result *track;
    ASSERT_OK(cogmap_map_load(context, STORED "map.safetensors", &map, &test_error));
    release_later(map);
    const double odometry[4 * 3] = {[7] = NAN};
    ASSERT_FAILS(cogmap_map_localize(map, walk, odometry, 3, NULL, &track, &test_error),
                 COGMAP_ERROR_ARGUMENT, "3 rows, but there are 4 frames");
    ASSERT_FAILS(cogmap_map_localize(map, walk, odometry, 4, NULL, &track, &test_error),
                 COGMAP_ERROR_ARGUMENT, "frame 2");
    ASSERT_FAILS(cogmap_map_localize(map, walk, NULL, 0, test_config("localize.revision=65"),
                                     &track, &test_error),
                 COGMAP_ERROR_OPTION, "localize.lags");
    cogmap_context_cancel(context);
    ASSERT_FAILS(cogmap_map_localize(map, walk, NULL, 0, NULL, &track, &test_error),
                 COGMAP_ERROR_CANCELLED, "");
}

static cogmap_status localize_once(void *state)
{
    void **inputs = state;
    cogmap_result *track = NULL;
    const cogmap_status status =
        cogmap_map_localize(inputs[0], inputs[1], NULL, 0, inputs[2], &track, NULL);
    cogmap_result_release(track);
    return status;
}

TEST(a_track_survives_each_failed_allocation)
{
    fail_each_allocation(localize_once, (void *[]){stored_map(""), drive_from(7, 3),
                                                   test_config("localize.lags=2")});
}
