#include "core/object.h"

#include <string.h>

void *cm_object_create(size_t size, void (*destroy)(void *self))
{
    cm_arena arena = {0};
    cm_object *object = cm_arena_alloc(&arena, 1, size);
    if (!object)
        return NULL;
    atomic_init(&object->references, 1);
    object->destroy = destroy;
    object->arena = arena;
    return object;
}

void *cm_retain(const void *object)
{
    cm_object *self = (cm_object *)object;
    if (self)
        atomic_fetch_add_explicit(&self->references, 1, memory_order_relaxed);
    return self;
}

void cm_release(const void *object)
{
    cm_object *self = (cm_object *)object;
    if (!self || atomic_fetch_sub_explicit(&self->references, 1, memory_order_acq_rel) != 1)
        return;
    if (self->destroy)
        self->destroy(self);
    cm_arena arena = self->arena; // the object lives in its own arena
    cm_arena_free(&arena);
}

void cm_release_variable(const void *variable)
{
    const void *object;
    memcpy(&object, variable, sizeof object);
    cm_release(object);
}
