#include "core/result.h"

#include <string.h>

#include "core/text.h"

CM_DEFINE_HANDLE(result);

size_t cm_type_size(cogmap_type type)
{
    return type == COGMAP_FLOAT64 || type == COGMAP_INT64 ? 8 : type == COGMAP_FLOAT32 ? 4 : 1;
}

static void destroy(void *object)
{
    const cogmap_result *result = object;
    for (size_t i = 0; i < result->lender_count; i++)
        cm_release(result->lenders[i]);
}

cogmap_status cm_result_create(cogmap_result **result, cogmap_error *error)
{
    *result = cm_object_create(sizeof **result, destroy);
    return *result ? COGMAP_OK : CM_OUT_OF_MEMORY(error);
}

cogmap_status cm_result_finish(cogmap_result *result, cogmap_status status,
                               cogmap_result **destination, cogmap_error *error)
{
    if (status == COGMAP_OK)
        status = cm_arena_check(&result->object.arena, error);
    return CM_DELIVER(status, result, destination);
}

const cm_entry *cm_result_find(const cogmap_result *result, const char *name)
{
    for (size_t i = 0; i < result->count; i++)
        if (strcmp(result->entries[i].name, name) == 0)
            return &result->entries[i];
    return NULL;
}

static void *add(cogmap_result *result, const char *prefix, cm_entry entry)
{
    cm_arena *arena = &result->object.arena;
    cm_text name = {.arena = arena};
    cm_text_printf(&name, "%s%s%s", prefix, *prefix ? "." : "", entry.name);
    if (!entry.data || !name.data ||
        !CM_RESERVE(arena, result->entries, result->capacity, result->count + 1))
        return NULL;
    entry.name = name.data;
    const cm_entry *earlier = cm_result_find(result, entry.name);
    result->entries[earlier ? (size_t)(earlier - result->entries) : result->count++] = entry;
    return entry.data;
}

static cm_entry describe_array(const char *name, cogmap_type type, size_t rank, const size_t *shape)
{
    cm_entry entry = {.name = name, .type = type, .rank = rank, .count = 1};
    for (size_t i = 0; i < rank; i++) {
        entry.shape[i] = shape[i];
        entry.count = cm_times(entry.count, shape[i]);
    }
    return entry;
}

void *cm_result_array(cogmap_result *result, const char *name, cogmap_type type, size_t rank,
                      const size_t *shape)
{
    cm_entry entry = describe_array(name, type, rank, shape);
    entry.data = cm_arena_alloc(&result->object.arena, entry.count, cm_type_size(type));
    return add(result, "", entry);
}

void cm_result_copy(cogmap_result *result, const char *name, const void *data, cogmap_type type,
                    size_t rank, const size_t *shape)
{
    cm_entry entry = describe_array(name, type, rank, shape);
    entry.data = cm_arena_copy(&result->object.arena, data, entry.count, cm_type_size(type));
    add(result, "", entry);
}

void cm_result_real(cogmap_result *result, const char *name, double value)
{
    cm_result_copy(result, name, &value, COGMAP_FLOAT64, 0, NULL);
}

void cm_result_integer(cogmap_result *result, const char *name, int64_t value)
{
    cm_result_copy(result, name, &value, COGMAP_INT64, 0, NULL);
}

void cm_result_text(cogmap_result *result, const char *name, const char *text)
{
    add(result, "",
        (cm_entry){.name = name,
                   .type = COGMAP_TEXT,
                   .count = strlen(text),
                   .data = cm_arena_string(&result->object.arena, text)});
}

static bool borrow_from(cogmap_result *result, const void *lender)
{
    if (!CM_RESERVE(&result->object.arena, result->lenders, result->lender_capacity,
                    result->lender_count + 1))
        return false;
    result->lenders[result->lender_count++] = cm_retain(lender);
    return true;
}

void cm_result_view(cogmap_result *result, const void *owner, const char *name, const void *data,
                    cogmap_type type, size_t rank, const size_t *shape)
{
    cm_entry entry = describe_array(name, type, rank, shape);
    entry.data = (void *)data;
    if (borrow_from(result, owner))
        add(result, "", entry);
}

void cm_result_merge(cogmap_result *result, const char *prefix, const cogmap_result *source)
{
    if (borrow_from(result, source))
        for (size_t i = 0; i < source->count; i++)
            add(result, prefix, source->entries[i]);
}

double cm_entry_value(const cm_entry *entry, size_t index)
{
    switch (entry->type) {
    case COGMAP_FLOAT64:
        return ((const double *)entry->data)[index];
    case COGMAP_FLOAT32:
        return ((const float *)entry->data)[index];
    case COGMAP_INT64:
        return (double)((const int64_t *)entry->data)[index];
    default:
        return ((const uint8_t *)entry->data)[index];
    }
}

size_t cogmap_result_count(const cogmap_result *result)
{
    return result ? result->count : 0;
}

const char *cogmap_result_name(const cogmap_result *result, size_t index)
{
    return index < cogmap_result_count(result) ? result->entries[index].name : NULL;
}

static cogmap_status look_up(const cogmap_result *result, const char *name, const cm_entry **entry,
                             cogmap_error *error)
{
    CM_REQUIRE(result, error);
    CM_REQUIRE(name, error);
    *entry = cm_result_find(result, name);
    if (*entry)
        return COGMAP_OK;
    const char *nearest = NULL;
    for (size_t i = 0; i < result->count; i++)
        nearest = cm_nearer_word(name, nearest, result->entries[i].name);
    if (!nearest)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "the result is empty, and has no \"%.80s\"",
                       name);
    return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                   "the result has no \"%.80s\"; did you mean \"%s\"?", name, nearest);
}

cogmap_status cogmap_result_get(const cogmap_result *result, const char *name, cogmap_type *type,
                                size_t *rank, size_t *shape, const void **data, cogmap_error *error)
{
    const cm_entry *entry;
    CM_TRY(look_up(result, name, &entry, error));
    if (type)
        *type = entry->type;
    if (rank)
        *rank = entry->rank;
    if (shape)
        memcpy(shape, entry->shape, entry->rank * sizeof *shape);
    if (data)
        *data = entry->data;
    return COGMAP_OK;
}

cogmap_status cogmap_result_number(const cogmap_result *result, const char *name, double *value,
                                   cogmap_error *error)
{
    CM_REQUIRE(value, error);
    const cm_entry *entry;
    CM_TRY(look_up(result, name, &entry, error));
    if (entry->type == COGMAP_TEXT || entry->rank != 0)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "\"%s\" is not a single number", name);
    *value = cm_entry_value(entry, 0);
    return COGMAP_OK;
}
