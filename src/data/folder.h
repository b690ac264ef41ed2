// Finding a recording's frames and tables among the files of a folder.
#pragma once

#include "data/layouts.h"
#include "data/recording.h"
#include "io/path.h"

#define CM_TABLE_EXTENSIONS ".csv .tsv .txt .tum"
#define CM_MAX_FOLDER_DEPTH 4

/** Each part is a path, or NULL. */
typedef struct {
    const cm_import_plan *plan;
    const char *path;
    cm_names entries;
    cm_folder_layout layout;
    const char *frame_file, *time_table, *pose_table, *odometry_table;
    cm_frame_list images; // in the folder or just below it
} cm_folder;

/** Fill in a folder that has its plan and path, and perhaps its pose table. */
cogmap_status cm_search_folder(cm_folder *self, cogmap_error *error);

/** The tables that go with one file: a saved data set, or one of cm_file_layouts. */
cogmap_status cm_search_beside(const cm_import_plan *plan, const char *file, cm_folder *self,
                               cogmap_error *error);

/** The row for a file's extension, or NULL. */
const cm_file_layout *cm_find_file_layout(const char *path);

/** Whether a file is of a kind that, in a folder with no frames of its own, is a recording. */
bool cm_is_recording_file(const char *path);
