// Space for what may not fit in memory.
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "core/resources.h"
#include "io/file.h"

enum {
    BYTES_AT_ONCE = 64 << 20 // between two looks at whether to cancel
};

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
    CM_OWNED cm_mapping *self = cm_object_create(sizeof *self, NULL);
    if (!self || !(self->data = CM_NEW(&self->object.arena, uint8_t, size)))
        return CM_OUT_OF_MEMORY(error);
    self->size = size;
    // Faults on small pages would take longer than filling them.
    cm_ask_for_huge_pages(self->data, size);
    *mapping = cm_retain(self);
    return COGMAP_OK;
}

// /tmp is often held in memory.
static const char *scratch_folder(void)
{
    const char *chosen = getenv("TMPDIR");
    return chosen && *chosen ? chosen : "/var/tmp";
}

static cogmap_status map_scratch_file(size_t size, cm_mapping **mapping, cogmap_error *error)
{
    const char *folder = scratch_folder();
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

// A copy must leave room for the job's own outputs.
static bool disk_can_spare(size_t size)
{
    struct statfs disk;
    return statfs(scratch_folder(), &disk) == 0 && disk.f_type != TMPFS_MAGIC &&
           size <= (size_t)disk.f_bavail * (size_t)disk.f_bsize / 2;
}

// A mapped file that is rewritten in place, as cp does it, changes under its reader or kills it. So
// the file itself is mapped only if a copy has room neither in memory nor on the disk.
cogmap_status cm_file_snapshot(const cogmap_context *context, const cm_file *file,
                               cm_mapping **mapping, cogmap_error *error)
{
    const size_t size = file->size;
    CM_OWNED cm_mapping *copy = NULL;
    if (size <= BYTES_AT_ONCE || size <= cm_spare_memory() / 4)
        CM_TRY(allocate(size, &copy, error));
    else if (!disk_can_spare(size) || map_scratch_file(size, &copy, NULL) != COGMAP_OK)
        return map(file->descriptor, file->path, size, PROT_READ, mapping, error);
    for (size_t done = 0; done < size; done += BYTES_AT_ONCE) {
        if (context)
            CM_TRY(cm_check_cancelled(context, error));
        CM_TRY(cm_file_read_at(file, done, copy->data + done, CM_MIN(size - done, BYTES_AT_ONCE),
                               error));
    }
    *mapping = cm_retain(copy);
    return COGMAP_OK;
}

cogmap_status cm_file_load(const cogmap_context *context, const char *path, cm_mapping **mapping,
                           cogmap_error *error)
{
    CM_OWNED cm_file *file = NULL;
    CM_TRY(cm_file_open(path, &file, error));
    return cm_file_snapshot(context, file, mapping, error);
}
