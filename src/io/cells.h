// Delimited text, split into rows of cells.
#pragma once

#include "io/file.h"

#define CM_MAX_TABLE_BYTES ((size_t)512 << 20)
#define CM_MAX_TABLE_LINE ((size_t)1 << 20)
#define CM_MAX_TABLE_CELLS 100000000

typedef struct {
    uint32_t line;         // from 1
    uint32_t first, count; // of the cells
    bool is_comment;       // whose mark is not part of its first cell
} cm_row;

typedef struct {
    cm_row *rows; // blank lines make none
    size_t row_count;
    uint32_t *offsets; // of each cell in `text`
    char *text;
    uint32_t unclosed_line; // where a quotation starts that the text does not end, or 0
} cm_cells;

static inline const char *cm_cell(const cm_cells *cells, const cm_row *row, size_t column)
{
    return cells->text + cells->offsets[row->first + column];
}

/** The first line, without its end, which may be LF, CRLF or CR. Moves `text` to the next. */
static inline cm_bytes cm_take_line(cm_bytes *text)
{
    cm_bytes line = {text->data, 0};
    while (line.size < text->size && line.data[line.size] != '\n' && line.data[line.size] != '\r')
        line.size++;
    const cm_bytes rest = {line.data + line.size, text->size - line.size};
    const size_t end = cm_starts_with(rest, "\r\n") ? 2 : rest.size > 0;
    *text = (cm_bytes){rest.data + end, rest.size - end};
    return line;
}

/**
 * A NUL or a line end must follow the text. A separator of ' ' stands for any run of blanks.
 * Without codecs, this fails as unsupported.
 */
cogmap_status cm_cells_split(const char *path, cm_bytes text, char separator, cm_arena *arena,
                             cm_cells *cells, cogmap_error *error);
