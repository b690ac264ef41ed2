// How a log's numbers are meant: what the options state, what is guessed, and what fits better.
#pragma once

#include "core/config.h"

/** Each is an option's choice, and 0 where there is none. */
typedef enum {
    CM_TIME_UNIT,
    CM_POSITION,
    CM_QUATERNION,
    CM_TRANSFORM,
    CM_UP,
    CM_FORWARD,
    CM_ANGLE_UNIT,
    CM_ANGLES,
    CM_HANDEDNESS,
    CM_ODOMETRY_UNIT, // of angles
    CM_COMPASS_UNIT,
    CM_COMPASS, // with the choices of CM_ANGLES
    CM_CONVENTIONS
} cm_convention;

// clang-format off
enum { CM_SECONDS = 1, CM_MILLISECONDS, CM_MICROSECONDS, CM_NANOSECONDS, CM_DAYS };
enum { CM_PLANE = 1, CM_LINE, CM_LON_LAT, CM_LAT_LON };
enum { CM_XYZW = 1, CM_WXYZ };
enum { CM_CAMERA_TO_WORLD = 1, CM_WORLD_TO_CAMERA, CM_ROTATION_TO_CAMERA };
enum { CM_PLUS_X = 1, CM_PLUS_Y, CM_PLUS_Z, CM_MINUS_X, CM_MINUS_Y, CM_MINUS_Z, CM_FITTED_AXIS };
enum { CM_RADIANS = 1, CM_DEGREES };
enum { CM_COUNTERCLOCKWISE = 1, CM_CLOCKWISE, CM_BEARING };
enum { CM_RIGHT_HANDED = 1, CM_LEFT_HANDED };
// clang-format on

/**
 * What is stated is believed, and what is guessed is checked. A check that finds a far better
 * reading advises it, and the later checks go on from there, so that one error gives the whole
 * cure.
 */
typedef struct {
    const char *group; // of the options that settle it: "table", or "poses" for arrays in memory
    int stated[CM_CONVENTIONS], guessed[CM_CONVENTIONS], advised[CM_CONVENTIONS];
    bool may_look_aside; // a hand-held or flying camera, whose way of travel says little
    bool scale_is_stated;
    char causes[500], cure[100], keep[100]; // the last two for options that are no choices
} cm_reading;

/** The options table.* or poses.*, and odometry.*. */
typedef struct {
    cm_reading reading;
    char x[CM_TEXT_CAPACITY], y[CM_TEXT_CAPACITY], yaw[CM_TEXT_CAPACITY], t[CM_TEXT_CAPACITY];
    char columns[CM_TEXT_CAPACITY], body_part[CM_TEXT_CAPACITY], subject[CM_TEXT_CAPACITY];
    char encoding[CM_TEXT_CAPACITY], lost[CM_TEXT_CAPACITY];
    char odometry_columns[CM_TEXT_CAPACITY];
    int decimal_mark;
    int usual_angle_unit; // that stated for the poses, which odometry has unless it says otherwise
    double yaw_offset, likelihood;
    cm_list origin, scale;
    bool estimated, estimated_is_stated, check;
} cm_conventions;

/** For files. The config may be NULL. */
cm_conventions cm_table_conventions(const cogmap_config *config);

/** For arrays in memory. These may have come from a file, so what table.* states is not doubted. */
cm_conventions cm_array_conventions(const cogmap_config *config);

/** For another table of the same recording, which shares only the way that it was saved. */
cm_conventions cm_plain_conventions(const cm_conventions *poses);

static inline int cm_meaning(const cm_reading *reading, cm_convention which)
{
    return reading->advised[which]  ? reading->advised[which]
           : reading->stated[which] ? reading->stated[which]
                                    : reading->guessed[which];
}

/** A time unit as a power of ten of nanoseconds. Days are read as seconds, and converted later. */
static inline int cm_time_power(int unit)
{
    return unit == CM_DAYS ? 9 : 3 * (CM_NANOSECONDS - unit);
}

static inline int cm_opposite_axis(int axis)
{
    return (axis + 2) % 6 + 1;
}

/** State every guess, and so doubt none. */
void cm_believe(cm_reading *reading);

/** Advise a choice, for the cause that the format gives. */
void cm_doubt(cm_reading *reading, cm_convention which, int better, const char *cause, ...)
    CM_PRINTF(4);

/** Advise another option. `as_it_is` would keep the present reading; it and the cause may be NULL.
 */
void cm_doubt_value(cm_reading *reading, const char *group, const char *name, const char *better,
                    const char *as_it_is, const char *cause);

/** Fail with `status` if anything is in doubt, naming the causes and the options. */
cogmap_status cm_refuse_doubts(const cm_reading *reading, const char *source, cogmap_status status,
                               cogmap_error *error);
