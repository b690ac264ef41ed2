// Stands in for image.c, npz.c and cells.c in a build without their libraries.
#include "io/cells.h"
#include "io/image.h"
#include "io/npz.h"

#define UNSUPPORTED(what, error)                                                              \
    CM_FAIL(error, COGMAP_ERROR_UNSUPPORTED, "this build cannot handle %s; build it with %s", \
            what, "-Dcodecs=enabled")

cogmap_status cm_image_read(cm_image_reader *reader, const char *path, size_t height, size_t width,
                            cm_decoded_image *image, cogmap_error *error)
{
    (void)reader, (void)height, (void)width, (void)image;
    return cm_error_at(error, UNSUPPORTED("images", error), "%s", path);
}

void cm_image_reader_free(cm_image_reader *reader)
{
    (void)reader;
}

cogmap_status cm_png_encode(const uint8_t *rgb, size_t height, size_t width, cm_arena *arena,
                            cm_bytes *png, cogmap_error *error)
{
    (void)rgb, (void)height, (void)width, (void)arena, (void)png;
    return UNSUPPORTED("images", error);
}

cogmap_status cm_archive_open(const cm_file *file, cm_archive **archive, cogmap_error *error)
{
    (void)file, (void)archive;
    return UNSUPPORTED(".npz files", error);
}

cogmap_status cm_archive_unpack(const cm_archive *archive, size_t member, uint8_t *bytes,
                                size_t size, cogmap_error *error)
{
    (void)archive, (void)member, (void)bytes, (void)size;
    return UNSUPPORTED(".npz files", error);
}

cogmap_status cm_result_npz(const cogmap_result *result, cm_arena *arena, cm_bytes *npz,
                            cogmap_error *error)
{
    (void)result, (void)arena, (void)npz;
    return UNSUPPORTED(".npz files", error);
}

cogmap_status cm_cells_split(const char *path, cm_bytes text, char separator, cm_arena *arena,
                             cm_cells *cells, cogmap_error *error)
{
    (void)text, (void)separator, (void)arena, (void)cells;
    return cm_error_at(error, UNSUPPORTED("tables", error), "%s", path);
}
