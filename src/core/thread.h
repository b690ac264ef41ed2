// What a thread is in the middle of. The workers of a parallel loop take on their caller's.
#pragma once

#include <stddef.h>

typedef struct {
    size_t critical_depth;    // see core/critical.h
    struct cm_inputs *inputs; // see io/inputs.h
} cm_thread_state;

extern _Thread_local cm_thread_state cm_thread;
