// Options from YAML.
#include <cogmap/files.h>
#include <string.h>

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

static cogmap_status refuse_key(const cm_yaml *item, const char *const *keys,
                                const cm_option_table *table, cogmap_error *error)
{
    const char *nearest = NULL;
    for (; keys && *keys; keys++)
        nearest = cm_nearer_word(item->key, nearest, *keys);
    for (size_t i = 0; i < table->count; i++)
        nearest = cm_nearer_word(item->key, nearest, table->rows[i].name);
    cm_error_set(error, COGMAP_ERROR_OPTION, "unknown key \"%.80s\"%s%s%s", item->key,
                 nearest ? "; did you mean \"" : "", nearest ? nearest : "", nearest ? "\"?" : "");
    return cm_yaml_at(item, COGMAP_ERROR_OPTION, error);
}

cogmap_status cm_yaml_read_options(const cm_yaml *mapping, const char *const *other_keys,
                                   const cm_option_table *table, void *params, cogmap_error *error)
{
    CM_TRY(cm_yaml_expect(mapping, CM_YAML_MAPPING, error));
    const cm_option_table ungrouped = {"", table->rows, table->count};
    for (size_t i = 0; i < mapping->count; i++) {
        const cm_yaml *item = &mapping->items[i];
        if (is_listed(other_keys, item->key))
            continue;
        const cm_option *row = cm_options_find(&ungrouped, item->key);
        if (!row)
            return refuse_key(item, other_keys, table, error);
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

// A group whose keys are all commented out reads as an empty value.
static cogmap_status is_empty_group(const cogmap_config *config, const cm_yaml *item,
                                    const char *key, bool *answer, cogmap_error *error)
{
    *answer = false;
    if (item->kind != CM_YAML_SCALAR || *item->text || strchr(key, '.'))
        return COGMAP_OK;
    cogmap_result *options;
    CM_TRY(cogmap_config_describe(config, &options, error));
    const size_t length = strlen(key);
    for (size_t i = 0; i < cogmap_result_count(options); i++) {
        const char *name = cogmap_result_name(options, i); // such as train.epochs.help
        *answer |= strncmp(name, key, length) == 0 && name[length] == '.' &&
                   strchr(name + length + 1, '.');
    }
    cogmap_result_release(options);
    return COGMAP_OK;
}

static cogmap_status apply_group(application *state, const cm_yaml *mapping, const char *group,
                                 cogmap_error *error)
{
    for (size_t i = 0; i < mapping->count; i++) {
        const cm_yaml *item = &mapping->items[i];
        cm_option_key key;
        cm_format(key.text, sizeof key.text, "%s%s%s", group, *group ? "." : "", item->key);
        bool is_empty;
        CM_TRY(is_empty_group(state->config, item, key.text, &is_empty, error));
        if (is_empty || is_listed(state->other_keys, key.text))
            continue;
        CM_TRY(item->kind == CM_YAML_MAPPING ? apply_group(state, item, key.text, error)
                                             : set_once(state, item, key, error));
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
static cogmap_status load(cogmap_config *config, const char *path, cm_arena *arena,
                          cogmap_error *error)
{
    const cm_yaml *root;
    cogmap_config *trial;
    CM_TRY(cm_yaml_load(path, arena, &root, error));
    CM_TRY(cogmap_config_copy(config, &trial, error));
    const cogmap_status status = cm_yaml_apply(root, NULL, trial, error);
    cogmap_config_release(trial);
    return status == COGMAP_OK ? cm_yaml_apply(root, NULL, config, error) : status;
}

cogmap_status cogmap_config_load(cogmap_config *config, const char *path, cogmap_error *error)
{
    CM_REQUIRE(config, error);
    CM_REQUIRE(path, error);
    cm_arena arena = {0};
    const cogmap_status status = load(config, path, &arena, error);
    cm_arena_free(&arena);
    return status;
}
