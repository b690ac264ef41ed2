/** The threads and the instruction set that work runs on. */
#ifndef COGMAP_CONTEXT_H
#define COGMAP_CONTEXT_H

#include "config.h"

COGMAP_BEGIN_DECLARATIONS

/**
 * Threads: any. While one call has the workers, another computes on its own thread, with the same
 * result. After a fork the child starts workers of its own.
 */
typedef struct cogmap_context cogmap_context;

/**
 * Options: threads (1, the caller's, unless set; 0 is every CPU allowed), instruction_set,
 * precision.
 */
COGMAP_API cogmap_status cogmap_context_create(const cogmap_config *config,
                                               cogmap_context **context, cogmap_error *error);
COGMAP_API void cogmap_context_retain(cogmap_context *context);
COGMAP_API void cogmap_context_release(cogmap_context *context);

COGMAP_API size_t cogmap_context_threads(const cogmap_context *context);

/** "baseline", "avx2" or "avx512". */
COGMAP_API const char *cogmap_context_instruction_set(const cogmap_context *context);

/**
 * Make long calls on this context return COGMAP_ERROR_CANCELLED, until cogmap_context_resume.
 * Safe in a signal handler and from any thread.
 */
COGMAP_API void cogmap_context_cancel(cogmap_context *context);
COGMAP_API void cogmap_context_resume(cogmap_context *context);

/** A number for the calling thread, which is never 0. */
COGMAP_API uint64_t cogmap_current_thread(void);

/**
 * Cancel only the calls that `thread` makes, so that Ctrl-C spares other threads' work. Naming
 * another thread, or 0 for none, resumes them. Safe in a signal handler and from any thread.
 */
COGMAP_API void cogmap_context_cancel_thread(cogmap_context *context, uint64_t thread);

COGMAP_END_DECLARATIONS

#endif
