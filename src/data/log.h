// What a table or a file of arrays says about each of its rows.
#pragma once

#include "data/conventions.h"
#include "data/geodesy.h"
#include "io/arrays.h"

/** How we spell z in a trajectory that we estimated. TUM files have no header to say so in. */
#define CM_ESTIMATED_HEIGHT "0e0"

/** Rows in the order of their episodes and times. Each array is NULL if the file lacks it. */
typedef struct {
    const char *path;
    size_t count;
    size_t *rows;     // where each stood in the file, if that was in another order
    double *poses;    // x, y, yaw
    double *odometry; // dx, dy, dyaw
    double *compass;
    int64_t *times;
    int64_t *episodes;      // rising from 0
    int64_t *frame_numbers; // as in the images' names
    const char **images;    // with or without their endings
    cm_geodetic origin;
    bool is_estimate;
    bool is_cumulative;    // its odometry came as poses, so no row is missed for being absent
    bool counts_from_zero; // its frames, whatever the images' names do
    cm_reading reading;
} cm_log;

/** What a file is read for, and so which columns it must have. */
typedef enum {
    CM_LOG_POSES,
    CM_LOG_ODOMETRY,
    CM_LOG_TIMES, // of frames: TUM's rgb.txt, KITTI's times.txt
    CM_LOG_ANY,   // whatever it has
} cm_log_purpose;

/** Read a table, or by its extension a .npy or .npz. The log lives in the arena. */
cogmap_status cm_log_read(const char *path, const cm_conventions *conventions,
                          cm_log_purpose purpose, cm_arena *arena, cm_log *log,
                          cogmap_error *error);

/** The same, but what is in doubt stays in the log's reading, as frames may add to it. */
cogmap_status cm_log_read_doubting(const char *path, const cm_conventions *conventions,
                                   cm_log_purpose purpose, cm_arena *arena, cm_log *log,
                                   cogmap_error *error);

/** Whether a table seems to hold poses or odometry, and is not one that we estimated. */
cogmap_status cm_table_holds_motion(const char *path, const cm_conventions *conventions,
                                    bool *answer, cogmap_error *error);

/** Whether a row is the first of an episode. */
static inline bool cm_log_starts(const cm_log *log, size_t row)
{
    return !row || (log->episodes && log->episodes[row] != log->episodes[row - 1]);
}
