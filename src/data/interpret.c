// From a log's numbers as they were given to our poses, odometry and compass.
#include "data/raw_log.h"
#include "data/row_order.h"

static void permute(const cm_log *log, void *items, size_t size, char *spare)
{
    if (!items)
        return;
    memcpy(spare, items, log->count * size);
    for (size_t row = 0; row < log->count; row++)
        memcpy((char *)items + row * size, spare + log->rows[row] * size, size);
}

static cogmap_status order_rows(cm_raw_log *raw, cogmap_error *error)
{
    cm_log *log = &raw->log;
    const int64_t *keys = log->times ? log->times : log->images ? NULL : log->frame_numbers;
    const cm_row_keys given = {.count = log->count,
                               .labels = log->episodes,
                               .keys = keys,
                               .names = raw->is_unordered && !keys ? log->images : NULL,
                               .x = raw->values[CM_COLUMN_X],
                               .y = raw->values[CM_COLUMN_Y],
                               .stride = 1,
                               .labels_interleave = raw->episodes_are_subjects};
    cm_row_order order;
    CM_TRY(cm_find_row_order(&given, raw->arena, &order, error));
    log->rows = order.rows, log->episodes = order.episodes;
    if (!log->rows)
        return COGMAP_OK;
    char *spare = cm_arena_alloc(raw->scratch, log->count, sizeof(double));
    CM_TRY(cm_arena_check(raw->scratch, error));
    for (size_t role = 0; role < CM_NUMERIC_ROLES; role++)
        permute(log, raw->values[role], sizeof(double), spare);
    permute(log, log->times, sizeof *log->times, spare);
    permute(log, log->frame_numbers, sizeof *log->frame_numbers, spare);
    permute(log, log->images, sizeof *log->images, spare);
    return COGMAP_OK;
}

int cm_choose_time_unit(cm_reading *reading, double largest)
{
    // Stamps since 1973 in nanoseconds can be nothing else.
    if (!reading->stated[CM_TIME_UNIT] && largest >= 1e17)
        reading->stated[CM_TIME_UNIT] = CM_NANOSECONDS;
    if (largest >= 9e9)
        reading->guessed[CM_TIME_UNIT] = CM_NANOSECONDS;
    return cm_meaning(reading, CM_TIME_UNIT);
}

// Rows come more often than every few seconds, unless they bear a date. As seconds, a count of days
// would have them at over 1 kHz if it is a spreadsheet's date, and at over 50 kHz if it is any
// other.
static void check_time_unit(const cm_log *log, cm_reading *reading)
{
    const double unit = pow(10, cm_time_power(reading->guessed[CM_TIME_UNIT]));
    const double first = (double)log->times[0] / unit;
    const bool could_be_day = (first > 3e4 && first < 7e4) || (first > 7.2e5 && first < 7.6e5);
    size_t steps = 0, tiny = 0;
    size_t over[3] = {0}; // steps that are too long for seconds, milliseconds and microseconds
    for (size_t row = 1; row < log->count; row++) {
        const double step = ((double)log->times[row] - (double)log->times[row - 1]) / unit;
        steps += step > 0, tiny += step > 0 && step < (could_be_day ? 9e-4 : 2e-5);
        over[0] += step >= 8, over[1] += step > 2e3, over[2] += step > 2e6;
    }
    int better = CM_SECONDS;
    while (better < CM_NANOSECONDS && 2 * over[better - CM_SECONDS] > steps)
        better++;
    const bool is_date = first > 1e9 && first < 2.2e9 && better == CM_MILLISECONDS;
    if (unit == 1) {
        better = first > 1e15 && first < 2.2e15 ? CM_MICROSECONDS : CM_MAX(better, CM_MILLISECONDS);
        cm_doubt(reading, CM_TIME_UNIT, reading->guessed[CM_TIME_UNIT] = better,
                 "its times are too large for seconds");
    } else if (2 * tiny > steps && (could_be_day || steps >= 4)) {
        cm_doubt(reading, CM_TIME_UNIT, CM_DAYS,
                 "its times are like a spreadsheet's count of days");
    } else if (better != CM_SECONDS && steps >= 19 && !is_date) {
        cm_doubt(reading, CM_TIME_UNIT, better, "its %zu rows would last %.3g seconds", log->count,
                 (double)log->times[log->count - 1] / unit - first);
    }
}

static cogmap_status convert_days(cm_raw_log *raw, cogmap_error *error)
{
    // 1 January 1970 to MATLAB, and to a spreadsheet. A small count is a time of day or a duration.
    const int64_t day = 1000000000, first = *raw->log.times / day;
    const int64_t epoch = day * (first > 700000 ? 719529 : first > 10000 ? 25569 : 0);
    for (int64_t *time = raw->log.times; time < raw->log.times + raw->log.count; time++)
        if (*time < 0 || __builtin_mul_overflow(*time - epoch, 86400, time))
            return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: the time in %s is no count of days",
                           raw->log.path, cm_name_row(raw, (size_t)(time - raw->log.times)).text);
    return COGMAP_OK;
}

static cogmap_status take_poses(cm_raw_log *raw, cogmap_error *error)
{
    double **values = raw->values;
    const bool is_mirrored = cm_meaning(&raw->conventions.reading, CM_HANDEDNESS) == CM_LEFT_HANDED;
    CM_TRY(cm_interpret_positions(raw, error));
    if (values[CM_COLUMN_Z] && isnan(*values[CM_COLUMN_Z]) &&
        cm_span(values[CM_COLUMN_Z], raw->log.count) == 0)
        values[CM_COLUMN_Z] = NULL; // an empty column
    if (values[CM_COLUMN_Z] || values[CM_COLUMN_QW] || values[CM_COLUMN_R11])
        CM_TRY(cm_flatten(raw, error));
    if (values[CM_COLUMN_YAW])
        CM_TRY(cm_interpret_yaw(raw, error));
    if (!(raw->log.poses = CM_NEW(raw->arena, double, 3 * raw->log.count)))
        return CM_OUT_OF_MEMORY(error);
    for (size_t row = 0; row < raw->log.count; row++) {
        const double y = values[CM_COLUMN_Y][row],
                     yaw = values[CM_COLUMN_YAW] ? values[CM_COLUMN_YAW][row] : NAN;
        cm_pose_store(
            (cm_pose){values[CM_COLUMN_X][row], is_mirrored ? -y : y, is_mirrored ? -yaw : yaw},
            &raw->log.poses[3 * row]);
    }
    return COGMAP_OK;
}

// The unit of a column of turns or headings, which becomes the reading's guess.
static int motion_unit(cm_raw_log *raw, cm_column_role role, cm_convention which)
{
    cm_reading *reading = &raw->conventions.reading;
    const int usual = raw->units[role] ? raw->units[role] : raw->conventions.usual_angle_unit;
    const size_t row = cm_first_over_a_turn(raw->values[role], raw->log.count);
    reading->guessed[which] = CM_MAX(usual, CM_RADIANS);
    if (!reading->stated[which] && !usual && row < raw->log.count)
        cm_doubt(reading, which, CM_DEGREES,
                 "%s is %g in %s, which may be degrees, or radians that run on",
                 role == CM_COLUMN_DYAW ? "dyaw" : "the compass", raw->values[role][row],
                 cm_name_row(raw, row).text);
    return cm_meaning(reading, which);
}

// From columns of steps, or else from the poses, which are then no more than odometry.
static cogmap_status take_odometry(cm_raw_log *raw, cogmap_error *error)
{
    cm_log *log = &raw->log;
    cm_reading *reading = &raw->conventions.reading;
    double **values = raw->values;
    const cm_list *scale = &raw->conventions.scale;
    if (scale->count == 2 || scale->count > 3)
        return CM_FAIL(error, COGMAP_ERROR_OPTION, "odometry.scale must be one number, or three");
    const double length = scale->count ? scale->values[0] : 1;
    const cm_step factors =
        scale->count == 3 ? cm_step_from(scale->values) : (cm_step){length, length, 1};
    log->is_cumulative = !values[CM_COLUMN_DYAW];
    const int unit = log->is_cumulative ? cm_meaning(reading, CM_ANGLE_UNIT)
                                        : motion_unit(raw, CM_COLUMN_DYAW, CM_ODOMETRY_UNIT);
    if (log->is_cumulative)
        reading->guessed[CM_ODOMETRY_UNIT] = unit;
    if (!(log->odometry = CM_NEW(raw->arena, double, 3 * log->count)))
        return CM_OUT_OF_MEMORY(error);
    for (size_t row = 0; row < log->count; row++) {
        cm_step step = {NAN, NAN, NAN};
        if (!log->is_cumulative)
            step = (cm_step){values[CM_COLUMN_DX][row], values[CM_COLUMN_DY][row],
                             cm_our_angle(values[CM_COLUMN_DYAW][row], unit, CM_COUNTERCLOCKWISE)};
        else if (!cm_log_starts(log, row))
            step = cm_pose_between(cm_pose_from(&log->poses[3 * row - 3]),
                                   cm_pose_from(&log->poses[3 * row]));
        // Differences leave the first row of an episode empty.
        if (isnan(step.ahead) || isnan(step.left) || isnan(step.turn))
            step = cm_log_starts(log, row) ? (cm_step){0} : (cm_step){NAN, NAN, NAN};
        cm_step_store((cm_step){factors.ahead * step.ahead, factors.left * step.left,
                                factors.turn * step.turn},
                      &log->odometry[3 * row]);
    }
    log->poses = log->is_cumulative ? NULL : log->poses;
    return COGMAP_OK;
}

static cogmap_status take_compass(cm_raw_log *raw, cogmap_error *error)
{
    const int unit = motion_unit(raw, CM_COLUMN_COMPASS, CM_COMPASS_UNIT);
    const int sense = cm_meaning(&raw->conventions.reading, CM_COMPASS);
    if (!(raw->log.compass = CM_NEW(raw->arena, double, raw->log.count)))
        return CM_OUT_OF_MEMORY(error);
    for (size_t row = 0; row < raw->log.count; row++)
        if (!isfinite(raw->log.compass[row] =
                          cm_our_angle(raw->values[CM_COLUMN_COMPASS][row], unit, sense)))
            return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                           "%s: the compass in %s must be a finite number", raw->log.path,
                           cm_name_row(raw, row).text);
    return COGMAP_OK;
}

cogmap_status cm_interpret(cm_raw_log *raw, cogmap_error *error)
{
    cm_reading *reading = &raw->conventions.reading;
    double **values = raw->values;
    const bool is_odometry = raw->purpose == CM_LOG_ODOMETRY;
    const bool has_steps = values[CM_COLUMN_DX] && values[CM_COLUMN_DY] && values[CM_COLUMN_DYAW];
    raw->log.origin = CM_NO_ORIGIN;
    if (raw->conventions.estimated || raw->conventions.estimated_is_stated)
        raw->log.is_estimate = raw->conventions.estimated;
    if (is_odometry && reading->stated[CM_ODOMETRY_UNIT])
        reading->stated[CM_ANGLE_UNIT] = reading->stated[CM_ODOMETRY_UNIT];
    values[CM_COLUMN_DYAW] = has_steps ? values[CM_COLUMN_DYAW] : NULL;

    CM_TRY(order_rows(raw, error));
    if (raw->log.times && !reading->stated[CM_TIME_UNIT])
        check_time_unit(&raw->log, reading);
    if (raw->log.times && reading->stated[CM_TIME_UNIT] == CM_DAYS)
        CM_TRY(convert_days(raw, error));
    if (values[CM_COLUMN_X] && !(is_odometry && has_steps))
        CM_TRY(take_poses(raw, error));
    if (values[CM_COLUMN_COMPASS] && raw->purpose != CM_LOG_POSES)
        CM_TRY(take_compass(raw, error));
    if (is_odometry || (has_steps && raw->purpose != CM_LOG_POSES))
        CM_TRY(take_odometry(raw, error));
    raw->log.reading = *reading;
    return COGMAP_OK;
}
