// The order in time of a log's rows, and the episodes that they fall into.
#pragma once

#include "core/arena.h"

/** What places `count` rows. Each array may be NULL. */
typedef struct {
    size_t count;
    const int64_t *labels;    // of episodes
    const int64_t *keys;      // times, or frame numbers
    const char *const *names; // to sort by, whatever the order that the rows are in
    const double *x, *y;      // which tell shuffled rows from a clock that starts again
    size_t stride;            // from one row's x or y to the next's
    bool labels_interleave;   // by design, as those of several vehicles do
} cm_row_keys;

typedef struct {
    size_t *rows;      // the given row at each place; NULL if none moves
    int64_t *episodes; // at each place, rising from 0; NULL if nothing divides the rows
} cm_row_order;

/** Sort the rows of each episode by key, unless the clock starts again: that starts an episode. */
cogmap_status cm_find_row_order(const cm_row_keys *given, cm_arena *arena, cm_row_order *order,
                                cogmap_error *error);
