#include "data/layouts.h"

#define VIDEOS ".mp4 .m4v .mov .mkv .webm .avi"

const cm_file_layout cm_file_layouts[] = {
    {".npy .npz", cm_open_frame_array, .stems = "frames images image rgb", .apart = ".npz",
     .holds_log = true},
    {VIDEOS, cm_open_video, .apart = VIDEOS},
    {0},
};

// The first row that fits applies. What it does not find is looked for under the usual names.
const cm_folder_layout cm_folder_layouts[] = {
    {.marks = "rgb.txt", .image_list = "rgb.txt"}, // TUM RGB-D
    {.marks = "state.npz", .poses = "state.npz"},  // Gornet and Thomson
    {0},
};
