// Reading a log from a file of either kind.
#include <cogmap/files.h>

#include "data/log.h"
#include "io/cells.h"
#include "io/path.h"

cogmap_status cm_log_read(const char *path, const cm_table_params *params, cm_log_purpose purpose,
                          cm_arena *arena, cm_log *log, cogmap_error *error)
{
    if (cm_path_has_extension(path, ".npy .npz")) {
        CM_OWNED cm_array_file *file = NULL;
        CM_TRY(cm_array_file_open(path, &file, error));
        return cm_log_from_arrays(file, params, purpose, arena, log, error);
    }
    CM_SCRATCH(scratch);
    cm_bytes text;
    CM_TRY(cm_file_read(path, CM_MAX_TABLE_BYTES, scratch, &text, error));
    return cm_log_from_table(path, text, params, purpose, arena, log, error);
}

static cogmap_status read_into_result(const cogmap_config *config, const char *path,
                                      cm_log_purpose purpose, cogmap_result **destination,
                                      cogmap_error *error)
{
    cm_table_params params;
    cogmap_result *result;
    cm_config_read(config, NULL, &cm_table_options, &params);
    CM_SCRATCH(arena);
    cm_log log;
    CM_TRY(cm_log_read(path, &params, purpose, arena, &log, error));
    CM_TRY(cm_result_create(&result, error));
    const bool is_poses = purpose == CM_LOG_POSES;
    cm_result_copy(result, is_poses ? "poses" : "odometry", is_poses ? log.poses : log.odometry,
                   COGMAP_FLOAT64, CM_SHAPE(log.count, 3));
    if (log.times)
        cm_result_copy(result, "times", log.times, COGMAP_INT64, CM_SHAPE(log.count));
    if (log.episodes)
        cm_result_copy(result, "episodes", log.episodes, COGMAP_INT64, CM_SHAPE(log.count));
    return cm_result_finish(result, COGMAP_OK, destination, error);
}

cogmap_status cogmap_file_read_poses(const cogmap_config *config, const char *path,
                                     cogmap_result **poses, cogmap_error *error)
{
    CM_REQUIRE(path, error);
    CM_REQUIRE(poses, error);
    return read_into_result(config, path, CM_LOG_POSES, poses, error);
}

cogmap_status cogmap_file_read_odometry(const cogmap_config *config, const char *path,
                                        cogmap_result **odometry, cogmap_error *error)
{
    CM_REQUIRE(path, error);
    CM_REQUIRE(odometry, error);
    return read_into_result(config, path, CM_LOG_ODOMETRY, odometry, error);
}
