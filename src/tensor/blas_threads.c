#include "tensor/blas_threads.h"

#include <cblas.h>
#include <pthread.h>

#include "settings.h"

// Each caller takes a buffer from a table in OpenBLAS, which has at least 50. When they run out it
// prints, and some releases then crash.
enum {
    MOST_CALLERS = 48
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_room = PTHREAD_COND_INITIALIZER;
static int callers, host_threads;

#if CM_PRIVATE_BLAS
// The linker sends our private OpenBLAS here for OPENBLAS_NUM_THREADS, so it never starts workers.
int cm_blas_thread_count(void) __asm__("__wrap_openblas_num_threads_env");
int cm_blas_thread_count(void)
{
    return 1;
}
#endif

// A shared OpenBLAS has one thread count for the process: the first caller in lowers it, and the
// last one out gives the host its own back.
void cm_blas_enter(void)
{
    pthread_mutex_lock(&mutex);
    while (callers == MOST_CALLERS)
        pthread_cond_wait(&has_room, &mutex);
    if (callers++ == 0 && !CM_PRIVATE_BLAS) {
        host_threads = openblas_get_num_threads();
        openblas_set_num_threads(1);
    }
    pthread_mutex_unlock(&mutex);
}

void cm_blas_leave(void)
{
    pthread_mutex_lock(&mutex);
    if (--callers == 0 && !CM_PRIVATE_BLAS)
        openblas_set_num_threads(host_threads);
    pthread_cond_signal(&has_room);
    pthread_mutex_unlock(&mutex);
}
