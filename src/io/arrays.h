// The numeric arrays of a .npy or .npz file, each read only when it is asked for.
#pragma once

#include "io/npy.h"
#include "io/npz.h"

#define CM_MAX_UNPACKED_BYTES ((uint64_t)64 << 30) // of one .npz

typedef struct {
    const char *name; // "array" in a .npy
    cm_npy_layout layout;
    size_t member, size; // in a .npz
} cm_stored_array;

/** Let go with cm_release. Every message names the file. */
typedef struct {
    cm_object object;
    const char *path;
    cm_file *file;
    cm_archive *archive; // NULL for a .npy
    cm_stored_array *arrays;
    size_t count;
} cm_array_file;

cogmap_status cm_array_file_open(const char *path, cm_array_file **file, cogmap_error *error);

/** The array with the earliest of `names` (spaces between, any letter case), or NULL. */
const cm_stored_array *cm_array_file_find(const cm_array_file *file, const char *names);

/** `array->data` lives in `storage`, which the caller releases. */
cogmap_status cm_array_file_read(const cm_array_file *file, const cm_stored_array *stored,
                                 cm_entry *array, cm_mapping **storage, cogmap_error *error);
