#include "shell.h"

#define WALK COGMAP "simulate forest --threads 1 --set walk.frames=40 --set walk.poses=false "
#define QUICKLY " --threads 1 --set slam.frames=1000 "

TEST(slam_writes_a_trajectory_a_data_set_and_a_report)
{
    EXPECT(WALK "-o walk && " COGMAP "simulate arena --threads 1 --set walk.frames=12 -o other", 0,
           "");
    EXPECT(COGMAP "slam walk other" QUICKLY "-o track.tum --dataset posed --report out", 0,
           "other could not be joined to walk");
    EXPECT("grep -vc '^#' track.tum", 0, "52");
    EXPECT(COGMAP "info posed", 0, "poses_are_estimated: 1");
    ck_assert(strstr(read_text("out/report.html"), "Dead reckoning and revisits"));
    EXPECT(COGMAP "slam walk" QUICKLY "--set slam.odometry=false -o track.tum", 0, "no unit");
    EXPECT(COGMAP "slam walk -o track.tum --dataset walk", 1, "also an input");
}

TEST(a_map_needs_no_poses)
{
    EXPECT(WALK "-o walk", 0, "");
    EXPECT(COGMAP "map walk" QUICKLY "--set map.frames=64 -o site", 0, "No loop closed");
    EXPECT(COGMAP "localize site walk --threads 1 -o live.tum", 0, "40 poses");
}
