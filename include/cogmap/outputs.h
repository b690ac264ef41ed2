/**
 * For programs that write where their user tells them to, as the command does. Each call concerns
 * the files that the library reads and writes for the calling thread.
 */
#ifndef COGMAP_OUTPUTS_H
#define COGMAP_OUTPUTS_H

#include "base.h"

COGMAP_BEGIN_DECLARATIONS

/**
 * While enabled, the library notes each file that it reads, and refuses to replace any of them,
 * under whatever name. Disabling is a pause: the notes, of 16 bytes a file, are never dropped.
 */
COGMAP_API void cogmap_outputs_spare_inputs(int32_t enabled);

/** Fail now if writing a file, or into a folder, at `path` would be refused. Changes nothing. */
COGMAP_API cogmap_status cogmap_outputs_check(const char *path, cogmap_error *error);

/**
 * The files that are written between these two replace their old ones together, at the end, and
 * only if `status` is COGMAP_OK. Another group in the same folder comes wholly before or after.
 * Returns `status`, or else its own failure. In nested groups, the outermost decides.
 */
COGMAP_API void cogmap_outputs_begin_group(void);
COGMAP_API cogmap_status cogmap_outputs_end_group(cogmap_status status, cogmap_error *error);

COGMAP_END_DECLARATIONS

#endif
