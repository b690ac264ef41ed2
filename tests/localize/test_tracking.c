// What a localiser promises of its pose, with each belief.
#include "site.h"

static double probability_near(cogmap_localizer *localizer, int64_t lag, double x)
{
    double rows[COGMAP_MAX_HYPOTHESES][4], sum = 0;
    size_t count;
    ASSERT_OK(
        cogmap_localizer_hypotheses(localizer, lag, *rows, CM_COUNT(rows), &count, &test_error));
    for (size_t i = 0; i < count; i++) {
        ck_assert(i == 0 || rows[i][3] <= rows[i - 1][3]);
        sum += fabs(remainder(rows[i][0] - x, LAP)) < 2 ? rows[i][3] : 0;
    }
    return sum;
}

static cogmap_localizer *tracking_localizer(int belief, const cogmap_dataset *drive, size_t frames)
{
    cogmap_localizer *localizer = new_localizer(stored_map(""), belief_setting(belief));
    step_frames(localizer, drive, 0, frames);
    ck_assert_int_eq(cogmap_localizer_fix(localizer), COGMAP_FIX_TRACKING);
    ck_assert_double_lt(present_error(localizer, drive, frames - 1), 1);
    return localizer;
}

TEST_EACH(a_red_room_splits_the_belief_and_the_next_room_revises_it, 4 * BELIEFS)
{
    const double start = _i / BELIEFS % 2 ? 13.3 : 1.3, twin = 14.6 - start;
    const bool with_odometry = _i < 2 * BELIEFS;
    const cogmap_dataset *drive = drive_from(start, 11);
    cogmap_localizer *localizer = new_localizer(stored_map(""), belief_setting(_i % BELIEFS));
    for (size_t i = 0; i < 3; i++)
        step_frame(localizer, drive, i, with_odometry);
    ck_assert_double_gt(probability_near(localizer, 0, start + 2), 0.2);
    ck_assert_double_gt(probability_near(localizer, 0, twin + 2), 0.2);
    ck_assert_int_ne(cogmap_localizer_fix(localizer), COGMAP_FIX_TRACKING);
    double pose[3], covariance[9];
    ASSERT_OK(cogmap_localizer_pose(localizer, 0, pose, covariance, &test_error));
    ck_assert_double_gt(covariance[0], 0.2 * 12 * 12);

    for (size_t i = 3; i < 11; i++)
        step_frame(localizer, drive, i, with_odometry);
    for (int64_t frame = 0; frame < 3; frame++)
        ck_assert_double_ge(probability_near(localizer, 10 - frame, start + (double)frame), 0.9);
}

TEST_EACH(a_covered_lens_or_another_world_ends_tracking_within_30_frames, 6 * BELIEFS)
{
    const int sight = _i / BELIEFS % 3;
    const cogmap_dataset *drive = drive_from(7, 20);
    cogmap_localizer *localizer = tracking_localizer(_i % BELIEFS, drive, 20);
    const cogmap_dataset *strange = take_walk("forest", "walk.frames=40");
    if (sight < 2)
        memset(strange->frames, sight ? 200 : 3, 40 * cm_dataset_frame_size(strange));
    for (size_t i = 0; i < 40; i++) {
        step_frame(localizer, strange, i, _i < 3 * BELIEFS);
        ck_assert(i < 29 || cogmap_localizer_fix(localizer) != COGMAP_FIX_TRACKING);
    }
    ck_assert_int_eq(cogmap_localizer_fix(localizer), COGMAP_FIX_LOST);
}

TEST_EACH(it_recovers_from_a_kidnapping_within_60_frames, 2 * BELIEFS)
{
    cogmap_localizer *localizer = tracking_localizer(_i % BELIEFS, drive_from(7, 20), 20);
    const cogmap_dataset *after = drive_from(8.5, 60);
    for (size_t i = 0; i < 60; i++) {
        step_frame(localizer, after, i, _i < BELIEFS);
        ck_assert(i < 30 || present_error(localizer, after, i) < 1.5);
    }
    ck_assert_int_eq(cogmap_localizer_fix(localizer), COGMAP_FIX_TRACKING);
}

TEST_EACH(standing_still_adds_no_confidence, 2 * BELIEFS)
{
    const cogmap_dataset *drive = drive_from(2.3, 2);
    cogmap_localizer *localizer = new_localizer(stored_map(""), belief_setting(_i % BELIEFS));
    step_frame(localizer, drive, 0, _i < BELIEFS);
    const double at_first = probability_near(localizer, 0, 2.3);
    for (int i = 0; i < 50; i++)
        step_frame(localizer, drive, 0, _i < BELIEFS);
    ck_assert_double_eq_tol(probability_near(localizer, 0, 2.3), at_first, 0.01);
    ck_assert_int_eq(cogmap_localizer_fix(localizer), COGMAP_FIX_AMBIGUOUS);
}

TEST_EACH(steps_with_no_frame_follow_the_odometry_with_growing_doubt, BELIEFS)
{
    const cogmap_dataset *drive = drive_from(7, 28);
    cogmap_localizer *localizer = tracking_localizer(_i, drive, 20);
    double pose[3], before[9], after[9];
    ASSERT_OK(cogmap_localizer_pose(localizer, 0, pose, before, &test_error));
    for (size_t i = 20; i < 28; i++)
        ASSERT_OK(cogmap_localizer_step(localizer, NULL, 0, 0, 0, 0, drive->odometry + 3 * i,
                                        &test_error));
    ASSERT_OK(cogmap_localizer_pose(localizer, 0, pose, after, &test_error));
    ck_assert_double_lt(present_error(localizer, drive, 27), 1.2);
    ck_assert_double_gt(after[0], before[0]);
    ck_assert_int_eq(cogmap_localizer_steps(localizer), 28);
}

TEST_EACH(a_hint_tells_the_red_rooms_apart, 2 * BELIEFS)
{
    const cogmap_dataset *drive = drive_from(13.3, 3);
    cogmap_localizer *localizer = new_localizer(stored_map(""), belief_setting(_i % BELIEFS));
    const double hint[] = {13, 2.5, _i < BELIEFS ? 0 : NAN};
    double pose[3];
    ASSERT_OK(cogmap_localizer_hint(localizer, hint, 1, 0.2, &test_error));
    ASSERT_OK(cogmap_localizer_pose(localizer, 0, pose, NULL, &test_error));
    ck_assert_double_lt(corridor_distance(pose, hint), 0.5);
    step_frames(localizer, drive, 0, 3);
    ck_assert_double_gt(probability_near(localizer, 0, 15.3), 0.9);
}

TEST_EACH(frames_overrule_a_wrong_hint, BELIEFS)
{
    const cogmap_dataset *drive = drive_from(7, 20);
    cogmap_localizer *localizer = new_localizer(stored_map(""), belief_setting(_i));
    ASSERT_OK(cogmap_localizer_hint(localizer, (double[]){25, 1, 3}, 0, 0, &test_error));
    step_frames(localizer, drive, 0, 20);
    ck_assert_double_lt(present_error(localizer, drive, 19), 1);
}

TEST_EACH(before_any_frame_it_is_lost_somewhere_on_the_map, BELIEFS)
{
    cogmap_localizer *localizer = new_localizer(stored_map(""), belief_setting(_i));
    for (int64_t step = 0; step < 3; step++) {
        double pose[3], covariance[9];
        ASSERT_OK(cogmap_localizer_pose(localizer, 5 * step, pose, covariance, &test_error));
        ck_assert_int_eq(cogmap_localizer_fix(localizer), COGMAP_FIX_LOST);
        ck_assert(pose[0] >= 0 && pose[0] <= LAP + 0.1 && pose[1] > 0 && pose[1] < 5);
        ck_assert_double_gt(covariance[0], 25);
        ASSERT_OK(cogmap_localizer_step(localizer, NULL, 0, 0, 0, 0, NULL, &test_error));
    }
}

TEST(a_larger_frame_in_another_format_gives_the_same_state)
{
    enum {
        STRIDE = 64 * 3 + 5
    };
    const cogmap_dataset *drive = drive_from(7, 4);
    const cogmap_map *map = stored_map("");
    cogmap_localizer *plain = new_localizer(map, ""), *other = new_localizer(map, "");
    uint8_t *bgr = CM_NEW(&test_arena, uint8_t, 64 * STRIDE);
    step_frames(plain, drive, 0, 4);
    for (size_t frame = 0; frame < 4; frame++) {
        for (size_t i = 0; i < 64 * 64 * 3; i++) {
            const size_t row = i / 192, column = i % 192 / 3, channel = i % 3;
            bgr[row * STRIDE + 3 * column + channel] =
                cm_dataset_frame(drive, frame)[3 * (row / 2 * 32 + column / 2) + 2 - channel];
        }
        ASSERT_OK(cogmap_localizer_step(other, bgr, 64, 64, STRIDE, COGMAP_PIXELS_BGR,
                                        drive->odometry + 3 * frame, &test_error));
    }
    assert_same_state(plain, other);
}
