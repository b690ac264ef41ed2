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

cogmap_status cm_order_rows(cm_raw_log *raw, cogmap_error *error)
{
    cm_log *log = &raw->log;
    const int64_t *keys = log->times ? log->times : log->images ? NULL : log->frame_numbers;
    const bool is_mixed = labels_are_mixed(raw, keys),
               by_name = raw->is_unordered && !keys && log->images;
    if (!is_mixed)
        number_episodes(raw, NULL);
    size_t steps_back = 0, breaks = 0;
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
    for (size_t row = 1; row < log->count; row++)
        breaks += sorted[row].row != sorted[row - 1].row + 1;
    // Sorting mends a row out of place with three breaks, but shreds runs that each have a clock.
    const bool restarts = !is_mixed && !by_name && breaks > 4 * steps_back;
    if (breaks && !restarts)
        CM_TRY(reorder(raw, sorted, error));
    number_episodes(raw, restarts ? keys : NULL);
    return cm_arena_check(raw->arena, error);
}
