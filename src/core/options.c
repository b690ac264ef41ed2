#include "core/options.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

typedef union {
    int64_t integer;
    double real;
    bool flag;
    int choice;
    char text[CM_TEXT_CAPACITY];
    cm_list list;
} field;

static const struct {
    const char *name;
    size_t size;
} kinds[] = {
    [CM_OPTION_INT] = {"whole number", sizeof(int64_t)},
    [CM_OPTION_REAL] = {"number", sizeof(double)},
    [CM_OPTION_BOOL] = {"true or false", sizeof(bool)},
    [CM_OPTION_CHOICE] = {"choice", sizeof(int)},
    [CM_OPTION_TEXT] = {"text", CM_TEXT_CAPACITY},
    [CM_OPTION_INTS] = {"list of whole numbers", sizeof(cm_list)},
    [CM_OPTION_REALS] = {"list of numbers", sizeof(cm_list)},
};

const char *cm_options_kind_name(const cm_option *row)
{
    return kinds[row->kind].name;
}

cm_option_key cm_options_key(const cm_option_table *table, const cm_option *row)
{
    cm_option_key key;
    cm_format(key.text, sizeof key.text, "%s%s%s", table->group, *table->group ? "." : "",
              row->name);
    return key;
}

const cm_option *cm_options_find(const cm_option_table *table, const char *key)
{
    const size_t length = strlen(table->group);
    if (length && (strncmp(key, table->group, length) != 0 || key[length] != '.'))
        return NULL;
    const char *name = length ? key + length + 1 : key;
    for (size_t i = 0; i < table->count; i++)
        if (strcmp(name, table->rows[i].name) == 0)
            return &table->rows[i];
    return NULL;
}

static bool is_allowed(const cm_option *row, double value)
{
    const bool whole = row->kind == CM_OPTION_INT || row->kind == CM_OPTION_INTS;
    return value >= row->low && value <= row->high && (!whole || value == floor(value));
}

static int find_choice(const char *choices, const char *word)
{
    for (int index = 0; *choices; index++) {
        const size_t length = strcspn(choices, "|");
        if (strlen(word) == length && strncasecmp(word, choices, length) == 0)
            return index;
        choices += length + (choices[length] == '|');
    }
    return -1;
}

static bool parse_list(const cm_option *row, const char *text, cm_list *list)
{
    static const char separators[] = "[](), \t";
    for (text += strspn(text, separators); *text; text += strspn(text, separators)) {
        const char *end;
        const double value = cm_strtod(text, &end);
        if (end == text || !strchr(separators, *end) || !is_allowed(row, value) ||
            list->count == CM_LIST_CAPACITY)
            return false;
        list->values[list->count++] = value;
        text = end;
    }
    return true;
}

static bool parse_field(const cm_option *row, const char *text, field *value)
{
    switch (row->kind) {
    case CM_OPTION_INT:
    case CM_OPTION_REAL:
        if (!cm_parse_real(text, &value->real) || !is_allowed(row, value->real))
            return false;
        if (row->kind == CM_OPTION_INT)
            value->integer = (int64_t)value->real;
        return true;
    case CM_OPTION_BOOL: {
        const int index = find_choice("false|true|no|yes|off|on|0|1", text);
        value->flag = index % 2 == 1;
        return index >= 0;
    }
    case CM_OPTION_CHOICE:
        value->choice = find_choice(row->choices, text);
        return value->choice >= 0;
    case CM_OPTION_TEXT:
        return cm_format(value->text, sizeof value->text, "%s", text) < CM_TEXT_CAPACITY;
    default:
        return parse_list(row, text, &value->list);
    }
}

static cogmap_status refuse(const char *key, const cm_option *row, const char *text,
                            cogmap_error *error)
{
    switch (row->kind) {
    case CM_OPTION_BOOL:
        return CM_FAIL(error, COGMAP_ERROR_OPTION, "%s is \"%.80s\"; it must be true or false", key,
                       text);
    case CM_OPTION_CHOICE:
        return CM_FAIL(error, COGMAP_ERROR_OPTION, "%s is \"%.80s\"; it must be one of %s", key,
                       text, row->choices);
    case CM_OPTION_TEXT:
        return CM_FAIL(error, COGMAP_ERROR_OPTION, "%s is longer than %d bytes", key,
                       CM_TEXT_CAPACITY - 1);
    default:
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "%s is \"%.80s\"; it must be a %s from %.16g to %.16g", key, text,
                       kinds[row->kind].name, row->low, row->high);
    }
}

cogmap_status cm_options_parse(const cm_option_table *table, const cm_option *row, const char *text,
                               void *params, cogmap_error *error)
{
    field value;
    memset(&value, 0, sizeof value);
    if (!parse_field(row, text, &value))
        return refuse(cm_options_key(table, row).text, row, text, error);
    if (params)
        memcpy((char *)params + row->offset, &value, kinds[row->kind].size);
    return COGMAP_OK;
}

void cm_options_defaults(const cm_option_table *table, void *params)
{
    // A test checks that every default parses.
    for (size_t i = 0; i < table->count; i++)
        cm_options_parse(table, &table->rows[i], table->rows[i].fallback, params, NULL);
}

void cm_options_format(const cm_option *row, const void *params, cm_text *text)
{
    field value;
    memcpy(&value, (const char *)params + row->offset, kinds[row->kind].size);
    switch (row->kind) {
    case CM_OPTION_INT:
        cm_text_printf(text, "%" PRId64, value.integer);
        break;
    case CM_OPTION_REAL:
        cm_text_printf(text, "%s", cm_format_real(value.real).text);
        break;
    case CM_OPTION_BOOL:
        cm_text_printf(text, "%s", value.flag ? "true" : "false");
        break;
    case CM_OPTION_CHOICE: {
        const char *word = row->choices;
        for (int i = 0; i < value.choice; i++)
            word += strcspn(word, "|") + 1;
        cm_text_append(text, word, strcspn(word, "|"));
        break;
    }
    case CM_OPTION_TEXT:
        cm_text_printf(text, "%s", value.text);
        break;
    default:
        cm_text_printf(text, "[");
        for (size_t i = 0; i < value.list.count; i++)
            cm_text_printf(text, "%s%s", i ? ", " : "", cm_format_real(value.list.values[i]).text);
        cm_text_printf(text, "]");
    }
}
