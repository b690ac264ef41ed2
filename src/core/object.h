// What every handle begins with: a reference count, and an arena that dies with it.
#pragma once

#include <stdatomic.h>

#include "core/arena.h"

typedef struct {
    atomic_size_t references;
    void (*destroy)(void *self);
    cm_arena arena;
} cm_object;

/**
 * A zeroed struct whose first member is a cm_object, or NULL. `destroy`, which may be NULL, lets go
 * of whatever is not in the arena, and must accept a half-built object.
 */
void *cm_object_create(size_t size, void (*destroy)(void *self));

/** Returns its argument. Both accept NULL. */
void *cm_retain(const void *object);
void cm_release(const void *object);

/** A local reference, released however its block is left: CM_OWNED cogmap_result *part = NULL; */
#define CM_OWNED __attribute__((cleanup(cm_release_variable), unused))
void cm_release_variable(const void *variable);

/** End a constructor: hand the object over, or release it on failure. `status` is a variable. */
#define CM_DELIVER(status, object, destination) \
    ((status) == COGMAP_OK ? (void)(*(destination) = (object)) : cm_release(object), (status))

/** Define cogmap_NAME_retain and cogmap_NAME_release. */
#define CM_DEFINE_HANDLE(name)                          \
    void cogmap_##name##_retain(cogmap_##name *(name))  \
    {                                                   \
        cm_retain(name);                                \
    }                                                   \
    void cogmap_##name##_release(cogmap_##name *(name)) \
    {                                                   \
        cm_release(name);                               \
    }                                                   \
    _Static_assert(offsetof(cogmap_##name, object) == 0, "a handle begins with its object")
