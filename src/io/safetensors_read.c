#include <errno.h>
#include <jansson.h>
#include <string.h>

#include "io/container.h"

enum {
    MAX_HEADER_SIZE = 4 << 20,
    MAX_TEXTS = 10000
};

#define REFUSE(error, ...) CM_FAIL(error, COGMAP_ERROR_FORMAT, __VA_ARGS__)

static cogmap_status split(cm_bytes whole, cm_bytes *header, cm_bytes *data, cogmap_error *error)
{
    if (whole.size <= CM_LENGTH_SIZE || whole.data[CM_LENGTH_SIZE] != '{')
        return REFUSE(error, "is not a file that cogmap saved");
    uint64_t length;
    memcpy(&length, whole.data, sizeof length);
    if (length > MAX_HEADER_SIZE)
        return REFUSE(error, "is damaged, or its header is over the limit of %d MiB",
                      MAX_HEADER_SIZE >> 20);
    if (length > whole.size - CM_LENGTH_SIZE)
        return REFUSE(error, "is damaged: it ends inside its header");
    *header = (cm_bytes){whole.data + CM_LENGTH_SIZE, length};
    *data = (cm_bytes){header->data + length, whole.size - CM_LENGTH_SIZE - length};
    return COGMAP_OK;
}

static cogmap_status read_texts(cm_section file, json_t *metadata, cogmap_error *error)
{
    if (json_object_size(metadata) > MAX_TEXTS)
        return REFUSE(error, "has more than the limit of %d metadata entries", MAX_TEXTS);
    const char *name;
    json_t *value;
    json_object_foreach(metadata, name, value)
    {
        if (!json_is_string(value))
            return REFUSE(error, "is damaged: \"%.80s\" is not text", name);
        cm_put_text(file, name, json_string_value(value));
    }
    return cm_arena_check(&file.container->object.arena, error);
}

// Comes before all else, since a later format may change all else.
static cogmap_status check_version(cm_section file, cogmap_error *error)
{
    int64_t version;
    if (cm_get_integer(file, "format_version", 1, INT64_MAX, &version, NULL) != COGMAP_OK ||
        !cm_find_text(file, "kind"))
        return REFUSE(error, "is a safetensors file, but cogmap did not save it, or it is damaged");
    if (version > CM_FORMAT_VERSION)
        return REFUSE(error,
                      "is in format %lld, and this cogmap reads up to %d; use a newer cogmap",
                      (long long)version, CM_FORMAT_VERSION);
    return COGMAP_OK;
}

static bool read_size(const json_t *number, size_t *size)
{
    *size = (size_t)json_integer_value(number);
    return json_is_integer(number) && json_integer_value(number) >= 0;
}

static bool read_layout(json_t *description, cm_entry *tensor, cm_range *place)
{
    const char *dtype;
    json_t *shape, *begin, *end;
    if (json_unpack(description, "{s:s, s:o, s:[oo!]}", "dtype", &dtype, "shape", &shape,
                    "data_offsets", &begin, &end) != 0)
        return false;
    *tensor = (cm_entry){.rank = json_array_size(shape), .count = 1};
    while (tensor->type < COGMAP_TEXT && strcmp(dtype, cm_dtype_names[tensor->type]) != 0)
        tensor->type++;
    if (tensor->type == COGMAP_TEXT || !json_is_array(shape) || tensor->rank > COGMAP_MAX_RANK)
        return false;
    for (size_t i = 0; i < tensor->rank; i++) {
        if (!read_size(json_array_get(shape, i), &tensor->shape[i]))
            return false;
        tensor->count = cm_times(tensor->count, tensor->shape[i]);
    }
    return read_size(begin, &place->begin) && read_size(end, &place->end) &&
           place->begin <= place->end &&
           place->end - place->begin == cm_times(tensor->count, cm_type_size(tensor->type));
}

static cogmap_status read_tensors(cm_section file, json_t *header, cm_bytes data,
                                  cogmap_error *error)
{
    const char *name;
    json_t *description;
    json_object_foreach(header, name, description)
    {
        if (strcmp(name, "__metadata__") == 0)
            continue;
        cm_entry tensor;
        cm_range place;
        if (!read_layout(description, &tensor, &place))
            return REFUSE(error, "is damaged: the tensor \"%.80s\" has no usable layout", name);
        if (place.end > data.size)
            return REFUSE(error, "is damaged: it ends before the tensor \"%.80s\" does", name);
        const uint8_t *start = data.data + place.begin;
        if ((uintptr_t)start % cm_type_size(tensor.type))
            return REFUSE(error, "the tensor \"%.80s\" is not aligned to its type", name);
        cm_put_tensor(file, name, start, tensor.type, tensor.rank, tensor.shape);
    }
    return cm_arena_check(&file.container->object.arena, error);
}

static cogmap_status read_header(cm_section file, cm_bytes text, cm_bytes data, cogmap_error *error)
{
    json_error_t cause;
    errno = 0; // Jansson reports a failed allocation as bad syntax, or not at all
    json_auto_t *header =
        json_loadb((const char *)text.data, text.size, JSON_REJECT_DUPLICATES, &cause);
    if (!header && errno == ENOMEM)
        return CM_OUT_OF_MEMORY(error);
    if (!header)
        return REFUSE(error, "is damaged: its header is not JSON at byte %d", cause.position);
    CM_TRY(read_texts(file, json_object_get(header, "__metadata__"), error));
    CM_TRY(check_version(file, error));
    return read_tensors(file, header, data, error);
}

static cogmap_status check_sum(cogmap_context *context, cm_bytes whole, cm_bytes header,
                               cogmap_error *error)
{
    const uint8_t *stated = cm_find_checksum(header.data, header.size);
    if (!stated)
        return REFUSE(error, "is damaged: it has no checksum");
    const size_t before = (size_t)(stated - whole.data), after = before + CM_CHECKSUM_DIGITS;
    const cm_bytes pieces[] = {{whole.data, before}, {whole.data + after, whole.size - after}};
    char digits[CM_CHECKSUM_DIGITS + 1];
    CM_TRY(cm_checksum(context, pieces, CM_COUNT(pieces), digits, error));
    if (memcmp(stated, digits, CM_CHECKSUM_DIGITS) != 0)
        return REFUSE(error, "is damaged: its checksum does not match; copy or make it again");
    return COGMAP_OK;
}

static cogmap_status read_file(cogmap_context *context, cm_section file, cm_bytes whole,
                               const char *kind, cogmap_error *error)
{
    cm_bytes header, data;
    file.container->size = whole.size;
    CM_TRY(split(whole, &header, &data, error));
    CM_TRY(read_header(file, header, data, error));
    CM_TRY(check_sum(context, whole, header, error));
    const char *found = cm_find_text(file, "kind");
    if (kind && strcmp(kind, found) != 0)
        return REFUSE(error, "holds a %.40s, where a %s is needed", found, kind);
    return COGMAP_OK;
}

cogmap_status cm_container_open(cogmap_context *context, const char *path, const char *kind,
                                cm_section *file, cogmap_error *error)
{
    cm_section whole;
    CM_TRY(cm_container_new(path, &whole, error));
    CM_OWNED cm_container *self = whole.container;
    CM_TRY(cm_file_load(context, path, &self->mapping, error));
    const cm_bytes bytes = {self->mapping->data, self->mapping->size};
    CM_TRY(cm_error_at(error, read_file(context, whole, bytes, kind, error), "%s", path));
    *file = (cm_section){.container = cm_retain(self)};
    return COGMAP_OK;
}

cogmap_status cm_container_open_bytes(const void *bytes, size_t size, const char *kind,
                                      cm_section *file, cogmap_error *error)
{
    cm_section whole;
    CM_TRY(cm_container_new("the file in memory", &whole, error));
    CM_OWNED cm_container *self = whole.container;
    const cm_bytes copy = {cm_arena_copy(&self->object.arena, bytes, size, 1), size};
    CM_TRY(cm_arena_check(&self->object.arena, error));
    CM_TRY(cm_error_at(error, read_file(NULL, whole, copy, kind, error), "%s", self->name));
    *file = (cm_section){.container = cm_retain(self)};
    return COGMAP_OK;
}
