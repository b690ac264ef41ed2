#include "support/allocations.h"

#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>

#include "support/harness.h"

#define WRAP(type, name, parameters)                         \
    type real_##name parameters __asm__("__real_" #name);    \
    type counted_##name parameters __asm__("__wrap_" #name); \
    type counted_##name parameters

static atomic_size_t count, doomed = SIZE_MAX;

static bool is_granted(void)
{
    if (atomic_fetch_add(&count, 1) != doomed)
        return true;
    errno = ENOMEM;
    return false;
}

WRAP(void *, malloc, (size_t size))
{
    return is_granted() ? real_malloc(size) : NULL;
}

WRAP(void *, calloc, (size_t items, size_t size))
{
    return is_granted() ? real_calloc(items, size) : NULL;
}

WRAP(void *, realloc, (void *old, size_t size))
{
    return is_granted() ? real_realloc(old, size) : NULL;
}

WRAP(int, pthread_create,
     (pthread_t * thread, const pthread_attr_t *attributes, void *(*start)(void *), void *argument))
{
    return is_granted() ? real_pthread_create(thread, attributes, start, argument) : EAGAIN;
}

size_t allocation_count(void)
{
    return count;
}

void fail_each_allocation(cogmap_status (*attempt)(void *state), void *state)
{
    for (size_t turn = 0;; turn++) {
        const size_t victim = count + turn;
        doomed = victim;
        const cogmap_status status = attempt(state);
        doomed = SIZE_MAX;
        if (count <= victim) {
            ck_assert_msg(status == COGMAP_OK && turn > 0, "with nothing failing: %s",
                          test_error.message);
            return;
        }
        ck_assert_msg(status == COGMAP_ERROR_MEMORY,
                      "allocation %zu failed, and the status was %d: %s", turn, status,
                      test_error.message);
    }
}
