#include "data/dataset.h"
#include "io/file.h"
#include "support/allocations.h"
#include "support/harness.h"

// Two episodes of 1 x 2 frames. The agent faces +y, steps forward, then to its left with a turn.
enum {
    FRAMES = 5
};
static const uint8_t pixels[FRAMES * 6] = {10, 20, 30, 50, 60, 70, [24] = 1, 2, 3, 4, 5, 6};
static const double poses[FRAMES * 3] = {5400000.001, 7,           CM_PI / 2, 5400000.001, 9,
                                         CM_PI / 2,   5399999.001, 9,         CM_PI,       NAN,
                                         NAN,         NAN,         1,         2,           0.5};
static const int64_t times[FRAMES] = {1305031102175304001, 1305031102175304001, 1305031103000000000,
                                      -1500000000, 0};
static const int64_t starts[] = {0, 3};

static cogmap_status create(cogmap_context *context, const cogmap_config *config,
                            const double *with_poses, cogmap_dataset **dataset)
{
    return cogmap_dataset_create(context, config, pixels, FRAMES, 1, 2, COGMAP_PIXELS_RGB,
                                 with_poses, NULL, NULL, times, starts, 2, dataset, &test_error);
}

static cogmap_dataset *sample(const char *settings, const double *with_poses)
{
    cogmap_dataset *dataset;
    ASSERT_OK(create(test_context("threads=2"), test_config(settings), with_poses, &dataset));
    return release_later(dataset);
}

TEST(odometry_is_derived_in_the_last_body_frame_and_stops_at_episodes)
{
    const cogmap_dataset *dataset = sample("", poses);
    const double odometry[] = {0, 0, 0, 2, 0, 0, 0, 1, CM_PI / 2, 0, 0, 0};
    const double compass[FRAMES] = {CM_PI / 2, CM_PI / 2, CM_PI, 0.5, 0.5};
    for (size_t i = 0; i < CM_COUNT(odometry); i++)
        ck_assert_double_eq_tol(dataset->odometry[i], odometry[i], 1e-8);
    ck_assert_mem_eq(dataset->compass, compass, sizeof compass);
    ck_assert(isnan(dataset->odometry[12]) && isnan(dataset->odometry[14])); // after a gap
    ck_assert(dataset->odometry_is_derived && dataset->compass_is_derived);
    ck_assert_ptr_null(sample("", NULL)->odometry);
}

TEST(a_saved_data_set_loads_as_it_was_and_its_arrays_outlive_it)
{
    cogmap_dataset *original = sample("", poses), *loaded;
    cm_result_text(original->notes, "options.walk.frames", "=\"<5>\"");
    ASSERT_OK(cogmap_dataset_save(original, "new/folder/walk", &test_error));
    ASSERT_OK(cogmap_dataset_load(test_context(""), "new/folder/walk", &loaded, &test_error));
    cogmap_result *arrays, *facts;
    ASSERT_OK(cogmap_dataset_arrays(loaded, &arrays, &test_error));
    ASSERT_OK(cogmap_dataset_describe(loaded, &facts, &test_error));
    ck_assert_ptr_eq(test_array(arrays, "frames", COGMAP_UINT8, sizeof pixels), loaded->frames);
    ck_assert_uint_eq(cogmap_dataset_count(loaded), FRAMES);
    cogmap_dataset_release(loaded);

    release_later(arrays);
    ck_assert_mem_eq(test_array(arrays, "frames", COGMAP_UINT8, 30), pixels, sizeof pixels);
    ck_assert_mem_eq(test_array(arrays, "poses", COGMAP_FLOAT64, 15), poses, sizeof poses);
    ck_assert_mem_eq(test_array(arrays, "times", COGMAP_INT64, 5), times, sizeof times);
    ck_assert_mem_eq(test_array(arrays, "episode_starts", COGMAP_INT64, 2), starts, sizeof starts);
    release_later(facts);
    ck_assert_double_eq(test_number(facts, "posed_frames"), 4);
    ck_assert_double_eq(test_number(facts, "odometry_is_derived"), 1);
    ck_assert_double_eq_tol(test_number(facts, "path_length"), 3, 1e-8);
    ck_assert_double_eq_tol(test_number(facts, "duration"), 0.824695999 + 1.5, 1e-12);
    ck_assert_str_eq(cm_result_find(facts, "options.walk.frames")->data, "=\"<5>\"");
}

TEST(the_pose_table_keeps_nanoseconds_and_millimetres)
{
    cm_bytes text;
    ASSERT_OK(cogmap_dataset_save_poses(sample("", poses), "poses.csv", &test_error));
    ASSERT_OK(cm_file_read("poses.csv", 1000, &test_arena, &text, &test_error));
    ck_assert_str_eq((const char *)text.data,
                     "episode,t,x,y,yaw\n"
                     "0,1305031102.175304001,5400000.001,7,1.5707963267948966\n"
                     "0,1305031102.175304001,5400000.001,9,1.5707963267948966\n"
                     "0,1305031103.0,5399999.001,9,3.141592653589793\n"
                     "1,-1.5,nan,nan,nan\n"
                     "1,0.0,1,2,0.5\n");
}

TEST(concatenation_keeps_episodes_apart_and_needs_one_frame_size)
{
    cogmap_context *context = test_context("");
    const cogmap_dataset *parts[] = {sample("", poses), sample("camera.size=1", NULL)};
    cogmap_dataset *joined;
    ASSERT_FAILS(cogmap_dataset_concatenate(context, NULL, parts, 2, &joined, &test_error),
                 COGMAP_ERROR_ARGUMENT, "set camera.size");
    ASSERT_OK(cogmap_dataset_concatenate(context, test_config("camera.size=1"), parts, 2, &joined,
                                         &test_error));
    release_later(joined);
    ck_assert(memcmp(joined->episode_starts, (int64_t[]){0, 3, 5, 8}, 4 * sizeof(int64_t)) == 0);
    ck_assert_mem_eq(cm_dataset_frame(joined, 0), ((uint8_t[]){30, 40, 50}), 3);
    ck_assert_mem_eq(cm_dataset_frame(joined, 5), ((uint8_t[]){30, 40, 50}), 3);
    ck_assert(joined->poses[14] == 0.5 && isnan(joined->poses[15]) && !joined->odometry);
}

static const cogmap_dataset *concatenated(const cogmap_dataset *first, const cogmap_dataset *second)
{
    cogmap_dataset *joined;
    const cogmap_dataset *parts[] = {first, second};
    ASSERT_OK(cogmap_dataset_concatenate(test_context(""), NULL, parts, 2, &joined, &test_error));
    return release_later(joined);
}

TEST(concatenation_never_mixes_frames_of_reference_or_kinds_of_odometry)
{
    cogmap_dataset *truth = sample("", poses), *estimate = sample("", poses);
    estimate->poses_are_estimated = true;
    const cogmap_dataset *joined = concatenated(estimate, estimate);
    ck_assert(joined->poses_are_estimated && joined->poses[0] == poses[0]);
    ck_assert(isnan(cm_dataset_pose(joined, FRAMES).x));
    joined = concatenated(estimate, truth);
    ck_assert(!joined->poses_are_estimated && isnan(joined->poses[0]));
    ck_assert_double_eq(cm_dataset_pose(joined, FRAMES).x, poses[0]);

    cogmap_dataset *measured = sample("", poses);
    measured->odometry_is_derived = false;
    joined = concatenated(truth, measured);
    ck_assert(!joined->odometry_is_derived && !cm_step_is_known(cm_dataset_step(joined, 1)));
    ck_assert_double_eq_tol(cm_dataset_step(joined, FRAMES + 1).ahead, 2, 1e-8);
}

TEST(arrays_that_break_a_promise_are_refused)
{
    cogmap_context *context = test_context("");
    cogmap_dataset *dataset;
    const double infinite[FRAMES * 3] = {[7] = INFINITY};
    ASSERT_FAILS(create(context, NULL, infinite, &dataset), COGMAP_ERROR_ARGUMENT, "frame 2");
    ASSERT_FAILS(create(context, test_config("camera.size=[1,2,3]"), NULL, &dataset),
                 COGMAP_ERROR_OPTION, "[height, width]");
    ASSERT_FAILS(cogmap_dataset_create(context, NULL, pixels, FRAMES, 1, 2, COGMAP_PIXELS_RGB, NULL,
                                       infinite, NULL, NULL, NULL, 0, &dataset, &test_error),
                 COGMAP_ERROR_ARGUMENT, "odometry of frame 2");
    ASSERT_FAILS(cogmap_dataset_create(context, NULL, pixels, 3, 1, 2, COGMAP_PIXELS_RGB, poses,
                                       NULL, NULL, NULL, starts, 2, &dataset, &test_error),
                 COGMAP_ERROR_ARGUMENT, "episode 1 starts at frame 3");
    ASSERT_FAILS(cogmap_dataset_create(context, NULL, pixels, 0, 1, 2, COGMAP_PIXELS_RGB, NULL,
                                       NULL, NULL, NULL, NULL, 0, &dataset, &test_error),
                 COGMAP_ERROR_ARGUMENT, "0 frames");
    cogmap_context_cancel(context);
    ASSERT_FAILS(create(context, NULL, poses, &dataset), COGMAP_ERROR_CANCELLED, "cancelled");
}

static cogmap_status make_save_load_and_join(void *context)
{
    cogmap_dataset *parts[2] = {0}, *joined = NULL;
    cogmap_result *facts = NULL;
    cogmap_status status = create(context, NULL, poses, &parts[0]);
    if (status == COGMAP_OK)
        status = cogmap_dataset_save(parts[0], "walk", &test_error);
    if (status == COGMAP_OK)
        status = cogmap_dataset_save_poses(parts[0], "poses.csv", &test_error);
    if (status == COGMAP_OK)
        status = cogmap_dataset_load(context, "walk", &parts[1], &test_error);
    if (status == COGMAP_OK)
        status = cogmap_dataset_concatenate(context, NULL, (const cogmap_dataset **)parts, 2,
                                            &joined, &test_error);
    if (status == COGMAP_OK)
        status = cogmap_dataset_describe(joined, &facts, &test_error);
    cm_release(parts[0]), cm_release(parts[1]), cm_release(joined), cm_release(facts);
    return status;
}

TEST(data_sets_survive_failed_allocations)
{
    fail_each_allocation(make_save_load_and_join, test_context(""));
}

TEST(a_data_set_of_format_1_still_opens)
{
    cogmap_dataset *dataset;
    ASSERT_OK(cogmap_dataset_load(test_context(""), SOURCE_ROOT "/tests/stored/dataset.safetensors",
                                  &dataset, &test_error));
    release_later(dataset);
    ck_assert(dataset->count == 3 && dataset->height == 1 && dataset->width == 2);
    for (size_t i = 0; i < 18; i++)
        ck_assert_uint_eq(dataset->frames[i], i);
    ck_assert(dataset->poses[3] == 5400001.001 && isnan(dataset->poses[6]));
    ck_assert(dataset->odometry[3] == 1 && dataset->odometry[5] == 0.5 &&
              dataset->compass[1] == 0.5);
    ck_assert(dataset->times[1] == 1305031102275304001 && dataset->episode_starts[1] == 2);
    ck_assert(dataset->odometry_is_derived);
}
