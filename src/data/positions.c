// What a log's x and y are: lengths or degrees, on a plane or a line, known or lost.
#include "data/raw_log.h"

enum {
    FEWEST_ROWS = 10 // that can show anything
};

// Beyond this the plane at the origin is 0.3 % short.
static const double farthest_fix = 500e3;

static void forget(cm_raw_log *raw, size_t row)
{
    raw->values[CM_COLUMN_X][row] = raw->values[CM_COLUMN_Y][row] = NAN;
}

static void forget_unlikely(cm_raw_log *raw)
{
    const double *likelihood = raw->values[CM_COLUMN_LIKELIHOOD];
    for (size_t row = 0; likelihood && row < raw->log.count; row++)
        if (likelihood[row] < 0) // a logarithm, of something else
            return;
    for (size_t row = 0; likelihood && row < raw->log.count; row++)
        if (likelihood[row] < raw->conventions.likelihood)
            forget(raw, row);
}

static bool holds(const cm_raw_log *raw, size_t row, double value)
{
    return raw->values[CM_COLUMN_X][row] == value &&
           (raw->values[CM_COLUMN_Y][row] == value ||
            cm_meaning(&raw->conventions.reading, CM_POSITION) == CM_LINE);
}

static bool could_be_lost(const cm_raw_log *raw, size_t row)
{
    const double x = raw->values[CM_COLUMN_X][row];
    return (x == 0 || x == -1 || (fabs(x) >= 999 && x == round(x))) && holds(raw, row, x);
}

// NaN at the start of an episode.
static double step_length(const cm_raw_log *raw, size_t row)
{
    const double *x = raw->values[CM_COLUMN_X], *y = raw->values[CM_COLUMN_Y];
    if (cm_log_starts(&raw->log, row))
        return NAN;
    const double dx = x[row] - x[row - 1], dy = y[row] - y[row - 1];
    return sqrt(dx * dx + dy * dy);
}

// A value such as 0 or -1 that the path reaches and leaves only by leaps; or NaN.
static double find_lost_value(const cm_raw_log *raw)
{
    double value = NAN, longest = 0, length = 0;
    size_t steps = 0, visits = 0, leaps = 0;
    for (size_t row = 1; row < raw->log.count; row++) {
        const double step = step_length(raw, row);
        const bool arrives = could_be_lost(raw, row), leaves = could_be_lost(raw, row - 1);
        if (!arrives && !leaves && step > 0)
            length += step, steps++;
        else if (step > longest)
            longest = step, value = raw->values[CM_COLUMN_X][arrives ? row : row - 1];
    }
    for (size_t row = 1; steps >= FEWEST_ROWS && longest > 0 && row < raw->log.count; row++) {
        if (holds(raw, row, value) != holds(raw, row - 1, value) && step_length(raw, row) > 0) {
            visits++;
            leaps += step_length(raw, row) > 5 * length / (double)steps;
        }
    }
    return 10 * leaps > 7 * visits ? value : NAN;
}

static cogmap_status forget_lost(cm_raw_log *raw, cogmap_error *error)
{
    cm_reading *reading = &raw->conventions.reading;
    const char *choice = raw->conventions.lost;
    double value = NAN;
    if (strcmp(choice, "auto") == 0 && cm_meaning(reading, CM_POSITION) >= CM_LON_LAT) {
        value = 0; // a receiver with no fix
    } else if (strcmp(choice, "auto") == 0) {
        value = find_lost_value(raw);
        size_t rows = 0;
        for (size_t row = 0; !isnan(value) && row < raw->log.count; row++)
            rows += holds(raw, row, value);
        if (rows > 1) // a single such row is a glitch, whatever the value means
            cm_doubt_value(
                reading, reading->group, "lost", cm_format_real(value).text, "none",
                "the path leaps to one position and back, as when a tracker loses its target");
    } else if (strcmp(choice, "none") != 0 && !cm_parse_real(choice, &value)) {
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "%s.lost is \"%.80s\"; it must be a number, none or auto", reading->group,
                       choice);
    }
    for (size_t row = 0; !isnan(value) && row < raw->log.count; row++)
        if (holds(raw, row, value))
            forget(raw, row);
    return COGMAP_OK;
}

// Labels for a linear track are often a position, and then a flag for each direction.
static bool y_is_a_flag(const cm_raw_log *raw)
{
    const double *x = raw->values[CM_COLUMN_X], *y = raw->values[CM_COLUMN_Y];
    const double *yaw = raw->values[CM_COLUMN_YAW];
    double moves = 0, agreement = 0;
    bool has_two_flags = yaw && cm_span(yaw, raw->log.count) == 1;
    for (size_t row = 1; row < raw->log.count; row++) {
        if (fabs(y[row]) != 1 && y[row] != 0 && !isnan(y[row]))
            return false;
        has_two_flags = has_two_flags &&
                        (isnan(y[row]) || (y[row] + yaw[row] <= 1 && yaw[row] == round(yaw[row])));
        if (step_length(raw, row) > 0)
            moves++, agreement += (x[row] > x[row - 1]) == (y[row] > 0) ? 1 : -1;
    }
    return moves >= 2 * FEWEST_ROWS && cm_span(y, raw->log.count) > 0 &&
           (has_two_flags || fabs(agreement) > 0.8 * moves);
}

// Three columns with no names may be a position whose y is the height: that hardly changes, and the
// third moves as smoothly as x does, and as far, which no yaw along a line would.
static bool third_is_a_length(const cm_raw_log *raw)
{
    const size_t count = raw->log.count;
    const double *x = raw->values[CM_COLUMN_X], *y = raw->values[CM_COLUMN_Y],
                 *third = raw->values[CM_COLUMN_YAW];
    if (!third || count < 2 * FEWEST_ROWS || y[0] == 0 ||
        !(cm_span(y, count) < 0.02 * cm_span(x, count)))
        return false;
    double along = 0, across = 0;
    size_t aside = 0, wraps = 0;
    for (size_t row = 1; row < count; row++) {
        const double change = fmax(fabs(third[row] - third[row - 1]), 0);
        along += fmax(fabs(x[row] - x[row - 1]), 0), across += change;
        aside += fabs(sin(third[row])) > 0.5, wraps += change > CM_PI;
    }
    return across > along / 3 && across < 3 * along && 3 * aside > count && !wraps;
}

// Lengths seldom span so little, so far from 0, and within the range of degrees.
static void doubt_degrees(cm_raw_log *raw)
{
    const double *x = raw->values[CM_COLUMN_X], *y = raw->values[CM_COLUMN_Y];
    const size_t count = raw->log.count;
    size_t row = 0;
    while (row + 1 < count && isnan(x[row] + y[row]))
        row++;
    const double span = fmax(cm_span(x, count), cm_span(y, count));
    const double larger = fmax(fabs(x[row]), fabs(y[row])),
                 smaller = fmin(fabs(x[row]), fabs(y[row]));
    if (count >= FEWEST_ROWS && span > 0 && larger > 300 * span && larger <= 180 && smaller > 0 &&
        smaller <= 90 && !raw->values[CM_COLUMN_QW] && !raw->values[CM_COLUMN_R11])
        cm_doubt(&raw->conventions.reading, CM_POSITION,
                 fabs(y[row]) <= 90 ? CM_LON_LAT : CM_LAT_LON,
                 "x and y stay within %.2g of (%g, %g), like degrees (lon_lat, or lat_lon if x is "
                 "the latitude)",
                 span, x[row], y[row]);
}

static cogmap_status project(cm_raw_log *raw, bool x_is_latitude, cogmap_error *error)
{
    double *x = raw->values[CM_COLUMN_X], *y = raw->values[CM_COLUMN_Y];
    const cm_list *stated = &raw->conventions.origin;
    cm_reading *reading = &raw->conventions.reading;
    cm_geodetic *origin = &raw->log.origin;
    raw->values[CM_COLUMN_Z] = NULL;
    reading->stated[CM_HANDEDNESS] = cm_meaning(reading, CM_HANDEDNESS);
    for (size_t row = 0; row < raw->log.count; row++) {
        const cm_geodetic fix = {x_is_latitude ? x[row] : y[row], x_is_latitude ? y[row] : x[row]};
        if (!cm_geodetic_is_known(*origin))
            *origin = fix;
        const cm_pose local = cm_geodetic_to_local(*origin, fix);
        const bool is_degrees = !(fabs(fix.latitude) > 90 || fabs(fix.longitude) > 360);
        if (!is_degrees || hypot(local.x, local.y) > farthest_fix ||
            fabs(fix.latitude - origin->latitude) > 90 ||
            fabs(remainder(fix.longitude - origin->longitude, 360)) > 90)
            return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                           "%s: %s has latitude %.9g and longitude %.9g, which %s", raw->log.path,
                           cm_name_row(raw, row).text, fix.latitude, fix.longitude,
                           !is_degrees     ? "are not decimal degrees"
                           : stated->count ? "is over the limit of 500 km from the origin"
                                           : "is over the limit of 500 km from the first fix");
        x[row] = local.x, y[row] = local.y;
    }
    return COGMAP_OK;
}

cogmap_status cm_interpret_positions(cm_raw_log *raw, cogmap_error *error)
{
    cm_reading *reading = &raw->conventions.reading;
    const cm_list *origin = &raw->conventions.origin;
    if (origin->count && (origin->count != 2 || fabs(origin->values[0]) > 90))
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "%s.origin must be [latitude, longitude], in degrees", reading->group);
    if (origin->count)
        raw->log.origin = (cm_geodetic){origin->values[0], origin->values[1]};
    if (!raw->values[CM_COLUMN_Y])
        reading->stated[CM_POSITION] = CM_LINE;
    else if (!reading->stated[CM_POSITION] && raw->is_unlabelled && y_is_a_flag(raw))
        cm_doubt(reading, CM_POSITION, CM_LINE,
                 "the second column is not a y but a flag, as for the direction along a track");
    else if (!reading->stated[CM_POSITION] && raw->is_unlabelled && third_is_a_length(raw))
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "%s: the second column is like a height, and the third like a length. %s; "
                       "or if they are y and yaw, set %s.position to plane",
                       raw->log.path,
                       strcmp(reading->group, "table") == 0 ? "Set table.columns=x,y,z table.up=-y"
                                                            : "Give the first and the third",
                       reading->group);
    if (!raw->values[CM_COLUMN_Y] || cm_meaning(reading, CM_POSITION) == CM_LINE) {
        for (size_t role = CM_COLUMN_Y; role <= CM_COLUMN_YAW; role++)
            raw->values[role] = NULL;
        if (!(raw->values[CM_COLUMN_Y] = CM_NEW(raw->scratch, double, raw->log.count)))
            return CM_OUT_OF_MEMORY(error);
    }
    forget_unlikely(raw);
    CM_TRY(forget_lost(raw, error));
    if (!reading->stated[CM_POSITION] && !reading->advised[CM_POSITION])
        doubt_degrees(raw);
    const int meaning = cm_meaning(reading, CM_POSITION);
    return meaning >= CM_LON_LAT ? project(raw, meaning == CM_LAT_LON, error) : COGMAP_OK;
}
