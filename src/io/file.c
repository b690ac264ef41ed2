#include "io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/text.h"
#include "io/path.h"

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
    const int failure = fstat(*descriptor, facts) != 0 ? errno : 0;
    if (!failure && !S_ISDIR(facts->st_mode))
        return COGMAP_OK;
    close(*descriptor);
    return CM_FILE_FAIL(path, "read", failure ? failure : EISDIR, error);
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

static void unmap(void *object)
{
    const cm_mapping *mapping = object;
    if (mapping->is_mapped)
        munmap(mapping->data, mapping->size);
}

// Closes the descriptor.
static cogmap_status map(int descriptor, const char *path, size_t size, int protection,
                         cm_mapping **mapping, cogmap_error *error)
{
    cm_mapping *self = cm_object_create(sizeof *self, unmap);
    cogmap_status status = self ? COGMAP_OK : CM_OUT_OF_MEMORY(error);
    if (self && size) {
        self->data = mmap(NULL, size, protection, MAP_SHARED, descriptor, 0);
        self->size = size;
        self->is_mapped = self->data != MAP_FAILED;
        if (!self->is_mapped)
            status = CM_FILE_FAIL(path, "map into memory", errno, error);
    }
    close(descriptor);
    return CM_DELIVER(status, self, mapping);
}

cogmap_status cm_file_map(const char *path, cm_mapping **mapping, cogmap_error *error)
{
    int descriptor;
    struct stat facts;
    CM_TRY(open_to_read(path, O_NONBLOCK, &descriptor, &facts, error)); // wait for no pipe
    if (S_ISREG(facts.st_mode))
        return map(descriptor, path, (size_t)facts.st_size, PROT_READ, mapping, error);
    close(descriptor);
    return CM_FAIL(error, COGMAP_ERROR_FILE, "%s: is a pipe or a device; save it to a file first",
                   path);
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
    if (!failure)
        return map(descriptor, folder, size, PROT_READ | PROT_WRITE, mapping, error);
    close(descriptor);
    return CM_FILE_FAIL(folder, action, failure, error);
}

cogmap_status cm_scratch_create(size_t size, cm_mapping **mapping, cogmap_error *error)
{
    if (size > (size_t)1 << 30)
        return map_scratch_file(size, mapping, error);
    cm_mapping *self = cm_object_create(sizeof *self, NULL);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->data = CM_NEW(&self->object.arena, uint8_t, size);
    self->size = size;
    const cogmap_status status = cm_arena_check(&self->object.arena, error);
    return CM_DELIVER(status, self, mapping);
}

// Make each folder whose name a slash follows.
static cogmap_status make_folders_above(const char *path, cogmap_error *error)
{
    char folder[PATH_MAX];
    if (!*path || cm_format(folder, sizeof folder, "%s", path) >= PATH_MAX)
        return CM_FILE_FAIL(path, "write", *path ? ENAMETOOLONG : ENOENT, error);
    for (char *slash = folder; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        const int failure = mkdir(folder, 0777) == 0 ? 0 : errno;
        if (failure && !cm_is_folder(folder))
            return CM_FILE_FAIL(folder, "make this folder", failure, error);
    }
    return COGMAP_OK;
}

cogmap_status cm_make_folders(const char *path, cogmap_error *error)
{
    char inside[PATH_MAX + 1];
    cm_format(inside, sizeof inside, "%s%s", path, *path ? "/" : "");
    return make_folders_above(inside, error);
}

// Beside the target, since a rename cannot leave its file system. Unlike mkstemp, honours umask.
static int open_temporary(cm_output *output, mode_t mode)
{
    const char *slash = strrchr(output->target, '/');
    const int folder_length = slash ? (int)(slash - output->target) + 1 : 0;
    for (unsigned attempt = 0;; attempt++) {
        if (cm_format(output->temporary, PATH_MAX, "%.*s.cogmap-%d-%u.partial", folder_length,
                      output->target, (int)getpid(), attempt) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return -1;
        }
        const int descriptor =
            open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

cogmap_status cm_output_open(cm_output *output, const char *path, cogmap_error *error)
{
    CM_TRY(make_folders_above(path, error));
    *output = (cm_output){.path = path};
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode)) {
        output->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    } else {
        // A link keeps pointing at the file, and the file keeps its permissions.
        if (!realpath(path, output->target))
            cm_format(output->target, PATH_MAX, "%s", path);
        output->descriptor = open_temporary(output, exists ? old.st_mode & 0777 : 0666);
        if (exists && output->descriptor >= 0)
            fchmod(output->descriptor, old.st_mode & 0777); // the umask may have taken some
    }
    return output->descriptor < 0 ? CM_FILE_FAIL(path, "write", errno, error) : COGMAP_OK;
}

void cm_output_write(cm_output *output, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size && !output->failure;) {
        const ssize_t written = write(output->descriptor, (const char *)bytes + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            output->failure = errno;
    }
}

static void note_outcome(cm_output *output, int outcome)
{
    if (outcome != 0 && !output->failure)
        output->failure = errno;
}

// So that the rename outlasts a power cut. Not every file system can do it.
static void sync_folder_of(char *path)
{
    char *slash = strrchr(path, '/');
    if (slash)
        slash[1] = '\0';
    const int folder = open(slash ? path : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
}

cogmap_status cm_output_finish(cm_output *output, cogmap_status status, cogmap_error *error)
{
    const bool replaces = *output->temporary, wanted = status == COGMAP_OK;
    if (replaces && wanted && !output->failure)
        note_outcome(output, fsync(output->descriptor));
    note_outcome(output, close(output->descriptor));
    if (replaces && wanted && !output->failure)
        note_outcome(output, rename(output->temporary, output->target));

    if (replaces && wanted && !output->failure)
        sync_folder_of(output->target);
    else if (replaces)
        unlink(output->temporary);
    return wanted && output->failure ? CM_FILE_FAIL(output->path, "write", output->failure, error)
                                     : status;
}

cogmap_status cm_file_write(const char *path, const void *bytes, size_t size, cogmap_error *error)
{
    cm_output output;
    CM_TRY(cm_output_open(&output, path, error));
    cm_output_write(&output, bytes, size);
    return cm_output_finish(&output, COGMAP_OK, error);
}

cogmap_status cm_file_write_text(const char *path, const cm_text *text, cogmap_error *error)
{
    const cogmap_status status = text->arena->failed
                                     ? CM_OUT_OF_MEMORY(error)
                                     : cm_file_write(path, text->data, text->length, error);
    cm_arena_free(text->arena);
    return status;
}
