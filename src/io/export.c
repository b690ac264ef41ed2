// Results, in other programs' formats.
#include <cogmap/files.h>

#include "io/json.h"
#include "io/npz.h"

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
