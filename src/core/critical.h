// Stretches of work that a fork or an exit must not cut into: a child would find a lock held for
// ever, or weights half updated. Both wait until no other thread is in one. They may nest.
#pragma once

#include <pthread.h>

void cm_critical_begin(void);
void cm_critical_end(void);

/** Wait for the other threads to leave, and keep them out until the end of a fork, or for good. */
void cm_critical_close(void);

/** Every mutex that outlives a fork is taken through these. */
static inline void cm_lock(pthread_mutex_t *mutex)
{
    cm_critical_begin();
    pthread_mutex_lock(mutex);
}

static inline void cm_unlock(pthread_mutex_t *mutex)
{
    pthread_mutex_unlock(mutex);
    cm_critical_end();
}
