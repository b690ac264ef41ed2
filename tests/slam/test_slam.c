#include "core/result.h"
#include "slam/calibration.h"
#include "slam/slam.h"
#include "slam/visual_odometry.h"
#include "support/allocations.h"
#include "support/harness.h"

#define NOISY "walk.odometry_noise=0.1 walk.turn_noise=2 "
#define BRIEFLY "slam.frames=8000 "
#define TWIN_ROOMS SOURCE_ROOT "/tests/slam/twin_rooms.yaml"

static const double loop[][2] = {{3, 20},  {3, 4.5},  {53, 4.5}, {53, 20}, {3, 20},
                                 {3, 4.5}, {53, 4.5}, {53, 20},  {3, 20}};

static cogmap_environment *world(const char *name)
{
    cogmap_environment *made;
    ASSERT_OK(cogmap_environment_create(test_context(""), name, NULL, &made, &test_error));
    return release_later(made);
}

static cogmap_dataset *walk(const char *name, const char *settings)
{
    cogmap_dataset *made;
    ASSERT_OK(cogmap_environment_walk(world(name), test_config(settings), &made, &test_error));
    return release_later(made);
}

static cogmap_dataset *follow_loop_by(int seed, size_t first, size_t corners)
{
    cogmap_dataset *made;
    const char *settings = cm_arena_printf(&test_arena, NOISY "walk.resample=true seed=%d", seed);
    ASSERT_OK(cogmap_environment_follow(world(TWIN_ROOMS), loop[first], corners, 2,
                                        test_config(settings), &made, &test_error));
    return release_later(made);
}

static cogmap_dataset *follow_loop(size_t first, size_t corners)
{
    return follow_loop_by(0, first, corners);
}

static cogmap_slam *start(cogmap_dataset *dataset, const char *settings)
{
    cogmap_slam *slam;
    ASSERT_OK(cogmap_slam_create(test_context(settings), dataset, test_config(settings), &slam,
                                 &test_error));
    return release_later(slam);
}

static cogmap_result *run(cogmap_dataset *dataset, const char *settings)
{
    cogmap_result *result;
    ASSERT_OK(cogmap_slam_result(start(dataset, settings), &result, &test_error));
    return release_later(result);
}

static cogmap_result *score(cogmap_dataset *dataset, const char *settings)
{
    cogmap_result *result;
    ASSERT_OK(cm_slam_score(start(dataset, settings), dataset, &result, &test_error));
    return release_later(result);
}

static const cm_pose *poses_of(const cogmap_result *result, const char *name)
{
    return cm_result_find(result, name)->data;
}

static bool says(const cogmap_result *result, const char *words)
{
    return strstr(cm_result_find(result, "summary")->data, words);
}

static double distance(cm_pose a, cm_pose b)
{
    return hypot(a.x - b.x, a.y - b.y);
}

static void assert_rooms_stay_apart(const cogmap_result *result, const cogmap_dataset *laps)
{
    const cm_entry *revisits = cm_result_find(result, "revisits");
    const int64_t *pairs = revisits->data;
    for (size_t i = 0; i < revisits->count; i += 2)
        ck_assert_double_lt(distance(cm_dataset_pose(laps, (size_t)pairs[i]),
                                     cm_dataset_pose(laps, (size_t)pairs[i + 1])),
                            13); // half the way from one room to the other
    ck_assert(says(result, "twin rooms"));
}

TEST_EACH(a_loop_closes_and_its_twin_rooms_stay_apart, 2)
{
    cogmap_dataset *laps = follow_loop_by(_i, 0, CM_COUNT(loop));
    const cogmap_result *result = score(laps, BRIEFLY);
    assert_rooms_stay_apart(result, laps);
    ck_assert(says(result, "Loops were closed"));
    ck_assert_double_lt(test_number(result, "error"), 1.5);
}

TEST_EACH(without_odometry_the_rooms_stay_apart_and_the_blind_steps_are_admitted, 2)
{
    cogmap_dataset *laps = follow_loop_by(1 + _i, 0, CM_COUNT(loop));
    const cogmap_result *result = run(laps, BRIEFLY "slam.odometry=false");
    assert_rooms_stay_apart(result, laps);
    ck_assert(says(result, "is a guess"));
}

TEST(a_ground_that_is_too_fine_to_see_does_not_sink_the_horizon)
{
    cm_camera_model camera;
    ASSERT_OK(cm_calibrate_camera(test_context(""), walk("arena", "walk.frames=150 camera.size=32"),
                                  0, &camera, &test_error));
    ck_assert_double_eq_tol(camera.horizon, 0, 0.1);
    ck_assert_double_eq_tol(camera.focal_length, 1 / tan(35 * CM_DEGREE), 0.2);
}

// Steps of 1 that each turn by 0.3, but for the fifth.
static cm_step smooth_fifth(cm_step measured, double fit)
{
    const cm_sensors sensors = {.stride = 1,
                                .usual = {1, 0, 0},
                                .turn_spread = 0.25,
                                .image_unit = 1,
                                .image_turn = 1,
                                .good_fit = 0.35};
    cm_measured_step steps[10] = {0};
    for (size_t i = 1; i < CM_COUNT(steps); i++)
        steps[i] = (cm_measured_step){{{1, 0, 0.3}, .fit = 0.35}, .frames = 1, .has_moved = true};
    steps[5].image = (cm_image_motion){measured, .fit = fit};
    return cm_smooth_image_steps(&sensors, steps, CM_COUNT(steps), &test_arena)[5].step;
}

TEST(a_poor_alignment_is_believed_only_if_its_neighbours_agree_and_a_good_one_always)
{
    const cm_step failed = smooth_fifth((cm_step){-0.2, 0.8, -0.4}, 0.06);
    ck_assert_double_eq_tol(failed.ahead, 1, 0.05);
    ck_assert_double_eq_tol(failed.left, 0, 0.05);
    ck_assert_double_eq_tol(failed.turn, 0.3, 0.05);
    ck_assert_double_eq_tol(smooth_fifth((cm_step){1, 0, 0.43}, 0.13).turn, 0.43, 0.03);
    ck_assert_double_eq_tol(smooth_fifth((cm_step){1, 0, -0.4}, 0.35).turn, -0.4, 0.03);
}

TEST(frames_alone_close_loops_and_give_the_field_of_view_but_no_unit)
{
    const cogmap_result *result =
        score(walk("arena", "walk.frames=1200"), BRIEFLY "slam.odometry=false");
    ck_assert_double_lt(test_number(result, "error"),
                        test_number(result, "dead_reckoning_error") / 2);
    ck_assert(says(result, "no unit"));
    ck_assert_double_eq_tol(test_number(result, "field_of_view"), 70, 4);
}

TEST(the_laps_of_a_corridor_that_wraps_stay_open)
{
    const cogmap_result *result = run(walk("corridor", NOISY "walk.frames=600"), BRIEFLY);
    ck_assert_uint_eq(cm_result_find(result, "revisits")->count, 0);
    ck_assert(says(result, "No loop closed") && says(result, "stay open"));
}

TEST(a_walk_that_never_returns_is_dead_reckoning)
{
    cogmap_dataset *straight = walk("forest", "walk.frames=45 seed=3");
    const cogmap_result *result = score(straight, BRIEFLY);
    ck_assert(says(result, "No loop closed") && !says(result, "stay open"));
    for (size_t i = 0; i < straight->count; i++)
        ck_assert_double_lt(distance(poses_of(result, "poses")[i], cm_dataset_pose(straight, i)),
                            0.05);
}

TEST(the_image_stands_in_where_odometry_is_missing)
{
    cogmap_dataset *gappy = walk("forest", "walk.frames=60 seed=3");
    for (size_t i = 3 * 20; i < 3 * 40; i++)
        gappy->odometry[i] = NAN;
    const cogmap_result *result = score(gappy, "slam.frames=1000");
    ck_assert_double_eq(test_number(result, "has_unit"), 1);
    ck_assert_double_lt(test_number(result, "error"), 0.7);
}

TEST(odometry_that_is_all_zeros_counts_as_missing)
{
    cogmap_dataset *frames = walk("forest", "walk.frames=20 seed=3");
    memset(frames->odometry, 0, frames->count * sizeof(cm_step));
    ck_assert_mem_eq(poses_of(run(frames, ""), "poses"),
                     poses_of(run(frames, "slam.odometry=false"), "poses"),
                     frames->count * sizeof(cm_pose));
}

TEST_EACH(odometry_in_an_absurd_unit_is_refused, 2)
{
    cogmap_dataset *frames = walk("forest", "walk.frames=20");
    for (size_t i = 0; i < 3 * frames->count; i++)
        frames->odometry[i] *= i % 3 == 2 ? 1 : _i ? 1e40 : 1e-50;
    cogmap_result *result;
    ASSERT_FAILS(cogmap_slam_result(start(frames, ""), &result, &test_error), COGMAP_ERROR_ARGUMENT,
                 _i ? "too long" : "too short");
}

TEST(a_few_stray_frames_with_no_pose_leave_the_rest_as_they_were_given)
{
    cogmap_dataset *stray = walk("forest", "walk.frames=2"), *all, *posed;
    stray->poses = NULL;
    const cogmap_dataset *parts[] = {walk("forest", "walk.frames=20"), stray};
    ASSERT_OK(cogmap_dataset_concatenate(test_context(""), NULL, parts, 2, &all, &test_error));
    ASSERT_OK(cm_complete_poses(test_context(""), release_later(all), NULL, &posed, &test_error));
    ck_assert_ptr_eq(release_later(posed), all);
    ck_assert(cm_dataset_needs_poses(stray));
}

TEST_EACH(the_posed_frames_keep_a_compass_only_if_it_was_measured, 2)
{
    cogmap_dataset *frames = walk("forest", "walk.frames=20 walk.compass_noise=5"), *posed;
    frames->compass_is_derived = _i;
    ASSERT_OK(cogmap_slam_dataset(start(frames, ""), &posed, &test_error));
    release_later(posed);
    ck_assert_int_eq(posed->compass_is_derived, _i);
    for (size_t i = 0; i < frames->count; i++)
        ck_assert_double_eq(posed->compass[i],
                            _i ? cm_dataset_pose(posed, i).yaw : frames->compass[i]);
}

TEST(the_veer_of_unequal_wheels_is_taken_out)
{
    cogmap_dataset *veering = walk("forest", "walk.frames=150 seed=3");
    for (size_t i = 0; i < veering->count; i++)
        veering->odometry[3 * i + 2] += CM_DEGREE * veering->odometry[3 * i];
    const cogmap_result *result = score(veering, "slam.frames=1000");
    ck_assert_double_lt(test_number(result, "dead_reckoning_error"), 1.5);
}

TEST(a_camera_that_stands_still_keeps_its_heading_whatever_the_odometry_says)
{
    cogmap_dataset *halting = walk("forest", NOISY "walk.frames=160 seed=3");
    for (size_t i = 100; i < halting->count; i++) {
        memcpy(cm_dataset_frame(halting, i), cm_dataset_frame(halting, 99),
               cm_dataset_frame_size(halting));
        cm_step_store((cm_step){0, 0, (i < 105 ? 2 : -0.2) * CM_DEGREE}, halting->odometry + 3 * i);
    }
    const cm_pose *poses = poses_of(run(halting, "slam.frames=1000"), "poses");
    for (size_t i = 100; i < halting->count; i++)
        ck_assert_double_lt(fabs(cm_wrap_angle(poses[i].yaw - poses[99].yaw)), 3 * CM_DEGREE);
}

TEST(poses_compass_and_what_was_derived_from_them_change_no_byte)
{
    cogmap_dataset *posed = follow_loop(0, 6), *bare = follow_loop(0, 6);
    posed->odometry_is_derived = true;
    bare->poses = bare->compass = bare->odometry = NULL;
    const char *settings = "slam.frames=2000 threads=2";
    ck_assert_mem_eq(poses_of(run(posed, settings), "poses"),
                     poses_of(run(bare, settings), "poses"), posed->count * sizeof(cm_pose));
}

TEST(recordings_are_joined_where_they_overlap_and_named_where_they_do_not)
{
    cogmap_dataset *elsewhere = walk("arena", "walk.frames=30");
    elsewhere->odometry = NULL; // which must not cost the others theirs
    const cogmap_dataset *parts[] = {follow_loop(2, 3), elsewhere, follow_loop(3, 3)};
    cogmap_dataset *all;
    ASSERT_OK(cogmap_dataset_concatenate(test_context(""), NULL, parts, 3, &all, &test_error));
    const cogmap_result *result = run(release_later(all), BRIEFLY);
    const int64_t *components = test_array(result, "components", COGMAP_INT64, 3);
    ck_assert(components[0] == 0 && components[1] == 1 && components[2] == 0);
    ck_assert(says(result, "number 2.") && !says(result, "no unit"));
    const cm_pose *poses = poses_of(result, "poses");
    const cm_range stray = cm_dataset_episode(all, 1);
    for (size_t i = 0; i < all->count; i++)
        if (i < stray.begin || i >= stray.end)
            ck_assert_double_gt(distance(poses[i], poses[stray.begin]), 10);
    ck_assert_double_eq_tol(distance(poses[0], poses[stray.end]), 15.5, 2);
}

TEST(a_recording_that_no_anchor_reaches_is_given_no_invented_coordinates)
{
    cogmap_dataset *elsewhere = walk("arena", "walk.frames=30 walk.poses=false"), *all, *posed;
    const cogmap_dataset *parts[] = {follow_loop(2, 3), elsewhere};
    ASSERT_OK(cogmap_dataset_concatenate(test_context(""), NULL, parts, 2, &all, &test_error));
    ASSERT_FAILS(cm_complete_poses(test_context(""), release_later(all), test_config(BRIEFLY),
                                   &posed, &test_error),
                 COGMAP_ERROR_ARGUMENT, "no place in the given poses' coordinates");
}

TEST_EACH(a_few_poses_anchor_the_rest_in_their_coordinates, 2)
{
    cogmap_dataset *truth = follow_loop(0, 6), *few = follow_loop(0, 6), *posed;
    for (size_t i = 0; i < few->count; i++) {
        truth->poses[3 * i] += 5.4e6;
        const cm_pose known = cm_dataset_pose(truth, i);
        cm_pose_store(i % 25 == 2 ? (cm_pose){known.x, known.y, _i ? NAN : known.yaw}
                                  : (cm_pose){NAN, NAN, NAN},
                      few->poses + 3 * i);
    }
    const cogmap_config *config = test_config(_i ? BRIEFLY "slam.odometry=false" : BRIEFLY);
    ASSERT_OK(cm_complete_poses(test_context(""), few, config, &posed, &test_error));
    ck_assert(((cogmap_dataset *)release_later(posed))->poses_are_estimated);
    double total = 0;
    for (size_t i = 0; i < few->count; i++) {
        const double off = distance(cm_dataset_pose(posed, i), cm_dataset_pose(truth, i));
        ck_assert(i % 25 != 2 || off == 0);
        total += off;
    }
    ck_assert_double_lt(total / (double)few->count, _i ? 1.5 : 1);

    cogmap_result *unscored;
    ASSERT_FAILS(cm_slam_score(start(posed, ""), posed, &unscored, &test_error),
                 COGMAP_ERROR_ARGUMENT, "no true poses");
    ASSERT_OK(cm_complete_poses(test_context(""), truth, config, &posed, &test_error));
    ck_assert_ptr_eq(release_later(posed), truth);
}

TEST(frames_that_show_no_motion_are_refused_with_the_cause)
{
    cogmap_slam *slam;
    cogmap_result *result;
    ASSERT_FAILS(cogmap_slam_create(test_context(""), walk("forest", "walk.frames=5"), NULL, &slam,
                                    &test_error),
                 COGMAP_ERROR_ARGUMENT, "5 frames are too few");
    cogmap_dataset *frames = walk("forest", "walk.frames=30");
    const size_t size = cm_dataset_frame_size(frames);
    for (size_t i = 1; i < frames->count; i++)
        memcpy(cm_dataset_frame(frames, i), frames->frames, size);
    ASSERT_FAILS(cogmap_slam_result(start(frames, ""), &result, &test_error), COGMAP_ERROR_ARGUMENT,
                 "frames are constant");
    for (size_t i = size; i < frames->count * size; i++)
        frames->frames[i] ^= (uint8_t)(i * i % 1009 % 8); // a sensor's noise
    ASSERT_FAILS(cogmap_slam_result(start(frames, ""), &result, &test_error), COGMAP_ERROR_ARGUMENT,
                 "frames are constant");
    for (size_t i = 0; i < frames->count; i++)
        memset(cm_dataset_frame(frames, i), (int)(8 * i), size);
    ASSERT_FAILS(cogmap_slam_result(start(frames, "slam.odometry=false"), &result, &test_error),
                 COGMAP_ERROR_ARGUMENT, "blank");
}

TEST(a_cancelled_slam_goes_on_to_the_same_poses)
{
    cogmap_dataset *frames = walk("forest", NOISY "walk.frames=40");
    cogmap_slam *slam = start(frames, "slam.frames=1000");
    for (int64_t done, last = 0; !cogmap_slam_done(slam); last = done) {
        cogmap_context_cancel(slam->context);
        ASSERT_FAILS(cogmap_slam_step(slam, &test_error), COGMAP_ERROR_CANCELLED, "");
        cogmap_context_resume(slam->context);
        ASSERT_OK(cogmap_slam_step(slam, &test_error));
        cogmap_slam_progress(slam, &done, NULL);
        ck_assert_int_ge(done, last);
    }
    ck_assert_mem_eq(slam->trajectory.poses, poses_of(run(frames, "slam.frames=1000"), "poses"),
                     frames->count * sizeof(cm_pose));
}

static cogmap_status attempt_slam(void *state)
{
    const cogmap_slam *like = state;
    CM_OWNED cogmap_dataset *posed = NULL;
    return cm_complete_poses(like->context, like->dataset, NULL, &posed, &test_error);
}

TEST(running_out_of_memory_is_reported)
{
    cogmap_dataset *frames = walk("forest", "walk.frames=8 walk.speed=0.01 walk.gaze=0");
    for (size_t i = 0; i < frames->count * cm_dataset_frame_size(frames); i++)
        frames->frames[i] = (uint8_t)(i / cm_dataset_frame_size(frames) * 30);
    for (size_t i = 3; i < 3 * frames->count; i++)
        frames->poses[i] = NAN;
    fail_each_allocation(attempt_slam, start(frames, ""));
}
