// How a log's numbers are meant: the table.* options.
#pragma once

#include "core/config.h"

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
