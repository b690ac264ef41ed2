// Zip archives, as NumPy uses them. Without codecs, these fail as unsupported.
#pragma once

#include "core/result.h"
#include "io/file.h"

typedef struct {
    const char *name;
    size_t size; // unpacked
} cm_zip_member;

// Messages leave it to the caller to name the file.

cogmap_status cm_zip_list(cm_bytes archive, cm_arena *arena, cm_zip_member **members, size_t *count,
                          cogmap_error *error);

/** Unpack a member's first `size` bytes. If that is all of them, its checksum is checked. */
cogmap_status cm_zip_unpack(cm_bytes archive, size_t member, uint8_t *bytes, size_t size,
                            cogmap_error *error);

/** A result's arrays of rank 1 or more, as a .npz file that lives in the arena. */
cogmap_status cm_result_npz(const cogmap_result *result, cm_arena *arena, cm_bytes *npz,
                            cogmap_error *error);
