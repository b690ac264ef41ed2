// Allocations that are freed together. A failure is remembered, so a function can make all of its
// allocations and then check once.
#pragma once

#include <stdbool.h>

#include "core/error.h"
#include "core/numbers.h"

#define CM_ALIGNMENT 64

/** Ready for use when zeroed. */
typedef struct {
    struct cm_arena_block *last;
    bool failed;
} cm_arena;

/** Zeroed and aligned to CM_ALIGNMENT; NULL on failure. Untouched pages cost no memory. */
void *cm_arena_alloc(cm_arena *arena, size_t count, size_t size);
#define CM_NEW(arena, type, count) ((type *)cm_arena_alloc(arena, count, sizeof(type)))

void *cm_arena_copy(cm_arena *arena, const void *data, size_t count, size_t size);
char *cm_arena_string(cm_arena *arena, const char *text);

/**
 * Make room for `needed` items in a growing array, which starts as NULL with capacity 0. `items` is
 * the address of the array's pointer. On failure the array is as it was.
 */
bool cm_arena_reserve(cm_arena *arena, void *items, size_t *capacity, size_t needed, size_t size);
#define CM_RESERVE(arena, items, capacity, needed) \
    cm_arena_reserve(arena, &(items), &(capacity), needed, sizeof *(items))

static inline cogmap_status cm_arena_check(const cm_arena *arena, cogmap_error *error)
{
    return arena->failed ? CM_OUT_OF_MEMORY(error) : COGMAP_OK;
}

/** Free everything, and leave the arena ready for use again. */
void cm_arena_free(cm_arena *arena);

/** Declare `cm_arena *name`, which is freed however its block is left. */
#define CM_SCRATCH(name)                                                   \
    __attribute__((cleanup(cm_arena_free))) cm_arena name##_storage = {0}; \
    cm_arena *const name = &name##_storage /* NOLINT(bugprone-macro-parentheses) */
