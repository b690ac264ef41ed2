#include "core/parts.h"

enum {
    SHARES_A_THREAD = 4 // so that a slow share keeps the others waiting less
};

typedef struct {
    cm_part_task *task;
    void *job;
    atomic_bool has_failed;
    cogmap_error failure;
} part_loop;

static void run_part(void *data, size_t part, size_t worker)
{
    (void)worker;
    part_loop *loop = data;
    cogmap_error error;
    error.status = loop->has_failed ? COGMAP_OK : loop->task(loop->job, part, &error);
    if (error.status != COGMAP_OK && !atomic_exchange(&loop->has_failed, true))
        loop->failure = error;
}

cogmap_status cm_run_parts(cogmap_context *context, size_t parts, cm_part_task *task, void *job,
                           cogmap_error *error)
{
    part_loop loop = {.task = task, .job = job};
    cm_parallel_for(context, parts, run_part, &loop);
    return loop.has_failed ? CM_FAIL(error, loop.failure.status, "%s", loop.failure.message)
                           : COGMAP_OK;
}

typedef struct {
    cm_share_task *task;
    void *job;
    size_t count, shares;
} share_loop;

static cogmap_status run_share(void *data, size_t part, cogmap_error *error)
{
    const share_loop *loop = data;
    return loop->task(loop->job, cm_share(loop->count, part, loop->shares), error);
}

cogmap_status cm_run_shares(cogmap_context *context, size_t count, cm_share_task *task, void *job,
                            cogmap_error *error)
{
    const size_t most = context->threads > 1 ? SHARES_A_THREAD * context->threads : 1;
    share_loop loop = {task, job, count, CM_MIN(count, most)};
    return cm_run_parts(context, loop.shares, run_share, &loop, error);
}
