// A parallel for-loop on pthreads that survives fork, which libgomp and pthreadpool do not.
#pragma once

#include <stdbool.h>

#include "core/error.h"

/** `worker` is below the thread count, and no two tasks of one loop have the same one at once. */
typedef void cm_task(void *job, size_t index, size_t worker);

typedef struct cm_pool cm_pool;

/** Start `threads - 1` workers; the caller of cm_pool_run is the other one. */
cogmap_status cm_pool_create(size_t threads, cm_pool **pool, cogmap_error *error);
void cm_pool_destroy(cm_pool *pool);

/** False in a forked child, which has none of the workers. Such a pool can only be destroyed. */
bool cm_pool_is_alive(const cm_pool *pool);

/** The calling thread, or if that is one of the pool's workers, the thread whose loop it runs. */
uint64_t cm_pool_employer(const cm_pool *pool /* may be NULL */);

/** Run tasks 0..count, or return false at once if another loop has the pool. */
bool cm_pool_run(cm_pool *pool, size_t count, cm_task *task, void *job);
