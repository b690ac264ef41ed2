// The files that a job has read, which none of its outputs may replace.
#pragma once

#include <sys/stat.h>

#include "core/error.h"
#include "core/thread.h"

/** Reference counted. It is in force on a thread, and its workers, while it is cm_thread.inputs. */
typedef struct cm_inputs cm_inputs;

cogmap_status cm_inputs_create(cm_inputs **inputs, cogmap_error *error);

/** Put `inputs` in force for the rest of the block, unless the caller already has its own. */
#define CM_SPARING(own)                                                                     \
    __attribute__((cleanup(cm_inputs_restore))) cm_inputs *outer_inputs = cm_thread.inputs; \
    cm_thread.inputs = outer_inputs ? outer_inputs : (own)

static inline void cm_inputs_restore(cm_inputs *const *outer)
{
    cm_thread.inputs = *outer;
}

// With none in force, these do nothing.
cogmap_status cm_note_input(const struct stat *file, cogmap_error *error);
cogmap_status cm_refuse_input(const struct stat *file, const char *path, cogmap_error *error);
