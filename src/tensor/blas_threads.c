#include "tensor/blas_threads.h"

#include <cblas.h>
#include <stdbool.h>
#include <sys/mman.h>

#include "core/critical.h"
#include "settings.h"

// Each caller takes a buffer from a table in OpenBLAS, which has at least 50 places. When they run
// out it prints, and some releases then crash. It maps a buffer when a place is first used, and if
// that fails it tries again for ever. So a caller enters only once there is room for one.
enum {
    MOST_CALLERS = 48,
    BUFFER_SIZE = 128 << 20
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_room = PTHREAD_COND_INITIALIZER;
static int callers, buffers, host_threads;

#if CM_PRIVATE_BLAS

// The linker sends three of our private OpenBLAS's calls here.
#define INSTEAD_OF(name) __asm__("__wrap_" #name)
int cm_blas_thread_count(void) INSTEAD_OF(openblas_num_threads_env);
int cm_blas_shut_down(void) INSTEAD_OF(blas_thread_shutdown_);
void *cm_blas_map(void *, size_t, int, int, int, off_t) INSTEAD_OF(mmap);

static void *unclaimed[MOST_CALLERS];
static int unclaimed_count;

// So it never starts workers.
int cm_blas_thread_count(void)
{
    return 1;
}

// Its first step at exit, before it takes the buffers and kernels from under any caller.
int cm_blas_shut_down(void)
{
    cm_critical_close();
    return 0;
}

// It gets the very room that was found, which no other thread can then take.
void *cm_blas_map(void *address, size_t size, int protection, int flags, int file, off_t offset)
{
    pthread_mutex_lock(&mutex);
    void *buffer = size == BUFFER_SIZE && unclaimed_count ? unclaimed[--unclaimed_count] : NULL;
    pthread_mutex_unlock(&mutex);
    return buffer ? buffer : mmap64(address, size, protection, flags, file, offset);
}

static void pass_on(void *buffer)
{
    unclaimed[unclaimed_count++] = buffer;
}

#else

// Runs before the destructor of the shared OpenBLAS, which frees what its callers use.
__attribute__((destructor)) static void await_callers(void)
{
    cm_critical_close();
}

static void pass_on(void *buffer)
{
    munmap(buffer, BUFFER_SIZE);
}

#endif

static bool add_buffer(void)
{
    void *buffer = buffers == MOST_CALLERS ? MAP_FAILED
                                           : mmap64(NULL, BUFFER_SIZE, PROT_READ | PROT_WRITE,
                                                    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (buffer == MAP_FAILED)
        return false;
    pass_on(buffer);
    buffers++;
    return true;
}

// A shared OpenBLAS has one thread count for the process: the first caller in lowers it, and the
// last one out gives the host its own back.
cogmap_status cm_blas_enter(cogmap_error *error)
{
    cm_lock(&mutex);
    while (callers == buffers && !add_buffer() && callers > 0)
        pthread_cond_wait(&has_room, &mutex);
    if (!buffers) {
        cm_unlock(&mutex);
        return CM_FAIL(error, COGMAP_ERROR_MEMORY,
                       "out of memory: linear algebra needs %d MiB more; see ulimit -v and -d",
                       BUFFER_SIZE >> 20);
    }
    if (callers++ == 0 && !CM_PRIVATE_BLAS) {
        host_threads = openblas_get_num_threads();
        openblas_set_num_threads(1);
    }
    pthread_mutex_unlock(&mutex); // the critical stretch goes on until cm_blas_leave
    return COGMAP_OK;
}

void cm_blas_leave(void)
{
    pthread_mutex_lock(&mutex);
    if (--callers == 0 && !CM_PRIVATE_BLAS)
        openblas_set_num_threads(host_threads);
    pthread_cond_signal(&has_room);
    cm_unlock(&mutex);
}
