// Putting a log's rows in the order of their episodes and times.
#include <stdlib.h>

#include "data/raw_log.h"
#include "io/path.h"

typedef struct {
    int64_t episode, key;
    const char *name;
    size_t row;
} sorted_row;

static int compare_rows(const void *first, const void *second)
{
    const sorted_row *a = first, *b = second;
    if (a->episode != b->episode)
        return a->episode < b->episode ? -1 : 1;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    const int order = a->name ? cm_compare_naturally(a->name, b->name) : 0;
    return order ? order : (a->row > b->row) - (a->row < b->row);
}

// A label that comes back starts another episode, unless rows of several are mixed throughout.
static bool labels_are_mixed(const cm_raw_log *raw, const int64_t *keys)
{
    const cm_log *log = &raw->log;
    int64_t changes = 0, highest = 0;
    bool rises = true;
    for (size_t row = 1; log->episodes && row < log->count; row++) {
        changes += cm_log_starts(log, row);
        highest = CM_MAX(highest, CM_MAX(log->episodes[row], log->episodes[0]));
        rises &= !keys || keys[row] > keys[row - 1];
    }
    return raw->episodes_are_subjects ||
           (!rises && changes > highest && 4 * changes > (int64_t)log->count);
}

// Number the episodes from 0: one starts with each label, and where `keys`, if given, go back.
static void number_episodes(cm_raw_log *raw, const int64_t *keys)
{
    cm_log *log = &raw->log;
    int64_t *episodes = log->episodes || keys ? CM_NEW(raw->arena, int64_t, log->count) : NULL;
    for (size_t row = 1; episodes && row < log->count; row++)
        episodes[row] =
            episodes[row - 1] + (cm_log_starts(log, row) || (keys && keys[row] < keys[row - 1]));
    log->episodes = episodes;
}

static void permute(const cm_log *log, void *items, size_t size, char *spare)
{
    if (!items)
        return;
    memcpy(spare, items, log->count * size);
    for (size_t row = 0; row < log->count; row++)
        memcpy((char *)items + row * size, spare + log->rows[row] * size, size);
}

static cogmap_status reorder(cm_raw_log *raw, const sorted_row *sorted, cogmap_error *error)
{
    cm_log *log = &raw->log;
    size_t in_place = 0;
    while (in_place < log->count && sorted[in_place].row == in_place)
        in_place++;
    if (in_place == log->count)
        return COGMAP_OK;
    char *spare = cm_arena_alloc(raw->scratch, log->count, sizeof(double));
    if (!spare || !(log->rows = CM_NEW(raw->arena, size_t, log->count)))
        return CM_OUT_OF_MEMORY(error);
    for (size_t row = 0; row < log->count; row++)
        log->rows[row] = sorted[row].row;
    for (size_t role = 0; role < CM_NUMERIC_ROLES; role++)
        permute(log, raw->values[role], sizeof(double), spare);
    permute(log, log->times, sizeof *log->times, spare);
    permute(log, log->episodes, sizeof *log->episodes, spare);
    permute(log, log->frame_numbers, sizeof *log->frame_numbers, spare);
    permute(log, log->images, sizeof *log->images, spare);
    return COGMAP_OK;
}

// Sorting mends a row out of place with three breaks, but shreds runs that each have a clock of
// their own. Runs that were drawn from one recording it shreds too, but into a shorter path.
static bool clock_restarts(const cm_raw_log *raw, const sorted_row *sorted, size_t steps_back)
{
    const double *x = raw->values[CM_COLUMN_X], *y = raw->values[CM_COLUMN_Y];
    size_t breaks = 0, ties = 0;
    double saving = 0;
    for (size_t i = 1; i < raw->log.count; i++) {
        const size_t from = sorted[i - 1].row, to = sorted[i].row;
        breaks += to != from + 1;
        ties += sorted[i].key == sorted[i - 1].key;
        if (x)
            saving += fmax(hypot(x[i] - x[i - 1], y ? y[i] - y[i - 1] : 0), 0) -
                      fmax(hypot(x[to] - x[from], y ? y[to] - y[from] : 0), 0);
    }
    return breaks > 4 * steps_back && (saving <= 0 || 4 * ties > raw->log.count);
}

cogmap_status cm_order_rows(cm_raw_log *raw, cogmap_error *error)
{
    cm_log *log = &raw->log;
    const int64_t *keys = log->times ? log->times : log->images ? NULL : log->frame_numbers;
    const bool is_mixed = labels_are_mixed(raw, keys),
               by_name = raw->is_unordered && !keys && log->images;
    if (!is_mixed)
        number_episodes(raw, NULL);
    size_t steps_back = 0;
    for (size_t row = 1; keys && row < log->count; row++)
        steps_back += !cm_log_starts(log, row) && keys[row] < keys[row - 1];
    if (!is_mixed && !by_name && !steps_back)
        return cm_arena_check(raw->arena, error);

    sorted_row *sorted = CM_NEW(raw->scratch, sorted_row, log->count);
    CM_TRY(cm_arena_check(raw->scratch, error));
    for (size_t row = 0; row < log->count; row++)
        sorted[row] = (sorted_row){log->episodes ? log->episodes[row] : 0, keys ? keys[row] : 0,
                                   by_name ? log->images[row] : NULL, row};
    qsort(sorted, log->count, sizeof *sorted, compare_rows);
    const bool restarts = !is_mixed && !by_name && clock_restarts(raw, sorted, steps_back);
    if (!restarts)
        CM_TRY(reorder(raw, sorted, error));
    number_episodes(raw, restarts ? keys : NULL);
    return cm_arena_check(raw->arena, error);
}
