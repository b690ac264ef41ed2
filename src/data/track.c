#include "data/track.h"

#include <cogmap/files.h>

#include "io/cells.h"
#include "io/path.h"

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

cogmap_status cm_track_read(const char *path, const cm_table_params *params,
                            cm_track_purpose purpose, cm_arena *arena, cm_track *track,
                            cogmap_error *error)
{
    if (cm_path_has_extension(path, ".npy .npz")) {
        cm_array_file *file;
        CM_TRY(cm_array_file_open(path, &file, error));
        const cogmap_status status =
            cm_track_from_arrays(file, params, purpose, arena, track, error);
        cm_release(file);
        return status;
    }
    cm_arena scratch = {0};
    cm_bytes text;
    cogmap_status status = cm_file_read(path, CM_MAX_TABLE_BYTES, &scratch, &text, error);
    if (status == COGMAP_OK)
        status = cm_track_from_table(path, text, params, purpose, arena, track, error);
    cm_arena_free(&scratch);
    return status;
}

static cogmap_status read_into_result(const cogmap_config *config, const char *path,
                                      cm_track_purpose purpose, cogmap_result **destination,
                                      cogmap_error *error)
{
    cm_table_params params;
    cogmap_result *result;
    cm_config_read(config, NULL, &cm_table_options, &params);
    CM_TRY(cm_result_create(&result, error));
    cm_arena arena = {0};
    cm_track track;
    const cogmap_status status = cm_track_read(path, &params, purpose, &arena, &track, error);
    if (status == COGMAP_OK) {
        const bool is_poses = purpose == CM_TRACK_POSES;
        cm_result_copy(result, is_poses ? "poses" : "odometry",
                       is_poses ? track.poses : track.odometry, COGMAP_FLOAT64,
                       CM_SHAPE(track.count, 3));
        if (track.times)
            cm_result_copy(result, "times", track.times, COGMAP_INT64, CM_SHAPE(track.count));
        if (track.episodes)
            cm_result_copy(result, "episodes", track.episodes, COGMAP_INT64, CM_SHAPE(track.count));
    }
    cm_arena_free(&arena);
    return cm_result_finish(result, status, destination, error);
}

cogmap_status cogmap_file_read_poses(const cogmap_config *config, const char *path,
                                     cogmap_result **poses, cogmap_error *error)
{
    CM_REQUIRE(path, error);
    CM_REQUIRE(poses, error);
    return read_into_result(config, path, CM_TRACK_POSES, poses, error);
}

cogmap_status cogmap_file_read_odometry(const cogmap_config *config, const char *path,
                                        cogmap_result **odometry, cogmap_error *error)
{
    CM_REQUIRE(path, error);
    CM_REQUIRE(odometry, error);
    return read_into_result(config, path, CM_TRACK_ODOMETRY, odometry, error);
}
