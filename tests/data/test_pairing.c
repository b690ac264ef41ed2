// Which row goes with which frame: a table's own names, numbers and times win over its order.
#include "data/samples.h"

static void assert_x_is_shade(const cogmap_dataset *dataset, size_t count)
{
    ck_assert_uint_eq(dataset->count, count);
    for (size_t i = 0; i < count; i++)
        ck_assert_double_eq(cm_dataset_pose(dataset, i).x, *cm_dataset_frame(dataset, i));
}

TEST_EACH(a_counter_in_a_name_is_no_time, 4)
{
    static const char *const forms[] = {"r/cam0.%d.png", "r/run1.%04d.png", "r/7.%02d.png",
                                        "r/%d_cam0.png"};
    for (int i = 1; i <= 30; i++) {
        char name[32];
        cm_format(name, sizeof name, forms[_i], i);
        write_image(name, i);
    }
    cm_text *text = new_text("t,frame,x,y\n");
    FOR_ROWS(text, 30, "%g,%d,%d,0\n", 0.25 * i, i + 1, i + 1);
    write_text("r/poses.csv", text->data);
    const cogmap_dataset *dataset = import("", "r");
    assert_x_is_shade(dataset, 30);
    ck_assert(*dataset->frames == 1 && dataset->times[29] == 7250000000);
}

TEST_EACH(rows_go_in_the_order_of_their_times, 3)
{
    write_images("r/", 0, 30, ".png");
    cm_text *text = new_text("t,x,y\n");
    for (int i = 0; i < 30; i++) {
        const int rows[] = {29 - i, 7 * i % 30, i == 8 ? 9 : i == 9 ? 8 : i};
        cm_text_printf(text, "%g,%d,0\n", 0.1 * rows[_i], rows[_i]);
    }
    write_text("r/poses.csv", text->data);
    assert_x_is_shade(import("", "r"), 30);
    ASSERT_NEAR(poses_of("", text->data, 30) + 24,
                (double[]){21, 26, 9}[_i]); // as latents have them
}

TEST(a_clock_that_starts_again_starts_an_episode)
{
    write_images("r/", 0, 30, ".png");
    cm_text *text = new_text("t,x,y\n");
    FOR_ROWS(text, 30, "%d,%d,0\n", i % 10, i);
    write_text("r/poses.csv", text->data);
    const cogmap_dataset *dataset = import("", "r");
    assert_x_is_shade(dataset, 30);
    ck_assert(dataset->episode_count == 3 && dataset->episode_starts[2] == 20);
}

TEST(frames_in_an_array_are_not_paired_with_shuffled_rows)
{
    cogmap_dataset *dataset;
    ASSERT_OK(cogmap_file_write_npy("r/frames.npy", "abcdefghij", 10, COGMAP_UINT8,
                                    (size_t[]){2, 1, 5}, 3, &test_error));
    write_text("r/poses.csv", "t,x,y\n2,0,0\n1,0,0\n");
    ASSERT_FAILS(try_import("", "r", &dataset), COGMAP_ERROR_FORMAT, "sort both by time");
}

TEST(frame_numbers_win_over_order_and_may_count_from_0_or_1)
{
    write_images("r/", 1, 5, ".png");
    write_images("r/", 6, 10, ".png");
    cm_text *text = new_text("frame,x,y\n");
    FOR_ROWS(text, 8, "%d,%d,0\n", i + 1, i + 1);
    write_text("r/poses.csv", text->data);
    ASSERT_NEAR(import("", "r")->poses + 12, 6, 0, NAN, 7, 0, NAN, 8, 0, NAN, NAN);

    write_images("s/", 1, 5, ".png");
    write_text("s/poses.csv", "frame,x,y\n0,1,0\n1,2,0\n2,3,0\n3,4,0\n");
    assert_x_is_shade(import("", "s"), 4);
    write_text("s/poses.csv", "frame,x,y\n0,1,0\n1,2,0\n3,4,0\n");
    ASSERT_NEAR(import_as_advised("s", "counts its frames from 0")->poses, 1, 0, NAN, 2, 0, NAN,
                NAN, NAN, NAN, 4);
    write_text("s/poses.csv",
               "track,frame_idx,instance.score,a.x,a.y,a.score\nt,1,1,2,0,1\nt,3,1,4,0,1\n");
    ASSERT_NEAR(import("", "s")->poses, NAN, NAN, NAN, 2, 0, NAN, NAN, NAN, NAN, 4);
}

TEST(names_without_endings_are_names)
{
    write_images("r/f", 1, 4, ".png");
    write_text("r/poses.csv", "image,x,y\nf3,3,0\nf1,1,0\nf2,2,0\n");
    write_text("r/odometry.csv", "file,dx,dy,dyaw\nf2.png,2,0,0\nf3.png,3,0,0\nf1.png,1,0,0\n");
    const cogmap_dataset *dataset = import("", "r");
    assert_x_is_shade(dataset, 3);
    ASSERT_SHADES(dataset, 3, 1, 2);
    ASSERT_NEAR(dataset->odometry + 3, 1, 0, 0, 2);
    write_text("r/poses.csv", "name,x,y\nrobot,1,0\nrobot,2,0\nrobot,3,0\n");
    assert_x_is_shade(import("", "r"), 3);
}

TEST(stray_pictures_are_not_frames)
{
    write_images("r/a/", 0, 12, ".png");
    write_images("r/b/", 0, 12, ".png");
    write_image("r/plan.png", 99);
    write_image("r/a/cover.png", 99);
    const cogmap_dataset *dataset = import("", "r");
    ck_assert(dataset->count == 24 && dataset->episode_count == 2 &&
              dataset->unmatched_frames == 1);
    cogmap_dataset *refused;
    write_images("r/", 0, 5, ".png");
    ASSERT_FAILS(try_import("", "r", &refused), COGMAP_ERROR_FORMAT, "import.frames=.");
    ck_assert_uint_eq(import("import.frames=.", "r")->count, 6);
}

TEST(a_table_on_another_clock_is_refused_until_it_is_lined_up)
{
    write_images("r/170000000", 0, 6, ".png");
    cm_text *text = new_text("t,x,y\n");
    FOR_ROWS(text, 6, "%.1f,%d,0\n", 1700000000 + 0.1 * i, i);
    write_text("r/poses.csv", text->data);
    cogmap_dataset *dataset;
    ASSERT_FAILS(try_import("", "r", &dataset), COGMAP_ERROR_FORMAT, "only 1 rows");
    ck_assert_uint_eq(import("import.match=time", "r")->unmatched_frames, 5);
    text = new_text("t,x,y\n");
    FOR_ROWS(text, 12, "%g,%g,0\n", 20 + 0.5 * i, 0.5 * i);
    write_text("r/poses.csv", text->data);
    ASSERT_FAILS(try_import("", "r", &dataset), COGMAP_ERROR_FORMAT,
                 "import.time_offset is 1699999980");
    assert_x_is_shade(import("import.time_offset=1699999980", "r"), 6);
}

TEST(odometry_is_unknown_where_its_rows_are_missing)
{
    write_images("r/170000000", 0, 10, ".png");
    cm_text *text = new_text("t,dx,dy,dyaw\n");
    FOR_ROWS(text, 21, "%.2f,1,0,0\n", 1700000000 + 0.25 * (i < 8 ? i : i + 4));
    write_text("r/odometry.csv", text->data);
    const cogmap_dataset *dataset = import("", "r");
    const double ahead[] = {0, 4, NAN, NAN, 4, 4, 4, NAN, NAN, NAN};
    for (size_t i = 0; i < 10; i++)
        assert_near(&dataset->odometry[3 * i], &ahead[i], 1);
    cogmap_result *facts;
    ASSERT_OK(cogmap_dataset_describe(dataset, &facts, &test_error));
    ck_assert_double_eq(test_number(release_later(facts), "unknown_steps"), 5);
}

// Round a circle of radius 5 at 0.2 rad/s, in a frame of its own. The camera takes 1 frame a
// second.
TEST_EACH(odometry_may_be_poses_at_a_rate_of_their_own, 2)
{
    write_images("r/170000000", 1, 9, ".png");
    cm_text *text = new_text("t,x,y,z,qx,qy,qz,qw\n");
    for (int row = 0; row < (_i ? 150 : 9); row++) {
        const double t = 0.013 + row * (_i ? 0.07 : 1.3);
        cm_text_printf(text, "%.3f,%.6f,%.6f,0,0,0,%.7f,%.7f\n", 1700000000 + t,
                       9 + 5 * sin(2 + t / 5), -5 * cos(2 + t / 5), sin(1 + t / 10),
                       cos(1 + t / 10));
    }
    write_text("wheels.csv", text->data);
    ASSERT_OK(cogmap_dataset_save(import("", "r"), "saved", &test_error));
    for (size_t form = 0; form < 2; form++) {
        const cogmap_dataset *dataset = import("import.odometry=wheels.csv", form ? "saved" : "r");
        ck_assert(!dataset->poses && dataset->count == 8 && *cm_dataset_frame(dataset, 7) == 8);
        for (size_t i = 1; i < 8; i++) {
            const cm_step step = cm_dataset_step(dataset, i);
            ck_assert_double_eq_tol(step.turn, 0.2, 1e-4);
            ck_assert_double_lt(hypot(step.ahead - 5 * sin(0.2), step.left - 5 + 5 * cos(0.2)),
                                _i ? 1e-3 : 0.05);
        }
    }
}

TEST(odometry_has_the_poses_unit_of_angle_unless_it_says_otherwise)
{
    write_images("r/", 0, 2, ".png");
    write_text("r/poses.csv", "x,y,yaw\n0,0,0\n1,0,3\n");
    write_text("r/odometry.csv", "dx,dy,dyaw\n0,0,0\n1,0,3\n");
    ASSERT_NEAR(import("table.angle_unit=degrees", "r")->odometry + 5, 3 * CM_DEGREE);
    ASSERT_NEAR(import("table.angle_unit=degrees odometry.angle_unit=radians", "r")->odometry + 5,
                3);
    write_text("r/odometry.csv", "0,0,0\n3,1,0\n");
    ASSERT_NEAR(import("odometry.columns=dyaw,dx,dy", "r")->odometry + 3, 1, 0, 3);
    write_text("r/odometry.csv", "dx,dy,dyaw (rad)\n0,0,0\n1,0,3\n");
    ASSERT_NEAR(import("table.angle_unit=degrees", "r")->odometry + 5, 3);
}
