// Reading files, and space for what may not fit in memory.
#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/resources.h"
#include "io/inputs.h"

enum {
    BYTES_AT_ONCE = 64 << 20 // between two looks at whether to cancel
};

void cm_file_error(const char *path, const char *action, int number, cogmap_error *error)
{
    cm_error_set(error, COGMAP_ERROR_FILE, "%.700s: cannot %s: %s", path, action, strerror(number));
}

static cogmap_status open_to_read(const char *path, int flags, int *descriptor, struct stat *facts,
                                  cogmap_error *error)
{
    *descriptor = open(path, O_RDONLY | O_CLOEXEC | flags);
    if (*descriptor < 0)
        return CM_FILE_FAIL(path, "read", errno, error);
    const int failure = fstat(*descriptor, facts) != 0 ? errno : S_ISDIR(facts->st_mode) * EISDIR;
    const cogmap_status status =
        failure ? CM_FILE_FAIL(path, "read", failure, error) : cm_note_input(facts, error);
    if (status != COGMAP_OK)
        close(*descriptor), *descriptor = -1;
    return status;
}

cogmap_status cm_file_open(const char *path, int *descriptor, size_t *size, cogmap_error *error)
{
    struct stat facts;
    CM_TRY(open_to_read(path, O_NONBLOCK, descriptor, &facts, error)); // wait for no pipe
    *size = (size_t)facts.st_size;
    if (S_ISREG(facts.st_mode))
        return COGMAP_OK;
    close(*descriptor), *descriptor = -1;
    return CM_FAIL(error, COGMAP_ERROR_FILE, "%s: is a pipe or a device; save it to a file first",
                   path);
}

// A pipe has no size, and a file may grow, so `expected` only sizes the first buffer.
static cogmap_status read_to_end(int descriptor, const char *path, size_t expected, size_t limit,
                                 cm_arena *arena, cm_bytes *contents, cogmap_error *error)
{
    uint8_t *data = NULL;
    size_t size = 0, capacity = 0;
    while (CM_MAX(size, expected) <= limit) {
        if (!CM_RESERVE(arena, data, capacity, CM_MAX(size, expected) + 2))
            return CM_OUT_OF_MEMORY(error);
        const ssize_t got = read(descriptor, data + size, capacity - size - 1);
        if (got == 0) {
            *contents = (cm_bytes){data, size};
            return COGMAP_OK;
        }
        if (got < 0 && errno != EINTR)
            return CM_FILE_FAIL(path, "read", errno, error);
        size += (size_t)CM_MAX(got, 0);
    }
    return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                   "%s: is over the limit of %zu MiB for this kind of file", path, limit >> 20);
}

cogmap_status cm_file_read(const char *path, size_t limit, cm_arena *arena, cm_bytes *contents,
                           cogmap_error *error)
{
    int descriptor;
    struct stat facts;
    CM_TRY(open_to_read(path, 0, &descriptor, &facts, error));
    const cogmap_status status =
        read_to_end(descriptor, path, (size_t)facts.st_size, limit, arena, contents, error);
    close(descriptor);
    return status;
}

cogmap_status cm_file_peek(const char *path, size_t limit, cm_arena *arena, cm_bytes *contents,
                           cogmap_error *error)
{
    cm_inputs *inputs = cm_thread.inputs;
    cm_thread.inputs = NULL;
    const cogmap_status status = cm_file_read(path, limit, arena, contents, error);
    cm_thread.inputs = inputs;
    return status;
}

static void unmap(void *object)
{
    const cm_mapping *mapping = object;
    if (mapping->is_mapped)
        munmap(mapping->data, mapping->size);
}

static cogmap_status map(int descriptor, const char *path, size_t size, int protection,
                         cm_mapping **mapping, cogmap_error *error)
{
    cm_mapping *self = cm_object_create(sizeof *self, unmap);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->data = mmap(NULL, size, protection, MAP_SHARED, descriptor, 0);
    self->size = size;
    self->is_mapped = self->data != MAP_FAILED;
    const cogmap_status status =
        self->is_mapped ? COGMAP_OK : CM_FILE_FAIL(path, "map into memory", errno, error);
    return CM_DELIVER(status, self, mapping);
}

static cogmap_status allocate(size_t size, cm_mapping **mapping, cogmap_error *error)
{
    cm_mapping *self = cm_object_create(sizeof *self, NULL);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->data = CM_NEW(&self->object.arena, uint8_t, size);
    self->size = size;
    const cogmap_status status = cm_arena_check(&self->object.arena, error);
    return CM_DELIVER(status, self, mapping);
}

static cogmap_status fill(const cogmap_context *context, int descriptor, const char *path,
                          const cm_mapping *space, cogmap_error *error)
{
    // Faults on small pages would take longer than the copying.
    const size_t skipped = -(uintptr_t)space->data % (2 << 20);
    if (space->size > skipped + (4 << 20))
        madvise(space->data + skipped, space->size - skipped, MADV_HUGEPAGE);
    for (size_t done = 0; done < space->size;) {
        if (context)
            CM_TRY(cm_check_cancelled(context, error));
        const ssize_t got =
            read(descriptor, space->data + done, CM_MIN(space->size - done, BYTES_AT_ONCE));
        if (got == 0)
            return CM_FAIL(error, COGMAP_ERROR_FILE, "%s: changed while it was being read", path);
        if (got < 0 && errno != EINTR)
            return CM_FILE_FAIL(path, "read", errno, error);
        done += (size_t)CM_MAX(got, 0);
    }
    return COGMAP_OK;
}

// A mapped file that is rewritten in place, as cp does it, changes under its reader or kills it.
cogmap_status cm_file_load(const cogmap_context *context, const char *path, cm_mapping **mapping,
                           cogmap_error *error)
{
    int descriptor;
    size_t size;
    CM_TRY(cm_file_open(path, &descriptor, &size, error));
    const bool fits = size <= BYTES_AT_ONCE || size <= cm_spare_memory() / 4;
    cm_mapping *self = NULL;
    cogmap_status status =
        fits ? allocate(size, &self, error) : map(descriptor, path, size, PROT_READ, &self, error);
    if (fits && status == COGMAP_OK)
        status = fill(context, descriptor, path, self, error);
    close(descriptor);
    return CM_DELIVER(status, self, mapping);
}

static cogmap_status map_scratch_file(size_t size, cm_mapping **mapping, cogmap_error *error)
{
    // /tmp is often held in memory.
    const char *chosen = getenv("TMPDIR"), *folder = chosen && *chosen ? chosen : "/var/tmp";
    char path[PATH_MAX], action[96];
    cm_format(path, sizeof path, "%s/cogmap-XXXXXX", folder);
    cm_format(action, sizeof action, "hold %zu MiB of scratch space (TMPDIR names another folder)",
              size >> 20);
    const int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0)
        return CM_FILE_FAIL(folder, action, errno, error);
    unlink(path);

    // Without the blocks reserved, a full disk would be a signal at some later store.
    int failure;
    do
        failure = size > PTRDIFF_MAX ? EFBIG : posix_fallocate(descriptor, 0, (off_t)size);
    while (failure == EINTR);
    const cogmap_status status =
        failure ? CM_FILE_FAIL(folder, action, failure, error)
                : map(descriptor, folder, size, PROT_READ | PROT_WRITE, mapping, error);
    close(descriptor);
    return status;
}

cogmap_status cm_scratch_create(size_t size, cm_mapping **mapping, cogmap_error *error)
{
    return size > (size_t)1 << 30 ? map_scratch_file(size, mapping, error)
                                  : allocate(size, mapping, error);
}
