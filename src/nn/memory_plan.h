// Placing buffers in one block, so that those never alive together share their memory.
#pragma once

#include "core/arena.h"

typedef struct {
    float **address;
    size_t size, offset; // floats
    size_t first, last;  // the steps between which it is alive
} cm_buffer;

/** Start as {.arena = ...}. */
typedef struct {
    cm_arena *arena;
    cm_buffer *buffers;
    size_t count, capacity;
} cm_memory_plan;

/** Ask for `size` floats, alive from one step to another. Does nothing for a size of 0. */
void cm_plan_buffer(cm_memory_plan *plan, float **address, size_t size, size_t first, size_t last);

/** Allocate the block and set every address. Kernels may read a little way around any buffer. */
cogmap_status cm_plan_allocate(cm_memory_plan *plan, cogmap_error *error);
