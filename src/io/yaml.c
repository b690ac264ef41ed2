#include "io/yaml.h"

#include <string.h>
#include <yaml.h>

#include "io/file.h"

typedef struct {
    const char *name;
    cm_yaml node;
    size_t values, height; // what an alias of it adds to the tree
} anchor;

// libyaml limits nothing, and accepts repeated keys and NULs, so the tree is built from its events.
typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    const char *file;
    cm_bytes text;
    cm_arena *arena;
    anchor *anchors;
    size_t anchor_count, anchor_capacity;
    size_t values, deepest;
} yaml_reader;

static cogmap_status read_node(yaml_reader *reader, size_t depth, cm_yaml *node,
                               cogmap_error *error);

cogmap_status cm_yaml_at(const cm_yaml *node, cogmap_status status, cogmap_error *error)
{
    return cm_error_at(error, status, "%s:%zu", node->file, node->line);
}

// Text pasted from a web page has these, and they look like any other space.
#define COLON_AND_NO_BREAK_SPACE ":\u00a0"
#define NO_BREAK_ADVICE "; a no-break space follows a colon, so type a plain one there"

static cogmap_status advance(yaml_reader *reader, cogmap_error *error)
{
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(&reader->parser, &reader->event))
        return COGMAP_OK;
    const yaml_parser_t *parser = &reader->parser;
    if (parser->error == YAML_MEMORY_ERROR)
        return CM_OUT_OF_MEMORY(error);
    if (parser->error == YAML_READER_ERROR)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: %s at byte %zu; save it as UTF-8 text",
                       reader->file, parser->problem, parser->problem_offset);
    const bool at_tab =
        parser->buffer.pointer < parser->buffer.last && *parser->buffer.pointer == '\t';
    const bool has_no_break = memmem(reader->text.data, reader->text.size, COLON_AND_NO_BREAK_SPACE,
                                     strlen(COLON_AND_NO_BREAK_SPACE));
    const char *advice = at_tab ? "; use spaces, not tabs" : has_no_break ? NO_BREAK_ADVICE : "";
    return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s:%zu: is not YAML: %s%s%s%s", reader->file,
                   parser->problem_mark.line + 1, parser->problem, parser->context ? " " : "",
                   parser->context ? parser->context : "", advice);
}

static cogmap_status grow(yaml_reader *reader, const cm_yaml *node, size_t values, size_t depth,
                          cogmap_error *error)
{
    reader->values += values;
    reader->deepest = CM_MAX(reader->deepest, depth);
    if (depth > CM_YAML_MAX_DEPTH)
        return CM_YAML_FAIL(node, error, "is nested beyond the limit of %d levels",
                            CM_YAML_MAX_DEPTH);
    if (reader->values > CM_YAML_MAX_VALUES)
        return CM_YAML_FAIL(node, error, "holds more than the limit of %d values",
                            CM_YAML_MAX_VALUES);
    return COGMAP_OK;
}

static cogmap_status read_scalar(yaml_reader *reader, cm_yaml *node, cogmap_error *error)
{
    const char *text = (const char *)reader->event.data.scalar.value;
    if (strlen(text) != reader->event.data.scalar.length)
        return CM_YAML_FAIL(node, error, "a value holds a NUL character");
    node->is_null = reader->event.data.scalar.plain_implicit &&
                    (strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0);
    node->text = node->is_null ? "" : cm_arena_string(reader->arena, text);
    return node->text ? COGMAP_OK : CM_OUT_OF_MEMORY(error);
}

static cogmap_status read_pair(yaml_reader *reader, size_t depth, const cm_yaml *mapping,
                               cm_yaml *value, cogmap_error *error)
{
    cm_yaml key;
    CM_TRY(read_node(reader, depth, &key, error));
    if (key.kind != CM_YAML_SCALAR || key.is_null)
        return CM_YAML_FAIL(&key, error, "a key must be a single word");
    const cm_yaml *earlier = cm_yaml_find(mapping, key.text);
    if (earlier)
        return CM_YAML_FAIL(&key, error, "\"%.80s\" is also on line %zu; keep one of them",
                            key.text, earlier->line);
    if (mapping->count == CM_YAML_MAX_KEYS)
        return CM_YAML_FAIL(&key, error, "a mapping has more than the limit of %d keys",
                            CM_YAML_MAX_KEYS);
    CM_TRY(advance(reader, error));
    CM_TRY(read_node(reader, depth, value, error));
    value->key = key.text;
    value->line = key.line;
    return COGMAP_OK;
}

static cogmap_status read_items(yaml_reader *reader, size_t depth, cm_yaml *node,
                                cogmap_error *error)
{
    for (size_t capacity = 0;; node->count++) {
        CM_TRY(advance(reader, error));
        if (reader->event.type == YAML_SEQUENCE_END_EVENT ||
            reader->event.type == YAML_MAPPING_END_EVENT)
            return COGMAP_OK;
        if (!CM_RESERVE(reader->arena, node->items, capacity, node->count + 1))
            return CM_OUT_OF_MEMORY(error);
        cm_yaml *item = &node->items[node->count];
        CM_TRY(node->kind == CM_YAML_MAPPING ? read_pair(reader, depth + 1, node, item, error)
                                             : read_node(reader, depth + 1, item, error));
        if (item->is_null && node->kind == CM_YAML_SEQUENCE)
            return CM_YAML_FAIL(item, error, "null is no value for a list; remove it, or quote it");
    }
}

static cogmap_status read_alias(yaml_reader *reader, size_t depth, cm_yaml *node,
                                cogmap_error *error)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    for (size_t i = reader->anchor_count; i-- > 0;) {
        const anchor *found = &reader->anchors[i];
        if (strcmp(found->name, name) == 0) {
            CM_TRY(grow(reader, node, found->values, depth + found->height, error));
            *node = found->node;
            return COGMAP_OK;
        }
    }
    return CM_YAML_FAIL(node, error, "*%.80s follows no finished value named &%.80s", name, name);
}

static cogmap_status keep_anchor(yaml_reader *reader, anchor entry, cogmap_error *error)
{
    if (reader->anchor_count == CM_YAML_MAX_KEYS)
        return CM_YAML_FAIL(&entry.node, error, "has more than the limit of %d anchors",
                            CM_YAML_MAX_KEYS);
    if (!entry.name || !CM_RESERVE(reader->arena, reader->anchors, reader->anchor_capacity,
                                   reader->anchor_count + 1))
        return CM_OUT_OF_MEMORY(error);
    reader->anchors[reader->anchor_count++] = entry;
    return COGMAP_OK;
}

// Read the value that starts at the current event.
static cogmap_status read_node(yaml_reader *reader, size_t depth, cm_yaml *node,
                               cogmap_error *error)
{
    const yaml_event_t *event = &reader->event;
    *node = (cm_yaml){.file = reader->file, .line = event->start_mark.line + 1, .text = ""};
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(reader, depth, node, error);

    const yaml_char_t *label = event->data.scalar.anchor;
    if (event->type != YAML_SCALAR_EVENT) {
        const bool is_mapping = event->type == YAML_MAPPING_START_EVENT;
        node->kind = is_mapping ? CM_YAML_MAPPING : CM_YAML_SEQUENCE;
        label = is_mapping ? event->data.mapping_start.anchor : event->data.sequence_start.anchor;
    }
    const char *name = label ? cm_arena_string(reader->arena, (const char *)label) : NULL;
    const size_t values_before = reader->values, deepest_before = reader->deepest;
    reader->deepest = 0;
    CM_TRY(grow(reader, node, 1, depth, error));
    CM_TRY(node->kind == CM_YAML_SCALAR ? read_scalar(reader, node, error)
                                        : read_items(reader, depth, node, error));
    const anchor entry = {name, *node, reader->values - values_before, reader->deepest - depth};
    reader->deepest = CM_MAX(reader->deepest, deepest_before);
    return label ? keep_anchor(reader, entry, error) : COGMAP_OK;
}

static cogmap_status read_stream(yaml_reader *reader, cm_yaml *root, cogmap_error *error)
{
    *root = (cm_yaml){.kind = CM_YAML_MAPPING, .file = reader->file, .line = 1, .text = ""};
    for (bool found = false; reader->event.type != YAML_STREAM_END_EVENT;) {
        CM_TRY(advance(reader, error));
        if (reader->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        cm_yaml document;
        CM_TRY(advance(reader, error));
        CM_TRY(read_node(reader, 0, &document, error));
        if (document.kind == CM_YAML_SCALAR && !*document.text)
            continue;
        if (found)
            return CM_YAML_FAIL(&document, error, "a second document starts; remove the \"---\"");
        CM_TRY(cm_yaml_expect(&document, CM_YAML_MAPPING, error));
        *root = document;
        found = true;
    }
    return COGMAP_OK;
}

// An upper bound in any encoding. libyaml compares each directive with all those before it.
static size_t count_directives(const uint8_t *text, size_t size)
{
    size_t count = 0;
    for (size_t i = 1; i < size; i++)
        count += text[i] == '%' && (text[i - 1] < ' ' || text[i - 1] > '~');
    return count;
}

cogmap_status cm_yaml_parse(const char *name, const void *text, size_t size, cm_arena *arena,
                            const cm_yaml **root, cogmap_error *error)
{
    if (size > CM_YAML_MAX_BYTES)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: is over the limit of %d MiB", name,
                       CM_YAML_MAX_BYTES >> 20);
    if (count_directives(text, size) > CM_YAML_MAX_KEYS)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "%s: has more than the limit of %d lines that start with %%", name,
                       CM_YAML_MAX_KEYS);
    yaml_reader reader = {
        .file = cm_arena_string(arena, name), .text = {size ? text : "", size}, .arena = arena};
    cm_yaml *tree = CM_NEW(arena, cm_yaml, 1);
    if (!reader.file || !tree || !yaml_parser_initialize(&reader.parser))
        return CM_OUT_OF_MEMORY(error);
    // Setting no encoding is what lets libyaml read a byte-order mark.
    yaml_parser_set_input_string(&reader.parser, reader.text.data, size);
    const cogmap_status status = read_stream(&reader, tree, error);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    if (status == COGMAP_OK)
        *root = tree;
    return status;
}

cogmap_status cm_yaml_load(const char *path, cm_arena *arena, const cm_yaml **root,
                           cogmap_error *error)
{
    cm_bytes text;
    CM_TRY(cm_file_read(path, CM_YAML_MAX_BYTES, arena, &text, error));
    return cm_yaml_parse(path, text.data, text.size, arena, root, error);
}

const cm_yaml *cm_yaml_find(const cm_yaml *mapping, const char *key)
{
    for (size_t i = 0; mapping && mapping->kind == CM_YAML_MAPPING && i < mapping->count; i++)
        if (strcmp(mapping->items[i].key, key) == 0 && !mapping->items[i].is_null)
            return &mapping->items[i];
    return NULL;
}

cogmap_status cm_yaml_expect(const cm_yaml *node, cm_yaml_kind kind, cogmap_error *error)
{
    static const char *const kinds[] = {[CM_YAML_SCALAR] = "a single value",
                                        [CM_YAML_SEQUENCE] = "a list",
                                        [CM_YAML_MAPPING] = "lines of \"key: value\""};
    if (node->kind == kind)
        return COGMAP_OK;
    return CM_YAML_FAIL(node, error, "%.80s must be %s, not %s%s", node->key ? node->key : "this",
                        kinds[kind], kinds[node->kind],
                        strstr(node->text, COLON_AND_NO_BREAK_SPACE) ? NO_BREAK_ADVICE : "");
}
