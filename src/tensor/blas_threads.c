#include "tensor/blas_threads.h"

#include "settings.h"

#if CM_PRIVATE_BLAS

// The linker sends our private OpenBLAS here for OPENBLAS_NUM_THREADS, so it never starts workers.
int cm_blas_thread_count(void) __asm__("__wrap_openblas_num_threads_env");
int cm_blas_thread_count(void)
{
    return 1;
}

void cm_blas_enter(void)
{
}

void cm_blas_leave(void)
{
}

#else

#include <cblas.h>
#include <pthread.h>

// A shared OpenBLAS has one thread count for the process: the first caller in lowers it, and the
// last one out gives the host its own back.
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static int callers, host_threads;

void cm_blas_enter(void)
{
    pthread_mutex_lock(&mutex);
    if (callers++ == 0) {
        host_threads = openblas_get_num_threads();
        openblas_set_num_threads(1);
    }
    pthread_mutex_unlock(&mutex);
}

void cm_blas_leave(void)
{
    pthread_mutex_lock(&mutex);
    if (--callers == 0)
        openblas_set_num_threads(host_threads);
    pthread_mutex_unlock(&mutex);
}

#endif
