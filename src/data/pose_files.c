// Writing poses for other programs.
#include <cogmap/files.h>

#include "data/dataset.h"
#include "data/log.h"
#include "io/seconds.h"

enum {
    BODY_FRAME,
    OPTICAL_FRAME
};

typedef struct {
    int frame;
    bool estimated;
} trajectory_params;

static const cm_option trajectory_rows[] = {
    CM_CHOICE_OPTION(
        trajectory_params, frame, "body", "body|optical",
        "The axes that a TUM trajectory's quaternions turn: x ahead and z up, or as in "
        "TUM's own files z ahead and y down."),
    CM_BOOL_OPTION(trajectory_params, estimated, true,
                   "Mark the file, so that it is never read back as ground truth."),
};
const cm_option_table cm_trajectory_options = CM_OPTION_TABLE("trajectory", trajectory_rows);

static cogmap_status write_tum(trajectory_params params, const char *path, const int64_t *times,
                               const double *poses, size_t count, cogmap_error *error)
{
    cm_arena arena = {0};
    cm_text lines = {.arena = &arena};
    for (size_t i = 0; i < count; i++) {
        const cm_pose pose = cm_pose_from(&poses[3 * i]);
        if (!isfinite(pose.x) || !isfinite(pose.y))
            continue;
        const double half_yaw = isfinite(pose.yaw) ? pose.yaw / 2 : 0;
        const double c = cos(half_yaw), s = sin(half_yaw);
        const double quaternions[][4] = {
            [BODY_FRAME] = {0, 0, s, c},
            [OPTICAL_FRAME] = {-(c + s) / 2, (c - s) / 2, (s - c) / 2, (c + s) / 2}};
        cm_text_printf(&lines, "%s %s %s %s", cm_format_seconds(times[i]).text,
                       cm_format_real(pose.x).text, cm_format_real(pose.y).text,
                       params.estimated ? CM_ESTIMATED_HEIGHT : "0");
        for (size_t part = 0; part < 4; part++)
            cm_text_printf(&lines, " %s", cm_format_real(quaternions[params.frame][part]).text);
        cm_text_printf(&lines, "\n");
    }
    return cm_file_write_text(path, &lines, error);
}

cogmap_status cogmap_file_write_tum(const char *path, const int64_t *times, const double *poses,
                                    size_t count, cogmap_error *error)
{
    CM_REQUIRE(path, error);
    CM_REQUIRE(times, error);
    CM_REQUIRE(poses, error);
    return write_tum((trajectory_params){BODY_FRAME, false}, path, times, poses, count, error);
}

cogmap_status cogmap_file_write_trajectory(const cogmap_config *config, const char *path,
                                           const int64_t *times, const double *poses, size_t count,
                                           cogmap_error *error)
{
    CM_REQUIRE(path, error);
    CM_REQUIRE(times, error);
    CM_REQUIRE(poses, error);
    trajectory_params params;
    cm_config_read(config, NULL, &cm_trajectory_options, &params);
    return write_tum(params, path, times, poses, count, error);
}

cogmap_status cogmap_dataset_save_poses(const cogmap_dataset *dataset, const char *path,
                                        cogmap_error *error)
{
    CM_REQUIRE(dataset, error);
    CM_REQUIRE(path, error);
    cm_arena arena = {0};
    cm_text table = {.arena = &arena};
    cm_text_printf(&table, "episode,t,x,y,yaw%s\n",
                   dataset->poses_are_estimated ? ",estimated" : "");
    for (size_t episode = 0; episode < dataset->episode_count; episode++) {
        const cm_range frames = cm_dataset_episode(dataset, episode);
        for (size_t i = frames.begin; i < frames.end; i++) {
            cm_text_printf(&table, "%zu,%s", episode, cm_format_seconds(dataset->times[i]).text);
            for (size_t axis = 0; axis < 3; axis++) {
                double value = dataset->poses ? dataset->poses[3 * i + axis] : NAN;
                if (axis == 2 && fabs(value) > 2 * CM_PI) // a reader might take it for degrees
                    value = cm_wrap_angle(value);
                cm_text_printf(&table, ",%s", isnan(value) ? "nan" : cm_format_real(value).text);
            }
            cm_text_printf(&table, dataset->poses_are_estimated ? ",1\n" : "\n");
        }
    }
    return cm_file_write_text(path, &table, error);
}
