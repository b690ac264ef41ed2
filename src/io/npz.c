#include "io/npz.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>
#include <zip.h>

#include "core/text.h"
#include "io/npy.h"

enum {
    MAX_MEMBERS = 1000,
    FIRST_OF_JANUARY_1980 = 1 << 5 | 1 // a fixed date, so that equal results give equal files
};

static cogmap_status refuse(zip_error_t *cause, cogmap_error *error)
{
    if (zip_error_code_zip(cause) == ZIP_ER_MEMORY)
        return CM_OUT_OF_MEMORY(error);
    return CM_FAIL(error, COGMAP_ERROR_FORMAT, "is not a usable .npz file: %s",
                   zip_error_strerror(cause));
}

// The archive takes the source, which may be NULL if memory ran out.
static cogmap_status open_source(zip_source_t *source, int flags, zip_t **archive,
                                 cogmap_error *error)
{
    if (!source)
        return CM_OUT_OF_MEMORY(error);
    zip_error_t cause;
    zip_error_init(&cause);
    *archive = zip_open_from_source(source, flags, &cause);
    const cogmap_status status = *archive ? COGMAP_OK : refuse(&cause, error);
    if (!*archive)
        zip_source_free(source);
    zip_error_fini(&cause);
    return status;
}

static zip_source_t *source_of(const cm_file *file)
{
    const int descriptor = fcntl(file->descriptor, F_DUPFD_CLOEXEC, 0);
    if (descriptor < 0)
        return NULL;
    FILE *stream = fdopen(descriptor, "rb");
    zip_source_t *source = stream ? zip_source_filep_create(stream, 0, -1, NULL) : NULL;
    if (!source)
        (void)(stream ? fclose(stream) : close(descriptor));
    return source;
}

static void discard(void *object)
{
    zip_discard(((cm_archive *)object)->zip);
}

cogmap_status cm_archive_open(const cm_file *file, cm_archive **archive, cogmap_error *error)
{
    CM_OWNED cm_archive *self = cm_object_create(sizeof *self, discard);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    zip_source_t *source = source_of(file);
    if (!source && errno != ENOMEM)
        return CM_FAIL(error, COGMAP_ERROR_FILE, "cannot be opened: %s", strerror(errno));
    CM_TRY(open_source(source, ZIP_RDONLY, &self->zip, error));
    self->count = (size_t)zip_get_num_entries(self->zip, 0);
    if (self->count > MAX_MEMBERS)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "holds more than the limit of %d arrays",
                       MAX_MEMBERS);
    cm_arena *arena = &self->object.arena;
    self->members = CM_NEW(arena, cm_zip_member, self->count);
    for (size_t i = 0; self->members && i < self->count; i++) {
        zip_stat_t facts;
        if (zip_stat_index(self->zip, i, 0, &facts) != 0)
            return refuse(zip_get_error(self->zip), error);
        self->members[i] = (cm_zip_member){cm_arena_string(arena, facts.name), facts.size};
    }
    CM_TRY(cm_arena_check(arena, error));
    *archive = cm_retain(self);
    return COGMAP_OK;
}

static cogmap_status read_member(zip_file_t *file, uint8_t *bytes, size_t size, cogmap_error *error)
{
    for (size_t done = 0; done < size;) {
        // libzip hands zlib a 32-bit length.
        const zip_int64_t got = zip_fread(file, bytes + done, CM_MIN(size - done, (size_t)1 << 30));
        if (got < 0)
            return refuse(zip_file_get_error(file), error);
        if (got == 0)
            return CM_FAIL(error, COGMAP_ERROR_FORMAT, "is damaged: an array is cut short");
        done += (size_t)got;
    }
    // The checksum is checked only by a read that finds the end.
    uint8_t beyond;
    return zip_fread(file, &beyond, 1) < 0 ? refuse(zip_file_get_error(file), error) : COGMAP_OK;
}

cogmap_status cm_archive_unpack(const cm_archive *archive, size_t member, uint8_t *bytes,
                                size_t size, cogmap_error *error)
{
    zip_file_t *file = zip_fopen_index(archive->zip, member, 0);
    if (!file)
        return refuse(zip_get_error(archive->zip), error);
    const cogmap_status status = read_member(file, bytes, size, error);
    zip_fclose(file);
    return status;
}

static cogmap_status add_array(zip_t *archive, const cm_entry *array, cm_arena *arena,
                               cogmap_error *error)
{
    const cm_npy_header header = cm_npy_header_of(array->type, array->rank, array->shape);
    zip_buffer_fragment_t pieces[] = {
        {cm_arena_copy(arena, header.bytes, header.size, 1), header.size},
        {array->data, array->count * cm_type_size(array->type)}};
    const char *name = cm_arena_printf(arena, "%s.npy", array->name);
    CM_TRY(cm_arena_check(arena, error));

    zip_source_t *source = zip_source_buffer_fragment(archive, pieces, array->count ? 2 : 1, 0);
    const zip_int64_t index = source ? zip_file_add(archive, name, source, 0) : -1;
    if (index < 0)
        zip_source_free(source);
    if (index < 0 || zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_STORE, 0) != 0 ||
        zip_file_set_dostime(archive, (zip_uint64_t)index, 0, FIRST_OF_JANUARY_1980, 0) != 0)
        return refuse(zip_get_error(archive), error);
    return COGMAP_OK;
}

static cogmap_status copy_out(zip_source_t *source, cm_arena *arena, cm_bytes *npz,
                              cogmap_error *error)
{
    zip_stat_t facts;
    if (zip_source_stat(source, &facts) != 0 || zip_source_open(source) != 0)
        return refuse(zip_source_error(source), error);
    uint8_t *bytes = CM_NEW(arena, uint8_t, facts.size);
    const bool is_whole =
        bytes && zip_source_read(source, bytes, facts.size) == (zip_int64_t)facts.size;
    zip_source_close(source);
    *npz = (cm_bytes){bytes, facts.size};
    return is_whole ? COGMAP_OK : CM_OUT_OF_MEMORY(error);
}

cogmap_status cm_result_npz(const cogmap_result *result, cm_arena *arena, cm_bytes *npz,
                            cogmap_error *error)
{
    zip_source_t *source = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_t *archive;
    CM_TRY(open_source(source, ZIP_TRUNCATE, &archive, error));
    zip_source_keep(source);
    cogmap_status status = COGMAP_OK;
    for (size_t i = 0; i < result->count && status == COGMAP_OK; i++)
        if (result->entries[i].rank > 0)
            status = add_array(archive, &result->entries[i], arena, error);

    // libzip would delete an archive with no members, rather than write it.
    static const uint8_t empty[22] = {'P', 'K', 5, 6};
    *npz = (cm_bytes){empty, sizeof empty};
    if (status != COGMAP_OK || zip_get_num_entries(archive, 0) == 0) {
        zip_discard(archive);
    } else if (zip_close(archive) != 0) {
        status = refuse(zip_get_error(archive), error);
        zip_discard(archive);
    } else {
        status = copy_out(source, arena, npz, error);
    }
    zip_source_free(source);
    return status;
}
