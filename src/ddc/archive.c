#include "ddc/archive.h"

#include <string.h>

static cm_section section_of(const cm_archive *archive, const char *part)
{
    return part ? cm_within(archive->file, part) : archive->file;
}

cogmap_status cm_copy_finite(cm_section file, const char *name, void *array, cogmap_type type,
                             size_t rows, size_t columns, cogmap_error *error)
{
    cm_entry entry = {.type = type, .count = rows * columns};
    CM_TRY(cm_get_tensor(file, name, &entry.data, type, CM_SHAPE(rows, columns), error));
    for (size_t i = 0; i < entry.count; i++)
        if (!isfinite(cm_entry_value(&entry, i)))
            return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: %s%s is not finite",
                           cm_container_name(file), file.prefix, name);
    if (entry.count)
        memcpy(array, entry.data, entry.count * cm_type_size(type));
    return COGMAP_OK;
}

void *cm_archive_array(cm_archive *archive, const char *part, const char *name, void *data,
                       cogmap_type type, size_t rows, size_t columns)
{
    if (archive->action == CM_SAVING) {
        cm_put_tensor(section_of(archive, part), name, data, type, CM_SHAPE(rows, columns));
        return data;
    }
    const bool is_loading = archive->action == CM_LOADING;
    if (archive->status != COGMAP_OK ||
        (is_loading && archive->is_optional && !cm_find_tensor(section_of(archive, part), name)))
        return data;
    data = cm_arena_alloc(archive->arena, cm_times(rows, columns), cm_type_size(type));
    archive->status = cm_arena_check(archive->arena, archive->error);
    if (is_loading && data)
        archive->status = cm_copy_finite(section_of(archive, part), name, data, type, rows, columns,
                                         archive->error);
    return data;
}

void cm_archive_count(cm_archive *archive, const char *part, const char *name, size_t *count,
                      size_t most)
{
    int64_t value = (int64_t)*count;
    if (archive->action == CM_SAVING)
        cm_put_integer(section_of(archive, part), name, value);
    if (cm_archive_has_loaded(archive) &&
        (!archive->is_optional || cm_find_text(section_of(archive, part), name)))
        archive->status = cm_get_integer(section_of(archive, part), name, 0, (int64_t)most, &value,
                                         archive->error);
    *count = archive->status == COGMAP_OK ? (size_t)value : 0;
}

void cm_archive_refuse(cm_archive *archive, const char *part)
{
    archive->status = CM_FAIL(archive->error, COGMAP_ERROR_FORMAT, "%s: %s is inconsistent",
                              cm_container_name(archive->file), part);
}
