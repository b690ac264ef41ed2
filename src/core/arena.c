#include "core/arena.h"

#include <stdlib.h>
#include <string.h>

struct cm_arena_block {
    struct cm_arena_block *previous;
};

enum {
    OVERHEAD = sizeof(struct cm_arena_block) + CM_ALIGNMENT
};

void *cm_arena_alloc(cm_arena *arena, size_t count, size_t size)
{
    const size_t bytes = cm_times(count, size);
    struct cm_arena_block *block =
        bytes < PTRDIFF_MAX - OVERHEAD ? calloc(1, bytes + OVERHEAD) : NULL;
    if (!block) {
        arena->failed = true;
        return NULL;
    }
    block->previous = arena->last;
    arena->last = block;
    char *start = (char *)(block + 1);
    return start + (-(uintptr_t)start & (CM_ALIGNMENT - 1));
}

void *cm_arena_copy(cm_arena *arena, const void *data, size_t count, size_t size)
{
    void *copy = cm_arena_alloc(arena, count, size);
    if (copy && count)
        memcpy(copy, data, count * size);
    return copy;
}

char *cm_arena_string(cm_arena *arena, const char *text)
{
    return cm_arena_copy(arena, text, strlen(text) + 1, 1);
}

bool cm_arena_reserve(cm_arena *arena, void *items, size_t *capacity, size_t needed, size_t size)
{
    if (needed <= *capacity)
        return true;
    const size_t grown = CM_MAX(needed, 2 * *capacity + 8);
    void *old, *larger = cm_arena_alloc(arena, grown, size);
    if (!larger)
        return false;
    memcpy(&old, items, sizeof old);
    if (old)
        memcpy(larger, old, *capacity * size);
    memcpy(items, &larger, sizeof larger);
    *capacity = grown;
    return true;
}

void cm_arena_free(cm_arena *arena)
{
    for (struct cm_arena_block *block = arena->last, *previous; block; block = previous) {
        previous = block->previous;
        free(block);
    }
    *arena = (cm_arena){0};
}
