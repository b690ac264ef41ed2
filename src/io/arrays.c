#include "io/arrays.h"

#include <cogmap/files.h>

#include "io/path.h"
#include "io/words.h"

static void destroy(void *object)
{
    const cm_array_file *self = object;
    cm_release(self->archive);
    cm_release(self->file);
}

static cogmap_status list_npy(cm_array_file *self, cm_bytes start, cogmap_error *error)
{
    if (!(self->arrays = CM_NEW(&self->object.arena, cm_stored_array, 1)))
        return CM_OUT_OF_MEMORY(error);
    cm_stored_array *stored = &self->arrays[self->count++];
    stored->name = "array";
    CM_TRY(cm_npy_read_layout(start, self->file->size, &stored->layout, error));
    if (!stored->layout.kind)
        return CM_FAIL(
            error, COGMAP_ERROR_FORMAT,
            "holds no plain real numbers; convert it with .astype(float) and save it again");
    return COGMAP_OK;
}

// Other members, such as texts and pickles, are passed over.
static cogmap_status list_npz(cm_array_file *self, uint8_t *start, cogmap_error *error)
{
    CM_TRY(cm_archive_open(self->file, &self->archive, error));
    const cm_archive *archive = self->archive;
    if (!(self->arrays = CM_NEW(&self->object.arena, cm_stored_array, archive->count)))
        return CM_OUT_OF_MEMORY(error);
    uint64_t room = CM_MAX_UNPACKED_BYTES;
    for (size_t i = 0; i < archive->count; i++) {
        const cm_zip_member *member = &archive->members[i];
        if (!cm_path_has_extension(member->name, ".npy"))
            continue;
        if (member->size > room)
            return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                           "unpacks to more than the limit of %d GiB; save the frames as .npy",
                           (int)(CM_MAX_UNPACKED_BYTES >> 30));
        room -= member->size;
        *strrchr(member->name, '.') = '\0';
        cm_stored_array stored = {.name = member->name, .member = i, .size = member->size};
        const cm_bytes header = {start, CM_MIN(member->size, CM_NPY_MAX_HEADER)};
        CM_TRY(cm_archive_unpack(archive, i, start, header.size, error));
        CM_TRY(cm_error_at(error, cm_npy_read_layout(header, member->size, &stored.layout, error),
                           "%.80s", stored.name));
        if (stored.layout.kind)
            self->arrays[self->count++] = stored;
    }
    return COGMAP_OK;
}

cogmap_status cm_array_file_open(const char *path, cm_array_file **file, cogmap_error *error)
{
    CM_SCRATCH(scratch);
    CM_OWNED cm_array_file *self = cm_object_create(sizeof *self, destroy);
    uint8_t *buffer = CM_NEW(scratch, uint8_t, CM_NPY_MAX_HEADER);
    if (!self || !buffer)
        return CM_OUT_OF_MEMORY(error);
    CM_TRY(cm_file_open(path, &self->file, error));
    self->path = self->file->path;
    const cm_bytes start = {buffer, CM_MIN(self->file->size, CM_NPY_MAX_HEADER)};
    CM_TRY(cm_file_read_at(self->file, 0, buffer, start.size, error));
    const cogmap_status status =
        cm_starts_with(start, "PK") ? list_npz(self, buffer, error) : list_npy(self, start, error);
    CM_TRY(cm_error_at(error, status, "%s", path));
    *file = cm_retain(self);
    return COGMAP_OK;
}

const cm_stored_array *cm_array_file_find(const cm_array_file *file, const char *names)
{
    const cm_stored_array *found = NULL;
    size_t earliest = CM_UNLISTED;
    for (const cm_stored_array *array = file->arrays; array < file->arrays + file->count; array++) {
        const size_t position = cm_word_position(names, array->name, strlen(array->name));
        if (position < earliest)
            earliest = position, found = array;
    }
    return found;
}

// The bytes of the array's own .npy file.
static cogmap_status unpack(const cm_array_file *file, const cm_stored_array *stored,
                            cm_mapping **npy, cogmap_error *error)
{
    if (!file->archive)
        return cm_file_snapshot(NULL, file->file, npy, error);
    CM_TRY(cm_scratch_create(stored->size, npy, error));
    return cm_error_at(
        error, cm_archive_unpack(file->archive, stored->member, (*npy)->data, stored->size, error),
        "%s", file->path);
}

cogmap_status cm_array_file_read(const cm_array_file *file, const cm_stored_array *stored,
                                 cm_entry *array, cm_mapping **storage, cogmap_error *error)
{
    const cm_npy_layout *layout = &stored->layout;
    CM_OWNED cm_mapping *npy = NULL;
    CM_TRY(unpack(file, stored, &npy, error));
    *array = layout->array;
    array->name = stored->name;
    if (cm_npy_is_native(layout)) {
        array->data = npy->data + layout->data_offset;
        *storage = cm_retain(npy);
        return COGMAP_OK;
    }
    cm_mapping *converted;
    CM_TRY(cm_scratch_create(cm_times(array->count, cm_type_size(array->type)), &converted, error));
    array->data = converted->data;
    const cogmap_status status =
        cm_error_at(error, cm_npy_convert(layout, npy->data, array->data, error), "%s", file->path);
    return CM_DELIVER(status, converted, storage);
}

cogmap_status cogmap_file_read_arrays(const char *path, cogmap_result **arrays, cogmap_error *error)
{
    CM_REQUIRE(path, error);
    CM_REQUIRE(arrays, error);
    CM_OWNED cm_array_file *file = NULL;
    CM_OWNED cogmap_result *result = NULL;
    CM_TRY(cm_array_file_open(path, &file, error));
    CM_TRY(cm_result_create(&result, error));
    for (size_t i = 0; i < file->count; i++) {
        cm_entry array = {0};
        CM_OWNED cm_mapping *storage = NULL;
        CM_TRY(cm_array_file_read(file, &file->arrays[i], &array, &storage, error));
        cm_result_view(result, storage, array.name, array.data, array.type, array.rank,
                       array.shape);
    }
    return cm_result_finish(cm_retain(result), COGMAP_OK, arrays, error);
}
