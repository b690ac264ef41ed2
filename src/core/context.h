#pragma once

#include <cogmap/context.h>

#include "core/object.h"
#include "core/pool.h"

typedef enum {
    CM_ISA_BASELINE, // SSE2 on x86-64, NEON on aarch64
    CM_ISA_AVX2,
    CM_ISA_AVX512,
} cm_isa;

typedef enum {
    CM_FLOAT32,
    CM_INT16
} cm_precision;

struct cogmap_context {
    cm_object object;
    size_t threads;
    cm_isa isa;
    cm_precision precision;
    atomic_bool cancelled;
    _Atomic uint64_t cancelled_thread; // or 0
    cm_pool *_Atomic pool;             // NULL with one thread
};

/** The widest instruction set that this processor has. */
cm_isa cm_best_isa(void);

/**
 * Run tasks 0..count and wait for them. Which worker takes which task varies, so `worker` may pick
 * scratch memory, but sums must be kept by `index`. With a NULL context, or inside another loop,
 * the tasks run in order on the caller's thread as worker 0. They run in the default floating-point
 * mode, whatever the host's.
 */
void cm_parallel_for(cogmap_context *context, size_t count, cm_task *task, void *job);

/** Long calls ask this several times a second. */
cogmap_status cm_check_cancelled(const cogmap_context *context, cogmap_error *error);

/**
 * For a call whose tasks leave early when it is cancelled. The watch remembers that they did, so
 * that resuming the context meanwhile cannot pass unfinished work off as finished.
 */
typedef struct {
    const cogmap_context *context;
    atomic_bool tripped;
} cm_watch;

cogmap_status cm_watch_check(cm_watch *watch, cogmap_error *error);

static inline bool cm_watch_says_stop(cm_watch *watch)
{
    return cm_watch_check(watch, NULL) != COGMAP_OK;
}
