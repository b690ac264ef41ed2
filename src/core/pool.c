#include "core/pool.h"

#include <fenv.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "core/object.h"
#include "core/thread.h"

_Thread_local cm_thread_state cm_thread;

// Layers follow each other within microseconds, so a worker looks for more work for about a tenth
// of a millisecond before it sleeps.
enum {
    SPINS_BEFORE_SLEEP = 4000
};

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): the counters have their own cache lines
struct cm_pool {
    cm_object object;
    pid_t process;
    pthread_t *workers;
    size_t worker_count;
    atomic_size_t numbered;
    pthread_mutex_t mutex;
    pthread_cond_t wake;
    atomic_int sleepers;
    atomic_bool busy;

    // Tasks are claimed by counting down, so a late worker never takes one of a finished loop.
    _Alignas(CM_ALIGNMENT) atomic_size_t unclaimed;
    atomic_bool stopping; // beside what else an idle worker keeps reading
    size_t count;
    cm_task *task;
    void *job;
    pthread_t caller;
    cm_thread_state caller_state;
    _Alignas(CM_ALIGNMENT) atomic_size_t unfinished;
};

static void relax(void)
{
#if defined(__x86_64__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

static void run_tasks(cm_pool *pool, size_t worker)
{
    size_t left = atomic_load(&pool->unclaimed);
    while (left) {
        if (!atomic_compare_exchange_weak(&pool->unclaimed, &left, left - 1))
            continue;
        cm_thread = pool->caller_state;
        pool->task(pool->job, pool->count - left, worker);
        atomic_fetch_sub(&pool->unfinished, 1);
        left = atomic_load(&pool->unclaimed);
    }
}

static bool has_news(cm_pool *pool)
{
    return atomic_load(&pool->unclaimed) || atomic_load(&pool->stopping);
}

static void await_news(cm_pool *pool)
{
    for (int spin = 0; spin < SPINS_BEFORE_SLEEP; spin++) {
        if (has_news(pool))
            return;
        relax();
    }
    pthread_mutex_lock(&pool->mutex);
    atomic_fetch_add(&pool->sleepers, 1);
    while (!has_news(pool))
        pthread_cond_wait(&pool->wake, &pool->mutex);
    atomic_fetch_sub(&pool->sleepers, 1);
    pthread_mutex_unlock(&pool->mutex);
}

static void announce(cm_pool *pool)
{
    if (!atomic_load(&pool->sleepers))
        return;
    pthread_mutex_lock(&pool->mutex);
    pthread_cond_broadcast(&pool->wake);
    pthread_mutex_unlock(&pool->mutex);
}

static void *work(void *argument)
{
    cm_pool *pool = argument;
    const size_t worker = atomic_fetch_add(&pool->numbered, 1) + 1;
    fesetmode(FE_DFL_MODE);
    while (!atomic_load(&pool->stopping)) {
        await_news(pool);
        run_tasks(pool, worker);
    }
    return NULL;
}

bool cm_pool_is_alive(const cm_pool *pool)
{
    return pool->process == getpid();
}

uint64_t cm_pool_employer(const cm_pool *pool)
{
    const pthread_t self = pthread_self();
    for (size_t i = 0; pool && i < pool->worker_count; i++)
        if (pthread_equal(self, pool->workers[i]) && cm_pool_is_alive(pool))
            return (uintptr_t)pool->caller;
    return (uintptr_t)self;
}

static void stop_workers(void *object)
{
    cm_pool *pool = object;
    if (!cm_pool_is_alive(pool))
        return;
    atomic_store(&pool->stopping, true);
    announce(pool);
    for (size_t i = 0; i < pool->worker_count; i++)
        pthread_join(pool->workers[i], NULL);
    pthread_cond_destroy(&pool->wake);
    pthread_mutex_destroy(&pool->mutex);
}

static cogmap_status start_workers(cm_pool *pool, size_t count, cogmap_error *error)
{
    pool->workers = CM_NEW(&pool->object.arena, pthread_t, count);
    CM_TRY(cm_arena_check(&pool->object.arena, error));

    // Workers inherit a mask that leaves the host's signals to the host's threads.
    sigset_t all, host;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &host);
    while (pool->worker_count < count &&
           pthread_create(&pool->workers[pool->worker_count], NULL, work, pool) == 0)
        pool->worker_count++;
    pthread_sigmask(SIG_SETMASK, &host, NULL);
    if (pool->worker_count < count)
        return CM_FAIL(error, COGMAP_ERROR_MEMORY,
                       "could start only %zu of %zu threads; lower threads", pool->worker_count + 1,
                       count + 1);
    return COGMAP_OK;
}

cogmap_status cm_pool_create(size_t threads, cm_pool **pool, cogmap_error *error)
{
    cm_pool *self = cm_object_create(sizeof *self, stop_workers);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->process = getpid();
    self->mutex = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    self->wake = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    const cogmap_status status = start_workers(self, threads - 1, error);
    return CM_DELIVER(status, self, pool);
}

void cm_pool_destroy(cm_pool *pool)
{
    cm_release(pool);
}

bool cm_pool_run(cm_pool *pool, size_t count, cm_task *task, void *job)
{
    if (atomic_exchange(&pool->busy, true))
        return false;
    pool->count = count;
    pool->task = task;
    pool->job = job;
    pool->caller = pthread_self();
    pool->caller_state = cm_thread;
    atomic_store(&pool->unfinished, count);
    atomic_store(&pool->unclaimed, count);
    announce(pool);
    run_tasks(pool, 0);
    for (size_t spin = 0; atomic_load(&pool->unfinished); spin++) {
        if (spin < SPINS_BEFORE_SLEEP)
            relax();
        else
            sched_yield(); // the worker may be waiting for this very CPU
    }
    atomic_store(&pool->busy, false);
    return true;
}
