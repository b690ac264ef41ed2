// What a table or a file of arrays says about each of its rows.
#pragma once

#include "core/config.h"
#include "io/arrays.h"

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
} cm_track;

/** What a file is read for, and so which columns it must have. */
typedef enum {
    CM_TRACK_POSES,
    CM_TRACK_ODOMETRY,
    CM_TRACK_IMAGE_LIST, // TUM's rgb.txt
    CM_TRACK_ANY,        // whatever it has
} cm_track_purpose;

enum {
    CM_UNSTATED // the first choice of each option below
};
enum {
    CM_RADIANS = 1,
    CM_DEGREES
};
enum {
    CM_SECONDS = 1,
    CM_MILLISECONDS,
    CM_MICROSECONDS,
    CM_NANOSECONDS
};
enum {
    CM_FORWARD_X = 1,
    CM_FORWARD_Z
};

typedef struct {
    char x[CM_TEXT_CAPACITY], y[CM_TEXT_CAPACITY], yaw[CM_TEXT_CAPACITY], t[CM_TEXT_CAPACITY];
    char encoding[CM_TEXT_CAPACITY];
    int angle_unit, time_unit, decimal_mark, forward;
} cm_table_params;

extern const cm_option_table cm_table_options;

/** Read a table, or by its extension a .npy or .npz. The track lives in the arena. */
cogmap_status cm_track_read(const char *path, const cm_table_params *params,
                            cm_track_purpose purpose, cm_arena *arena, cm_track *track,
                            cogmap_error *error);

/** A NUL must follow the text. */
cogmap_status cm_track_from_table(const char *path, cm_bytes text, const cm_table_params *params,
                                  cm_track_purpose purpose, cm_arena *arena, cm_track *track,
                                  cogmap_error *error);

cogmap_status cm_track_from_arrays(const cm_array_file *file, const cm_table_params *params,
                                   cm_track_purpose purpose, cm_arena *arena, cm_track *track,
                                   cogmap_error *error);

/** A time unit as a power of ten of nanoseconds. Seconds unless stated. */
static inline int cm_time_power(int unit)
{
    return unit == CM_UNSTATED ? 9 : 3 * (CM_NANOSECONDS - unit);
}

/**
 * Turn every `stride`th value into radians. With no unit stated they must be within a turn of 0;
 * otherwise this returns the first row that is not. Returns `count` on success.
 */
size_t cm_to_radians(double *angles, size_t count, size_t stride, int unit);

#define CM_ANGLE_ADVICE \
    "that may be degrees, or radians that run on; set table.angle_unit to degrees or radians"
