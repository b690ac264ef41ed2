#include "core/config.h"

#include <string.h>

#include "core/object.h"
#include "core/result.h"

struct cogmap_config {
    cm_object object;
    cm_option_index index;
    cm_setting *settings;
    size_t count, capacity;
};

CM_DEFINE_HANDLE(config);

typedef struct {
    int64_t seed;
} seed_params;

static const cm_option seed_rows[] = {
    CM_INT_OPTION(seed_params, seed, 0, 0, 1e15,
                  "Seeds walks, weights and sampling. A world has a seed of its own."),
};
const cm_option_table cm_seed_options = CM_OPTION_TABLE("", seed_rows);

uint64_t cm_config_seed(const cogmap_config *config)
{
    seed_params params = {0};
    cm_config_read(config, NULL, &cm_seed_options, &params);
    return (uint64_t)params.seed;
}

cogmap_status cm_config_create(cm_option_index index, cogmap_config **config, cogmap_error *error)
{
    cogmap_config *self = cm_object_create(sizeof *self, NULL);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->index = index;
    *config = self;
    return COGMAP_OK;
}

cogmap_status cm_config_merge(cogmap_config *config, const cogmap_config *source,
                              cogmap_error *error)
{
    for (size_t i = 0; source && i < source->count; i++)
        CM_TRY(
            cogmap_config_set(config, source->settings[i].key, source->settings[i].value, error));
    return COGMAP_OK;
}

cogmap_status cogmap_config_copy(const cogmap_config *config, cogmap_config **copy,
                                 cogmap_error *error)
{
    CM_REQUIRE(config, error);
    CM_REQUIRE(copy, error);
    cogmap_config *self;
    CM_TRY(cm_config_create(config->index, &self, error));
    const cogmap_status status = cm_config_merge(self, config, error);
    return CM_DELIVER(status, self, copy);
}

static cm_setting *find_setting(const cogmap_config *config, const char *key)
{
    for (size_t i = 0; i < config->count; i++)
        if (strcmp(config->settings[i].key, key) == 0)
            return &config->settings[i];
    return NULL;
}

const char *cogmap_config_get(const cogmap_config *config, const char *key)
{
    const cm_setting *setting = config && key ? find_setting(config, key) : NULL;
    return setting ? setting->value : NULL;
}

static cogmap_status store(cogmap_config *config, const cm_option_table *table,
                           const cm_option *row, const char *value, cogmap_error *error)
{
    CM_TRY(cm_options_parse(table, row, value, NULL, error));
    cm_arena *arena = &config->object.arena;
    const cm_setting setting = {cm_arena_string(arena, cm_options_key(table, row).text),
                                cm_arena_string(arena, value)};
    if (!setting.key || !setting.value ||
        !CM_RESERVE(arena, config->settings, config->capacity, config->count + 1))
        return CM_OUT_OF_MEMORY(error);
    cm_setting *earlier = find_setting(config, setting.key);
    *(earlier ? earlier : &config->settings[config->count++]) = setting;
    return COGMAP_OK;
}

static bool is_word(const char *text, size_t length, const char *word)
{
    return length == strlen(word) && strncmp(text, word, length) == 0;
}

// Where a table's group stands in a list of groups and calls, or SIZE_MAX. With no list, first.
static size_t group_rank(const cogmap_config *config, const char *list,
                         const cm_option_table *table)
{
    const char *ungrouped = table == &cm_seed_options ? "seed" : "context";
    const char *group = *table->group ? table->group : ungrouped;
    for (size_t rank = 0; list && *list; rank++) {
        const size_t length = strcspn(list, " ");
        if (is_word(list, length, group))
            return rank;
        for (size_t i = 0; i < config->index.call_count; i++) {
            const cm_call *call = &config->index.calls[i];
            if (!is_word(list, length, call->function))
                continue;
            const size_t within = group_rank(config, call->groups, table);
            if (within != SIZE_MAX)
                return rank + within;
            rank += strlen(call->groups); // past all of its groups
        }
        list += length + (list[length] == ' ');
    }
    return list ? SIZE_MAX : 0;
}

static cogmap_status refuse_key(const cogmap_config *config, const char *groups, const char *key,
                                cogmap_error *error)
{
    cm_option_key nearest = {""};
    for (const cm_option_table *const *table = config->index.tables; *table; table++) {
        for (size_t i = 0; i < (*table)->count && group_rank(config, groups, *table) != SIZE_MAX;
             i++) {
            const cm_option_key candidate = cm_options_key(*table, &(*table)->rows[i]);
            if (cm_nearer_word(key, *nearest.text ? nearest.text : NULL, candidate.text) ==
                candidate.text)
                nearest = candidate;
        }
    }
    if (!*nearest.text)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "unknown key \"%.80s\"; this call takes no options", key);
    return CM_FAIL(error, COGMAP_ERROR_OPTION, "unknown key \"%.80s\"; did you mean \"%s\"?", key,
                   nearest.text);
}

cogmap_status cogmap_config_set(cogmap_config *config, const char *key, const char *value,
                                cogmap_error *error)
{
    CM_REQUIRE(config, error);
    CM_REQUIRE(key, error);
    CM_REQUIRE(value, error);
    for (const cm_option_table *const *table = config->index.tables; *table; table++) {
        const cm_option *row = cm_options_find(*table, key);
        if (row)
            return store(config, *table, row, value, error);
    }
    return refuse_key(config, NULL, key, error);
}

static bool answers_to(const cm_option_table *table, const cm_option *row, const char *keyword)
{
    const size_t length = strlen(table->group);
    const bool grouped = strncmp(keyword, table->group, length) == 0 &&
                         (keyword[length] == '_' || keyword[length] == '.');
    return strcmp(keyword, row->name) == 0 ||
           (grouped && strcmp(keyword + length + 1, row->name) == 0);
}

cogmap_status cogmap_config_set_keyword(cogmap_config *config, const char *groups,
                                        const char *keyword, const char *value, cogmap_error *error)
{
    CM_REQUIRE(config, error);
    CM_REQUIRE(groups, error);
    CM_REQUIRE(keyword, error);
    CM_REQUIRE(value, error);
    const cm_option_table *best_table = NULL;
    const cm_option *best_row = NULL;
    size_t best_rank = SIZE_MAX;
    for (const cm_option_table *const *table = config->index.tables; *table; table++) {
        const size_t rank = group_rank(config, groups, *table);
        for (size_t i = 0; i < (*table)->count && rank < best_rank; i++) {
            if (answers_to(*table, &(*table)->rows[i], keyword)) {
                best_table = *table;
                best_row = &(*table)->rows[i];
                best_rank = rank;
            }
        }
    }
    return best_row ? store(config, best_table, best_row, value, error)
                    : refuse_key(config, groups, keyword, error);
}

static void apply(const cm_setting *setting, const cm_option_table *table, void *params)
{
    const cm_option *row = cm_options_find(table, setting->key);
    if (row)
        cm_options_parse(table, row, setting->value, params, NULL);
}

void cm_config_read(const cogmap_config *config, const cm_setting *preset,
                    const cm_option_table *table, void *params)
{
    cm_options_defaults(table, params);
    for (; preset && preset->key; preset++)
        apply(preset, table, params);
    for (size_t i = 0; config && i < config->count; i++)
        apply(&config->settings[i], table, params);
}

static void add_text(cogmap_result *result, const char *first, const char *second, const char *text)
{
    char name[sizeof(cm_option_key) + 16];
    cm_format(name, sizeof name, "%s.%s", first, second);
    cm_result_text(result, name, text);
}

void cm_config_record(const cm_option_table *table, const void *params, cogmap_result *result)
{
    for (size_t i = 0; i < table->count; i++) {
        cm_text value = {.arena = &result->object.arena};
        cm_options_format(&table->rows[i], params, &value);
        if (value.data)
            add_text(result, "options", cm_options_key(table, &table->rows[i]).text, value.data);
    }
}

static void describe_row(const cm_option_table *table, const cm_option *row, cogmap_result *result)
{
    const cm_option_key key = cm_options_key(table, row);
    char range[64] = "";
    if (row->kind != CM_OPTION_BOOL && row->low < row->high)
        cm_format(range, sizeof range, "%.10g to %.10g", row->low, row->high);
    add_text(result, key.text, "type", cm_options_kind_name(row));
    add_text(result, key.text, "default", row->fallback);
    add_text(result, key.text, "range", row->choices ? row->choices : range);
    add_text(result, key.text, "help", row->help);
}

cogmap_status cogmap_config_describe(const cogmap_config *config, cogmap_result **description,
                                     cogmap_error *error)
{
    CM_REQUIRE(config, error);
    CM_REQUIRE(description, error);
    cogmap_result *result;
    CM_TRY(cm_result_create(&result, error));
    for (const cm_option_table *const *table = config->index.tables; *table; table++)
        for (size_t i = 0; i < (*table)->count; i++)
            describe_row(*table, &(*table)->rows[i], result);
    return cm_result_finish(result, COGMAP_OK, description, error);
}
