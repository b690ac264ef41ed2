// What an importer finds at its paths, before it decodes any frame.
#pragma once

#include "data/dataset.h"
#include "data/layouts.h"
#include "data/log.h"

enum {
    CM_MATCH_AUTO,
    CM_MATCH_ORDER
};

typedef struct {
    char poses[CM_TEXT_CAPACITY], frames[CM_TEXT_CAPACITY];
    int match;
    double tolerance, interpolate;
    bool skip_missing;
} cm_import_params;

/** A recording's frames, in order. */
typedef struct {
    const char *source; // the folder, log or file that they come from
    size_t count;
    const char **images;   // NULL if they are all in `source`
    const int64_t *times;  // NULL if they have no clock
    const cm_log *log;     // the table that listed them, if one did
    const size_t *rows;    // each frame's row in that
    size_t unlisted_count; // images beside them that it left out
} cm_frame_list;

typedef struct {
    cm_frame_list frames;
    cm_reader_open *open; // of the one file that holds them, if one does
    cm_log *logs;
    size_t log_count;
    cogmap_dataset *records; // once the frames are counted; only a saved data set's has pixels
} cm_recording;

typedef struct {
    cogmap_context *context;
    cm_arena *arena;
    cm_import_params import;
    cm_table_params table;
    cm_recording *recordings; // whose records the plan's owner releases
    size_t count, capacity;
} cm_import_plan;

/** Add the recordings at a path, which is a folder, a log, a file of arrays or a saved data set. */
cogmap_status cm_plan_path(cm_import_plan *plan, const char *path, cogmap_error *error);

cogmap_status cm_recording_open(const cm_import_plan *plan, const cm_recording *recording,
                                cm_reader **reader, cogmap_error *error);

/** A folder's PNG and JPEG files, of which there may be none. */
cogmap_status cm_list_images(const char *folder, cm_arena *arena, cm_frame_list *frames,
                             cogmap_error *error);

/** The images that a log names: where it says, or else among `nearby` by their names alone. */
cogmap_status cm_list_logged_images(const cm_log *log, const cm_frame_list *nearby,
                                    bool skip_missing, cm_arena *arena, cm_frame_list *frames,
                                    cogmap_error *error);

/** Make the records: what each log says of the frames, as a data set with no pixels. */
cogmap_status cm_match_logs(cm_recording *recording, const cm_import_params *params,
                            cogmap_error *error);
