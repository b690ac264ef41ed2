#include "io/cells.h"

#include <csv.h>

typedef struct {
    cm_cells *cells;
    char separator;
    cm_row row; // being read; its line is 0 between rows
    size_t text_size;
} splitter;

static void add_cell(void *bytes, size_t size, void *state)
{
    splitter *self = state;
    if (!size && self->separator == ' ')
        return;
    self->cells->offsets[self->row.first + self->row.count++] = (uint32_t)self->text_size;
    if (size)
        memcpy(self->cells->text + self->text_size, bytes, size);
    self->text_size += size + 1;
}

static void end_row(int terminator, void *state)
{
    (void)terminator;
    splitter *self = state;
    if (self->row.count)
        self->cells->rows[self->cells->row_count++] = self->row;
    self->row = (cm_row){.first = self->row.first + self->row.count};
}

// The length of what opens a comment, or 0. A spreadsheet's #N/A or #REF! is a cell.
static size_t comment_mark(cm_bytes line)
{
    const char *text = (const char *)line.data;
    const size_t indent = strspn(text, " \t"), mark = strspn(text + indent, "#%");
    const char *word = text + indent + mark;
    const size_t capitals = strspn(word, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    if (mark == 1 && capitals && (strncmp(word, "N/A", 3) == 0 || strspn(word + capitals, "!?")))
        return 0;
    return mark ? indent + mark : strncmp(word, "//", 2) == 0 ? indent + 2 : 0;
}

static bool feed(struct csv_parser *parser, splitter *self, const void *bytes, size_t size)
{
    return csv_parse(parser, bytes, size, add_cell, end_row, self) == size;
}

// libcsv knows neither comments nor line numbers, so it is given one line at a time.
static bool feed_line(struct csv_parser *parser, splitter *self, cm_bytes line, uint32_t number)
{
    size_t mark = 0;
    if (!self->row.line) {
        mark = comment_mark(line);
        self->row.line = number;
        self->row.is_comment = mark > 0;
    }
    for (size_t start = mark; start < line.size;) {
        const uint8_t *tab =
            self->separator == ' ' ? memchr(line.data + start, '\t', line.size - start) : NULL;
        const size_t end = tab ? (size_t)(tab - line.data) : line.size;
        if (!feed(parser, self, line.data + start, end - start) ||
            (tab && !feed(parser, self, " ", 1)))
            return false;
        start = end + 1;
    }
    if (!feed(parser, self, "\n", 1))
        return false;
    return !self->row.is_comment || csv_fini(parser, add_cell, end_row, self) == 0;
}

// An upper bound, for which untouched memory costs nothing.
static cogmap_status count_cells(const char *path, cm_bytes text, char separator, size_t *lines,
                                 size_t *cells, cogmap_error *error)
{
    for (*lines = *cells = 0; text.size;) {
        const cm_bytes line = cm_take_line(&text);
        ++*lines, ++*cells;
        if (line.size > CM_MAX_TABLE_LINE)
            return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                           "%s:%zu: is over the limit of %zu MiB a line", path, *lines,
                           CM_MAX_TABLE_LINE >> 20);
        for (size_t i = 0; i < line.size; i++)
            *cells +=
                line.data[i] == (uint8_t)separator || (separator == ' ' && line.data[i] == '\t');
        if (*cells > CM_MAX_TABLE_CELLS)
            return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: has more than the limit of %d cells",
                           path, CM_MAX_TABLE_CELLS);
    }
    return COGMAP_OK;
}

cogmap_status cm_cells_split(const char *path, cm_bytes text, char separator, cm_arena *arena,
                             cm_cells *cells, cogmap_error *error)
{
    size_t line_count, cell_count;
    CM_TRY(count_cells(path, text, separator, &line_count, &cell_count, error));
    *cells = (cm_cells){.rows = CM_NEW(arena, cm_row, line_count),
                        .offsets = CM_NEW(arena, uint32_t, cell_count),
                        .text = CM_NEW(arena, char, text.size + 2 * line_count)};
    struct csv_parser parser;
    if (arena->failed || csv_init(&parser, CSV_REPALL_NL) != 0)
        return CM_OUT_OF_MEMORY(error);
    csv_set_delim(&parser, (unsigned char)separator);
    csv_set_blk_size(&parser, text.size + 2); // its buffer grows by steps of this, not by doubling

    splitter self = {.cells = cells, .separator = separator};
    bool has_memory = true;
    for (uint32_t number = 1; text.size && has_memory; number++)
        has_memory = feed_line(&parser, &self, cm_take_line(&text), number);
    cells->unclosed_line = self.row.line;
    csv_free(&parser);
    return has_memory ? COGMAP_OK : CM_OUT_OF_MEMORY(error);
}
