// Reading files.
#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/inputs.h"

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

static void close_file(void *object)
{
    const cm_file *file = object;
    if (file->descriptor >= 0)
        close(file->descriptor);
}

cogmap_status cm_file_open(const char *path, cm_file **file, cogmap_error *error)
{
    CM_OWNED cm_file *self = cm_object_create(sizeof *self, close_file);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    struct stat facts;
    CM_TRY(open_to_read(path, O_NONBLOCK, &self->descriptor, &facts, error)); // wait for no pipe
    if (!S_ISREG(facts.st_mode))
        return CM_FAIL(error, COGMAP_ERROR_FILE,
                       "%s: is a pipe or a device; save it to a file first", path);
    self->path = cm_arena_string(&self->object.arena, path);
    self->size = (size_t)facts.st_size;
    self->modified = facts.st_mtim;
    CM_TRY(cm_arena_check(&self->object.arena, error));
    *file = cm_retain(self);
    return COGMAP_OK;
}

cogmap_status cm_file_read_at(const cm_file *file, size_t offset, void *bytes, size_t size,
                              cogmap_error *error)
{
    size_t done = 0;
    for (ssize_t got = 1; got && done < size; done += (size_t)got)
        if ((got = TEMP_FAILURE_RETRY(pread(file->descriptor, (char *)bytes + done, size - done,
                                            (off_t)(offset + done)))) < 0)
            return CM_FILE_FAIL(file->path, "read", errno, error);
    struct stat now;
    const bool is_unchanged = fstat(file->descriptor, &now) == 0 &&
                              now.st_mtim.tv_sec == file->modified.tv_sec &&
                              now.st_mtim.tv_nsec == file->modified.tv_nsec;
    return done == size && is_unchanged
               ? COGMAP_OK
               : CM_FAIL(error, COGMAP_ERROR_FILE, "%s: changed while it was being read",
                         file->path);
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
