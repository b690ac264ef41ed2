// What an importer finds at its paths, before it decodes any frame.
#pragma once

#include "data/dataset.h"
#include "data/pairing.h"
#include "data/reader.h"

typedef struct {
    cm_frame_list frames;
    cm_reader_open *open; // of the one file that holds them, if one does
    cm_log *logs;
    size_t log_count;
    cm_reading reading; // of its poses and odometry, to be checked against the frames
    const char *pose_source;
    cogmap_dataset *records; // once the frames are counted; only a saved data set's has pixels
} cm_recording;

typedef struct {
    cogmap_context *context;
    cm_arena *arena;
    cm_import_params import;
    cm_conventions table;
    cm_recording *recordings; // whose records the plan's owner releases
    size_t count, capacity;
} cm_import_plan;

/** Add the recordings at a path: a folder, a log, a file of frames or a saved data set. */
cogmap_status cm_plan_path(cm_import_plan *plan, const char *path, cogmap_error *error);

cogmap_status cm_recording_open(const cm_import_plan *plan, const cm_recording *recording,
                                cm_reader **reader, cogmap_error *error);

/** Make the records: what each log says of the frames, as a data set with no pixels. */
cogmap_status cm_match_logs(cm_recording *recording, const cm_import_params *params,
                            cogmap_error *error);
