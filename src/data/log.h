// What a table or a file of arrays says about each of its rows.
#pragma once

#include "data/conventions.h"
#include "io/arrays.h"

/** How we spell z in a trajectory that we estimated. TUM files have no header to say so in. */
#define CM_ESTIMATED_HEIGHT "0e0"

/** Each array is NULL if the file lacks it. Angles are radians. */
typedef struct {
    const char *path;
    size_t count;
    double *poses;    // x, y, yaw
    double *odometry; // dx, dy, dyaw
    double *compass;
    int64_t *times;
    int64_t *episodes;      // from 0, rising by one where the file's label changes
    int64_t *frame_numbers; // as in the images' names
    const char **images;
} cm_log;

/** What a file is read for, and so which columns it must have. */
typedef enum {
    CM_LOG_POSES,
    CM_LOG_ODOMETRY,
    CM_LOG_IMAGE_LIST, // TUM's rgb.txt
    CM_LOG_ANY,        // whatever it has
} cm_log_purpose;

/** Read a table, or by its extension a .npy or .npz. The log lives in the arena. */
cogmap_status cm_log_read(const char *path, const cm_table_params *params, cm_log_purpose purpose,
                          cm_arena *arena, cm_log *log, cogmap_error *error);

/** A NUL must follow the text. */
cogmap_status cm_log_from_table(const char *path, cm_bytes text, const cm_table_params *params,
                                cm_log_purpose purpose, cm_arena *arena, cm_log *log,
                                cogmap_error *error);

cogmap_status cm_log_from_arrays(const cm_array_file *file, const cm_table_params *params,
                                 cm_log_purpose purpose, cm_arena *arena, cm_log *log,
                                 cogmap_error *error);
