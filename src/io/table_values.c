// A table's cells as numbers and times.
#include "io/seconds.h"
#include "io/table.h"
#include "io/words.h"

static const char digits[] = "0123456789";

typedef struct {
    char text[128];
} number_text;

void cm_table_error(const cm_table *table, size_t row, size_t column, const char *complaint,
                    cogmap_error *error)
{
    char number[32];
    cm_format(number, sizeof number, "column %zu", column + 1);
    cm_error_set(error, COGMAP_ERROR_FORMAT, "%s:%u: %.60s is \"%.60s\"; %s", table->path,
                 table->cells.rows[row].line, table->names ? table->names[column] : number,
                 cm_table_cell(table, row, column), complaint);
}

bool cm_looks_numeric(const char *cell)
{
    return !cell[strspn(cell, "0123456789+-.,eE")] && strpbrk(cell, digits);
}

// Whether the digits before any `decimal_mark` are in threes, with `group_mark` between.
static bool is_grouped(const char *cell, char group_mark, char decimal_mark)
{
    cell += *cell == '-' || *cell == '+';
    const size_t leading = strspn(cell, digits);
    if (leading < 1 || leading > 3 || *cell == '0' || cell[leading] != group_mark)
        return false;
    for (cell += leading; *cell == group_mark; cell += 4)
        if (strspn(cell + 1, digits) != 3)
            return false;
    return !*cell || (*cell == decimal_mark && !strchr(cell, group_mark));
}

static char other_mark(char mark)
{
    return mark == '.' ? ',' : '.';
}

char cm_proven_decimal_mark(const char *cell)
{
    const char *first = strpbrk(cell, ".,");
    if (!first)
        return 0;
    const bool is_alone = !strpbrk(first + 1, ".,");
    if (is_grouped(cell, *first, other_mark(*first)))
        return is_alone ? 0 : other_mark(*first);
    return is_alone ? *first : 0;
}

// The length of a space or an apostrophe that sets off three digits, as in France or Switzerland.
static size_t group_gap(const char *text)
{
    static const char *const gaps[] = {" ", "\u00a0", "\u202f", "\xa0", "'", "\u2019"};
    for (size_t i = 0; *text && *text != '.' && i < CM_COUNT(gaps); i++) {
        const size_t length = strlen(gaps[i]);
        if (strncmp(text, gaps[i], length) == 0 && strspn(text + length, digits) == 3)
            return length;
    }
    return 0;
}

// Without such gaps, and with a hyphen for a typeset minus. The cell must fit.
static number_text without_typography(const char *cell)
{
    number_text bare;
    char *next = bare.text;
    if (strncmp(cell, "\u2212", 3) == 0) {
        *next++ = '-';
        cell += 3;
    }
    while (*cell) {
        const char letter = *next++ = *cell++;
        if (strchr(digits, letter))
            cell += group_gap(cell);
    }
    *next = '\0';
    return bare;
}

// The cell as C would write it.
static cogmap_status spell_plainly(const cm_table *table, size_t row, size_t column,
                                   number_text *plain, cogmap_error *error)
{
    const cm_row *cells = &table->cells.rows[row];
    if (column >= cells->count && !cm_table_row_is_empty(table, row))
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "%s:%u: has only %u of the %zu cells; complete the line, or start it with #",
                       table->path, cells->line, cells->count, table->column_count);
    const char *cell = cm_table_cell(table, row, column);
    cell += strspn(cell, " ");
    if (strlen(cell) >= sizeof plain->text)
        return CM_TABLE_FAIL(table, row, column, "that is too long for a number", error);
    const number_text bare = without_typography(cell);
    cell = bare.text;

    char mark = cm_proven_decimal_mark(cell);
    const char unusual = other_mark(table->decimal_mark);
    if (!mark && !table->is_mark_stated && is_grouped(cell, unusual, table->decimal_mark))
        return CM_TABLE_FAIL(table, row, column,
                             "that mark may set off decimals or thousands; set table.decimal_mark "
                             "to comma or point",
                             error);
    mark = mark ? mark : table->decimal_mark;
    const bool has_groups = is_grouped(cell, other_mark(mark), mark);
    char *next = plain->text;
    for (; *cell; cell++)
        if (!has_groups || *cell != other_mark(mark))
            *next++ = *cell == mark ? '.' : *cell;
    *next = '\0';
    return COGMAP_OK;
}

cogmap_status cm_table_number(const cm_table *table, size_t row, size_t column, double *value,
                              cogmap_error *error)
{
    if (table->decimal_mark == '.' && cm_parse_real(cm_table_cell(table, row, column), value) &&
        !isinf(*value))
        return COGMAP_OK;
    number_text plain;
    CM_TRY(spell_plainly(table, row, column, &plain, error));
    if (cm_parse_real(plain.text, value) && !isinf(*value))
        return COGMAP_OK;
    *value = NAN;
    return !*plain.text || cm_is_listed("NA N/A #N/A <NA> null none missing", plain.text)
               ? COGMAP_OK
               : CM_TABLE_FAIL(table, row, column,
                               "it must be a finite number, or empty if it is not known", error);
}

cogmap_status cm_table_time(const cm_table *table, size_t row, size_t column, int power,
                            int64_t *nanoseconds, cogmap_error *error)
{
    const char *cell = cm_table_cell(table, row, column);
    if ((table->decimal_mark == '.' && cm_parse_time(cell, power, nanoseconds)) ||
        cm_parse_date(cell, nanoseconds))
        return COGMAP_OK;
    number_text plain;
    CM_TRY(spell_plainly(table, row, column, &plain, error));
    if (cm_parse_time(plain.text, power, nanoseconds))
        return COGMAP_OK;
    return CM_TABLE_FAIL(table, row, column,
                         cm_looks_numeric(plain.text)
                             ? "that is too large for its unit; set table.time_unit to ms, us or ns"
                             : "a time is a number, or a date that reads only one way, like "
                               "2024-05-01 10:02:51.3; table.t=none ignores the column",
                         error);
}
