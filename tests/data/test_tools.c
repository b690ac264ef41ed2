// Other programs' files, which need no options; and what a tracker writes when it is not sure.
#include "data/samples.h"
#include "support/allocations.h"

// Each has a body at (1, 2) that faces +x at 1700000000.25 s, and then at (3, 4) that faces +y.
static const struct {
    const char *images, *table, *text, *list;
} recordings[] = {
    {"r/cam0/data/", "r/state_groundtruth_estimate0/data.csv",
     "#timestamp, p_RS_R_x [m], p_RS_R_y [m], p_RS_R_z [m], q_RS_w [], q_RS_x [], q_RS_y [], "
     "q_RS_z [], v_RS_R_x [m s^-1]\n"
     "1700000000250000000,1,2,1,0,0.7071068,0,0.7071068,0\n1700000000500000000,3,4,1,-0.5,0.5,0.5,"
     "0.5,0\n",
     "#timestamp "
     "[ns],filename\n1700000000250000000,1700000000250.png\n1700000000500000000,1700000000500."
     "png\n"},
    {"r/image_2/", "r/poses.txt", "0 0 1 1 0 1 0 0 -1 0 0 2\n1 0 0 3 0 1 0 0 0 0 1 4\n", NULL},
    {"r/images/", "r/sparse/0/images.txt",
     "# Image list with two lines of data per image:\n#   IMAGE_ID, QW, QX, QY, QZ, TX, TY, TZ, "
     "CAMERA_ID, NAME\n"
     "1 0.7071068 0.7071068 0 0 -3 0 -4 1 1700000000500.png\n10.5 20.5 -1 30.5 40.5 7\n2 0.5 0.5 "
     "-0.5 0.5 2 0 -1 1 1700000000250.png\n\n",
     NULL},
    {"r/", "r/odom.csv",
     "%time,field.header.seq,field.header.stamp,field.header.frame_id,field.pose.position.x,field."
     "pose.position.y,field.pose.position.z,"
     "field.pose.orientation.x,field.pose.orientation.y,field.pose.orientation.z,field.pose."
     "orientation.w\n"
     "1700000000340000000,0,1700000000250000000,map,1,2,0,0,0,0,1\n1700000000590000000,1,"
     "1700000000500000000,map,3,4,0,0,0,0.7071068,0.7071068\n",
     NULL},
    {"r/", "r/poses.csv",
     "header.stamp.sec,header.stamp.nanosec,x,y,theta\n1700000000,250000000,1,2,0\n1700000000,"
     "500000000,3,4,1.5707963\n",
     NULL},
    {"r/", "r/echo.csv",
     "1700000000,250000000,map,1,2,0,0,0,0,1\n1700000000,500000000,map,3,4,0,0,0,0.7071068,0."
     "7071068\n",
     NULL},
    {"r/images/", "r/airsim_rec.txt",
     "VehicleName\tTimeStamp\tPOS_X\tPOS_Y\tPOS_Z\tQ_W\tQ_X\tQ_Y\tQ_Z\tImageFile\n"
     "Car\t1700000000250\t1\t2\t-1\t1\t0\t0\t0\t1700000000250.png;b."
     "png\nCar\t1700000000500\t3\t4\t-1\t0.7071068\t0\t0\t0.7071068\t1700000000500.png;c.png\n",
     NULL},
};

static void write_recording(int index)
{
    write_image(cm_arena_printf(&test_arena, "%s1700000000250.png", recordings[index].images), 1);
    write_image(cm_arena_printf(&test_arena, "%s1700000000500.png", recordings[index].images), 2);
    write_text(recordings[index].table, recordings[index].text);
    if (recordings[index].list) {
        write_text("r/cam0/data.csv", recordings[index].list);
        write_image("r/cam1/data/1700000000250.png", 3);
    }
}

TEST_EACH(a_known_tools_recording_needs_no_options, CM_COUNT(recordings))
{
    write_recording(_i);
    const cogmap_dataset *dataset = import("", "r");
    ASSERT_SHADES(dataset, 1, 2);
    ASSERT_NEAR(dataset->poses, 1, 2, 0, 3, 4, CM_PI / 2);
    ck_assert_int_eq(dataset->times[1], 1700000000500000000);
}

static cogmap_status import_recording(void *context)
{
    CM_OWNED cogmap_dataset *dataset = NULL;
    return cogmap_dataset_import(context, NULL, (const char *[]){"r"}, 1, &dataset, &test_error);
}

TEST_EACH(importing_a_tools_recording_survives_failed_allocations, 3)
{
    write_recording(_i);
    fail_each_allocation(import_recording, test_context(""));
}

TEST(kitti_has_its_times_beside_the_images_and_its_poses_above)
{
    write_images("sequences/07/image_0/", 0, 2, ".png");
    write_images("sequences/07/image_1/", 5, 7, ".png");
    write_text("sequences/07/times.txt", "0.000000e+00\n1.040000e-01\n");
    write_text("sequences/07/calib.txt",
               "P0: 7 0 6 0 0 7 1 0 0 0 1 0\nP1: 7 0 6 -3 0 7 1 0 0 0 1 0\n");
    write_text("poses/07.txt", recordings[1].text);
    const cogmap_dataset *dataset = import("", "sequences/07");
    ASSERT_SHADES(dataset, 0, 1);
    ASSERT_NEAR(dataset->poses, 1, 2, 0, 3, 4, CM_PI / 2);
    ck_assert_int_eq(dataset->times[1], 104000000);
    dataset = import("import.frames=image_1", "sequences");
    ASSERT_SHADES(dataset, 5, 6);
}

TEST(rostopic_counts_nanoseconds_from_0_in_a_simulation)
{
    cogmap_result *poses;
    ASSERT_OK(try_poses(
        "", "%time,field.x,field.y,field.theta\n1000000000,1,2,0\n1050000000,3,4,0\n", &poses));
    ck_assert_int_eq(((const int64_t *)test_array(poses, "times", COGMAP_INT64, 2))[1], 1050000000);
}

TEST(subjects_that_take_turns_are_an_episode_each_or_one_is_chosen)
{
    write_images("r/", 0, 4, ".png");
    write_text(
        "r/log.csv",
        "VehicleName,t,x,y,file\nb,1,1,0,0.png\na,1,2,0,1.png\nb,2,3,0,2.png\na,2,4,0,3.png\n");
    const cogmap_dataset *dataset = import("", "r");
    ASSERT_SHADES(dataset, 1, 3, 0, 2);
    ck_assert(dataset->episode_count == 2 && dataset->episode_starts[1] == 2);

    cogmap_result *poses;
    const char *frames = "t,child_frame_id,x,y\n1,odom,0,0\n1,base,1,2\n2,odom,0,0\n2,base,3,4\n";
    ASSERT_FAILS(try_poses("", frames, &poses), COGMAP_ERROR_FORMAT,
                 "\"odom\" and \"base\"; set table.subject");
    ASSERT_NEAR(poses_of("table.subject=base", frames, 2), 1, 2, NAN, 3, 4, NAN);
}

TEST(a_pose_estimators_unlikely_guesses_are_not_positions)
{
    const char *one = "scorer,net,net,net\nbodyparts,head,head,head\ncoords,x,y,likelihood\n0,1,2,"
                      "0.99\n1,9,9,0.002\n";
    ASSERT_NEAR(poses_of("", one, 2), 1, 2, NAN, NAN, NAN, NAN);
    ASSERT_NEAR(poses_of("table.likelihood=0 table.x=x", one, 2), 1, 2, NAN, 9, 9, NAN);
    const char *two =
        "scorer,n,n,n,n,n,n\nindividuals,a,a,a,b,b,b\nbodyparts,head,head,head,head,head,head\n"
        "coords,x,y,likelihood,x,y,likelihood\n0,1,2,0.1,3,4,0.9\n";
    cogmap_result *poses;
    ASSERT_FAILS(try_poses("", two, &poses), COGMAP_ERROR_FORMAT, "table.body_part=a.head");
    ASSERT_NEAR(poses_of("table.body_part=b.head", two, 1), 3, 4);
    ASSERT_NEAR(poses_of("table.x=2 table.y=3", two, 1), NAN, NAN);
}

TEST_EACH(a_value_that_means_lost_and_microseconds_are_refused_together, 2)
{
    cm_text *text = new_text("timestamp,x,y\n");
    FOR_ROWS(text, 60, "%lld,%d,%d\n", 4200000000LL + 33367LL * i, i / 5 == 4 ? -_i : 300 + i,
             i / 5 == 4 ? -_i : 330 - i);
    cogmap_result *poses;
    ASSERT_FAILS(try_poses("", text->data, &poses), COGMAP_ERROR_FORMAT, "loses its target");
    ASSERT_OK(try_poses(advice(), text->data, &poses));
    ASSERT_NEAR((const double *)test_array(poses, "poses", COGMAP_FLOAT64, 180) + 57, 319, 311, NAN,
                NAN, NAN);
    ck_assert_int_eq(((const int64_t *)test_array(poses, "times", COGMAP_INT64, 60))[1],
                     4200033367000);
    ASSERT_NEAR(poses_of("table.lost=none table.time_unit=us", text->data, 60) + 60, -_i, -_i);
}

// A spreadsheet's dates a second and a minute apart, its times of day, and MATLAB's dates.
TEST_EACH(a_count_of_days_is_not_seconds, 4)
{
    const double first[] = {45425.5, 45425.5, 0.5, 739385.5}, step = _i == 1 ? 60 : 1;
    cm_text *text = new_text("time,x,y\n");
    FOR_ROWS(text, 5, "%.9f,%d,2\n", first[_i] + i * step / 86400, i);
    cogmap_result *poses;
    ASSERT_FAILS(try_poses("", text->data, &poses), COGMAP_ERROR_FORMAT, "count of days");
    ASSERT_OK(try_poses(advice(), text->data, &poses));
    const int64_t *times = test_array(poses, "times", COGMAP_INT64, 5);
    // date -ud '2024-05-13 12:00' +%s
    ck_assert_int_eq(times[0], (_i == 2 ? 43200 : 1715601600) * INT64_C(1000000000));
    ck_assert_double_eq_tol(1e-9 * (double)(times[4] - times[0]), 4 * step, 1e-4);
}

TEST(a_walk_that_is_reset_to_the_origin_is_not_lost)
{
    cm_text *text = new_text("x,y\n");
    FOR_ROWS(text, 90, "%d,%g\n", i % 30, i % 30 * 0.5);
    ASSERT_NEAR(poses_of("", text->data, 90) + 90, 0, 0);
}

TEST(one_position_is_along_a_line)
{
    ASSERT_NEAR(poses_of("", "time,position (cm),speed\n0,5,1\n1,6,1\n", 2), 5, 0, NAN, 6, 0, NAN);
    ASSERT_NEAR(poses_of("", "x\n5\n6\n", 2), 5, 0, NAN, 6, 0, NAN);
    cogmap_result *poses;
    ASSERT_FAILS(try_poses("", "x,north\n5,1\n", &poses), COGMAP_ERROR_FORMAT, "y to none");
    ASSERT_NEAR(poses_of("table.y=none", "x,north\n5,1\n", 1), 5, 0);

    double labels[40][3];
    for (int i = 0; i < 40; i++)
        labels[i][0] = i < 20 ? i : 40 - i, labels[i][1] = i <= 20, labels[i][2] = i > 20;
    ASSERT_OK(cogmap_file_write_npy("l.npy", labels, sizeof labels, COGMAP_FLOAT64,
                                    (size_t[]){40, 3}, 2, &test_error));
    ASSERT_FAILS(cogmap_file_read_poses(NULL, "l.npy", &poses, &test_error), COGMAP_ERROR_FORMAT,
                 "a flag");
    ASSERT_OK(cogmap_file_read_poses(test_config(advice()), "l.npy", &poses, &test_error));
    ASSERT_NEAR(test_array(release_later(poses), "poses", COGMAP_FLOAT64, 120), 0, 0, NAN, 1, 0,
                NAN);
}

// At 45 north, 0.00001 degrees of latitude are 1.11132 m.
TEST(fixes_become_metres_about_one_origin_and_a_receivers_heading_is_a_bearing)
{
    write_images("r/a/", 0, 3, ".png");
    write_images("r/b/", 0, 1, ".png");
    write_text("r/a/gps.csv", "Latitude,Longitude,Heading\n0,0,0\n45,7,0\n45.00001,7,90\n");
    write_text("r/b/gps.csv", "lon,lat,course\n7,45.00002,180\n");
    const cogmap_dataset *dataset = import("", "r");
    ASSERT_NEAR(dataset->poses, NAN, NAN, NAN, 0, 0, CM_PI / 2, 0, 1.111318, 0, 0, 2.222636);
    ck_assert(dataset->origin.latitude == 45 && dataset->origin.longitude == 7);
    ASSERT_NEAR(import("table.origin=[45.00001,7]", "r/b")->poses, 0, 1.111318);
    ASSERT_OK(cogmap_dataset_save(import("", "r/b"), "saved", &test_error));
    ASSERT_NEAR(import("table.origin=[45.00001,7]", "saved")->poses, 0, 1.111318);

    cogmap_result *poses;
    cm_text *text = new_text("x,y\n");
    FOR_ROWS(text, 12, "7,%.5f\n", 45 + 1e-5 * i);
    ASSERT_FAILS(try_poses("", text->data, &poses), COGMAP_ERROR_FORMAT, "like degrees");
    ASSERT_NEAR(poses_of(advice(), text->data, 12), 0, 0, NAN, 0, 1.111318);
    ASSERT_FAILS(try_poses("", "lat,lon\n4530.5,700.2\n", &poses), COGMAP_ERROR_FORMAT,
                 "not decimal degrees");
    ASSERT_FAILS(try_poses("", "lat,lon\n45,7\n-45,-173\n", &poses), COGMAP_ERROR_FORMAT,
                 "line 3 has latitude -45");
}

TEST(a_trajectory_that_we_estimated_is_never_ground_truth)
{
    const double poses[] = {1, 2, 0.5, 3, 4, -2};
    write_images("r/", 0, 2, ".png");
    ASSERT_OK(cogmap_file_write_trajectory(test_config("trajectory.frame=optical"), "r/out.tum",
                                           (int64_t[]){0, 1}, poses, 2, &test_error));
    write_text("r/table.csv", "x,y,yaw,fix,map_frame\n1,2,0,lost,0\n1,2,0,lost,0\n");
    ck_assert_ptr_null(import("", "r")->poses);
    ck_assert(import("import.poses=table.csv", "r")->poses_are_estimated);
    const cogmap_dataset *dataset = import("import.poses=out.tum", "r");
    assert_near(dataset->poses, poses, 6);
    ck_assert(dataset->poses_are_estimated);
    ck_assert(!import("import.poses=out.tum table.estimated=false", "r")->poses_are_estimated);
    ASSERT_OK(cogmap_dataset_save_poses(dataset, "r/poses.csv", &test_error));
    ck_assert(import("", "r")->poses_are_estimated);
}
