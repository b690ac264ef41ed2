// Results and trajectories, in other programs' formats.
#include <cogmap/files.h>

#include "io/json.h"
#include "io/npz.h"
#include "io/seconds.h"

cogmap_status cogmap_result_save_json(const cogmap_result *result, const char *path,
                                      cogmap_error *error)
{
    CM_REQUIRE(result, error);
    CM_REQUIRE(path, error);
    CM_SCRATCH(arena);
    cm_bytes file;
    CM_TRY(cm_result_json(result, arena, &file, error));
    return cm_file_write(path, file.data, file.size, error);
}

cogmap_status cogmap_result_save_npz(const cogmap_result *result, const char *path,
                                     cogmap_error *error)
{
    CM_REQUIRE(result, error);
    CM_REQUIRE(path, error);
    CM_SCRATCH(arena);
    cm_bytes file;
    CM_TRY(cm_result_npz(result, arena, &file, error));
    return cm_file_write(path, file.data, file.size, error);
}

cogmap_status cogmap_file_write_tum(const char *path, const int64_t *times, const double *poses,
                                    size_t count, cogmap_error *error)
{
    CM_REQUIRE(path, error);
    CM_REQUIRE(times, error);
    CM_REQUIRE(poses, error);
    cm_arena arena = {0};
    cm_text lines = {.arena = &arena};
    for (size_t i = 0; i < count; i++) {
        const double *pose = &poses[3 * i];
        if (!isfinite(pose[0]) || !isfinite(pose[1]))
            continue;
        const double half_yaw = isfinite(pose[2]) ? pose[2] / 2 : 0;
        cm_text_printf(&lines, "%s %s %s 0 0 0 %s %s\n", cm_format_seconds(times[i]).text,
                       cm_format_real(pose[0]).text, cm_format_real(pose[1]).text,
                       cm_format_real(sin(half_yaw)).text, cm_format_real(cos(half_yaw)).text);
    }
    return cm_file_write_text(path, &lines, error);
}
