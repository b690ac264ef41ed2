// Options from YAML.
#include <cogmap/files.h>
#include <string.h>

#include "core/object.h"
#include "io/yaml.h"

// One byte more than any option holds, so that a value which was cut short is still refused.
typedef struct {
    char text[CM_TEXT_CAPACITY + 1];
} option_text;

// A scalar or a list of scalars, as --set would have it.
static cogmap_status spell_value(const cm_yaml *node, option_text *out, cogmap_error *error)
{
    if (node->kind != CM_YAML_SEQUENCE) {
        CM_TRY(cm_yaml_expect(node, CM_YAML_SCALAR, error));
        cm_format(out->text, sizeof out->text, "%s", node->text);
        return COGMAP_OK;
    }
    size_t length = (size_t)cm_format(out->text, sizeof out->text, "[");
    for (size_t i = 0; i < node->count; i++) {
        CM_TRY(cm_yaml_expect(&node->items[i], CM_YAML_SCALAR, error));
        length += (size_t)cm_format(out->text + length, sizeof out->text - length, "%s%s",
                                    i ? ", " : "", node->items[i].text);
        if (length >= CM_TEXT_CAPACITY)
            return CM_YAML_FAIL(node, error, "the list of %.80s is too long", node->key);
    }
    cm_format(out->text + length, sizeof out->text - length, "]");
    return COGMAP_OK;
}

static bool is_listed(const char *const *keys, const char *key)
{
    for (; keys && *keys; keys++)
        if (strcmp(*keys, key) == 0)
            return true;
    return false;
}

static cogmap_status refuse_key(const cm_yaml *item, const char *key, const char *nearest,
                                cogmap_error *error)
{
    cm_error_set(error, COGMAP_ERROR_OPTION, "unknown key \"%.80s\"%s%s%s", key,
                 nearest ? "; did you mean \"" : "", nearest ? nearest : "", nearest ? "\"?" : "");
    return cm_yaml_at(item, COGMAP_ERROR_OPTION, error);
}

static const char *nearest_key(const char *key, const char *const *keys,
                               const cm_option_table *table)
{
    const char *nearest = NULL;
    for (; keys && *keys; keys++)
        nearest = cm_nearer_word(key, nearest, *keys);
    for (size_t i = 0; i < table->count; i++)
        nearest = cm_nearer_word(key, nearest, table->rows[i].name);
    return nearest;
}

cogmap_status cm_yaml_read_options(const cm_yaml *mapping, const char *const *other_keys,
                                   const cm_option_table *table, void *params, cogmap_error *error)
{
    CM_TRY(cm_yaml_expect(mapping, CM_YAML_MAPPING, error));
    const cm_option_table ungrouped = {"", table->rows, table->count};
    for (size_t i = 0; i < mapping->count; i++) {
        const cm_yaml *item = &mapping->items[i];
        if (item->is_null || is_listed(other_keys, item->key))
            continue;
        const cm_option *row = cm_options_find(&ungrouped, item->key);
        if (!row)
            return refuse_key(item, item->key, nearest_key(item->key, other_keys, table), error);
        option_text value;
        CM_TRY(spell_value(item, &value, error));
        CM_TRY(cm_yaml_at(item, cm_options_parse(table, row, value.text, params, error), error));
    }
    return COGMAP_OK;
}

cogmap_status cm_yaml_check_keys(const cm_yaml *mapping, const char *const *keys,
                                 cogmap_error *error)
{
    return cm_yaml_read_options(mapping, keys, &(cm_option_table){.group = ""}, NULL, error);
}

typedef struct {
    const char *const *other_keys;
    cogmap_config *config;
    struct {
        cm_option_key key;
        size_t line;
    } done[CM_YAML_MAX_KEYS];
    size_t done_count;
} application;

// The parser cannot see that `train.epochs` and `train: {epochs}` are one key.
static cogmap_status set_once(application *state, const cm_yaml *item, cm_option_key key,
                              cogmap_error *error)
{
    for (size_t i = 0; i < state->done_count; i++)
        if (strcmp(state->done[i].key.text, key.text) == 0)
            return CM_YAML_FAIL(item, error, "\"%s\" is also on line %zu; keep one of them",
                                key.text, state->done[i].line);
    option_text value;
    CM_TRY(spell_value(item, &value, error));
    CM_TRY(cm_yaml_at(item, cogmap_config_set(state->config, key.text, value.text, error), error));
    if (state->done_count < CM_COUNT(state->done)) {
        state->done[state->done_count].key = key;
        state->done[state->done_count++].line = item->line;
    }
    return COGMAP_OK;
}

typedef struct {
    const char *key;
    cm_option_key nearest;
    bool is_option, is_group;
} key_search;

static void consider(key_search *search, const char *candidate, size_t length, bool is_group)
{
    cm_option_key word;
    cm_format(word.text, sizeof word.text, "%.*s", (int)length, candidate);
    if (strcmp(word.text, search->key) == 0)
        *(is_group ? &search->is_group : &search->is_option) = true;
    const char *best = *search->nearest.text ? search->nearest.text : NULL;
    if (cm_nearer_word(search->key, best, word.text) != best)
        search->nearest = word;
}

static void consider_with_group(key_search *search, const char *key, size_t length)
{
    consider(search, key, length, false);
    if (strcspn(key, ".") < length)
        consider(search, key, strcspn(key, "."), true);
}

// Listing every key is slow, so it is done only for one that is in doubt.
static cogmap_status search_keys(const application *state, key_search *search, cogmap_error *error)
{
    for (const char *const *key = state->other_keys; key && *key; key++)
        consider_with_group(search, *key, strlen(*key));
    CM_OWNED cogmap_result *options = NULL;
    CM_TRY(cogmap_config_describe(state->config, &options, error));
    for (size_t i = 0; i < cogmap_result_count(options); i++) {
        const char *name = cogmap_result_name(options, i), *last = strrchr(name, '.');
        if (strcmp(last, ".type") == 0)
            consider_with_group(search, name, (size_t)(last - name));
    }
    return COGMAP_OK;
}

static cogmap_status apply_group(application *state, const cm_yaml *mapping, const char *group,
                                 cogmap_error *error);

static cogmap_status apply_item(application *state, const cm_yaml *item, cm_option_key key,
                                cogmap_error *error)
{
    const bool is_mapping = item->kind == CM_YAML_MAPPING;
    cogmap_error cause;
    const cogmap_status status = is_mapping ? apply_group(state, item, key.text, &cause)
                                            : set_once(state, item, key, &cause);
    const bool is_empty = !item->count && !*item->text;
    if (status == COGMAP_OK && !(is_mapping && is_empty))
        return COGMAP_OK;
    if (status != COGMAP_OK && status != COGMAP_ERROR_OPTION)
        return CM_FAIL(error, status, "%s", cause.message);

    key_search search = {.key = key.text};
    CM_TRY(search_keys(state, &search, error));
    if (search.is_group && is_empty) // its keys may all be commented out
        return COGMAP_OK;
    if (is_mapping ? search.is_group : search.is_option)
        return CM_FAIL(error, status, "%s", cause.message);
    if (search.is_group || search.is_option)
        return cm_yaml_expect(item, is_mapping ? CM_YAML_SCALAR : CM_YAML_MAPPING, error);
    return refuse_key(item, key.text, search.nearest.text, error);
}

static cogmap_status apply_group(application *state, const cm_yaml *mapping, const char *group,
                                 cogmap_error *error)
{
    for (size_t i = 0; i < mapping->count; i++) {
        const cm_yaml *item = &mapping->items[i];
        cm_option_key key;
        cm_format(key.text, sizeof key.text, "%s%s%s", group, *group ? "." : "", item->key);
        if (!item->is_null && !is_listed(state->other_keys, key.text))
            CM_TRY(apply_item(state, item, key, error));
    }
    return COGMAP_OK;
}

cogmap_status cm_yaml_apply(const cm_yaml *mapping, const char *const *other_keys,
                            cogmap_config *config, cogmap_error *error)
{
    CM_TRY(cm_yaml_expect(mapping, CM_YAML_MAPPING, error));
    application state = {.other_keys = other_keys, .config = config};
    return apply_group(&state, mapping, "", error);
}

// A copy takes the options first, so that a mistake in the file leaves the config as it was.
cogmap_status cogmap_config_load(cogmap_config *config, const char *path, cogmap_error *error)
{
    CM_REQUIRE(config, error);
    CM_REQUIRE(path, error);
    CM_SCRATCH(arena);
    CM_OWNED cogmap_config *trial = NULL;
    const cm_yaml *root;
    CM_TRY(cm_yaml_load(path, arena, &root, error));
    CM_TRY(cogmap_config_copy(config, &trial, error));
    CM_TRY(cm_yaml_apply(root, NULL, trial, error));
    return cm_yaml_apply(root, NULL, config, error);
}
