#include "nn/memory_plan.h"

#include <stdlib.h>

#include "core/resources.h"
#include "tensor/dispatch.h"

enum {
    MARGIN = 256
};

// Far above any real buffer, and low enough that offsets cannot overflow.
static const size_t largest_size = SIZE_MAX >> 20;

void cm_plan_buffer(cm_memory_plan *plan, float **address, size_t size, size_t first, size_t last)
{
    // The gap varies, so that equal offsets in two tensors fall in different sets of the cache.
    const size_t gap = (plan->count * 5 % 64) * CM_PADDING;
    if (size > largest_size)
        plan->arena->failed = true;
    else if (size && CM_RESERVE(plan->arena, plan->buffers, plan->capacity, plan->count + 1))
        plan->buffers[plan->count++] = (cm_buffer){address, cm_padded(size) + gap, 0, first, last};
}

static int larger_first(const void *a, const void *b)
{
    const cm_buffer *left = a, *right = b;
    return (left->size < right->size) - (left->size > right->size);
}

static bool collide(const cm_buffer *a, const cm_buffer *b)
{
    return a->first <= b->last && b->first <= a->last && a->offset < b->offset + b->size &&
           b->offset < a->offset + a->size;
}

// Greedy by size: each buffer takes the lowest place that the larger ones leave free.
static size_t place_buffers(cm_buffer *buffers, size_t count)
{
    qsort(buffers, count, sizeof *buffers, larger_first);
    size_t total = 0;
    for (cm_buffer *buffer = buffers; buffer < buffers + count; buffer++) {
        for (bool moved = true; moved;) {
            moved = false;
            for (const cm_buffer *placed = buffers; placed < buffer; placed++) {
                if (collide(buffer, placed)) {
                    buffer->offset = placed->offset + placed->size;
                    moved = true;
                }
            }
        }
        total = CM_MAX(total, buffer->offset + buffer->size);
    }
    return total;
}

cogmap_status cm_plan_allocate(cm_memory_plan *plan, cogmap_error *error)
{
    CM_TRY(cm_arena_check(plan->arena, error));
    const size_t total = place_buffers(plan->buffers, plan->count) + 2 * MARGIN;
    float *block = CM_NEW(plan->arena, float, total);
    if (!block)
        return CM_FAIL(error, COGMAP_ERROR_MEMORY,
                       "out of memory: the network's activations need %.0f MB",
                       (double)total * 4e-6);
    // Tiles touch many rows at once, which small pages turn into as many misses of the TLB.
    cm_ask_for_huge_pages(block, total * sizeof *block);
    for (size_t i = 0; i < plan->count; i++)
        *plan->buffers[i].address = block + MARGIN + plan->buffers[i].offset;
    return COGMAP_OK;
}
