#include "core/critical.h"

#include <stdbool.h>

#include "core/thread.h"

// The writer goes first, or threads that take turns to train would hold a fork off for ever.
#define OPEN_GATE PTHREAD_RWLOCK_WRITER_NONRECURSIVE_INITIALIZER_NP

static pthread_rwlock_t gate = OPEN_GATE;
static _Thread_local bool has_closed_gate;

void cm_critical_begin(void)
{
    if (cm_thread.critical_depth++ == 0)
        pthread_rwlock_rdlock(&gate);
}

void cm_critical_end(void)
{
    if (--cm_thread.critical_depth == 0)
        pthread_rwlock_unlock(&gate);
}

// A thread that is inside, as when a signal handler exits, cannot wait for itself.
void cm_critical_close(void)
{
    if (cm_thread.critical_depth)
        return;
    pthread_rwlock_wrlock(&gate);
    cm_thread.critical_depth = 1;
    has_closed_gate = true;
}

static void reopen_in_parent(void)
{
    if (has_closed_gate)
        cm_critical_end();
    has_closed_gate = false;
}

// The lock would remember threads that the child does not have.
static void reopen_in_child(void)
{
    if (has_closed_gate) {
        gate = (pthread_rwlock_t)OPEN_GATE;
        cm_thread.critical_depth = 0;
    }
    has_closed_gate = false;
}

__attribute__((constructor)) static void watch_forks(void)
{
    pthread_atfork(cm_critical_close, reopen_in_parent, reopen_in_child);
}
