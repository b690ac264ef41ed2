#include "settings.h"
#include "worlds.h"

#define FIELD "extent: [0, 22, 0, 22]\nshapes: [{box: stone, x: [10, 11], y: [20, 21]}]"

static cogmap_dataset *follow(const cogmap_environment *world, const double *points, size_t count,
                              size_t columns, const char *settings)
{
    cogmap_dataset *dataset;
    ASSERT_OK(cogmap_environment_follow(world, points, count, columns, test_config(settings),
                                        &dataset, &test_error));
    return release_later(dataset);
}

TEST(following_a_walks_poses_repeats_it)
{
    const cogmap_environment *corridor = open_world("corridor", "");
    const cogmap_dataset *first = walk(corridor, "walk.frames=70 camera.size=6");
    const cogmap_dataset *second = follow(corridor, first->poses, 70, 3, "camera.size=6");
    ck_assert_mem_eq(first->poses, second->poses, sizeof(double[70][3]));
    ck_assert_mem_eq(first->odometry, second->odometry, sizeof(double[70][3]));
    ck_assert_mem_eq(first->frames, second->frames, 70 * 6 * 6 * 3);
}

TEST(a_path_is_fitted_and_resampled_and_the_camera_turns_along_it)
{
    // 2 by 1 metres, far from the origin, fill 20 by 10 blocks about the middle.
    const double corner[] = {5400000, 7, 5400002, 7, 5400002, 7, 5400002, 8};
    const cogmap_dataset *dataset = follow(open_world(FIELD, ""), corner, 4, 2,
                                           "camera.size=1 walk.fit=true walk.resample=true "
                                           "walk.speed=0.7 walk.gaze=0 walk.turn_rate=30");
    ck_assert_uint_eq(dataset->count, 43);
    for (int i = 0; i < 43; i++) {
        const double *pose = dataset->poses + 3 * i, along = 0.7 * i;
        ck_assert_double_eq_tol(pose[0], 1 + fmin(along, 20), 1e-5);
        ck_assert_double_eq_tol(pose[1], 6 + fmax(along - 20, 0), 1e-5);
        if (i < 28 || i > 29)
            ck_assert_double_eq_tol(pose[2], i < 28 ? 0 : CM_PI / 2, 1e-9);
        ck_assert_double_le(fabs(dataset->odometry[3 * i + 2]), CM_PI / 6 + 1e-9);
    }
}

TEST(a_motionless_path_gives_frames_in_one_place)
{
    const cogmap_dataset *dataset = follow(open_world(FIELD, ""), (double[]){3, 3, 3, 3}, 2, 2,
                                           "camera.size=1 walk.fit=true walk.gaze=0");
    ASSERT_VALUES(dataset->poses, 11, 11, 0, 11, 11, 0);
}

TEST(a_path_that_cannot_be_followed_is_refused)
{
    const cogmap_environment *world = open_world(FIELD, "");
    const struct {
        double points[4];
        size_t columns;
        const char *settings, *words;
    } cases[] = {
        {{8, 20.5, 13, 20.5}, 2, "", "at frame 1, the path meets an obstacle"},
        {{1, 1, 1e11, 1}, 2, "", "the edge of"},
        {{1, 1, NAN, 1}, 2, "", "row 1"},
        {{1, 1, 2, 2}, 1, "", "x, y or of x, y, yaw"},
        {{1, 1, 2, 2}, 2, "walk.frames=3", "ends after 2"},
    };
    for (size_t i = 0; i < CM_COUNT(cases); i++) {
        cogmap_dataset *dataset;
        ck_assert_int_ne(cogmap_environment_follow(world, cases[i].points, 2, cases[i].columns,
                                                   test_config(cases[i].settings), &dataset,
                                                   &test_error),
                         COGMAP_OK);
        ck_assert_msg(strstr(test_error.message, cases[i].words), "%s", test_error.message);
    }
}

#if CM_HAS_CODECS
TEST(a_file_is_scaled_into_the_world_without_its_missing_rows)
{
    const char table[] = "x,y\n0,0\nnan,nan\n0.5,0\n";
    test_write_file("path.csv", table, strlen(table));
    const cogmap_dataset *dataset =
        walk(open_world(FIELD, ""), "camera.size=1 walk.path=path.csv walk.frames=5");
    ck_assert_uint_eq(dataset->count, 5);
    ck_assert_double_eq_tol(dataset->poses[3 * 4], 5, 1e-5);
    ck_assert_double_eq(dataset->poses[3 * 4 + 1], 11);
}

TEST_WITH_DATA(a_rats_path_fills_the_arena)
{
    cogmap_config *config = test_config("camera.size=2");
    cogmap_dataset *dataset;
    cogmap_result *facts;
    ASSERT_OK(cogmap_config_set(config, "walk.path", test_data_path("rat-trajectory/sargolini.npz"),
                                &test_error));
    ASSERT_OK(cogmap_environment_walk(open_world("arena", ""), config, &dataset, &test_error));
    ASSERT_OK(cogmap_dataset_describe(release_later(dataset), &facts, &test_error));
    ck_assert_double_lt(test_number(release_later(facts), "x_min"), -14);
    ck_assert_double_gt(test_number(facts, "y_max"), 14);
    // Frames are a block of path apart, and the chords of a winding path are somewhat shorter.
    const double chord = test_number(facts, "path_length") / (double)dataset->count;
    ck_assert(chord > 0.8 && chord <= 1);
}
#endif
