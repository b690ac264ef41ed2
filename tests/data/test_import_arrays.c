#include "data/samples.h"
#include "support/allocations.h"

static cogmap_result *new_arrays(void)
{
    cogmap_result *arrays;
    ASSERT_OK(cm_result_create(&arrays, &test_error));
    return release_later(arrays);
}

#define ADD_REALS(arrays, name, shape, ...) \
    cm_result_copy(arrays, name, (double[]){__VA_ARGS__}, COGMAP_FLOAT64, shape)

static void save(const cogmap_result *arrays, const char *path)
{
    ASSERT_OK(cogmap_result_save_npz(arrays, path, &test_error));
}

static void write_memory_maze(const char *path)
{
    cogmap_result *arrays = new_arrays();
    cm_result_copy(arrays, "image", "\1\2\3\4\5\6", COGMAP_UINT8, CM_SHAPE(2, 1, 1, 3));
    cm_result_array(arrays, "maze_layout", COGMAP_UINT8, CM_SHAPE(2, 9, 9));
    ADD_REALS(arrays, "agent_pos", CM_SHAPE(2, 2), 1, 2, 3, 4);
    ADD_REALS(arrays, "agent_dir", CM_SHAPE(2, 2), 1, 0, 0, -1);
    save(arrays, path);
}

TEST(a_folder_of_memory_maze_files_is_an_episode_each)
{
    write_memory_maze("maze/a.npz");
    write_memory_maze("maze/b.npz");
    const cogmap_dataset *dataset = import("", "maze");
    ASSERT_SHADES(dataset, 1, 4, 1, 4);
    ASSERT_NEAR(dataset->poses + 6, 1, 2, 0, 3, 4, -CM_PI / 2);
    ck_assert(dataset->episode_count == 2 && dataset->episode_starts[1] == 2);
}

// In Minecraft a yaw of 0 faces +z and one of 90 faces -x. The agent walks forward both times.
static void write_minecraft_episode(const char *folder, int shade)
{
    char path[64];
    for (int i = 0; i < 3; i++) {
        cm_format(path, sizeof path, "%s/%d.png", folder, i);
        write_image(path, shade + i);
    }
    cogmap_result *arrays = new_arrays();
    ADD_REALS(arrays, "arr_0", CM_SHAPE(3, 3), 5, 7, 0, 5, 8, 90, 3, 8, 90);
    cm_format(path, sizeof path, "%s/state.npz", folder);
    save(arrays, path);
    cm_format(path, sizeof path, "%s/actions.npz", folder);
    save(arrays, path);
}

TEST(minecraft_episodes_are_turned_to_our_axes)
{
    write_minecraft_episode("train/10", 20);
    write_minecraft_episode("train/9", 10);
    const cogmap_dataset *dataset = import("", "train");
    ASSERT_SHADES(dataset, 10, 11, 12, 20, 21, 22);
    ASSERT_NEAR(dataset->poses, 5, -7, -CM_PI / 2, 5, -8);
    ASSERT_NEAR(dataset->odometry, 0, 0, 0, 1, 0, -CM_PI / 2, 2, 0, 0, 0, 0, 0);
}

TEST(a_data_sets_own_arrays_import_as_it)
{
    const int64_t times[] = {5, 1305031102175304001, 6}, starts[] = {0, 2};
    const double poses[] = {1, 2, 3, 4, 5, 0.5, 7, 8, NAN}, odometry[9] = {[3] = 9, 8, 0.25};
    cogmap_dataset *original;
    cogmap_result *arrays;
    ASSERT_OK(cogmap_dataset_create(test_context(""), NULL, (const uint8_t *)"abc", 3, 1, 1,
                                    COGMAP_PIXELS_GREY, poses, odometry, (double[]){1, 2, 3}, times,
                                    starts, 2, &original, &test_error));
    ASSERT_OK(cogmap_dataset_arrays(release_later(original), &arrays, &test_error));
    save(release_later(arrays), "a.npz");
    const cogmap_dataset *dataset = import("", "a.npz");
    ASSERT_SHADES(dataset, 'a', 'b', 'c');
    assert_near(dataset->poses, poses, 9);
    assert_near(dataset->odometry, odometry, 9);
    ASSERT_NEAR(dataset->compass, 1, 2, 3);
    ck_assert(memcmp(dataset->times, times, sizeof times) == 0);
    ck_assert(memcmp(dataset->episode_starts, starts, sizeof starts) == 0);
}

static cogmap_status try_floats(const float values[6], cogmap_dataset **dataset)
{
    ASSERT_OK(cogmap_file_write_npy("walk/frames.npy", values, 24, COGMAP_FLOAT32,
                                    (size_t[]){1, 3, 1, 2}, 4, &test_error));
    CM_TRY(try_import("camera.size=[1,2]", "walk", dataset));
    release_later(*dataset);
    return COGMAP_OK;
}

TEST(float_frames_with_their_channels_first_are_scaled_or_refused)
{
    cogmap_dataset *dataset;
    write_text("walk/poses.csv", "x,y\n1,2\n");
    ASSERT_OK(try_floats((float[]){0, 0.2F, 0.4F, 0.6F, 0.8F, 1}, &dataset));
    ck_assert_mem_eq(dataset->frames, ((uint8_t[]){0, 102, 204, 51, 153, 255}), 6);
    ASSERT_NEAR(dataset->poses, 1, 2);
    ASSERT_OK(try_floats((float[]){0, 1, 2, 3, 4, 255}, &dataset));
    ck_assert_mem_eq(dataset->frames, ((uint8_t[]){0, 2, 4, 1, 3, 255}), 6);
    ASSERT_FAILS(try_floats((float[]){-1, 1, 0, 0, 0, 0}, &dataset), COGMAP_ERROR_FORMAT,
                 "-1 to 1");
    ASSERT_FAILS(try_floats((float[]){0, NAN, 1, 0, 0, 0}, &dataset), COGMAP_ERROR_FORMAT, "nan");
}

TEST(frames_are_read_from_an_npy_file_in_batches_until_it_is_rewritten)
{
    const size_t shape[] = {100, 64, 64, 3}, size = 64 * 64 * 3;
    uint8_t *frames = CM_NEW(&test_arena, uint8_t, 100 * size);
    for (size_t i = 0; i < 100 * size; i++)
        frames[i] = (uint8_t)(i % 251);
    const char *path = "frames.npy";
    ASSERT_OK(cogmap_file_write_npy(path, frames, 100 * size, COGMAP_UINT8, shape, 4, &test_error));
    ck_assert(memcmp(import("", path)->frames, frames, 100 * size) == 0);

    cogmap_importer *importer;
    ASSERT_OK(cogmap_importer_create(test_context(""), NULL, &path, 1, &importer, &test_error));
    ASSERT_OK(cogmap_importer_step(release_later(importer), &test_error));
    test_write_file(path, "", 0);
    ASSERT_FAILS(cogmap_importer_step(importer, &test_error), COGMAP_ERROR_FILE,
                 "frames.npy: changed while");
}

TEST(arrays_with_unusual_names_need_options)
{
    cogmap_dataset *dataset;
    cogmap_result *arrays = new_arrays(), *poses;
    cm_result_array(arrays, "left", COGMAP_UINT8, CM_SHAPE(2, 8, 8));
    cm_result_array(arrays, "right", COGMAP_UINT8, CM_SHAPE(2, 8, 8));
    ADD_REALS(arrays, "where", CM_SHAPE(2, 3), 1, 2, 0, 3, 4, 0);
    ADD_REALS(arrays, "facing", CM_SHAPE(2), 0, 90);
    ADD_REALS(arrays, "episode", CM_SHAPE(2), 7, 3);
    ADD_REALS(arrays, "t", CM_SHAPE(2), 0.1, 0.3);
    save(arrays, "a.npz");
    ASSERT_FAILS(try_import("", "a.npz", &dataset), COGMAP_ERROR_FORMAT, "import.frames");
    ASSERT_FAILS(cogmap_file_read_poses(NULL, "a.npz", &poses, &test_error), COGMAP_ERROR_FORMAT,
                 "set table.x");
    ASSERT_FAILS(try_import("import.frames=left table.x=where table.yaw=facing", "a.npz", &dataset),
                 COGMAP_ERROR_FORMAT, "yaw is 90 in row 1");
    ASSERT_FAILS(try_import("import.frames=left table.x=right", "a.npz", &dataset),
                 COGMAP_ERROR_FORMAT, "\"right\" has 3 dimensions");
    dataset = import("import.frames=left table.x=where table.yaw=facing table.angle_unit=degrees",
                     "a.npz");
    ASSERT_NEAR(dataset->poses, 1, 2, 0, 3, 4, CM_PI / 2);
    ck_assert(dataset->times[1] == 300000000 && dataset->episode_count == 2);
}

static const double *poses_in(const char *settings, const char *path, size_t rows)
{
    cogmap_result *poses;
    ASSERT_OK(cogmap_file_read_poses(test_config(settings), path, &poses, &test_error));
    return test_array(release_later(poses), "poses", COGMAP_FLOAT64, 3 * rows);
}

TEST(arrays_of_rotations_and_matrices_give_yaw)
{
    cogmap_result *arrays = new_arrays();
    ADD_REALS(arrays, "position", CM_SHAPE(1, 3), 1, 0.07, -2);
    ADD_REALS(arrays, "rotation", CM_SHAPE(1, 4), 0, 0, 0, 1);
    save(arrays, "a.npz");
    ASSERT_NEAR(poses_in("table.up=y table.forward=-z", "a.npz", 1), 1, 2, CM_PI / 2);
    arrays = new_arrays();
    ADD_REALS(arrays, "poses", CM_SHAPE(1, 4, 4), 0, -1, 0, 1, 1, 0, 0, 2, 0, 0, 1, 3, 0, 0, 0, 1);
    save(arrays, "a.npz");
    ASSERT_NEAR(poses_in("", "a.npz", 1), 1, 2, CM_PI / 2);
}

TEST(a_height_among_three_bare_columns_is_not_taken_for_y)
{
    double rows[40][3];
    for (int i = 0; i < 40; i++)
        rows[i][0] = 3 * sin(i / 7.0), rows[i][1] = 1.5, rows[i][2] = 2 * cos(i / 7.0);
    ASSERT_OK(cogmap_file_write_npy("a.npy", rows, sizeof rows, COGMAP_FLOAT64, (size_t[]){40, 3},
                                    2, &test_error));
    cogmap_result *poses;
    ASSERT_FAILS(cogmap_file_read_poses(NULL, "a.npy", &poses, &test_error), COGMAP_ERROR_FORMAT,
                 "like a height");
    ASSERT_NEAR(poses_in(advice(), "a.npy", 40), 0, 2, NAN);
}

static cogmap_status import_both(void *context)
{
    cogmap_dataset *dataset = NULL;
    const cogmap_status status = cogmap_dataset_import(
        context, NULL, (const char *[]){"a.npz", "train"}, 2, &dataset, &test_error);
    cogmap_dataset_release(dataset);
    return status;
}

TEST(importing_arrays_survives_failed_allocations)
{
    write_memory_maze("a.npz");
    write_minecraft_episode("train/1", 0);
    fail_each_allocation(import_both, test_context(""));
}

TEST_WITH_DATA(a_rats_path_and_a_track_read_as_poses)
{
    cogmap_result *poses;
    ASSERT_OK(cogmap_file_read_poses(NULL, test_data_path("rat-trajectory/sargolini.npz"), &poses,
                                     &test_error));
    test_array(release_later(poses), "times", COGMAP_INT64, 29800);
    ASSERT_OK(cogmap_file_read_poses(NULL, test_data_path("linear-track/positions.csv"), &poses,
                                     &test_error));
    ASSERT_NEAR(test_array(release_later(poses), "poses", COGMAP_FLOAT64, 24000), 473.005, 401.005);
}
