#include "core/random.h"
#include "nn/memory_plan.h"
#include "support/harness.h"

TEST(buffers_share_memory_only_when_never_alive_together)
{
    enum {
        BUFFERS = 60
    };
    cm_random random = cm_random_seeded(1, "plan", 0);
    cm_memory_plan plan = {.arena = &test_arena};
    float *addresses[BUFFERS];
    for (size_t i = 0; i < BUFFERS; i++) {
        const size_t first = cm_random_below(&random, 40),
                     last = first + cm_random_below(&random, 8);
        cm_plan_buffer(&plan, &addresses[i], 1 + cm_random_below(&random, 50000), first, last);
    }
    ASSERT_OK(cm_plan_allocate(&plan, &test_error));

    size_t shared = 0;
    for (const cm_buffer *a = plan.buffers; a < plan.buffers + BUFFERS; a++) {
        for (const cm_buffer *b = plan.buffers; b < a; b++) {
            const bool overlap =
                *a->address < *b->address + b->size && *b->address < *a->address + a->size;
            ck_assert(!overlap || a->last < b->first || b->last < a->first);
            shared += overlap;
        }
    }
    ck_assert_uint_gt(shared, BUFFERS);
}
