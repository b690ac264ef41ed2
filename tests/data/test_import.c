#include "data/samples.h"
#include "support/allocations.h"

static void write_three_images(void)
{
    write_image("walk/10.png", 30);
    write_image("walk/9.PNG", 20);
    write_image("walk/08.png", 10);
}

TEST(a_plain_folder_imports_in_natural_order_at_the_default_size)
{
    write_three_images();
    write_text("walk/._9.png", "what macOS leaves behind");
    write_text("walk/same_place.csv", "later_frame,earlier_frame\n2,1\n");
    write_text("walk/README.txt", "Walked on day 3, with 2 stops.\n1 2\n3 4 5\n");
    const cogmap_dataset *dataset = import("", "walk/");
    ASSERT_SHADES(dataset, 10, 20, 30);
    ck_assert(dataset->height == 64 && dataset->width == 64 && !dataset->poses);
    ck_assert_int_eq(dataset->times[2], 200000000);
}

TEST(rows_pair_with_frames_by_order_number_or_name)
{
    write_three_images();
    write_text("walk/drive.csv", "t,x,y,episode\n5,1,2,a\n5,3,,a\n7.5,5,6,b\n");
    const cogmap_dataset *dataset = import("", "walk");
    ASSERT_NEAR(dataset->poses, 1, 2, NAN, NAN, NAN, NAN, 5, 6, NAN);
    ck_assert(dataset->times[2] == 7500000000 && !dataset->odometry);
    ck_assert(dataset->episode_count == 2 && dataset->episode_starts[1] == 2);

    write_text("walk/drive.csv", "frame,x,y\n10,5,6\n8,1,2\n");
    dataset = import("", "walk/drive.csv");
    ASSERT_NEAR(dataset->poses, 1, 2, NAN, NAN, NAN, NAN, 5, 6, NAN);
    ck_assert_uint_eq(dataset->unmatched_frames, 1);

    write_text("walk/drive.csv", "x,y,frame\n5,6,10.png\n1,2,08.png\n");
    dataset = import("", "walk");
    ASSERT_SHADES(dataset, 30, 10);
    ck_assert_uint_eq(dataset->unmatched_frames, 1);
}

TEST(a_table_that_does_not_fit_its_folder_is_refused)
{
    cogmap_dataset *dataset;
    write_three_images();
    write_text("walk/a.csv", "x,y\n1,2\n3,4\n");
    ASSERT_FAILS(try_import("", "walk", &dataset), COGMAP_ERROR_FORMAT,
                 "a.csv: has 2 rows, but walk has 3 frames");
    write_text("walk/a.csv", "x,y\n1,2\n3,4\n5,6\n,\n");
    ASSERT_FAILS(try_import("", "walk", &dataset), COGMAP_ERROR_FORMAT, "empty cells count too");
    write_text("walk/b.csv", "x,y\n1,2\n3,4\n5,6\n");
    ASSERT_FAILS(try_import("", "walk", &dataset), COGMAP_ERROR_FORMAT, "set import.poses");
    ck_assert_double_eq(import("import.poses=b.csv", "walk")->poses[6], 5);
    ck_assert_ptr_null(import("import.poses=none", "walk")->poses);
    write_text("walk/poses.csv", "east,north\n1,2\n3,4\n5,6\n");
    ASSERT_FAILS(try_import("", "walk", &dataset), COGMAP_ERROR_FORMAT, "set table.x and table.y");
}

TEST(a_rover_log_finds_its_images_and_reads_degrees_and_times)
{
    write_image("drive/IMG/robocam_2018_02_15_19_04_13_698.jpg", 1);
    write_image("drive/IMG/robocam_2018_02_15_19_04_14_004.jpg", 2);
    write_text("drive/robot_log.csv",
               "Path;SteerAngle;Throttle;Brake;Speed;X_Position;Y_Position;Pitch;Yaw;Roll\r"
               "C:\\u\\IMG\\robocam_2018_02_15_19_04_13_698.jpg;0;0;1;0;99.5;85;0;90;1E-07\r"
               "/u/IMG/robocam_2018_02_15_19_04_13_900.jpg;0;0;1;0;99.5;85.5;0;90;0\r"
               "../IMG/robocam_2018_02_15_19_04_14_004.jpg;0;0;1;0;99.5;86;0;270;0\r");
    cogmap_dataset *dataset;
    ASSERT_FAILS(try_import("", "drive", &dataset), COGMAP_ERROR_FILE, "13_900.jpg");
    dataset = import("import.skip_missing=true", "drive");
    ASSERT_SHADES(dataset, 1, 2);
    ASSERT_NEAR(dataset->poses, 99.5, 85, CM_PI / 2, 99.5, 86, -CM_PI / 2);
    ASSERT_NEAR(dataset->odometry + 3, 1, 0);
    ck_assert_int_eq(dataset->times[0], 1518721453698000000); // date -ud '2018-02-15 19:04:13' +%s
    ck_assert_uint_eq(dataset->unmatched_poses, 1);
}

// The camera looks along +x, and then along +y.
static void write_tum_folder(void)
{
    write_image("tum/rgb/a.png", 1);
    write_image("tum/rgb/b.png", 2);
    write_image("tum/rgb/c.png", 3);
    write_image("tum/depth/a.png", 9);
    write_text("tum/rgb.txt", "# color images\n# file: 'x.bag'\n# timestamp filename\n"
                              "1305031102.175304001 rgb/a.png\n1305031102.5 rgb/b.png\n"
                              "1305031103.01 rgb/c.png\n");
    write_text("tum/groundtruth.txt",
               "# ground truth trajectory\n# timestamp tx ty tz qx qy qz qw\n"
               "1305031103.0 5400002.001 4 1.5 -0.7071 0 0 0.7071\n"
               "1305031102.0 5400000.001 2 1.5 -0.5 0.5 -0.5 0.5\n"
               "1305031102.17 5400000.001 2 1.5 -0.51 0.51 -0.51 0.51\n"
               "1305031102.17 5400000.001 2 1.5 -0.5 0.5 -0.5 0.5\n");
}

TEST(a_tum_folder_is_matched_by_time_and_its_drops_are_counted)
{
    write_tum_folder();
    const cogmap_dataset *dataset = import("", "tum");
    ASSERT_SHADES(dataset, 1, 2, 3);
    ASSERT_NEAR(dataset->poses, 5400000.001, 2, 0, NAN, NAN, NAN, 5400002.001, 4, CM_PI / 2);
    ASSERT_NEAR(dataset->odometry, 0, 0, 0, NAN, NAN, NAN, NAN, NAN, NAN);
    ck_assert_int_eq(dataset->times[0], 1305031102175304001);
    ck_assert(dataset->unmatched_frames == 1 && dataset->unmatched_poses == 2);

    const double share = 0.33 / 0.83;
    ASSERT_NEAR(import("import.interpolate=1", "tum")->poses + 3, 5400000.001 + 2 * share,
                2 + 2 * share, CM_PI / 2 * share);
}

TEST(clocks_that_never_meet_print_both_ranges)
{
    write_image("walk/1700000001.5.png", 2);
    write_image("walk/1700000001.25.png", 1);
    write_text("walk/poses.csv", "t,x,y\n0,1,2\n0.25,3,4\n");
    cogmap_dataset *dataset;
    ASSERT_FAILS(try_import("", "walk", &dataset), COGMAP_ERROR_FORMAT,
                 "from 0.0 to 0.25 s, and those of walk from 1700000001.25 to 1700000001.5 s");
    dataset = import("import.match=order", "walk");
    ASSERT_SHADES(dataset, 1, 2);
}

TEST(odometry_that_is_faster_than_the_frames_is_composed)
{
    write_image("walk/frames/1700000000000.png", 1);
    write_image("walk/frames/1700000000200.png", 2);
    write_text("walk/odometry.csv", "t,dx,dy,dyaw_deg,compass\n1700000000,,,,0.5\n"
                                    "1700000000.1,1,0,90,1\n1700000000.2,2,0,0,1.5\n");
    const cogmap_dataset *dataset = import("", "walk");
    ASSERT_NEAR(dataset->odometry, 0, 0, 0, 1, 2, CM_PI / 2);
    ASSERT_NEAR(dataset->compass, 0.5, 1.5);
    ck_assert(!dataset->poses && !dataset->odometry_is_derived);
}

TEST(saved_data_sets_and_recordings_import_together_at_the_saved_size)
{
    write_three_images();
    write_tum_folder();
    ASSERT_OK(cogmap_dataset_save(import("camera.size=[3,5]", "tum"), "saved", &test_error));
    ck_assert_uint_eq(import("", "saved")->width, 5);
    ck_assert_uint_eq(import("camera.size=2", "saved")->width, 2);

    cogmap_dataset *dataset;
    ASSERT_OK(cogmap_dataset_import(test_context(""), NULL, (const char *[]){"walk", "saved"}, 2,
                                    &dataset, &test_error));
    release_later(dataset);
    ASSERT_SHADES(dataset, 10, 20, 30, 1, 2, 3);
    ck_assert(dataset->height == 3 && dataset->episode_starts[1] == 3 && isnan(dataset->poses[0]));

    cogmap_result *facts;
    ASSERT_OK(cogmap_file_describe(test_context(""), "saved", &facts, &test_error));
    ck_assert_double_eq(test_number(release_later(facts), "unmatched_poses"), 2);
    ck_assert_double_eq(test_number(facts, "format_version"), 1);
    ck_assert_str_eq(cm_result_find(facts, "kind")->data, "dataset");
}

TEST(what_is_no_recording_is_named)
{
    cogmap_dataset *dataset;
    ASSERT_FAILS(try_import("", "absent", &dataset), COGMAP_ERROR_FILE, "absent: cannot read");
    write_text("empty/notes.md", "");
    ASSERT_FAILS(try_import("", "empty", &dataset), COGMAP_ERROR_FORMAT, "empty: has no frames");
    ASSERT_FAILS(try_import("", "empty/notes.md", &dataset), COGMAP_ERROR_FORMAT,
                 "not a file that");
    write_image("days/monday/1.png", 1);
    write_image("days/tuesday/1.png", 2);
    write_text("days/poses.csv", "x,y\n1,2\n3,4\n");
    ASSERT_FAILS(try_import("", "days", &dataset), COGMAP_ERROR_FORMAT, "has no frames beside it");
    write_text("days/poses.csv", "x,y,file\n1,2,tuesday/1.png\n3,4,monday\\1.png\n");
    dataset = import("", "days");
    ASSERT_SHADES(dataset, 2, 1);
    write_text("drive.bag", "");
    ASSERT_FAILS(try_import("", "drive.bag", &dataset), COGMAP_ERROR_FORMAT, "cogmap.bag");
}

TEST(an_import_goes_on_after_a_bad_image_is_mended_or_it_is_resumed)
{
    write_three_images();
    write_text("walk/9.PNG", "<html>");
    write_text("walk/10.png", "");
    cogmap_context *context = test_context("threads=2");
    cogmap_importer *importer;
    ASSERT_OK(
        cogmap_importer_create(context, NULL, (const char *[]){"walk"}, 1, &importer, &test_error));
    release_later(importer);
    ASSERT_FAILS(cogmap_importer_step(importer, &test_error), COGMAP_ERROR_FORMAT,
                 "walk/9.PNG: cannot be decoded");
    write_three_images();
    cogmap_context_cancel(context);
    cogmap_dataset *dataset;
    ASSERT_FAILS(cogmap_importer_finish(importer, &dataset, &test_error), COGMAP_ERROR_CANCELLED,
                 "");
    int64_t frames, total;
    cogmap_importer_progress(importer, &frames, &total);
    ck_assert(frames == 0 && total == 3 && !cogmap_importer_done(importer));

    cogmap_context_resume(context);
    ASSERT_OK(cogmap_importer_finish(importer, &dataset, &test_error));
    release_later(dataset);
    ASSERT_SHADES(dataset, 10, 20, 30);
}

static cogmap_status import_both(void *context)
{
    cogmap_dataset *dataset = NULL;
    const cogmap_status status = cogmap_dataset_import(
        context, NULL, (const char *[]){"tum", "walk"}, 2, &dataset, &test_error);
    cogmap_dataset_release(dataset);
    return status;
}

TEST(importing_survives_failed_allocations)
{
    write_tum_folder();
    write_three_images();
    write_text("walk/log.csv", "episode,frame,x,y,dx,dy,dyaw,compass\n1,8,1,2,0,0,0,0\n");
    fail_each_allocation(import_both, test_context(""));
}

TEST_WITH_DATA(the_rover_drives_import_as_they_are)
{
    static const struct {
        const char *folder;
        double frames, metres;
    } drives[] = {{"rover/map-1", 6646, 683},
                  {"rover/map-2", 2423, 308},
                  {"rover/query-1", 1057, 214},
                  {"rover/query-2", 712, 148},
                  {"rover/query-3", 917, 172}};
    for (size_t i = 0; i < CM_COUNT(drives); i++) {
        const cogmap_dataset *dataset = import("camera.size=20", test_data_path(drives[i].folder));
        cogmap_result *facts;
        ASSERT_OK(cogmap_dataset_describe(dataset, &facts, &test_error));
        ck_assert_double_eq(test_number(release_later(facts), "posed_frames"), drives[i].frames);
        ck_assert_double_eq_tol(test_number(facts, "path_length"), drives[i].metres, 1);
        ck_assert_double_eq_tol(drives[i].frames / test_number(facts, "duration"), 15, 4);
        double forward = 0;
        for (size_t frame = 0; frame < dataset->count; frame++)
            forward += fabs(dataset->odometry[3 * frame]);
        ck_assert_double_gt(forward, 0.95 * drives[i].metres);
    }
    ck_assert_uint_eq(import("", test_data_path("corridor-loop"))->count, 84);
}
