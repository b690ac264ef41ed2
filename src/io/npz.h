// Zip archives, as NumPy uses them. Without codecs, these fail as unsupported.
#pragma once

#include "core/result.h"
#include "io/file.h"

typedef struct {
    const char *name;
    size_t size; // unpacked
} cm_zip_member;

/** Let go with cm_release. Threads: one at a time. */
typedef struct {
    cm_object object;
    struct zip *zip;
    cm_zip_member *members;
    size_t count;
} cm_archive;

// Messages leave it to the caller to name the file.

cogmap_status cm_archive_open(const cm_file *file, cm_archive **archive, cogmap_error *error);

/** Unpack a member's first `size` bytes. If that is all of them, its checksum is checked. */
cogmap_status cm_archive_unpack(const cm_archive *archive, size_t member, uint8_t *bytes,
                                size_t size, cogmap_error *error);

/** A result's arrays of rank 1 or more, as a .npz file that lives in the arena. */
cogmap_status cm_result_npz(const cogmap_result *result, cm_arena *arena, cm_bytes *npz,
                            cogmap_error *error);
