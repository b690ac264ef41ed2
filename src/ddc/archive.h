// The parts of a DDC list their arrays once, to an archive that allocates, saves or loads them.
// A failure is remembered, so a list needs no checks of its own.
#pragma once

#include "io/safetensors.h"

typedef struct {
    enum {
        CM_ALLOCATING, // as zeros
        CM_SAVING,
        CM_LOADING
    } action;
    cm_arena *arena;
    cm_section file;
    bool is_optional; // an array that the file lacks stays as it is
    cogmap_status status;
    cogmap_error *error;
} cm_archive;

/** Returns the array as it now is. Its name in the file is "PART.NAME", or NAME for no part. */
void *cm_archive_array(cm_archive *archive, const char *part, const char *name, void *data,
                       cogmap_type type, size_t rows, size_t columns);

// clang-format off
#define CM_ARCHIVE(archive, part, name, array, rows, columns)                                  \
    ((array) = cm_archive_array(archive, part, name, array,                                    \
                                _Generic(array, float *: COGMAP_FLOAT32, double *: COGMAP_FLOAT64, \
                                         default: COGMAP_INT64), rows, columns))
// clang-format on

/** A size that only the fit decides. */
void cm_archive_count(cm_archive *archive, const char *part, const char *name, size_t *count,
                      size_t most);

/** Whether arrays have just been loaded, so that what they hold must be checked. */
static inline bool cm_archive_has_loaded(const cm_archive *archive)
{
    return archive->action == CM_LOADING && archive->status == COGMAP_OK;
}

/** Refuse a file whose `part` makes no sense. */
void cm_archive_refuse(cm_archive *archive, const char *part);

/** Copy a tensor of the array's type and shape, but only if all of it is finite. */
cogmap_status cm_copy_finite(cm_section file, const char *name, void *array, cogmap_type type,
                             size_t rows, size_t columns, cogmap_error *error);
