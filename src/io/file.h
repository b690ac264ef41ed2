// Whole files in and out. Every message names the file.
#pragma once

#include <limits.h>
#include <string.h>
#include <time.h>

#include "core/context.h"
#include "core/text.h"

typedef struct {
    const uint8_t *data;
    size_t size;
} cm_bytes;

static inline bool cm_starts_with(cm_bytes bytes, const char *mark)
{
    return bytes.size >= strlen(mark) && memcmp(bytes.data, mark, strlen(mark)) == 0;
}

/** Read a file or a pipe of at most `limit` bytes. A NUL follows the contents. */
cogmap_status cm_file_read(const char *path, size_t limit, cm_arena *arena, cm_bytes *contents,
                           cogmap_error *error);

/** The same, to see whether a file is wanted. That does not make it an input: see io/inputs.h. */
cogmap_status cm_file_peek(const char *path, size_t limit, cm_arena *arena, cm_bytes *contents,
                           cogmap_error *error);

/** A file that is no pipe or device, open for a reader that seeks. Let go with cm_release. */
typedef struct {
    cm_object object;
    const char *path;
    int descriptor;
    size_t size;
    struct timespec modified;
} cm_file;

cogmap_status cm_file_open(const char *path, cm_file **file, cogmap_error *error);

/** Exactly `size` bytes. Fails if the file has been written to since it was opened. */
cogmap_status cm_file_read_at(const cm_file *file, size_t offset, void *bytes, size_t size,
                              cogmap_error *error);

/** Bytes that a file may back, so they may exceed memory. Let go with cm_release. */
typedef struct {
    cm_object object;
    uint8_t *data;
    size_t size;
    bool is_mapped;
} cm_mapping;

/** A private copy of a file: on the disk, if memory is short. The context may be NULL. */
cogmap_status cm_file_snapshot(const cogmap_context *context, const cm_file *file,
                               cm_mapping **mapping, cogmap_error *error);
cogmap_status cm_file_load(const cogmap_context *context, const char *path, cm_mapping **mapping,
                           cogmap_error *error);

/** Zeroed, writable space: memory, or over 1 GiB a nameless file under TMPDIR or /var/tmp. */
cogmap_status cm_scratch_create(size_t size, cm_mapping **mapping, cogmap_error *error);

/** A file that replaces its path only once it is whole and on the disk. */
typedef struct {
    const char *path;
    int descriptor;
    int failure;                                // errno of the first write that failed
    char target[PATH_MAX], temporary[PATH_MAX]; // no temporary for a device or a pipe
} cm_output;

/** Makes the folders above `path` too. After success, cm_output_finish must follow. */
cogmap_status cm_output_open(cm_output *output, const char *path, cogmap_error *error);

/** A failure is remembered, and cm_output_finish reports it. */
void cm_output_write(cm_output *output, const void *bytes, size_t size);

/** Put the file in place, or discard it if a write failed. In a group, it waits for the end. */
cogmap_status cm_output_finish(cm_output *output, cogmap_error *error);

/** Those three steps in one. */
cogmap_status cm_file_write(const char *path, const void *bytes, size_t size, cogmap_error *error);

/** Write a text unless its arena failed, and then free that arena. */
cogmap_status cm_file_write_text(const char *path, const cm_text *text, cogmap_error *error);

/** Make a folder and those above it, unless they exist. */
cogmap_status cm_make_folders(const char *path, cogmap_error *error);

/** Record an errno as "PATH: cannot ACTION: reason". */
void cm_file_error(const char *path, const char *action, int number, cogmap_error *error);
#define CM_FILE_FAIL(path, action, number, error) \
    (cm_file_error(path, action, number, error), (cogmap_status)COGMAP_ERROR_FILE)
