#include <stdlib.h>
#include <unistd.h>

#include "data/samples.h"
#include "io/cells.h"
#include "support/allocations.h"

static const char *const spellings[][2] = {
    {"", "t,x,y,yaw\n0.5,1234.5,-2.25,0\n1,3,4,1.5707963\n"},
    {"", "\xef\xbb\xbfT;X;Y;YAW\r\n0,5;1234,5;-2,25;0\r\n1;3;4;1,5707963"},
    {"", "yaw\ty\tnote\tx\tt\r0\t-2.25\ta, b\t1234.5\t0.5\r\r1.5707963\t4\t\t3\t1\r"},
    {"", "Run 3: x and y of the rat\nrate,30\n\nt,x,y,yaw,\n0.5,1234.5,-2.25,0,\n# a \"note\n,,,,\n"
         "1,3,4,1.5707963,\n\n"},
    {"", "sep=|\n\"t\"|\"x\"|\"y\"|\"yaw\"|\"note\"\n\"0,5\"|\"1.234,5\"|\u22122,25|0|\"two\n# "
         "lines\"\n"
         "1|3|4|1,5707963|\n"},
    {"", "# x, y in metres\n# t x y yaw\n5.0e-01  1.2345e+03\t-2.25 0\n  1  3  4  1.5707963  \n"},
    {"", "time (ms) x (m) y (m) heading [deg]\n500 1234.5 -2.25 0\n1000 3 4 90\n"},
    {"",
     "Time, PosX, YPos, Theta\nms, m, m, \u00b0\n500, \"1,234.5\", -2.25, 360\n1000, 3, 4, 90\n"},
    {"", ",timestamp_ns,pose.position.x,pose.position.y,pose.orientation.x,pose.orientation.y,"
         "pose.orientation.z,pose.orientation.w\n0,500000000,1234.5,-2.25,0,0,0,-1\n"
         "1,1000000000,3,4,0,0,0.7,0.7\n"},
    {"", "t_ms,x,y,yaw_deg\n,m,m,-\n500,1234.5,-2.25,0\n1000,3,4,90\n"},
    {"", "t;x;y;yaw\n0,5;1\u00a0234,5;-2,25;0\n1;3;4;1,5707963\n"},
    {"", "t;x;y;yaw\n0.5;1'234.5;-2.25;0\n1;3;4;1.5707963\n"},
    {"", "t;x;y;yaw\n1.1.1970 00:00:00,5;1234,5;-2,25;0\n01 Jan 1970 00:00:01;3;4;1,5707963\n"},
    {"", "0.5 1234.5 -2.25 0 0 0 0 1\n1 3 4 0 0 0 0.707 0.707\n"},
    {"",
     "time,x,y,yaw\n1970-01-01 00:00:00.5,1234.5,-2.25,0\n1970-01-01T01:00:01+01:00,3,4,1.5707963"},
    {"table.x=east table.y=NORTH table.yaw=4 table.t=1 table.angle_unit=degrees table.time_unit=us",
     "a,east,north,b\n500000,1234.5,-2.25,0\n1000000,3,4,90\n"},
    {"table.t=1 table.x=2 table.y=3 table.yaw=4", "My run\n0.5;1234.5;-2.25;0\n1;3;4;1.5707963\n"},
    {"table.columns=-,qw,qx,qy,qz,t_ms,x,y",
     "7 1 0 0 0 500 1234.5 -2.25\n8 0.7 0 0 0.7 1000 3 4\n"},
    {"", "t,x,y,r11,r12,r13,r21,r22,r23,r31,r32,r33\n0.5,1234.5,-2.25,1,0,0,0,1,0,0,0,1\n1,3,4,0,-"
         "1,0,1,0,0,0,0,1\n"},
    {"table.y=4", "0.5 1234.5 0 -2.25 0 0.707 0 0.707\n1 3 0 4 0 0 0 1\n"}, // visual SLAM's axes
};

TEST_EACH(a_pose_table_reads_alike_however_it_was_saved, CM_COUNT(spellings))
{
    cogmap_result *poses;
    ASSERT_OK(try_poses(spellings[_i][0], spellings[_i][1], &poses));
    ASSERT_NEAR(test_array(poses, "poses", COGMAP_FLOAT64, 6), 1234.5, -2.25, 0, 3, 4, CM_PI / 2);
    const int64_t *times = test_array(poses, "times", COGMAP_INT64, 2);
    ck_assert(times[0] == 500000000 && times[1] == 1000000000);
}

TEST(missing_values_are_nan_and_keep_their_rows)
{
    ASSERT_NEAR(poses_of("", "x,y\n1,NA\n,\n#N/A,nan\n\n3,4\n", 4), 1, NAN, NAN, NAN, NAN, NAN, NAN,
                NAN, NAN, 3, 4, NAN);
}

TEST(options_settle_what_is_ambiguous)
{
    ASSERT_NEAR(poses_of("", "x;y\n473,005;401,005\n", 1), 473.005, 401.005);
    ASSERT_NEAR(poses_of("table.decimal_mark=point", "x\ty\n1,234\t2\n", 1), 1234, 2);
    ASSERT_NEAR(poses_of("table.decimal_mark=comma", "x\ty\n1,234\t2\n", 1), 1.234, 2);
    ASSERT_NEAR(poses_of("table.angle_unit=radians", "x,y,yaw\n1,2,90\n", 1), 1, 2, 90);
    ASSERT_NEAR(poses_of("table.yaw=none table.t=none", "t,x,y,yaw\nnoon,1,2,90\n", 1), 1, 2, NAN);
    const char *nose_up = "0 1 2 0 0 -0.383 0 0.924\n";
    ck_assert_double_eq(poses_of("", nose_up, 1)[2], 0);
    ck_assert_double_eq(fabs(poses_of("table.forward=z", nose_up, 1)[2]), CM_PI);
}

TEST(a_table_that_is_ambiguous_or_broken_names_the_place_and_the_cure)
{
    static const char *const cases[][3] = {
        {"", "x,y,yaw\n1,2,0\n\n3,4,90\n", "yaw is 90 in line 4, which may be degrees"},
        {"", "a,b\n1,2\n", "(its columns are a, b); name them so, or set table.x and table.y"},
        {"", "1,2\n3,4\n", "(it has no header)"},
        {"", "x,X (px),y\n1,2,3\n", "several columns could be x"},
        {"table.x=a table.y=b", "a,b,a\n1,2,3\n", "several such columns"},
        {"", "x,y,z,z\n1,2,3,4\n", "several columns could be z"},
        {"table.columns=x,y,z", "1,2\n", "too many names"},
        {"", "t,x,y\n2024-02-31 10:00:00,1,2\n", "a time is a number, or a date"},
        {"table.x=7", "x,y\n1,2\n", "table.x is \"7\", and there is no such column"},
        {"", "x\ty\n1,234\t2\n", "set table.decimal_mark"},
        {"", "x;y\n0.5;473,005\n", "set table.decimal_mark"},
        {"", "x,y\n1,5,2,5\n", "p.csv:2: has 4 cells, but the table has 2 columns; decimal commas"},
        {"", "t,x,y\n0,1,2\n1,3", "p.csv:3: has only 2 of the 3 cells"},
        {"", "run no x y z\n1 2 3 4\n", "p.csv:2: has 4 cells, but the table has 5 columns"},
        {"", "0 1 2 0 4 5 6 7\n", "no unit quaternion"},
        {"", "x,y\n1,inf\n", "y is \"inf\"; it must be a finite number"},
        {"", "x,y\n#REF!,2\n", "x is \"#REF!\""},
        {"", "x,y\n1,2\n\"3,4\n5,6\n", "p.csv:3: a quotation mark is never closed"},
        {"", "t,x,y\n1700000000000,1,2\n", "Set table.time_unit=ms"},
        {"", "t,x,y\n01/02/2024,1,2\n", "table.t=none"},
        {"", "t,x,y\n01/02/2024 10:02:51,1,2\n", "a date that reads only one way"},
        {"", "x,y\n1 23,2\n", "x is \"1 23\""},
        {"", "x,y,z\n0,1.5,0\n9,1.6,8\n", "y may be the height. Set table.up=-y"},
        {"", "x,y\n", "p.csv: has no rows"},
        {"", "", "p.csv: has no rows"},
    };
    cogmap_result *poses;
    for (size_t i = 0; i < CM_COUNT(cases); i++)
        ASSERT_FAILS(try_poses(cases[i][0], cases[i][1], &poses), COGMAP_ERROR_FORMAT, cases[i][2]);
}

TEST(a_table_over_a_limit_or_not_text_is_refused)
{
    cogmap_result *poses;
    char *line =
        memset(CM_NEW(&test_arena, char, CM_MAX_TABLE_LINE + 2), ',', CM_MAX_TABLE_LINE + 1);
    ASSERT_FAILS(try_poses("", line, &poses), COGMAP_ERROR_FORMAT, "p.csv:1: is over the limit");
    cm_text late = {.arena = &test_arena};
    for (int i = 0; i < 200; i++)
        cm_text_printf(&late, "# a note\n");
    cm_text_printf(&late, "x,y\n1,2\n");
    ASSERT_FAILS(try_poses("", late.data, &poses), COGMAP_ERROR_FORMAT, "limit of 200 opening");
    ASSERT_NEAR(poses_of("", strchr(late.data, '\n') + 1, 1), 1, 2);
    test_write_file("p.csv", "\xff\xfex\0,\0y\0", 8);
    ASSERT_FAILS(cogmap_file_read_poses(NULL, "p.csv", &poses, &test_error), COGMAP_ERROR_FORMAT,
                 "table.encoding=UTF-16");
    ck_assert(truncate("p.csv", CM_MAX_TABLE_BYTES + 1) == 0);
    ASSERT_FAILS(cogmap_file_read_poses(NULL, "p.csv", &poses, &test_error), COGMAP_ERROR_FORMAT,
                 "limit of 512 MiB");
}

#define WRITE_UTF16(path, text) test_write_file(path, u"\ufeff" text, sizeof u"" text)

TEST(tables_in_another_encoding_read_once_it_is_named)
{
    cogmap_dataset *dataset;
    write_image("walk/1.png", 1);
    write_image("walk/\u00e9.png", 2);
    WRITE_UTF16("walk/Book1.txt", "file\tx\ty\r\n1.png\t1\t2\r\n\u00e9.png\t3\t4\r\n");
    WRITE_UTF16("walk/odometry.txt", "dx\tdy\tdyaw (\u00b0)\r\n0\t0\t0\r\n5\t6\t90\r\n");
    ASSERT_FAILS(try_import("", "walk", &dataset), COGMAP_ERROR_FORMAT, "Book1.txt: holds NUL");
    dataset = import("table.encoding=utf-16", "walk");
    ASSERT_SHADES(dataset, 1, 2);
    ASSERT_NEAR(dataset->poses, 1, 2, NAN, 3, 4, NAN);
    ASSERT_NEAR(dataset->odometry, 0, 0, 0, 5, 6, CM_PI / 2);

    cogmap_result *poses;
    ASSERT_NEAR(poses_of("table.encoding=CP1252 table.x=\u20ac", "\x80,y\n1,2\n", 1), 1, 2);
    ASSERT_FAILS(try_poses("table.encoding=UTF-8", "x,y\n\xff,2\n", &poses), COGMAP_ERROR_FORMAT,
                 "p.csv: is not UTF-8 text at byte 4");
    ASSERT_FAILS(try_poses("table.encoding=runes", "x,y\n1,2\n", &poses), COGMAP_ERROR_OPTION,
                 "\"runes\" is not an encoding");
}

TEST(a_broken_table_is_not_passed_over_because_of_its_name)
{
    cogmap_dataset *dataset;
    write_image("walk/1.png", 1);
    write_text("walk/drive.csv", "x,y\n\"1,2\n");
    ASSERT_FAILS(try_import("", "walk", &dataset), COGMAP_ERROR_FORMAT, "never closed");
    test_write_file("walk/drive.csv", "\0\1", 2);
    ASSERT_FAILS(try_import("", "walk", &dataset), COGMAP_ERROR_FORMAT, "set import.poses");
    ck_assert_ptr_null(import("import.poses=none", "walk")->poses);
}

TEST(an_odometry_table_needs_its_header_and_a_gap_in_it_is_unknown_motion)
{
    cogmap_result *odometry;
    write_text("o.csv", "DYaw;dY;dX\n;;\n0,25;2;1\n1;;1\n;;\n");
    ASSERT_OK(cogmap_file_read_odometry(NULL, "o.csv", &odometry, &test_error));
    ASSERT_NEAR(test_array(release_later(odometry), "odometry", COGMAP_FLOAT64, 12), 0, 0, 0, 1, 2,
                0.25, NAN, NAN, NAN, NAN, NAN, NAN);
    static const char *const cases[][2] = {
        {"0,0,0\n1,2,3\n", "which columns are dx, dy and dyaw"},
        {"dx,dy,dyaw\n0,0,0\n1,0,15\n", "odometry.angle_unit=degrees"}};
    for (size_t i = 0; i < CM_COUNT(cases); i++) {
        write_text("o.csv", cases[i][0]);
        ASSERT_FAILS(cogmap_file_read_odometry(NULL, "o.csv", &odometry, &test_error),
                     COGMAP_ERROR_FORMAT, cases[i][1]);
    }
}

static const char *contents_of(const char *path)
{
    cm_bytes text;
    ASSERT_OK(cm_file_read(path, 10000, &test_arena, &text, &test_error));
    return (const char *)text.data;
}

TEST(files_read_and_write_the_same_in_a_german_locale)
{
    speak_german();
    write_image("walk/1.png", 0);
    write_text("walk/poses.csv", "t,x,y,yaw\n0.5,1234.5,-2.25,0\n");
    write_text("a.yaml", "import: {tolerance: 0.5}\n");
    ASSERT_OK(cogmap_config_load(test_config(""), "a.yaml", &test_error));
    const cogmap_dataset *dataset = import("", "walk");
    cogmap_result *facts;
    ASSERT_OK(cogmap_dataset_describe(dataset, &facts, &test_error));
    ASSERT_OK(cogmap_result_save_json(release_later(facts), "a.json", &test_error));
    ASSERT_OK(cogmap_dataset_save_poses(dataset, "a.csv", &test_error));
    ASSERT_OK(cogmap_file_write_tum("a.tum", dataset->times, dataset->poses, 1, &test_error));
    ck_assert_ptr_nonnull(strstr(contents_of("a.json"), "\"x_min\": 1234.5,"));
    ck_assert_str_eq(contents_of("a.csv"), "episode,t,x,y,yaw\n0,0.5,1234.5,-2.25,0\n");
    ck_assert_str_eq(contents_of("a.tum"), "0.5 1234.5 -2.25 0 0 0 0 1\n");
}

static cogmap_status read_poses(void *path)
{
    cogmap_result *poses;
    CM_TRY(cogmap_file_read_poses(NULL, path, &poses, &test_error));
    cm_release(poses);
    return COGMAP_OK;
}

TEST(reading_poses_survives_failed_allocations)
{
    write_text("p.csv", "episode,t,x,y\n1,2,3,4\n");
    fail_each_allocation(read_poses, "p.csv");
}
