// Reading a log from a file of either kind.
#include <cogmap/files.h>

#include "data/raw_log.h"
#include "io/cells.h"
#include "io/path.h"

cogmap_status cm_log_read_doubting(const char *path, const cm_conventions *conventions,
                                   cm_log_purpose purpose, cm_arena *arena, cm_log *log,
                                   cogmap_error *error)
{
    CM_SCRATCH(scratch);
    cm_raw_log raw = {.log.path = cm_arena_string(arena, path),
                      .conventions = *conventions,
                      .purpose = purpose,
                      .arena = arena,
                      .scratch = scratch};
    CM_TRY(cm_arena_check(arena, error));
    if (cm_path_has_extension(path, ".npy .npz")) {
        CM_OWNED cm_array_file *file = NULL;
        CM_TRY(cm_array_file_open(path, &file, error));
        CM_TRY(cm_raw_from_arrays(file, &raw, error));
    } else {
        cm_bytes text;
        CM_TRY(cm_file_read(path, CM_MAX_TABLE_BYTES, scratch, &text, error));
        CM_TRY(cm_raw_from_table(text, &raw, error));
    }
    CM_TRY(cm_interpret(&raw, error));
    *log = raw.log;
    return COGMAP_OK;
}

cogmap_status cm_log_read(const char *path, const cm_conventions *conventions,
                          cm_log_purpose purpose, cm_arena *arena, cm_log *log, cogmap_error *error)
{
    CM_TRY(cm_log_read_doubting(path, conventions, purpose, arena, log, error));
    return cm_refuse_doubts(&log->reading, path, COGMAP_ERROR_FORMAT, error);
}

// `rows` says where each goes, if they do not stay in their order.
static void add_rows(cogmap_result *result, const char *name, const void *values, cogmap_type type,
                     const size_t *rows, size_t rank, const size_t *shape)
{
    char *copy = values ? cm_result_array(result, name, type, rank, shape) : NULL;
    const size_t size = cm_type_size(type) * (rank == 2 ? shape[1] : 1);
    for (size_t i = 0; copy && i < shape[0]; i++)
        memcpy(copy + (rows ? rows[i] : i) * size, (const char *)values + i * size, size);
}

static cogmap_status read_into_result(const cogmap_config *config, const char *path,
                                      cm_log_purpose purpose, cogmap_result **destination,
                                      cogmap_error *error)
{
    CM_SCRATCH(arena);
    const cm_conventions conventions = cm_table_conventions(config);
    cm_log log;
    cogmap_result *result;
    CM_TRY(cm_log_read(path, &conventions, purpose, arena, &log, error));
    CM_TRY(cm_result_create(&result, error));
    // Poses go with the rows of other arrays, so they keep the file's order.
    const size_t *rows = purpose == CM_LOG_POSES ? log.rows : NULL;
    add_rows(result, "poses", log.poses, COGMAP_FLOAT64, rows, CM_SHAPE(log.count, 3));
    add_rows(result, "odometry", log.odometry, COGMAP_FLOAT64, rows, CM_SHAPE(log.count, 3));
    add_rows(result, "times", log.times, COGMAP_INT64, rows, CM_SHAPE(log.count));
    add_rows(result, "episodes", log.episodes, COGMAP_INT64, rows, CM_SHAPE(log.count));
    if (log.poses && log.is_estimate)
        cm_result_integer(result, "poses_are_estimated", 1);
    if (log.poses && cm_geodetic_is_known(log.origin)) {
        cm_result_real(result, "origin_latitude", log.origin.latitude);
        cm_result_real(result, "origin_longitude", log.origin.longitude);
    }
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
