#include "data/conventions.h"

#include <string.h>

#define CONVENTION(name, which, choices, help)                                                 \
    {                                                                                          \
        name, CM_OPTION_CHOICE, offsetof(cm_conventions, reading.stated[which]), "auto", 0, 0, \
            "auto|" choices, help                                                              \
    }

// What files and arrays in memory have in common.
#define PLANAR_OPTIONS                                                                            \
    CONVENTION("angle_unit", CM_ANGLE_UNIT, "radians|degrees",                                    \
               "Auto is a header's unit, or else radians."),                                      \
        CONVENTION("angles", CM_ANGLES, "counterclockwise|clockwise|bearing",                     \
                   "How yaw runs: from +x towards +y, from +x away from it, or from +y (north) "  \
                   "towards +x."),                                                                \
        CM_REAL_OPTION(cm_conventions, yaw_offset, 0, -360, 360,                                  \
                       "Degrees to add to yaw, once it runs counter-clockwise."),                 \
        CONVENTION("handedness", CM_HANDEDNESS, "right|left",                                     \
                   "Left mirrors the plan, by negating y and yaw: for Unity, Unreal or an "       \
                   "image's pixels."),                                                            \
        CONVENTION(                                                                               \
            "position", CM_POSITION, "plane|line|lon_lat|lat_lon",                                \
            "What x and y are: lengths; x alone, along a track; or degrees, in either order."),   \
        CM_REALS_OPTION(cm_conventions, origin, "[]", -360, 360,                                  \
                        "The [latitude, longitude] of x = y = 0. By default the first fix."),     \
        CM_TEXT_OPTION(                                                                           \
            cm_conventions, lost, "auto",                                                         \
            "The number that x and y both hold where the tracker lost its target, or none."),     \
        CM_BOOL_OPTION(cm_conventions, estimated, false,                                          \
                       "The poses are estimates, so nothing is scored against them. By default, " \
                       "if cogmap wrote them.")

static const cm_option table_rows[] = {
    CM_TEXT_OPTION(cm_conventions, x, "",
                   "The column of x (dx for odometry), by name or by number from 1; or an array's "
                   "name. By default it is found by the usual names."),
    CM_TEXT_OPTION(cm_conventions, y, "", "The same for y or dy; none for positions along a line."),
    CM_TEXT_OPTION(cm_conventions, yaw, "", "The same for yaw or dyaw; none ignores it."),
    CM_TEXT_OPTION(cm_conventions, t, "", "The same for time; none ignores it."),
    CM_TEXT_OPTION(cm_conventions, columns, "",
                   "Names for the columns from the left, in place of any header, with - for one to "
                   "ignore: t,-,x,y,z,qw,qx,qy,qz. A rotation matrix is r11 to r33."),
    CM_TEXT_OPTION(
        cm_conventions, body_part, "",
        "What the names of the columns to read begin with: head, for head.x and head.y."),
    CM_TEXT_OPTION(cm_conventions, subject, "",
                   "The vehicle, track or child frame whose rows to read, in a table of several."),
    CM_REAL_OPTION(cm_conventions, likelihood, 0.6, 0, 1,
                   "A position with a lower likelihood or score is not known."),
    CONVENTION("time_unit", CM_TIME_UNIT, "s|ms|us|ns|days",
               "Auto is the header's unit, or else seconds. Days are a spreadsheet's or MATLAB's."),
    CM_CHOICE_OPTION(cm_conventions, decimal_mark, "auto", "auto|point|comma",
                     "Settles numbers such as 1,234 where the rest of the table does not."),
    CM_TEXT_OPTION(cm_conventions, encoding, "",
                   "That of tables which are not UTF-8, as iconv names it: UTF-16 for a "
                   "spreadsheet's Unicode text."),
    CONVENTION("quaternion", CM_QUATERNION, "xyzw|wxyz",
               "The order of a quaternion's columns. Auto is the header's, or else xyzw."),
    CONVENTION("transform", CM_TRANSFORM, "camera_to_world|world_to_camera|rotation_to_camera",
               "What a position and a rotation are: the camera's pose; its inverse, as in COLMAP; "
               "or its position with the inverse rotation."),
    CONVENTION("up", CM_UP, "x|y|z|-x|-y|-z|fit",
               "The world's axis that points up; fit finds the plane of the motion. Auto is z."),
    CONVENTION("forward", CM_FORWARD, "x|y|z|-x|-y|-z",
               "The body's axis that points ahead: x on a robot, z on a camera, -z in OpenGL. Auto "
               "is z if the y axis points up or down, and else x."),
    PLANAR_OPTIONS,
};
const cm_option_table cm_table_options = CM_OPTION_TABLE("table", table_rows);

static const cm_option poses_rows[] = {
    PLANAR_OPTIONS,
    CM_BOOL_OPTION(cm_conventions, check, true,
                   "Refuse poses and odometry in memory that another reading fits far better."),
};
const cm_option_table cm_poses_options = CM_OPTION_TABLE("poses", poses_rows);

static const cm_option odometry_rows[] = {
    {"columns", CM_OPTION_TEXT, offsetof(cm_conventions, odometry_columns), "", 0, 0, NULL,
     "Names for an odometry table's columns, as for table.columns: t,dx,dy,dyaw or t,x,y,yaw."},
    CONVENTION("angle_unit", CM_ODOMETRY_UNIT, "radians|degrees",
               "Auto is a header's unit, or else that set for the poses, or else radians."),
    CONVENTION("compass_unit", CM_COMPASS_UNIT, "radians|degrees", "The same for the compass."),
    CM_REALS_OPTION(cm_conventions, scale, "[]", -1e9, 1e9,
                    "A factor for its lengths, such as 0.3048 for feet; or one each for dx, dy and "
                    "dyaw, such as [1,-1,-1] if it is left-handed."),
    CONVENTION("compass", CM_COMPASS, "counterclockwise|clockwise|bearing",
               "How the compass runs, as for table.angles."),
};
const cm_option_table cm_odometry_options = CM_OPTION_TABLE("odometry", odometry_rows);

static cm_conventions read_conventions(const cogmap_config *config, const cm_option_table *table)
{
    cm_conventions self = {.reading.group = table->group};
    cm_config_read(config, NULL, table, &self);
    cm_config_read(config, NULL, &cm_odometry_options, &self);
    // The first choice is the usual one. Rotations and axes wait for the file.
    for (cm_convention which = 0; which < CM_CONVENTIONS; which++)
        self.reading.guessed[which] = which != CM_FORWARD;
    self.reading.guessed[CM_UP] = CM_PLUS_Z;
    self.reading.guessed[CM_ODOMETRY_UNIT] = self.reading.guessed[CM_COMPASS_UNIT] =
        CM_MAX(self.reading.stated[CM_ANGLE_UNIT], CM_RADIANS);
    self.usual_angle_unit = self.reading.stated[CM_ANGLE_UNIT];
    self.reading.scale_is_stated = self.scale.count > 0;
    self.estimated_is_stated = cogmap_config_get(config, "table.estimated");
    return self;
}

cm_conventions cm_table_conventions(const cogmap_config *config)
{
    return read_conventions(config, &cm_table_options);
}

void cm_believe(cm_reading *reading)
{
    for (cm_convention which = 0; which < CM_CONVENTIONS; which++)
        reading->stated[which] = cm_meaning(reading, which);
}

cm_conventions cm_array_conventions(const cogmap_config *config)
{
    cm_conventions self = read_conventions(config, &cm_poses_options);
    const cm_conventions file = cm_table_conventions(config);
    cm_reading *reading = &self.reading;
    for (cm_convention which = 0; which < CM_CONVENTIONS; which++)
        if (file.reading.stated[which] || !self.check)
            reading->stated[which] = cm_meaning(reading, which);
    reading->scale_is_stated |= !self.check;
    if (strcmp(self.lost, "auto") == 0 && (strcmp(file.lost, "auto") != 0 || !self.check))
        strcpy(self.lost, "none");
    return self;
}

cm_conventions cm_plain_conventions(const cm_conventions *poses)
{
    cm_conventions self = cm_table_conventions(NULL);
    const int *stated = poses->reading.stated;
    memcpy(self.encoding, poses->encoding, sizeof self.encoding);
    memcpy(self.odometry_columns, poses->odometry_columns, sizeof self.odometry_columns);
    self.decimal_mark = poses->decimal_mark;
    self.usual_angle_unit = poses->usual_angle_unit;
    self.scale = poses->scale;
    strcpy(self.lost, "none");
    // No option could settle a doubt about these, and the poses will show a mistake.
    cm_believe(&self.reading);
    self.reading.group = cm_odometry_options.group;
    self.reading.stated[CM_QUATERNION] = self.reading.stated[CM_ANGLE_UNIT] = 0;
    self.reading.guessed[CM_ANGLE_UNIT] = CM_MAX(poses->usual_angle_unit, CM_RADIANS);
    const cm_convention shared[] = {CM_TIME_UNIT, CM_ODOMETRY_UNIT, CM_COMPASS_UNIT, CM_COMPASS};
    for (size_t i = 0; i < CM_COUNT(shared); i++)
        self.reading.stated[shared[i]] = stated[shared[i]];
    return self;
}

#define APPEND(text, ...) cm_format((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__)

void cm_doubt(cm_reading *reading, cm_convention which, int better, const char *cause, ...)
{
    char text[sizeof reading->causes];
    va_list arguments;
    va_start(arguments, cause);
    cm_vformat(text, sizeof text, cause, arguments);
    va_end(arguments);
    APPEND(reading->causes, "; %s", text);
    reading->advised[which] = better;
}

void cm_doubt_value(cm_reading *reading, const char *group, const char *name, const char *better,
                    const char *as_it_is, const char *cause)
{
    APPEND(reading->cure, " %s.%s=%s", group, name, better);
    if (as_it_is)
        APPEND(reading->keep, ", %s.%s to %s", group, name, as_it_is);
    if (cause)
        APPEND(reading->causes, "; %s", cause);
}

static void add_choice(cm_text *text, const char *group, cm_option row, const char *link,
                       int choice)
{
    cm_text_printf(text, " %s.%s%s", group, row.name, link);
    row.offset = 0;
    cm_options_format(&row, &choice, text);
}

cogmap_status cm_refuse_doubts(const cm_reading *reading, const char *source, cogmap_status status,
                               cogmap_error *error)
{
    if (!*reading->causes)
        return COGMAP_OK;
    CM_SCRATCH(arena);
    cm_text message = {.arena = arena}, keep = {.arena = arena};
    cm_text_printf(&message, "%s%s%s. Set", source, *source ? ": " : "", reading->causes + 2);
    for (cm_convention which = 0; which < CM_CONVENTIONS; which++) {
        const int better = reading->advised[which], guess = reading->guessed[which];
        const bool is_odometry = which >= CM_ODOMETRY_UNIT;
        const cm_option *row = is_odometry ? odometry_rows : table_rows;
        while (row->offset != offsetof(cm_conventions, reading.stated) + which * sizeof(int))
            row++;
        const char *group = is_odometry             ? "odometry"
                            : which == CM_TIME_UNIT ? "table"
                                                    : reading->group;
        if (better)
            add_choice(&message, group, *row, "=", better);
        if (better && better != guess) {
            cm_text_printf(&keep, ",");
            add_choice(&keep, group, *row, " to ", guess);
        }
    }
    cm_text_printf(&keep, "%s", reading->keep);
    CM_TRY(cm_arena_check(arena, error));
    return CM_FAIL(error, status, "%s%s%s%s", message.data, reading->cure,
                   keep.length ? "; or to keep what was guessed, set" : "",
                   keep.data + (keep.length > 0));
}
