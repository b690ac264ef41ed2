// A log's numbers as a file or a caller gives them, and the steps that make them ours.
#pragma once

#include "data/log.h"

typedef enum {
    CM_COLUMN_X,
    CM_COLUMN_Y,
    CM_COLUMN_Z,
    CM_COLUMN_QX,
    CM_COLUMN_QY,
    CM_COLUMN_QZ,
    CM_COLUMN_QW,
    CM_COLUMN_R11, // to R33, by rows
    CM_COLUMN_YAW = CM_COLUMN_R11 + 9,
    CM_COLUMN_LIKELIHOOD,
    CM_COLUMN_DX,
    CM_COLUMN_DY,
    CM_COLUMN_DYAW,
    CM_COLUMN_COMPASS,
    CM_NUMERIC_ROLES,
    // What says which frame a row is about.
    CM_COLUMN_T = CM_NUMERIC_ROLES,
    CM_COLUMN_FRACTION, // of a second
    CM_COLUMN_EPISODE,
    CM_COLUMN_SUBJECT,
    CM_COLUMN_FRAME,
    CM_COLUMN_IMAGE,
    // These stand in for x and y in a table that has none.
    CM_COLUMN_LONGITUDE,
    CM_COLUMN_LATITUDE,
    CM_COLUMN_DISTANCE,
    CM_COLUMN_ROLES
} cm_column_role;

typedef struct {
    cm_log log; // with its labels, in the file's order; episodes may be any numbers from 0
    cm_conventions conventions;
    cm_log_purpose purpose;
    cm_arena *arena, *scratch;
    double *values[CM_NUMERIC_ROLES]; // NULL for a column that is not there
    int units[CM_NUMERIC_ROLES];      // of angles, as a header gives them
    uint32_t *lines;                  // of a table's rows, for messages
    bool is_unlabelled;               // x, y and yaw are so only by their places
    bool is_unordered;                // so its rows go by their images' names
    bool episodes_are_subjects;       // whose rows take turns
} cm_raw_log;

/** Fill in a raw log that has its path, conventions, purpose and arenas. A NUL follows `text`. */
cogmap_status cm_raw_from_table(cm_bytes text, cm_raw_log *raw, cogmap_error *error);
cogmap_status cm_raw_from_arrays(const cm_array_file *file, cm_raw_log *raw, cogmap_error *error);

/** Guess nanoseconds for times that are too large for seconds. Returns the unit to read them in. */
int cm_choose_time_unit(cm_reading *reading, double largest);

/** Order the rows and fill in the log's poses, odometry and compass. Doubts stay in its reading. */
cogmap_status cm_interpret(cm_raw_log *raw, cogmap_error *error);

// Its steps, each in a file of its own.
cogmap_status cm_interpret_positions(cm_raw_log *raw, cogmap_error *error);
cogmap_status cm_flatten(cm_raw_log *raw, cogmap_error *error);
cogmap_status cm_interpret_yaw(cm_raw_log *raw, cogmap_error *error);

typedef struct {
    char text[32];
} cm_row_name;

/** "line 4" of a table, or "row 2". */
static inline cm_row_name cm_name_row(const cm_raw_log *raw, size_t row)
{
    cm_row_name name;
    const size_t given = raw->log.rows ? raw->log.rows[row] : row;
    cm_format(name.text, sizeof name.text, "%s %zu", raw->lines ? "line" : "row",
              raw->lines ? raw->lines[given] : given);
    return name;
}

/** The largest less the smallest, NaN aside. */
static inline double cm_span(const double *values, size_t count)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; values && i < count; i++) {
        low = values[i] < low ? values[i] : low;
        high = values[i] > high ? values[i] : high;
    }
    return fmax(high - low, 0);
}

/** The first row with an angle that could not be radians within a turn of 0, or `count`. */
static inline size_t cm_first_over_a_turn(const double *angles, size_t count)
{
    size_t row = 0;
    while (row < count && !(fabs(angles[row]) > 6.3))
        row++;
    return row;
}

/** An angle in some unit, that runs in one of the senses of CM_ANGLES, as ours. */
static inline double cm_our_angle(double angle, int unit, int sense)
{
    const double radians = unit == CM_DEGREES ? remainder(angle, 360) * CM_DEGREE : angle;
    return sense == CM_COUNTERCLOCKWISE
               ? radians
               : cm_wrap_angle((sense == CM_BEARING) * CM_PI / 2 - radians);
}
