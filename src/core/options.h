// One row of an option table is the default, the check, the key and the manual's entry.
#pragma once

#include "core/text.h"

#define CM_LIST_CAPACITY 16
#define CM_TEXT_CAPACITY 1024

typedef struct {
    size_t count;
    double values[CM_LIST_CAPACITY];
} cm_list;

// Each kind names the type of the field that it fills.
typedef enum {
    CM_OPTION_INT,    // int64_t
    CM_OPTION_REAL,   // double
    CM_OPTION_BOOL,   // bool
    CM_OPTION_CHOICE, // int: the index of the word chosen
    CM_OPTION_TEXT,   // char[CM_TEXT_CAPACITY]
    CM_OPTION_INTS,   // cm_list
    CM_OPTION_REALS,  // cm_list
} cm_option_kind;

typedef struct {
    const char *name;
    cm_option_kind kind;
    size_t offset;
    const char *fallback; // the default, as a user would write it
    double low, high;     // inclusive
    const char *choices;  // "first|second"
    const char *help;
} cm_option;

typedef struct {
    const char *group; // "train" for train.epochs; "" for none
    const cm_option *rows;
    size_t count;
} cm_option_table;

// clang-format off
#define CM_INT_OPTION(type, field, fallback, low, high, help) \
    {#field, CM_OPTION_INT, offsetof(type, field), #fallback, low, high, NULL, help}
#define CM_REAL_OPTION(type, field, fallback, low, high, help) \
    {#field, CM_OPTION_REAL, offsetof(type, field), #fallback, low, high, NULL, help}
#define CM_BOOL_OPTION(type, field, fallback, help) \
    {#field, CM_OPTION_BOOL, offsetof(type, field), #fallback, 0, 1, NULL, help}
#define CM_CHOICE_OPTION(type, field, fallback, choices, help) \
    {#field, CM_OPTION_CHOICE, offsetof(type, field), fallback, 0, 0, choices, help}
#define CM_TEXT_OPTION(type, field, fallback, help) \
    {#field, CM_OPTION_TEXT, offsetof(type, field), fallback, 0, 0, NULL, help}
#define CM_INTS_OPTION(type, field, fallback, low, high, help) \
    {#field, CM_OPTION_INTS, offsetof(type, field), fallback, low, high, NULL, help}
#define CM_REALS_OPTION(type, field, fallback, low, high, help) \
    {#field, CM_OPTION_REALS, offsetof(type, field), fallback, low, high, NULL, help}
#define CM_OPTION_TABLE(group, rows) {group, rows, CM_COUNT(rows)}
// clang-format on

typedef struct {
    char text[64];
} cm_option_key;

cm_option_key cm_options_key(const cm_option_table *table, const cm_option *row);

/** The row with a whole key, such as "train.epochs", or NULL. */
const cm_option *cm_options_find(const cm_option_table *table, const char *key);

/** Fill `params`, the struct that the table describes, with the defaults. */
void cm_options_defaults(const cm_option_table *table, void *params);

/** Check `text` and store it in the row's field. With NULL `params`, only check it. */
cogmap_status cm_options_parse(const cm_option_table *table, const cm_option *row, const char *text,
                               void *params, cogmap_error *error);

/** Append a field as the text that parses back to it. */
void cm_options_format(const cm_option *row, const void *params, cm_text *text);

/** The row's kind in the manual's words. */
const char *cm_options_kind_name(const cm_option *row);
