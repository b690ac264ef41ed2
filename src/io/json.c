#include "io/json.h"

#include <jansson.h>

#define DUMP_FLAGS JSON_INDENT(2)

// JSON must be UTF-8, but a file's name need not be. In such a text, all but ASCII becomes "?".
static char *copy_as_utf8(cm_arena *arena, const char *text)
{
    char *copy = cm_arena_string(arena, text);
    json_auto_t *trial = json_string(text);
    for (char *at = copy; !trial && at && *at; at++)
        if ((unsigned char)*at > 127)
            *at = '?';
    return copy;
}

static json_t *value_of(const cm_entry *entry, cm_arena *arena)
{
    if (entry->type == COGMAP_TEXT)
        return json_string(copy_as_utf8(arena, entry->data));
    if (entry->type == COGMAP_INT64)
        return json_integer(*(const int64_t *)entry->data);
    const double number = cm_entry_value(entry, 0);
    return isfinite(number) ? json_real(number) : json_null();
}

static json_t *enter_group(json_t *parent, const char *name)
{
    json_t *earlier = json_object_get(parent, name);
    if (json_is_object(earlier))
        return earlier;
    json_t *group = earlier ? json_pack("{s:O}", "value", earlier) : json_object();
    return json_object_set_new(parent, name, group) == 0 ? group : NULL;
}

static bool add_entry(json_t *group, const cm_entry *entry, cm_arena *arena)
{
    char *name = copy_as_utf8(arena, entry->name);
    if (!name)
        return false;
    while (strchr(name, '.'))
        group = enter_group(group, strsep(&name, "."));
    json_t *earlier = json_object_get(group, name);
    return json_is_object(earlier)
               ? json_object_set_new(earlier, "value", value_of(entry, arena)) == 0
               : json_object_set_new(group, name, value_of(entry, arena)) == 0;
}

cogmap_status cm_result_json(const cogmap_result *result, cm_arena *arena, cm_bytes *json,
                             cogmap_error *error)
{
    json_auto_t *root = json_object();
    for (size_t i = 0; i < result->count; i++)
        if (result->entries[i].rank == 0 && !add_entry(root, &result->entries[i], arena))
            return CM_OUT_OF_MEMORY(error);
    const size_t size = json_dumpb(root, NULL, 0, DUMP_FLAGS);
    char *text = CM_NEW(arena, char, size + 2);
    if (!size || !text || json_dumpb(root, text, size, DUMP_FLAGS) != size)
        return CM_OUT_OF_MEMORY(error);
    text[size] = '\n';
    *json = (cm_bytes){(uint8_t *)text, size + 1};
    return COGMAP_OK;
}
