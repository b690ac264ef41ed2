#include "data/layouts.h"

#include "data/conventions.h"

#define VIDEOS ".mp4 .m4v .mov .mkv .webm .avi"

const cm_file_layout cm_file_layouts[] = {
    {".npy .npz", cm_open_frame_array, .stems = "frames images image rgb", .apart = ".npz",
     .holds_log = true},
    {VIDEOS, cm_open_video, .apart = VIDEOS},
    {0},
};

// The first row that fits applies. What it does not find is looked for under the usual names.
const cm_folder_layout cm_folder_layouts[] = {
    // TUM RGB-D
    {.marks = "rgb.txt", .times = "rgb.txt", .may_look_aside = true},
    // EuRoC and TUM VI
    {.marks = "cam0/data.csv",
     .times = "cam0/data.csv",
     .images = "cam0/data",
     .poses = "state_groundtruth_estimate0/data.csv mocap0/data.csv",
     .time_unit = CM_NANOSECONDS},
    // KITTI odometry
    {.marks = "image_2 image_0",
     .times = "times.txt",
     .images = "image_2 image_0",
     .poses = "../../poses/*.txt"},
    // COLMAP
    {.marks = "sparse", .poses = "sparse/0/images.txt sparse/images.txt"},
    // Gornet and Thomson
    {.marks = "state.npz", .poses = "state.npz"},
    {0},
};
