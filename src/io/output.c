// Writing files so that nothing is lost.
#include <cogmap/outputs.h>
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "io/file.h"
#include "io/inputs.h"
#include "io/path.h"

enum {
    MOST_LINKS = 40, // as the kernel follows
    LOCK_MILLISECONDS = 5000
};

// The whole files that wait for the end of this thread's group.
static _Thread_local struct {
    size_t depth;
    cm_arena arena;
    cm_output *files;
    size_t count, capacity;
} group;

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

static const char *folder_of(const char *path, char copy[PATH_MAX])
{
    cm_format(copy, PATH_MAX, "%s", path);
    return dirname(copy);
}

// Where a path's links lead, whether or not a file is there. Returns -1, or if they lead to an open
// descriptor as /dev/stdout does, its number: whoever opened that chose how it is to be written.
static int follow_links(const char *path, char target[PATH_MAX])
{
    char copy[PATH_MAX], folder[PATH_MAX], descriptors[PATH_MAX], link[PATH_MAX];
    const bool has_descriptors = realpath("/proc/self/fd", descriptors);
    cm_format(target, PATH_MAX, "%s", path);
    for (int i = 0; i < MOST_LINKS; i++) {
        const int length = (int)readlink(target, link, sizeof link);
        if (length < 0 || !realpath(folder_of(target, copy), folder))
            break;
        if (has_descriptors && strcmp(folder, descriptors) == 0)
            return (int)strtol(cm_path_name(target), NULL, 10);
        cm_format(target, PATH_MAX, "%s/%.*s", *link == '/' ? "" : folder, length, link);
    }
    return -1;
}

// Or 0. A file is made anew, so the nearest folder above it has a say.
static int why_unwritable(char *place)
{
    struct stat facts;
    while (stat(place, &facts) != 0) {
        if (errno != ENOENT || strcmp(place, ".") == 0)
            return errno;
        place = dirname(place);
    }
    if (eaccess(place, W_OK) != 0 || (S_ISREG(facts.st_mode) && eaccess(dirname(place), W_OK) != 0))
        return errno;
    return 0;
}

cogmap_status cogmap_outputs_check(const char *path, cogmap_error *error)
{
    CM_REQUIRE(path, error);
    struct stat old;
    if (stat(path, &old) == 0)
        CM_TRY(cm_refuse_input(&old, path, error));
    char target[PATH_MAX];
    const int reason = follow_links(path, target) < 0 ? why_unwritable(target) : 0;
    return reason ? CM_FILE_FAIL(path, "write", reason, error) : COGMAP_OK;
}

// Beside the target, since a rename cannot leave its file system. Unlike mkstemp, honours umask.
static int open_temporary(cm_output *output, mode_t mode)
{
    char copy[PATH_MAX];
    const char *folder = folder_of(output->target, copy);
    for (unsigned attempt = 0;; attempt++) {
        if (cm_format(output->temporary, PATH_MAX, "%s/.cogmap-%d-%u.partial", folder,
                      (int)getpid(), attempt) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return -1;
        }
        const int descriptor =
            open(output->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

// As far as this user and this file system allow. Another group does not gain the old one's rights.
static void copy_permissions(const char *from, const struct stat *old, int to)
{
    static const char access_list[] = "system.posix_acl_access";
    char entries[4096];
    const ssize_t size = getxattr(from, access_list, entries, sizeof entries);
    if (size > 0)
        fsetxattr(to, access_list, entries, (size_t)size, 0);
    else
        fremovexattr(to, access_list); // the folder's default
    const bool has_group =
        fchown(to, old->st_uid, old->st_gid) == 0 || fchown(to, (uid_t)-1, old->st_gid) == 0;
    fchmod(to, old->st_mode & (has_group ? 0777 : 0707 | (old->st_mode & 07) << 3));
}

cogmap_status cm_output_open(cm_output *output, const char *path, cogmap_error *error)
{
    CM_TRY(make_folders_above(path, error));
    CM_TRY(cogmap_outputs_check(path, error));
    *output = (cm_output){.path = path};
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    const int inherited = follow_links(path, output->target);
    if (inherited >= 0) {
        output->descriptor = fcntl(inherited, F_DUPFD_CLOEXEC, 0);
    } else if (exists && !S_ISREG(old.st_mode)) {
        output->descriptor = open(path, O_WRONLY | O_CLOEXEC);
    } else {
        output->descriptor = open_temporary(output, exists ? 0600 : 0666);
        if (exists && output->descriptor >= 0)
            copy_permissions(path, &old, output->descriptor);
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

static int open_folder_of(const char *path)
{
    char copy[PATH_MAX];
    return open(folder_of(path, copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

// Give a temporary file its name, or remove it after a failure.
static cogmap_status settle(const cm_output *output, cogmap_status status, cogmap_error *error)
{
    if (status == COGMAP_OK && rename(output->temporary, output->target) != 0)
        status = CM_FILE_FAIL(output->path, "write", errno, error);
    if (status != COGMAP_OK) {
        unlink(output->temporary);
        return status;
    }
    const int folder = open_folder_of(output->target);
    if (folder >= 0) {
        fsync(folder); // so that the name outlasts a power cut; not every file system can
        close(folder);
    }
    return COGMAP_OK;
}

static cogmap_status join_group(const cm_output *output, cogmap_error *error)
{
    const char *path = cm_arena_string(&group.arena, output->path);
    if (!path || !CM_RESERVE(&group.arena, group.files, group.capacity, group.count + 1))
        return settle(output, CM_OUT_OF_MEMORY(error), error);
    group.files[group.count] = *output;
    group.files[group.count++].path = path;
    return COGMAP_OK;
}

cogmap_status cm_output_finish(cm_output *output, cogmap_error *error)
{
    const bool replaces = *output->temporary;
    if (replaces && !output->failure && fsync(output->descriptor) != 0)
        output->failure = errno;
    if (close(output->descriptor) != 0 && !output->failure)
        output->failure = errno;
    const cogmap_status status =
        output->failure ? CM_FILE_FAIL(output->path, "write", output->failure, error) : COGMAP_OK;
    if (!replaces)
        return status;
    return group.depth && status == COGMAP_OK ? join_group(output, error)
                                              : settle(output, status, error);
}

void cogmap_outputs_begin_group(void)
{
    group.depth++;
}

// A group holds the lock for moments. One that is held for longer is a script's, around this run.
static int lock_folder_of(const char *path)
{
    const int folder = open_folder_of(path);
    for (int waited = 0; waited < LOCK_MILLISECONDS; waited++) {
        if (flock(folder, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
            break;
        usleep(1000);
    }
    return folder;
}

cogmap_status cogmap_outputs_end_group(cogmap_status status, cogmap_error *error)
{
    if (!group.depth)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "%s: no group has begun", __func__);
    if (--group.depth)
        return status;
    const int lock = group.count && status == COGMAP_OK ? lock_folder_of(group.files[0].path) : -1;
    for (size_t i = 0; i < group.count; i++)
        status = settle(&group.files[i], status, error);
    if (lock >= 0) {
        flock(lock, LOCK_UN); // a child that was forked meanwhile would keep it
        close(lock);
    }
    cm_arena_free(&group.arena);
    memset(&group, 0, sizeof group);
    return status;
}

cogmap_status cm_file_write(const char *path, const void *bytes, size_t size, cogmap_error *error)
{
    cm_output output;
    CM_TRY(cm_output_open(&output, path, error));
    cm_output_write(&output, bytes, size);
    return cm_output_finish(&output, error);
}

cogmap_status cm_file_write_text(const char *path, const cm_text *text, cogmap_error *error)
{
    const cogmap_status status = text->arena->failed
                                     ? CM_OUT_OF_MEMORY(error)
                                     : cm_file_write(path, text->data, text->length, error);
    cm_arena_free(text->arena);
    return status;
}
