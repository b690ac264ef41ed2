#include "data/row_order.h"

#include <stdlib.h>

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

static bool label_changes(const cm_row_keys *given, size_t row, size_t before)
{
    return given->labels && given->labels[row] != given->labels[before];
}

static bool key_goes_back(const cm_row_keys *given, size_t row, size_t before)
{
    return given->keys && given->keys[row] < given->keys[before];
}

// A label that comes back starts another episode, unless rows of several are mixed throughout.
static bool labels_are_mixed(const cm_row_keys *given)
{
    size_t changes = 0;
    int64_t lowest = INT64_MAX, highest = INT64_MIN;
    bool rises = true;
    for (size_t row = 0; given->labels && row < given->count; row++) {
        lowest = CM_MIN(lowest, given->labels[row]), highest = CM_MAX(highest, given->labels[row]);
        changes += row && label_changes(given, row, row - 1);
        rises &= !row || !given->keys || given->keys[row] > given->keys[row - 1];
    }
    return given->labels_interleave ||
           (!rises && changes > (uint64_t)highest - (uint64_t)lowest && 4 * changes > given->count);
}

// 0 if either position is not known.
static double distance(const cm_row_keys *given, size_t row, size_t other)
{
    const size_t a = row * given->stride, b = other * given->stride;
    return fmax(hypot(given->x[a] - given->x[b], given->y ? given->y[a] - given->y[b] : 0), 0);
}

// Sorting mends a row out of place with three breaks, but shreds runs that each have a clock of
// their own. Runs that were drawn from one recording it shreds too, but into a shorter path.
static bool clock_restarts(const cm_row_keys *given, const sorted_row *sorted, size_t steps_back)
{
    size_t breaks = 0, ties = 0;
    double saving = 0;
    for (size_t i = 1; i < given->count; i++) {
        breaks += sorted[i].row != sorted[i - 1].row + 1;
        ties += sorted[i].key == sorted[i - 1].key;
        if (given->x)
            saving += distance(given, i, i - 1) - distance(given, sorted[i].row, sorted[i - 1].row);
    }
    return breaks > 4 * steps_back && (saving <= 0 || 4 * ties > given->count);
}

// NULL if no row moves, or memory runs out.
static size_t *sort_rows(const cm_row_keys *given, bool is_mixed, size_t steps_back,
                         cm_arena *arena)
{
    CM_SCRATCH(scratch);
    sorted_row *sorted = CM_NEW(scratch, sorted_row, given->count);
    size_t *rows = CM_NEW(arena, size_t, given->count), moved = 0, run = 0;
    arena->failed |= !sorted;
    if (!sorted || !rows)
        return NULL;
    for (size_t row = 0; row < given->count; row++) {
        run += row && label_changes(given, row, row - 1);
        sorted[row] = (sorted_row){is_mixed ? given->labels[row] : (int64_t)run,
                                   given->keys ? given->keys[row] : 0,
                                   given->names ? given->names[row] : NULL, row};
    }
    qsort(sorted, given->count, sizeof *sorted, compare_rows);
    if (!is_mixed && !given->names && clock_restarts(given, sorted, steps_back))
        return NULL;
    for (size_t i = 0; i < given->count; i++)
        moved += (rows[i] = sorted[i].row) != i;
    return moved ? rows : NULL;
}

cogmap_status cm_find_row_order(const cm_row_keys *given, cm_arena *arena, cm_row_order *order,
                                cogmap_error *error)
{
    const bool is_mixed = labels_are_mixed(given);
    size_t steps_back = 0;
    for (size_t row = 1; row < given->count; row++)
        steps_back += !label_changes(given, row, row - 1) && key_goes_back(given, row, row - 1);
    size_t *rows = is_mixed || given->names || steps_back
                       ? sort_rows(given, is_mixed, steps_back, arena)
                       : NULL;
    int64_t *episodes =
        given->labels || (steps_back && !rows) ? CM_NEW(arena, int64_t, given->count) : NULL;
    for (size_t i = 1; episodes && i < given->count; i++) {
        const size_t row = rows ? rows[i] : i, before = rows ? rows[i - 1] : i - 1;
        episodes[i] = episodes[i - 1] +
                      (label_changes(given, row, before) || key_goes_back(given, row, before));
    }
    *order = (cm_row_order){rows, episodes};
    return cm_arena_check(arena, error);
}
