// Finding a table's separator, header and rows.
#include "io/table.h"

#include <errno.h>
#include <iconv.h>

#include "io/words.h"

enum {
    MOST_GROWTH = 3,    // of text that becomes UTF-8, as from the euro sign of Windows-1252
    OPENING_LINES = 200 // within which the header must be
};

// In the order of how little else they are used for.
static const char separators[] = "\t;|, ";

typedef struct {
    char separator;
    uint32_t header_line; // 0 if no line has names that the caller knows
    size_t merit;
} dialect;

// Without the empty cells at its end.
static size_t width_of(const cm_cells *cells, const cm_row *row)
{
    size_t width = row->count;
    while (width && !*cm_cell(cells, row, width - 1))
        width--;
    return width;
}

static size_t count_numbers(const cm_cells *cells, const cm_row *row)
{
    size_t numbers = 0;
    for (size_t i = 0; i < row->count; i++)
        numbers += cm_looks_numeric(cm_cell(cells, row, i));
    return numbers;
}

// The width of the opening's row with the most numbers, which is surely one of data.
static size_t data_width(const cm_cells *cells)
{
    size_t width = 0, most = 0;
    for (const cm_row *row = cells->rows; row < cells->rows + cells->row_count; row++) {
        const size_t numbers = row->is_comment ? 0 : count_numbers(cells, row);
        if (numbers && numbers >= most) {
            most = numbers;
            width = width_of(cells, row);
        }
    }
    return width;
}

// 0 for a row that cannot be the header. NumPy and TUM put theirs in a comment.
static size_t header_merit(const cm_cells *cells, const cm_row *row, size_t width,
                           const cm_table_hints *hints)
{
    size_t known = 0, named = 0;
    for (size_t i = 0; i < row->count && row->count > 1; i++) {
        const char *name = cm_cell(cells, row, i);
        known += hints->knows_name(name, hints->state);
        named += *name && !strchr("([", *name);
    }
    const bool fits = named == width || width_of(cells, row) == width;
    if (known < 2 || (row->is_comment && !fits))
        return 0;
    return 2 + 8 * CM_MIN(known, 99) + 4 * !row->is_comment + 1000 * fits;
}

static void consider(const cm_cells *cells, char separator, const cm_table_hints *hints,
                     dialect *best)
{
    const size_t width = data_width(cells);
    if (CM_MIN(width, 2) > best->merit)
        *best = (dialect){separator, 0, CM_MIN(width, 2)};
    for (const cm_row *row = cells->rows; row < cells->rows + cells->row_count; row++) {
        const size_t merit = header_merit(cells, row, width, hints);
        if (merit > best->merit)
            *best = (dialect){separator, row->line, merit};
    }
}

static cogmap_status find_dialect(const char *path, cm_bytes text, const cm_table_hints *hints,
                                  dialect *best, cogmap_error *error)
{
    cm_bytes rest = text;
    for (size_t i = 0; i < OPENING_LINES && text.size - rest.size < CM_MAX_TABLE_LINE; i++)
        cm_take_line(&rest);
    const cm_bytes opening = {text.data, text.size - rest.size};
    *best = (dialect){.separator = ','};
    for (const char *separator = separators; *separator; separator++) {
        CM_SCRATCH(arena);
        cm_cells cells;
        CM_TRY(cm_cells_split(path, opening, *separator, arena, &cells, error));
        consider(&cells, *separator, hints, best);
    }
    return COGMAP_OK;
}

// With no known names, the data starts at the first full row that is at least half numbers.
static size_t find_first_data_row(const cm_cells *cells)
{
    cm_cells opening = *cells;
    opening.row_count = CM_MIN(cells->row_count, OPENING_LINES);
    const size_t width = data_width(&opening);
    size_t first = 0;
    for (const cm_row *row = cells->rows; first < cells->row_count; first++, row++)
        if (!row->is_comment && row->count >= width && 2 * count_numbers(cells, row) >= width)
            break;
    return first;
}

static void take_names(cm_table *table, const cm_row *header, char separator, cm_arena *arena)
{
    table->names = CM_NEW(arena, const char *, header->count);
    for (size_t i = 0; table->names && i < width_of(&table->cells, header); i++) {
        char *name = (char *)cm_cell(&table->cells, header, i);
        if (separator == ' ' && i && strchr("([", *name))
            name[-1] = ' '; // a unit, which rejoins its name
        else
            table->names[table->column_count++] = name + strspn(name, " ");
    }
}

// DeepLabCut names its columns on several lines, which become "mouse.head.x".
static void join_names(cm_table *table, const cm_row *header, cm_arena *arena)
{
    const cm_cells *cells = &table->cells;
    for (const cm_row *row = header; table->names && row-- > cells->rows &&
                                     row->count >= table->column_count &&
                                     cm_is_listed("bodyparts individuals", cm_cell(cells, row, 0));)
        for (size_t i = 1; i < table->column_count; i++)
            table->names[i] =
                cm_arena_printf(arena, "%s.%s", cm_cell(cells, row, i), table->names[i]);
}

// Returns the index of the first row after the header.
static size_t read_header(cm_table *table, dialect form, cm_arena *arena)
{
    const cm_cells *cells = &table->cells;
    for (size_t i = 0; form.header_line && i < cells->row_count; i++) {
        if (cells->rows[i].line == form.header_line) {
            take_names(table, &cells->rows[i], form.separator, arena);
            join_names(table, &cells->rows[i], arena);
            return i + 1;
        }
    }
    const size_t first = find_first_data_row(cells);
    if (first == cells->row_count)
        return first;
    const cm_row *data = &cells->rows[first];
    if (first && !data[-1].is_comment && width_of(cells, data - 1) >= width_of(cells, data))
        take_names(table, data - 1, form.separator, arena);
    else
        table->column_count = data->count;
    return first;
}

static cogmap_status keep_data_rows(cm_table *table, size_t first, char separator,
                                    cogmap_error *error)
{
    cm_cells *cells = &table->cells;
    size_t kept = 0;
    for (const cm_row *row = cells->rows + first; row < cells->rows + cells->row_count; row++) {
        if (row->is_comment)
            continue;
        // Between blanks no cell can be empty, so a short row means that names are out of step.
        if (width_of(cells, row) > table->column_count ||
            (separator == ' ' && row->count < table->column_count))
            return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                           "%s:%u: has %zu cells, but the table has %zu columns%s", table->path,
                           row->line, width_of(cells, row), table->column_count,
                           separator == ',' ? "; decimal commas need another separator" : "");
        cells->rows[kept++] = *row;
    }
    cells->row_count = kept;
    return COGMAP_OK;
}

// Semicolons are what spreadsheets write where the comma is taken.
static char find_decimal_mark(const cm_cells *cells, char separator)
{
    bool has_point = false;
    for (const cm_row *row = cells->rows; row < cells->rows + cells->row_count; row++) {
        for (size_t i = 0; i < row->count; i++) {
            const char *cell = cm_cell(cells, row, i);
            if (!cm_looks_numeric(cell))
                continue;
            if (cm_proven_decimal_mark(cell))
                return cm_proven_decimal_mark(cell);
            has_point |= strchr(cell, '.') != NULL;
        }
    }
    return separator == ';' && !has_point ? ',' : '.';
}

static cogmap_status to_utf8(const char *path, const char *encoding, cm_bytes *text,
                             cm_arena *arena, cogmap_error *error)
{
    size_t unread = text->size, room = MOST_GROWTH * text->size;
    char *from = (char *)text->data, *start = CM_NEW(arena, char, room + 1), *to = start;
    CM_TRY(cm_arena_check(arena, error));
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return errno == ENOMEM ? CM_OUT_OF_MEMORY(error)
                               : CM_FAIL(error, COGMAP_ERROR_OPTION,
                                         "%s: \"%.40s\" is not an encoding that `iconv -l` lists",
                                         path, encoding);
    iconv(converter, &from, &unread, &to, &room);
    iconv_close(converter);
    if (unread)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: is not %.40s text at byte %zu", path,
                       encoding, text->size - unread);
    *text = (cm_bytes){(const uint8_t *)start, (size_t)(to - start)};
    return COGMAP_OK;
}

cogmap_status cm_table_parse(const char *path, cm_bytes text, const cm_table_hints *hints,
                             cm_arena *arena, cm_table *table, cogmap_error *error)
{
    if (*hints->encoding)
        CM_TRY(to_utf8(path, hints->encoding, &text, arena, error));
    if (memchr(text.data, 0, text.size))
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "%s: holds NUL bytes, so it is not UTF-8 text; if it was saved as \"Unicode "
                       "text\", set table.encoding=UTF-16",
                       path);
    if (cm_starts_with(text, "\xef\xbb\xbf"))
        text = (cm_bytes){text.data + 3, text.size - 3};

    dialect form;
    *table = (cm_table){.path = path, .is_mark_stated = hints->decimal_mark != 0};
    CM_TRY(find_dialect(path, text, hints, &form, error));
    CM_TRY(cm_cells_split(path, text, form.separator, arena, &table->cells, error));
    if (table->cells.unclosed_line)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s:%u: a quotation mark is never closed", path,
                       table->cells.unclosed_line);
    const size_t rows = table->cells.row_count;
    if (!form.merit && rows && table->cells.rows[rows - 1].line > OPENING_LINES)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "%s: has no header or row of numbers within the limit of %d opening lines",
                       path, OPENING_LINES);
    const size_t first = read_header(table, form, arena);
    CM_TRY(cm_arena_check(arena, error));
    CM_TRY(keep_data_rows(table, first, form.separator, error));
    table->decimal_mark = table->is_mark_stated ? hints->decimal_mark
                                                : find_decimal_mark(&table->cells, form.separator);
    return COGMAP_OK;
}

bool cm_table_row_is_empty(const cm_table *table, size_t row)
{
    return width_of(&table->cells, &table->cells.rows[row]) == 0;
}

const char *cm_table_cell(const cm_table *table, size_t row, size_t column)
{
    const cm_row *found = &table->cells.rows[row];
    return column < found->count ? cm_cell(&table->cells, found, column) : "";
}
