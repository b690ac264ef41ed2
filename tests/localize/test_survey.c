// What a map makes of its poses: their frame of reference, their headings, and the doubt that it
// states.
#include "localize/survey.h"
#include "site.h"

// Twice round a circle of radius 20, with a stop and with noise as large as a step.
TEST(positions_with_no_yaw_face_the_way_that_they_travel)
{
    cogmap_dataset *walk = take_walk("corridor", "walk.frames=1000 camera.size=8");
    cm_random random = {1};
    double angles[1000];
    for (size_t i = 0; i < 1000; i++) {
        angles[i] = (double)(i < 300 ? i : CM_MAX(i, 500) - 200) * 4 * CM_PI / 800;
        cm_pose_store((cm_pose){20 * cos(angles[i]) + 0.2 * cm_random_normal(&random),
                                20 * sin(angles[i]) + 0.2 * cm_random_normal(&random), NAN},
                      walk->poses + 3 * i);
    }
    cm_posed_frames posed;
    ASSERT_OK(cm_find_posed_frames(walk, &test_arena, &posed, &test_error));
    ck_assert_uint_eq(posed.count, 1000);
    for (size_t i = 0; i < 1000; i++)
        ck_assert_double_lt(fabs(cm_wrap_angle(posed.poses[i].yaw - angles[i] - CM_PI / 2)), 0.25);
}

TEST(a_map_keeps_its_origin_and_scores_a_drive_that_has_another)
{
    cogmap_dataset *survey = drive_from(7, 20), *drive = drive_from(7, 20);
    survey->origin = (cm_geodetic){48, 11};
    drive->origin = (cm_geodetic){48.01, 11.01};
    for (size_t i = 0; i < 20; i++)
        cm_pose_store(cm_pose_rebase(cm_dataset_pose(survey, i), survey->origin, drive->origin),
                      drive->poses + 3 * i);
    cogmap_map *map;
    ASSERT_OK(cogmap_map_save(make_map(survey, NULL, TINY), "map", &test_error));
    ASSERT_OK(cogmap_map_load(test_context(""), "map", &map, &test_error));
    ck_assert_double_eq(test_number(describe(release_later(map)), "origin_longitude"), 11);

    const cogmap_result *track = follow(map, drive);
    const double *truth = test_array(track, "true_poses", COGMAP_FLOAT64, 20 * 3);
    const double *poses = test_array(track, "poses", COGMAP_FLOAT64, 20 * 3);
    const double *geodetic = test_array(track, "geodetic_positions", COGMAP_FLOAT64, 20 * 2);
    ck_assert_double_eq_tol(truth[3 * 19], survey->poses[3 * 19], 1e-3);
    ck_assert_double_eq_tol((geodetic[2 * 19 + 1] - 11) * 74625, poses[3 * 19],
                            0.01); // m a degree there
    ck_assert_ptr_null(cm_result_find(follow(map, drive_from(7, 20)), "errors"));
}

TEST_EACH(estimated_poses_on_either_side_are_never_scored, 3)
{
    cogmap_dataset *survey = drive_from(7, 20), *drive = drive_from(7, 20);
    survey->poses_are_estimated = _i == 1;
    drive->poses_are_estimated = _i == 2;
    cogmap_map *map;
    ASSERT_OK(cogmap_map_save(make_map(survey, NULL, TINY), "map", &test_error));
    ASSERT_OK(cogmap_map_load(test_context(""), "map", &map, &test_error));
    const cogmap_result *track = follow(release_later(map), drive);
    ck_assert_int_eq(cm_result_find(track, "score.all.frames") != NULL, _i == 0);
    ck_assert_int_eq(cm_result_find(track, "true_poses") != NULL, _i == 0);
}

// Each lap's poses are off by an error of their own, as those of a hand-held scan are. No network
// can know that of a new lap, so only the laps that were held out can show it.
static cogmap_dataset *laps(const char *settings, double error, uint64_t seed)
{
    cogmap_dataset *walk = take_walk("corridor", settings);
    cm_random random = {seed};
    for (size_t i = 0, lap = 0; i < walk->count; i++) {
        lap = i && walk->poses[3 * i] < 2 && walk->poses[3 * i - 3] > LAP - 2
                  ? cm_random_below(&random, 101)
                  : lap;
        walk->poses[3 * i + 1] += error * ((double)lap / 50 - 1);
    }
    walk->odometry = NULL;
    return walk;
}

// Returns the deviation that is stated at the end.
static double assert_covered(double error)
{
    const cogmap_map *map =
        make_map(laps("walk.frames=2000 seed=1", error, 1), NULL,
                 SMALL "map.frames=24000 map.learning_rate=0.01 map.period=[30,0]");
    ck_assert_double_gt(test_number(describe(map), "held_out_frames"), 100);
    const cogmap_result *track = follow(map, laps("walk.frames=600", error, 2));
    ck_assert_double_gt(test_number(track, "score.tracking.frames"), 100);
    ck_assert_double_ge(test_number(track, "score.tracking.coverage"), 0.88);
    const double *covariances = test_array(track, "covariances", COGMAP_FLOAT64, 600 * 9);
    return sqrt(covariances[599 * 9 + 4]);
}

TEST(the_stated_region_holds_the_truth_and_is_as_small_or_large_as_the_errors)
{
    const double exact = assert_covered(0), rough = assert_covered(3);
    ck_assert_double_lt(exact, 0.7);
    ck_assert_double_gt(rough, 2 * exact);
}
