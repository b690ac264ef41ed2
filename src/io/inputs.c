#include "io/inputs.h"

#include <cogmap/outputs.h>

#include "core/critical.h"
#include "core/object.h"

// A file has many names, but one of these.
typedef struct {
    dev_t device;
    ino_t inode;
} identity;

struct cm_inputs {
    cm_object object;
    identity *files;
    size_t count, capacity;
};

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

cogmap_status cm_inputs_create(cm_inputs **inputs, cogmap_error *error)
{
    *inputs = cm_object_create(sizeof **inputs, NULL);
    return *inputs ? COGMAP_OK : CM_OUT_OF_MEMORY(error);
}

cogmap_status cm_note_input(const struct stat *file, cogmap_error *error)
{
    cm_inputs *self = cm_thread.inputs;
    if (!self || !S_ISREG(file->st_mode))
        return COGMAP_OK;
    cm_lock(&mutex);
    const bool has_room =
        CM_RESERVE(&self->object.arena, self->files, self->capacity, self->count + 1);
    if (has_room)
        self->files[self->count++] = (identity){file->st_dev, file->st_ino};
    cm_unlock(&mutex);
    return has_room ? COGMAP_OK : CM_OUT_OF_MEMORY(error);
}

cogmap_status cm_refuse_input(const struct stat *file, const char *path, cogmap_error *error)
{
    const cm_inputs *self = cm_thread.inputs;
    bool is_input = false;
    cm_lock(&mutex);
    for (size_t i = 0; self && i < self->count; i++)
        is_input |= self->files[i].device == file->st_dev && self->files[i].inode == file->st_ino;
    cm_unlock(&mutex);
    return is_input ? CM_FAIL(error, COGMAP_ERROR_FILE,
                              "%s is also an input, which could be lost; choose another name", path)
                    : COGMAP_OK;
}

void cogmap_outputs_spare_inputs(int32_t enabled)
{
    static _Thread_local cm_inputs own;
    cm_thread.inputs = enabled ? &own : NULL;
}
