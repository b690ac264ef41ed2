// A saved file's tensors and texts, by name.
#include "io/container.h"

#include <inttypes.h>
#include <string.h>

const char *const cm_dtype_names[] = {[COGMAP_FLOAT64] = "F64",
                                      [COGMAP_FLOAT32] = "F32",
                                      [COGMAP_INT64] = "I64",
                                      [COGMAP_UINT8] = "U8"};

static void destroy(void *object)
{
    cm_release(((cm_container *)object)->mapping);
}

cogmap_status cm_container_new(const char *name, cm_section *file, cogmap_error *error)
{
    cm_container *self = cm_object_create(sizeof *self, destroy);
    if (!self || !(self->name = cm_arena_string(&self->object.arena, name))) {
        cm_release(self);
        return CM_OUT_OF_MEMORY(error);
    }
    *file = (cm_section){.container = self};
    return COGMAP_OK;
}

cogmap_status cm_container_create(const char *kind, cm_section *file, cogmap_error *error)
{
    CM_TRY(cm_container_new(kind, file, error));
    cm_put_text(*file, "crc32", "00000000");
    cm_put_text(*file, "kind", kind);
    cm_put_integer(*file, "format_version", CM_FORMAT_VERSION);
    return COGMAP_OK;
}

const char *cm_container_name(cm_section section)
{
    return section.container->name;
}

cm_section cm_within(cm_section section, const char *name)
{
    const size_t length = strlen(section.prefix);
    cm_format(section.prefix + length, sizeof section.prefix - length, "%s.", name);
    return section;
}

static const char *whole_name(const cm_section *section, const char *name)
{
    return cm_arena_printf(&section->container->object.arena, "%s%s", section->prefix, name);
}

// A whole name without the section's prefix, or NULL if it lies outside the section.
static const char *name_within(const cm_section *section, const char *whole)
{
    const size_t length = strlen(section->prefix);
    return strncmp(whole, section->prefix, length) == 0 ? whole + length : NULL;
}

static bool is_named(const cm_section *section, const char *whole, const char *name)
{
    const char *rest = name_within(section, whole);
    return rest && strcmp(rest, name) == 0;
}

static size_t element_count(size_t rank, const size_t *shape)
{
    size_t count = 1;
    for (size_t i = 0; i < rank; i++)
        count = cm_times(count, shape[i]);
    return count;
}

void cm_put_tensor(cm_section section, const char *name, const void *data, cogmap_type type,
                   size_t rank, const size_t *shape)
{
    cm_container *self = section.container;
    cm_entry tensor = {.name = whole_name(&section, name),
                       .type = type,
                       .rank = rank,
                       .count = element_count(rank, shape),
                       .data = (void *)data};
    for (size_t i = 0; i < rank; i++)
        tensor.shape[i] = shape[i];
    if (CM_RESERVE(&self->object.arena, self->tensors, self->tensor_capacity,
                   self->tensor_count + 1))
        self->tensors[self->tensor_count++] = tensor;
}

void *cm_put_new_tensor(cm_section section, const char *name, cogmap_type type, size_t rank,
                        const size_t *shape)
{
    void *data = cm_arena_alloc(&section.container->object.arena, element_count(rank, shape),
                                cm_type_size(type));
    cm_put_tensor(section, name, data, type, rank, shape);
    return data;
}

void cm_put_text(cm_section section, const char *name, const char *text)
{
    cm_container *self = section.container;
    cm_arena *arena = &self->object.arena;
    const cm_setting entry = {whole_name(&section, name), cm_arena_string(arena, text)};
    if (entry.value && CM_RESERVE(arena, self->texts, self->text_capacity, self->text_count + 1))
        self->texts[self->text_count++] = entry;
}

void cm_put_integer(cm_section section, const char *name, int64_t value)
{
    cm_put_text(section, name,
                cm_arena_printf(&section.container->object.arena, "%" PRId64, value));
}

void cm_put_real(cm_section section, const char *name, double value)
{
    cm_put_text(section, name, cm_format_real(value).text);
}

void cm_put_options(cm_section section, const cm_option_table *table, const void *params)
{
    const cm_section options = cm_within(section, "options");
    for (const cm_option *row = table->rows; row < table->rows + table->count; row++) {
        cm_text value = {.arena = &section.container->object.arena};
        cm_options_format(row, params, &value);
        if (value.data)
            cm_put_text(options, cm_options_key(table, row).text, value.data);
    }
}

const cm_entry *cm_find_tensor(cm_section section, const char *name)
{
    const cm_container *self = section.container;
    for (size_t i = 0; i < self->tensor_count; i++)
        if (is_named(&section, self->tensors[i].name, name))
            return &self->tensors[i];
    return NULL;
}

const char *cm_find_text(cm_section section, const char *name)
{
    const cm_container *self = section.container;
    for (size_t i = 0; i < self->text_count; i++)
        if (is_named(&section, self->texts[i].key, name))
            return self->texts[i].value;
    return NULL;
}

typedef struct {
    char text[16 + COGMAP_MAX_RANK * 22];
} layout_text;

static layout_text describe_layout(cogmap_type type, size_t rank, const size_t *shape)
{
    layout_text out;
    size_t length = (size_t)cm_format(out.text, sizeof out.text, "%s [", cm_dtype_names[type]);
    for (size_t i = 0; i < rank; i++)
        length += (size_t)cm_format(out.text + length, sizeof out.text - length, "%s%zu",
                                    i ? ", " : "", shape[i]);
    cm_format(out.text + length, sizeof out.text - length, "]");
    return out;
}

cogmap_status cm_get_tensor(cm_section section, const char *name, void *data, cogmap_type type,
                            size_t rank, const size_t *shape, cogmap_error *error)
{
    const cm_entry *tensor = cm_find_tensor(section, name);
    if (!tensor)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: lacks the tensor \"%s%s\"",
                       cm_container_name(section), section.prefix, name);
    if (tensor->type != type || tensor->rank != rank ||
        (rank && memcmp(tensor->shape, shape, rank * sizeof *shape) != 0))
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: the tensor \"%s\" is %s; it must be %s",
                       cm_container_name(section), tensor->name,
                       describe_layout(tensor->type, tensor->rank, tensor->shape).text,
                       describe_layout(type, rank, shape).text);
    memcpy(data, &tensor->data, sizeof tensor->data);
    return COGMAP_OK;
}

cogmap_status cm_copy_tensor(cm_section section, const char *name, void *destination,
                             cogmap_type type, size_t rank, const size_t *shape,
                             cogmap_error *error)
{
    const void *data;
    CM_TRY(cm_get_tensor(section, name, &data, type, rank, shape, error));
    const size_t size = element_count(rank, shape) * cm_type_size(type);
    if (size)
        memcpy(destination, data, size);
    return COGMAP_OK;
}

cogmap_status cm_get_integer(cm_section section, const char *name, int64_t low, int64_t high,
                             int64_t *value, cogmap_error *error)
{
    const char *text = cm_find_text(section, name);
    char *end = NULL;
    const int64_t number = text ? strtoimax(text, &end, 10) : 0;
    if (!text || end == text || *end || number < low || number > high)
        return CM_FAIL(
            error, COGMAP_ERROR_FORMAT,
            "%s: \"%s%s\" is %.40s; it must be a whole number from %" PRId64 " to %" PRId64,
            cm_container_name(section), section.prefix, name, text ? text : "missing", low, high);
    *value = number;
    return COGMAP_OK;
}

cogmap_status cm_get_real(cm_section section, const char *name, double *value, cogmap_error *error)
{
    const char *text = cm_find_text(section, name);
    if (!text || !cm_parse_real(text, value))
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: \"%s%s\" is %.40s; it must be a number",
                       cm_container_name(section), section.prefix, name, text ? text : "missing");
    return COGMAP_OK;
}

cogmap_status cm_get_options(cm_section section, const cm_option_table *table, void *params,
                             cogmap_error *error)
{
    const cm_section options = cm_within(section, "options");
    cm_options_defaults(table, params);
    for (const cm_option *row = table->rows; row < table->rows + table->count; row++) {
        const char *text = cm_find_text(options, cm_options_key(table, row).text);
        if (text && cm_options_parse(table, row, text, params, error) != COGMAP_OK) {
            cm_error_at(error, COGMAP_ERROR_FORMAT, "%s", cm_container_name(section));
            return COGMAP_ERROR_FORMAT;
        }
    }
    return COGMAP_OK;
}

void cm_get_texts(cm_section section, const char *start, cogmap_result *result)
{
    const cm_container *self = section.container;
    for (size_t i = 0; i < self->text_count; i++) {
        const char *name = name_within(&section, self->texts[i].key);
        if (name && strncmp(name, start, strlen(start)) == 0)
            cm_result_text(result, name, self->texts[i].value);
    }
}

void cm_container_describe(cm_section file, const char *start, cogmap_result *result)
{
    const cm_container *self = file.container;
    size_t values = 0;
    for (size_t i = 0; i < self->tensor_count; i++)
        values += self->tensors[i].count;
    cm_result_text(result, "kind", cm_find_text(file, "kind"));
    cm_result_integer(result, "bytes", (int64_t)self->size);
    cm_result_integer(result, "tensors", (int64_t)self->tensor_count);
    cm_result_integer(result, "values", (int64_t)values);
    cm_get_texts(file, start, result);
    cm_result_integer(result, "format_version", CM_FORMAT_VERSION);
}
