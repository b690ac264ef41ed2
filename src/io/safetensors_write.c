#include <jansson.h>
#include <string.h>

#include "io/container.h"

// The file's bytes in order: the header in two pieces around the checksum, then the tensors.
typedef struct {
    cm_bytes header, *pieces, *tensors;
    size_t size;
} file_plan;

static json_t *describe_tensor(const cm_entry *tensor, size_t begin, size_t end)
{
    json_auto_t *shape = json_array();
    for (size_t i = 0; i < tensor->rank; i++)
        if (json_array_append_new(shape, json_integer((json_int_t)tensor->shape[i])) != 0)
            return NULL;
    return json_pack("{s:s, s:O, s:[I, I]}", "dtype", cm_dtype_names[tensor->type], "shape", shape,
                     "data_offsets", (json_int_t)begin, (json_int_t)end);
}

static cogmap_status add_texts(const cm_container *self, json_t *header, cogmap_error *error)
{
    json_t *metadata = json_object();
    if (json_object_set_new(header, "__metadata__", metadata) != 0)
        return CM_OUT_OF_MEMORY(error);
    for (size_t i = 0; i < self->text_count; i++) {
        const cm_setting *text = &self->texts[i];
        json_error_t cause;
        json_t *value = json_pack_ex(&cause, 0, "s", text->value);
        if (!value && json_error_code(&cause) == json_error_invalid_utf8)
            return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "%s cannot be saved, as it is not UTF-8",
                           text->key);
        if (json_object_set_new(metadata, text->key, value) != 0)
            return CM_OUT_OF_MEMORY(error);
    }
    return COGMAP_OK;
}

// The format allows no gaps, so tensors are aligned by putting the widest types first.
static cogmap_status add_tensors(const cm_container *self, json_t *header, file_plan *plan,
                                 cogmap_error *error)
{
    cm_bytes *next = plan->tensors;
    for (size_t width = 8; width > 0; width /= 2) {
        for (size_t i = 0; i < self->tensor_count; i++) {
            const cm_entry *tensor = &self->tensors[i];
            if (cm_type_size(tensor->type) != width)
                continue;
            if (json_object_get(header, tensor->name))
                return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "two tensors are named \"%s\"",
                               tensor->name);
            const size_t begin = plan->size;
            plan->size += tensor->count * width;
            *next++ = (cm_bytes){tensor->data, plan->size - begin};
            if (json_object_set_new(header, tensor->name,
                                    describe_tensor(tensor, begin, plan->size)) != 0)
                return CM_OUT_OF_MEMORY(error);
        }
    }
    return COGMAP_OK;
}

static cogmap_status frame_header(const json_t *header, cm_arena *arena, file_plan *plan,
                                  cogmap_error *error)
{
    const size_t json_size = json_dumpb(header, NULL, 0, JSON_COMPACT);
    const size_t size = cm_round_up(CM_LENGTH_SIZE + json_size, CM_ALIGNMENT);
    const uint64_t length = size - CM_LENGTH_SIZE;
    char *bytes = CM_NEW(arena, char, size);
    if (!bytes || !json_size)
        return CM_OUT_OF_MEMORY(error);
    memset(bytes, ' ', size);
    memcpy(bytes, &length, sizeof length);
    if (json_dumpb(header, bytes + CM_LENGTH_SIZE, json_size, JSON_COMPACT) != json_size)
        return CM_OUT_OF_MEMORY(error);
    plan->header = (cm_bytes){(uint8_t *)bytes, size};
    plan->size += size;
    return COGMAP_OK;
}

static cogmap_status stamp_checksum(cogmap_context *context, const file_plan *plan, size_t tensors,
                                    cogmap_error *error)
{
    const cm_bytes header = plan->header;
    uint8_t *place = cm_find_checksum(header.data, header.size);
    const size_t before = (size_t)(place - header.data), after = before + CM_CHECKSUM_DIGITS;
    plan->pieces[0] = (cm_bytes){header.data, before};
    plan->pieces[1] = (cm_bytes){header.data + after, header.size - after};
    char digits[CM_CHECKSUM_DIGITS + 1];
    CM_TRY(cm_checksum(context, plan->pieces, 2 + tensors, digits, error));
    memcpy(place, digits, CM_CHECKSUM_DIGITS);
    return COGMAP_OK;
}

static cogmap_status plan_file(cm_container *self, cogmap_context *context, file_plan *plan,
                               cogmap_error *error)
{
    cm_arena *arena = &self->object.arena;
    cm_bytes *pieces = CM_NEW(arena, cm_bytes, 2 + self->tensor_count);
    CM_TRY(cm_arena_check(arena, error));
    *plan = (file_plan){.pieces = pieces, .tensors = pieces + 2};

    json_auto_t *header = json_object();
    CM_TRY(add_texts(self, header, error));
    CM_TRY(add_tensors(self, header, plan, error));
    CM_TRY(frame_header(header, arena, plan, error));
    return stamp_checksum(context, plan, self->tensor_count, error);
}

cogmap_status cm_container_save(cm_section file, cogmap_context *context, const char *path,
                                cogmap_error *error)
{
    CM_OWNED cm_container *self = file.container;
    file_plan plan;
    cm_output output;
    CM_TRY(plan_file(self, context, &plan, error));
    CM_TRY(cm_output_open(&output, path, error));
    cm_output_write(&output, plan.header.data, plan.header.size);
    for (size_t i = 0; i < self->tensor_count; i++)
        cm_output_write(&output, plan.tensors[i].data, plan.tensors[i].size);
    return cm_output_finish(&output, error);
}

cogmap_status cm_container_save_bytes(cm_section file, cogmap_result **bytes, cogmap_error *error)
{
    CM_OWNED cm_container *self = file.container;
    file_plan plan;
    cogmap_result *result;
    CM_TRY(plan_file(self, NULL, &plan, error));
    CM_TRY(cm_result_create(&result, error));
    uint8_t *next = cm_result_array(result, "bytes", COGMAP_UINT8, CM_SHAPE(plan.size));
    if (next) {
        next = mempcpy(next, plan.header.data, plan.header.size);
        for (size_t i = 0; i < self->tensor_count; i++)
            if (plan.tensors[i].size)
                next = mempcpy(next, plan.tensors[i].data, plan.tensors[i].size);
    }
    return cm_result_finish(result, COGMAP_OK, bytes, error);
}
