#include "shell.h"

#define STORED_MAP SOURCE_ROOT "/tests/stored/map.safetensors"

static size_t lines_in(const char *path)
{
    size_t lines = 0;
    for (const char *at = read_text(path); *at; at++)
        lines += *at == '\n';
    return lines;
}

TEST(a_map_is_made_described_and_used)
{
    EXPECT(SIMULATE "--set walk.frames=40 -o walk", 0, "");
    EXPECT(COGMAP "map walk --threads 1 --set map.frames=64 -o site", 0,
           "from the 40 of 40 frames");
    EXPECT(COGMAP "info site", 0, "map");
    EXPECT(COGMAP "localize site walk --threads 1 -o live.tum --revised later.tum --report out "
                  "--table live.csv",
           0, "With odometry");
    ck_assert_uint_eq(lines_in("live.tum"), 40);
    ck_assert_uint_eq(lines_in("later.tum"), 40);
    ck_assert_uint_eq(lines_in("live.csv"), 41);
    ck_assert(strstr(read_text("live.csv"), "x,y,yaw,fix,map_frame,cov_xx"));
    ck_assert(strstr(read_text("out/report.html"), "Error over time"));
    EXPECT(COGMAP "map walk --extend site --threads 1 --set map.frames=64 -o larger", 0,
           "from the 80 of 80 frames");

    EXPECT(SIMULATE "--set walk.frames=40 --set walk.poses=false -o blind", 0, "");
    EXPECT(COGMAP "map blind --threads 1 --set map.frames=64 --set slam.frames=512 -o other", 0,
           "from the 40 of 40 frames");
}

TEST(an_odometry_table_is_used_checked_and_never_overwritten)
{
    EXPECT(SIMULATE "--set walk.frames=3 -o walk", 0, "");
    static const char table[] = "dx,dy,dyaw\n0,0,0\n1,0,0\n1,0,0\n";
    test_write_file("odometry.csv", table, strlen(table));
    test_write_file("short.csv", table, strlen(table) - 6);
    EXPECT(COGMAP "localize " STORED_MAP " walk --set localize.odometry=false -o a.tum", 0,
           "Without odometry");
    EXPECT(COGMAP "localize " STORED_MAP " walk --set localize.odometry=false "
                  "--odometry odometry.csv -o a.tum",
           0, "With odometry");
    EXPECT(COGMAP "localize " STORED_MAP " walk --odometry short.csv -o b.tum", 1,
           "has 2 rows, but walk has 3 frames");
    EXPECT(COGMAP "localize " STORED_MAP " walk --odometry odometry.csv -o odometry.csv", 1,
           "also an input");
    ck_assert_str_eq(read_text("odometry.csv"), table);
}

TEST(a_recording_keeps_the_detail_that_a_large_map_sees)
{
    write_recording("frames.npy");
    EXPECT(SIMULATE "--set camera.size=72 --set walk.frames=40 -o walk", 0, "");
    EXPECT(COGMAP "map walk --threads 1 --set map.frames=64 --set map.frame_size=72 -o site", 0,
           "");
    EXPECT(COGMAP "localize site frames.npy --threads 1 -o a.tum", 0, "");
    EXPECT(COGMAP "localize site frames.npy --threads 1 --set camera.size=72 -o b.tum", 0, "");
    EXPECT(COGMAP "localize site frames.npy --threads 1 --set camera.size=64 -o c.tum", 0, "");
    EXPECT("cmp a.tum b.tum && ! cmp a.tum c.tum", 0, "");
}
