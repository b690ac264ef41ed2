// The forms that recordings come in.
#pragma once

#include "data/reader.h"

/** A kind of file that holds a recording's frames. Lists have spaces between their words. */
typedef struct {
    const char *extensions;
    cm_reader_open *open;
    const char *stems; // of the one that is a folder's frames; NULL for its only such file
    const char *apart; // the extensions of those that, in a folder, are a recording each
    bool holds_log;    // and so no table beside it is looked for
} cm_file_layout;

/** Where a tool puts a recording's parts within a folder. Of several names, the first found. */
typedef struct {
    const char *marks;   // files that show a folder to be of this layout
    const char *times;   // a table of the frames' times, which may name their images too
    const char *images;  // their folder
    const char *poses;   // in which * is the name of the recording's folder
    int time_unit;       // of that table of times
    bool may_look_aside; // the camera is hand-held or flies
} cm_folder_layout;

/** Each ends with a row of zeros. */
extern const cm_file_layout cm_file_layouts[];
extern const cm_folder_layout cm_folder_layouts[];
