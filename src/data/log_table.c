// A raw log from a table's cells.
#include <stdlib.h>

#include "data/column_names.h"
#include "data/columns.h"
#include "io/image.h"
#include "io/path.h"
#include "io/table.h"

typedef struct {
    cm_raw_log *raw;
    cm_table table;
    cm_column columns[CM_COLUMN_ROLES];
    const char *shape;
} table_reader;

static bool has(const table_reader *self, cm_column_role role)
{
    return self->columns[role].is_present;
}

static const char *cell_of(const table_reader *self, size_t row, cm_column_role role)
{
    return cm_table_cell(&self->table, row, self->columns[role].index);
}

// COLMAP follows each image's line with one of its points. Those become blank, to keep the numbers.
static cm_bytes without_colmap_points(const char *path, cm_bytes text, cm_arena *arena)
{
    if (!cm_starts_with(text, "# Image list with two lines") &&
        strcmp(cm_path_name(path), "images.txt") != 0)
        return text;
    cm_text kept = {.arena = arena};
    for (cm_bytes rest = text; rest.size;) {
        const cm_bytes line = cm_take_line(&rest);
        const bool is_numbers = strspn((const char *)line.data, "0123456789+-.e ") >= line.size;
        cm_text_append(&kept, line.data, is_numbers || *line.data == '#' ? 0 : line.size);
        cm_text_append(&kept, "\n", 1);
    }
    return kept.data && kept.data[strspn(kept.data, "\n")]
               ? (cm_bytes){(const uint8_t *)kept.data, kept.length}
               : text;
}

// Some loggers put the units on a line of their own, under the names.
static const char *const *take_units(cm_table *table, cm_arena *arena)
{
    const char **units = CM_NEW(arena, const char *, table->column_count);
    size_t found = 0;
    for (size_t i = 0; units && table->names && table->cells.row_count && i < table->column_count;
         i++) {
        if (cm_looks_numeric(units[i] = cm_table_cell(table, 0, i)))
            return NULL;
        found += cm_read_unit(units[i], &(cm_column_name){0}) || strcmp(units[i], "-") == 0;
    }
    table->cells.rows += found > 0, table->cells.row_count -= found > 0;
    return found ? units : NULL;
}

static const char *shape_of(const cm_table *table, size_t row, cm_arena *arena)
{
    char *shape = CM_NEW(arena, char, table->column_count + 1);
    for (size_t i = 0; shape && i < table->column_count; i++) {
        const char *cell = cm_table_cell(table, row, i);
        const bool is_number = strchr("0123456789", *cell) || cm_looks_numeric(cell) ||
                               cm_parse_real(cell, &(double){0});
        shape[i] = cm_path_has_extension(cell, CM_IMAGE_EXTENSIONS) ? 'i' : is_number ? 'n' : 'w';
    }
    return shape;
}

// Images are known by their cells, under whatever name: "frame" may hold numbers, files, or files
// without their endings, and so may "image".
static void find_images(table_reader *self, size_t row)
{
    cm_column *image = &self->columns[CM_COLUMN_IMAGE], *frame = &self->columns[CM_COLUMN_FRAME];
    const char *file = strchr(self->shape, 'i');
    const bool is_numbered =
        frame->is_present && cm_looks_numeric(cell_of(self, row, CM_COLUMN_FRAME));
    if (file && !(image->is_present && self->shape[image->index] == 'i'))
        *image = (cm_column){.is_present = true, .index = (size_t)(file - self->shape)};
    else if (!image->is_present && !is_numbered)
        *image = *frame;
    frame->is_present = is_numbered;
}

static cogmap_status label_table(cm_bytes text, table_reader *self, cogmap_error *error)
{
    cm_raw_log *raw = self->raw;
    cm_table *table = &self->table;
    const cm_table_hints hints = {cm_is_column_name, &raw->conventions,
                                  "\0.,"[raw->conventions.decimal_mark],
                                  raw -> conventions.encoding};
    CM_TRY(cm_table_parse(raw->log.path, without_colmap_points(raw->log.path, text, raw->scratch),
                          &hints, raw->scratch, table, error));
    const char *const *units = take_units(table, raw->scratch);
    size_t row = 0;
    while (row < table->cells.row_count && cm_table_row_is_empty(table, row))
        row++;
    if (row == table->cells.row_count && (!row || !table->names))
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: has no rows of numbers", table->path);
    row %= table->cells.row_count;
    self->shape = shape_of(table, row, raw->scratch);
    CM_TRY(cm_arena_check(raw->scratch, error));
    CM_TRY(
        cm_find_columns(&(cm_header){table->column_count, table->names, units, self->shape, NULL},
                        raw, self->columns, error));
    find_images(self, row);
    raw->log.is_estimate |=
        has(self, CM_COLUMN_Z) && strcmp(cell_of(self, row, CM_COLUMN_Z), CM_ESTIMATED_HEIGHT) == 0;
    return COGMAP_OK;
}

cogmap_status cm_table_holds_motion(const char *path, const cm_conventions *conventions,
                                    bool *answer, cogmap_error *error)
{
    CM_SCRATCH(arena);
    cm_raw_log raw = {
        .log.path = path, .conventions = *conventions, .purpose = CM_LOG_ANY, .scratch = arena};
    table_reader self = {.raw = &raw};
    cm_bytes text;
    CM_TRY(cm_file_peek(path, CM_MAX_TABLE_BYTES, arena, &text, error));
    const cogmap_status status = label_table(text, &self, error);
    // A few rows of bare numbers are more likely a calibration.
    const bool is_slight =
        !self.table.names && self.table.cells.row_count < 4 && has(&self, CM_COLUMN_R11);
    // A table with a fault counts, so that the fault is reported, unless it seems to be notes.
    *answer = status == COGMAP_OK ? (has(&self, CM_COLUMN_X) || has(&self, CM_COLUMN_DYAW)) &&
                                        !raw.log.is_estimate && !is_slight
                                  : (self.table.names || self.table.cells.unclosed_line) &&
                                        !cm_path_has_extension(path, ".txt");
    return status != COGMAP_ERROR_MEMORY && self.table.cells.rows ? COGMAP_OK : status;
}

// A spreadsheet saves a blank line as ",,". But if a table has no other columns, that is also how
// pandas saves a missing pose or step.
static cogmap_status keep_rows(table_reader *self, cogmap_error *error)
{
    cm_table *table = &self->table;
    const char *subject = self->raw->conventions.subject;
    size_t numeric = 0, kept = 0;
    for (cm_column_role role = 0; role < CM_COLUMN_COMPASS; role++)
        numeric += has(self, role);
    for (size_t row = 0; row < table->cells.row_count; row++)
        if (*subject ? has(self, CM_COLUMN_SUBJECT) &&
                           strcmp(cell_of(self, row, CM_COLUMN_SUBJECT), subject) == 0
                     : !cm_table_row_is_empty(table, row) || numeric == table->column_count)
            table->cells.rows[kept++] = table->cells.rows[row];
    self->raw->log.count = table->cells.row_count = kept;
    return kept ? COGMAP_OK
                : CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: has no rows of %s", table->path,
                          *subject ? "table.subject" : "numbers");
}

static cogmap_status read_numbers(const table_reader *self, cm_column_role role, double **values,
                                  cogmap_error *error)
{
    if (!(*values = CM_NEW(self->raw->scratch, double, self->raw->log.count)))
        return CM_OUT_OF_MEMORY(error);
    for (size_t row = 0; row < self->raw->log.count; row++)
        CM_TRY(
            cm_table_number(&self->table, row, self->columns[role].index, &(*values)[row], error));
    return COGMAP_OK;
}

static cogmap_status read_times(const table_reader *self, cogmap_error *error)
{
    cm_log *log = &self->raw->log;
    cm_reading *reading = &self->raw->conventions.reading;
    const cm_column *column = &self->columns[CM_COLUMN_T],
                    *fraction = &self->columns[CM_COLUMN_FRACTION];
    double ends[2] = {0};
    const bool are_numbers =
        cm_table_number(&self->table, 0, column->index, &ends[0], NULL) == COGMAP_OK &&
        cm_table_number(&self->table, log->count - 1, column->index, &ends[1], NULL) == COGMAP_OK;
    if (!reading->stated[CM_TIME_UNIT])
        reading->stated[CM_TIME_UNIT] = are_numbers ? column->unit : CM_SECONDS;
    const int unit = fraction->is_present
                         ? CM_SECONDS
                         : cm_choose_time_unit(reading, fmax(fabs(ends[0]), fabs(ends[1])));
    if (!(log->times = CM_NEW(self->raw->arena, int64_t, log->count)))
        return CM_OUT_OF_MEMORY(error);
    for (size_t row = 0; row < log->count; row++) {
        int64_t part = 0;
        CM_TRY(cm_table_time(&self->table, row, column->index, cm_time_power(unit),
                             &log->times[row], error));
        if (fraction->is_present)
            CM_TRY(cm_table_time(&self->table, row, fraction->index, 0, &part, error));
        if (part < 0 || part >= 1000000000 ||
            __builtin_add_overflow(log->times[row], part, &log->times[row]))
            return CM_TABLE_FAIL(
                &self->table, row, fraction->index,
                "that is no fraction of a second; name the time with table.columns", error);
    }
    return COGMAP_OK;
}

typedef struct {
    const char *label;
    size_t row;
} labelled_run;

static int compare_runs(const void *a, const void *b)
{
    return cm_compare_naturally(((const labelled_run *)a)->label, ((const labelled_run *)b)->label);
}

// Number a column's labels from 0 in natural order, and count the runs of one label.
static cogmap_status read_labels(const table_reader *self, cm_column_role role, int64_t **numbers,
                                 size_t *run_count, size_t *label_count, cogmap_error *error)
{
    const size_t count = self->raw->log.count;
    labelled_run *runs = CM_NEW(self->raw->scratch, labelled_run, count);
    if (!runs || !(*numbers = CM_NEW(self->raw->arena, int64_t, count)))
        return CM_OUT_OF_MEMORY(error);
    *run_count = *label_count = 0;
    for (size_t row = 0; row < count; row++)
        if (!row || strcmp(cell_of(self, row, role), runs[*run_count - 1].label) != 0)
            runs[(*run_count)++] = (labelled_run){cell_of(self, row, role), row};
    qsort(runs, *run_count, sizeof *runs, compare_runs);
    for (const labelled_run *run = runs; run < runs + *run_count; run++) {
        *label_count += run == runs || compare_runs(run - 1, run) != 0;
        for (size_t row = run->row;
             row < count && strcmp(cell_of(self, row, role), run->label) == 0; row++)
            (*numbers)[row] = (int64_t)*label_count - 1;
    }
    return COGMAP_OK;
}

// Where the rows of several subjects take turns, each is an episode if it has images of its own.
static cogmap_status read_episodes(const table_reader *self, cogmap_error *error)
{
    cm_log *log = &self->raw->log;
    size_t runs = 0, labels = 0;
    int64_t *subjects;
    if (has(self, CM_COLUMN_SUBJECT))
        CM_TRY(read_labels(self, CM_COLUMN_SUBJECT, &subjects, &runs, &labels, error));
    if (runs <= labels || 20 * runs < log->count)
        return has(self, CM_COLUMN_EPISODE)
                   ? read_labels(self, CM_COLUMN_EPISODE, &log->episodes, &runs, &labels, error)
                   : COGMAP_OK;
    if (!strchr(self->shape, 'i')) {
        size_t row = 1;
        while (subjects[row] == subjects[0])
            row++;
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "%s: mixes the rows of %zu subjects, such as \"%.60s\" and \"%.60s\"; set "
                       "table.subject to one",
                       log->path, labels, cell_of(self, 0, CM_COLUMN_SUBJECT),
                       cell_of(self, row, CM_COLUMN_SUBJECT));
    }
    log->episodes = subjects;
    self->raw->episodes_are_subjects = true;
    return COGMAP_OK;
}

static cogmap_status read_frames(const table_reader *self, cogmap_error *error)
{
    cm_log *log = &self->raw->log;
    cm_arena *arena = self->raw->arena;
    double *numbers = NULL;
    if (has(self, CM_COLUMN_FRAME))
        CM_TRY(read_numbers(self, CM_COLUMN_FRAME, &numbers, error));
    log->frame_numbers = numbers ? CM_NEW(arena, int64_t, log->count) : NULL;
    log->images = has(self, CM_COLUMN_IMAGE) && self->raw->purpose != CM_LOG_POSES
                      ? CM_NEW(arena, const char *, log->count)
                      : NULL;
    for (size_t row = 0; log->frame_numbers && row < log->count; row++) {
        if (!(fabs(numbers[row]) < 1e15))
            return CM_TABLE_FAIL(&self->table, row, self->columns[CM_COLUMN_FRAME].index,
                                 "it must be a frame's number", error);
        log->frame_numbers[row] = (int64_t)numbers[row];
    }
    for (size_t row = 0; log->images && row < log->count; row++) {
        const char *cell = cell_of(self, row, CM_COLUMN_IMAGE), *end = strchrnul(cell, ';');
        // Of several cameras' images, the first.
        log->images[row] = cm_arena_printf(arena, "%.*s", (int)(end - cell), cell);
        if (*end && !cm_path_has_extension(log->images[row], CM_IMAGE_EXTENSIONS))
            log->images[row] = cm_arena_string(arena, cell);
    }
    return cm_arena_check(arena, error);
}

cogmap_status cm_raw_from_table(cm_bytes text, cm_raw_log *raw, cogmap_error *error)
{
    table_reader self = {.raw = raw};
    CM_TRY(label_table(text, &self, error));
    CM_TRY(keep_rows(&self, error));
    if (!(raw->lines = CM_NEW(raw->scratch, uint32_t, raw->log.count)))
        return CM_OUT_OF_MEMORY(error);
    for (size_t row = 0; row < raw->log.count; row++)
        raw->lines[row] = self.table.cells.rows[row].line;
    if (has(&self, CM_COLUMN_T))
        CM_TRY(read_times(&self, error));
    CM_TRY(read_episodes(&self, error));
    CM_TRY(read_frames(&self, error));
    for (cm_column_role role = 0; role < CM_NUMERIC_ROLES; role++) {
        const bool is_needed =
            role < CM_COLUMN_DX ? has(&self, CM_COLUMN_X) : raw->purpose != CM_LOG_POSES;
        if (has(&self, role) && is_needed)
            CM_TRY(read_numbers(&self, role, &raw->values[role], error));
        raw->units[role] = self.columns[role].unit;
    }
    return COGMAP_OK;
}
