#include "data/conventions.h"

static const cm_option table_rows[] = {
    CM_TEXT_OPTION(cm_table_params, x, "",
                   "The column of x (dx for odometry), by name or by number from 1; or an array's "
                   "name. By default it is found by the usual names."),
    CM_TEXT_OPTION(cm_table_params, y, "", "The same for y or dy."),
    CM_TEXT_OPTION(cm_table_params, yaw, "", "The same for yaw or dyaw; none ignores it."),
    CM_TEXT_OPTION(cm_table_params, t, "", "The same for time; none ignores it."),
    CM_CHOICE_OPTION(cm_table_params, angle_unit, "auto", "auto|radians|degrees",
                     "Auto is the header's unit, or else radians if no angle exceeds a turn."),
    CM_CHOICE_OPTION(cm_table_params, time_unit, "auto", "auto|s|ms|us|ns",
                     "Auto is the header's unit, or else seconds."),
    CM_CHOICE_OPTION(cm_table_params, decimal_mark, "auto", "auto|point|comma",
                     "Settles numbers such as 1,234 where the rest of the table does not."),
    CM_TEXT_OPTION(cm_table_params, encoding, "",
                   "That of tables which are not UTF-8, as iconv names it: UTF-16 for a "
                   "spreadsheet's Unicode text."),
    CM_CHOICE_OPTION(cm_table_params, forward, "auto", "auto|x|z",
                     "The axis of a quaternion's frame that points ahead: x on a robot, z on a "
                     "camera. Auto is z if the y axis points up or down."),
};
const cm_option_table cm_table_options = CM_OPTION_TABLE("table", table_rows);

size_t cm_to_radians(double *angles, size_t count, size_t stride, int unit)
{
    const double rounded_turn = 6.3;
    for (size_t i = 0; i < count; i++) {
        double *angle = &angles[i * stride];
        if (unit == CM_DEGREES)
            *angle = remainder(*angle, 360) * (CM_PI / 180);
        else if (unit == CM_UNSTATED && fabs(*angle) > rounded_turn)
            return i;
    }
    return count;
}
