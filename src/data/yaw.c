// A column of angles as yaw, and whether it agrees with the way that the body went.
#include "data/raw_log.h"
#include "data/travel.h"

static double yaw_as(const cm_raw_log *raw, size_t row, int unit, int sense)
{
    const double yaw = cm_our_angle(raw->values[CM_COLUMN_YAW][row], unit, sense);
    const double offset = raw->conventions.yaw_offset;
    return offset != 0 ? cm_wrap_angle(yaw + offset * CM_DEGREE) : yaw;
}

static cm_travel travel_as(const cm_raw_log *raw, const cm_path_sample *sample, int unit, int sense)
{
    for (size_t i = 0, row = 0; i < sample->count; i++, row += sample->stride) {
        const double yaw = yaw_as(raw, row, unit, sense), c = cos(yaw), s = sin(yaw);
        sample->poses[i] =
            (cm_pose3){{{raw->values[CM_COLUMN_X][row], raw->values[CM_COLUMN_Y][row], 0}},
                       {{{c, s, 0}}, {{-s, c, 0}}, {{0, 0, 1}}}};
    }
    return cm_measure_travel(sample);
}

// Where the reversed angles start from, to the nearest quarter turn, tells a bearing.
static void doubt_sense(cm_raw_log *raw, int sense, cm_travel travel)
{
    cm_reading *reading = &raw->conventions.reading;
    const long quarters = lround(atan2(travel.direction.v[1], travel.direction.v[0]) / (CM_PI / 2));
    const bool is_bearing = sense == CM_CLOCKWISE && quarters == 1;
    cm_doubt(reading, CM_ANGLES, is_bearing ? CM_BEARING : sense,
             "yaw turns against the path, and follows it as %s",
             is_bearing ? "a bearing, clockwise from +y" : "an angle that runs the other way");
    if (quarters && !is_bearing) {
        raw->conventions.yaw_offset =
            remainder(raw->conventions.yaw_offset + 90 * (double)quarters, 360);
        cm_doubt_value(reading, reading->group, "yaw_offset",
                       cm_format_real(raw->conventions.yaw_offset).text, NULL, NULL);
    }
}

static cogmap_status check(cm_raw_log *raw, cogmap_error *error)
{
    cm_reading *reading = &raw->conventions.reading;
    const int unit = cm_meaning(reading, CM_ANGLE_UNIT), sense = cm_meaning(reading, CM_ANGLES);
    const int units[] = {unit,
                         reading->stated[CM_ANGLE_UNIT] ? unit : CM_RADIANS + CM_DEGREES - unit};
    const int senses[] = {sense, sense == CM_COUNTERCLOCKWISE ? CM_CLOCKWISE : CM_COUNTERCLOCKWISE};
    cm_path_sample sample;
    CM_TRY(cm_path_sample_create(&raw->log, raw->scratch, &sample, error));

    // An angle over a turn is taken for degrees, unless the path shows radians that run on.
    const size_t row = cm_first_over_a_turn(raw->values[CM_COLUMN_YAW], raw->log.count);
    const bool is_large = unit == CM_RADIANS && row < raw->log.count;
    int best_unit = units[is_large], best_sense = sense;
    cm_travel best = travel_as(raw, &sample, best_unit, sense);
    for (size_t i = 1; i < 4; i++) {
        const int other_unit = units[(i / 2) ^ is_large];
        if ((i / 2 && units[0] == units[1]) || (i % 2 && reading->stated[CM_ANGLES]))
            continue;
        const cm_travel travel = travel_as(raw, &sample, other_unit, senses[i % 2]);
        if (cm_fits_far_better(travel, best))
            best = travel, best_unit = other_unit, best_sense = senses[i % 2];
    }
    if (best_unit != unit && is_large)
        cm_doubt(reading, CM_ANGLE_UNIT, best_unit,
                 "yaw is %g in %s, which may be degrees, or radians that run on",
                 raw->values[CM_COLUMN_YAW][row], cm_name_row(raw, row).text);
    else if (best_unit != unit)
        cm_doubt(reading, CM_ANGLE_UNIT, best_unit, "yaw follows the path only in another unit");
    if (best_sense != sense)
        doubt_sense(raw, best_sense, best);
    return COGMAP_OK;
}

cogmap_status cm_interpret_yaw(cm_raw_log *raw, cogmap_error *error)
{
    cm_reading *reading = &raw->conventions.reading;
    if (!reading->stated[CM_ANGLE_UNIT])
        reading->stated[CM_ANGLE_UNIT] = raw->units[CM_COLUMN_YAW];
    CM_TRY(check(raw, error));
    const int unit = cm_meaning(reading, CM_ANGLE_UNIT), sense = cm_meaning(reading, CM_ANGLES);
    for (size_t row = 0; row < raw->log.count; row++)
        raw->values[CM_COLUMN_YAW][row] = yaw_as(raw, row, unit, sense);
    return COGMAP_OK;
}
