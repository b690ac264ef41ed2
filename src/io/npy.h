// NumPy's .npy format. Messages leave it to the caller to name the file.
#pragma once

#include "core/result.h"
#include "io/file.h"

#define CM_NPY_MAX_HEADER 65536

typedef struct {
    cm_entry array;   // as it is delivered, with no name or data
    char kind;        // NumPy's letter: 'f', 'i', 'u' or 'b'; 0 for what is not a plain number
    size_t item_size; // in the file
    int64_t tick;     // nanoseconds in a unit of datetime64 or timedelta64, which are read as 'i'
    bool is_big_endian, is_fortran;
    size_t data_offset;
} cm_npy_layout;

/** Read the header from the first bytes of a file of `file_size` bytes. */
cogmap_status cm_npy_read_layout(cm_bytes start, size_t file_size, cm_npy_layout *layout,
                                 cogmap_error *error);

/** Whether the file's data can be used where it is. */
bool cm_npy_is_native(const cm_npy_layout *layout);

/** Write the file's values in row-major order as the type of layout->array. */
cogmap_status cm_npy_convert(const cm_npy_layout *layout, const uint8_t *file, void *values,
                             cogmap_error *error);

/** What precedes an array's data in its file. */
typedef struct {
    char bytes[256];
    size_t size;
} cm_npy_header;
cm_npy_header cm_npy_header_of(cogmap_type type, size_t rank, const size_t *shape);
