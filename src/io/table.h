// Tables as people save them: any usual separator and decimal mark, under any titles or comments.
#pragma once

#include "io/cells.h"

typedef struct {
    const char *path;
    cm_cells cells; // only the rows of data, none wider than the table
    size_t column_count;
    const char **names; // NULL with no header
    char decimal_mark;
    bool is_mark_stated; // so that the other mark must group thousands
} cm_table;

/** What the caller expects, by which the header is told from other lines. */
typedef struct {
    bool (*knows_name)(const char *name, const void *state);
    const void *state;
    char decimal_mark;    // or 0 to tell it from the numbers
    const char *encoding; // or "" to take the bytes as they are
} cm_table_hints;

/** A NUL must follow the text. The table lives in the arena, and borrows `path`. */
cogmap_status cm_table_parse(const char *path, cm_bytes text, const cm_table_hints *hints,
                             cm_arena *arena, cm_table *table, cogmap_error *error);

/** Whether a row has nothing but separators. */
bool cm_table_row_is_empty(const cm_table *table, size_t row);

/** "" beyond the end of a short row. */
const char *cm_table_cell(const cm_table *table, size_t row, size_t column);

/** Whether a cell could be a number, with either decimal mark. */
bool cm_looks_numeric(const char *cell);

/** The decimal mark that a cell proves, or 0: "1,5" does and "1,500" does not. */
char cm_proven_decimal_mark(const char *cell);

/** A finite number, or NaN for an empty cell, NA, null and the like. */
cogmap_status cm_table_number(const cm_table *table, size_t row, size_t column, double *value,
                              cogmap_error *error);

/** A date, or a number of units of 10^power nanoseconds. */
cogmap_status cm_table_time(const cm_table *table, size_t row, size_t column, int power,
                            int64_t *nanoseconds, cogmap_error *error);

/** Record "PATH:LINE: COLUMN is "CELL"; " and then `complaint`, as a COGMAP_ERROR_FORMAT. */
void cm_table_error(const cm_table *table, size_t row, size_t column, const char *complaint,
                    cogmap_error *error);
#define CM_TABLE_FAIL(table, row, column, complaint, error) \
    (cm_table_error(table, row, column, complaint, error), (cogmap_status)COGMAP_ERROR_FORMAT)
