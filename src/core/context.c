#include "core/context.h"

#include <fenv.h>

#include "core/config.h"
#include "core/resources.h"

CM_DEFINE_HANDLE(context);

typedef struct {
    int64_t threads;
    int instruction_set, precision;
} context_params;

enum {
    ISA_AUTOMATIC = CM_ISA_AVX512 + 1
};
static const char *const isa_names[] = {"baseline", "avx2", "avx512"};

static const cm_option context_rows[] = {
    CM_INT_OPTION(
        context_params, threads, 1, 0, 1024,
        "Threads to compute on. 0 is every CPU that the process may use, and is the default "
        "of the command line and the bindings."),
    CM_CHOICE_OPTION(context_params, instruction_set, "auto", "baseline|avx2|avx512|auto",
                     "Vector instructions to use. Baseline is SSE2 on x86-64 and NEON on aarch64."),
    CM_CHOICE_OPTION(
        context_params, precision, "float32", "float32|int16",
        "Of the products in a trained network's wide layers. On x86-64, int16 encodes "
        "faster, and moves the latents by under a thousandth. Training is in float32."),
};
const cm_option_table cm_context_options = CM_OPTION_TABLE("", context_rows);

cm_isa cm_best_isa(void)
{
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
        return CM_ISA_AVX512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return CM_ISA_AVX2;
#endif
    return CM_ISA_BASELINE;
}

static void destroy(void *object)
{
    cogmap_context *context = object;
    cm_pool_destroy(context->pool);
}

cogmap_status cogmap_context_create(const cogmap_config *config, cogmap_context **context,
                                    cogmap_error *error)
{
    CM_REQUIRE(context, error);
    context_params params;
    cm_config_read(config, NULL, &cm_context_options, &params);
    const cm_isa best = cm_best_isa();
    const cm_isa isa =
        params.instruction_set == ISA_AUTOMATIC ? best : (cm_isa)params.instruction_set;
    if (isa > best)
        return CM_FAIL(error, COGMAP_ERROR_UNSUPPORTED,
                       "instruction_set is %s, but this processor has only %s", isa_names[isa],
                       isa_names[best]);

    cogmap_context *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->isa = isa;
    self->precision = (cm_precision)params.precision;
    self->threads = params.threads ? (size_t)params.threads : cm_usable_cpus();
    cm_pool *pool = NULL;
    const cogmap_status status =
        self->threads > 1 ? cm_pool_create(self->threads, &pool, error) : COGMAP_OK;
    self->pool = pool;
    return CM_DELIVER(status, self, context);
}

size_t cogmap_context_threads(const cogmap_context *context)
{
    return context ? context->threads : 0;
}

const char *cogmap_context_instruction_set(const cogmap_context *context)
{
    return context ? isa_names[context->isa] : NULL;
}

void cogmap_context_cancel(cogmap_context *context)
{
    if (context)
        atomic_store(&context->cancelled, true);
}

void cogmap_context_resume(cogmap_context *context)
{
    if (context)
        atomic_store(&context->cancelled, false);
}

uint64_t cogmap_current_thread(void)
{
    return cm_pool_employer(NULL);
}

void cogmap_context_cancel_thread(cogmap_context *context, uint64_t thread)
{
    if (context)
        atomic_store(&context->cancelled_thread, thread);
}

cogmap_status cm_check_cancelled(const cogmap_context *context, cogmap_error *error)
{
    const uint64_t thread = context->cancelled_thread;
    const bool cancelled =
        context->cancelled || (thread && thread == cm_pool_employer(context->pool));
    return cancelled ? CM_FAIL(error, COGMAP_ERROR_CANCELLED, "cancelled") : COGMAP_OK;
}

cogmap_status cm_watch_check(cm_watch *watch, cogmap_error *error)
{
    if (cm_check_cancelled(watch->context, NULL) != COGMAP_OK)
        watch->tripped = true;
    return watch->tripped ? CM_FAIL(error, COGMAP_ERROR_CANCELLED, "cancelled") : COGMAP_OK;
}

// The context's pool, replaced if a fork left it without workers. NULL if that fails.
static cm_pool *living_pool(cogmap_context *context)
{
    cm_pool *pool = context->pool, *fresh;
    if (!pool || cm_pool_is_alive(pool))
        return pool;
    if (cm_pool_create(context->threads, &fresh, NULL) != COGMAP_OK)
        return NULL;
    // The dead pool is not freed, since another thread may be looking at it.
    if (!atomic_compare_exchange_strong(&context->pool, &pool, fresh))
        cm_pool_destroy(fresh);
    return context->pool;
}

static void run_loop(cm_pool *pool, size_t count, cm_task *task, void *job)
{
    if (pool && cm_pool_run(pool, count, task, job))
        return;
    for (size_t index = 0; index < count; index++)
        task(job, index, 0);
}

// The host may flush subnormal numbers to zero, round otherwise, or trap. A task must give the same
// on its thread as on a worker.
void cm_parallel_for(cogmap_context *context, size_t count, cm_task *task, void *job)
{
    femode_t host;
    fegetmode(&host);
    fesetmode(FE_DFL_MODE);
    run_loop(context && count > 1 ? living_pool(context) : NULL, count, task, job);
    fesetmode(&host);
}
