#include "data/overlap.h"

#include <stdlib.h>

#include "data/resize.h"

enum {
    RUN = 8,
    SIDE = 4,
    THUMBNAIL = SIDE * SIDE * 3,
    ROUNDING = 3 // by which the thumbnails of one picture at two sizes may differ
};

typedef struct {
    int64_t key; // the sum of a run's thumbnails
    size_t first;
} keyed_run;

typedef struct {
    const cogmap_dataset *dataset;
    uint8_t *thumbnails;
    keyed_run *runs; // those in which the picture changes, by key
    size_t count;
} run_index;

static bool are_within(const uint8_t *a, const uint8_t *b, size_t size, int tolerance)
{
    for (size_t i = 0; i < size; i++)
        if (abs(a[i] - b[i]) > tolerance)
            return false;
    return true;
}

static int compare_runs(const void *a, const void *b)
{
    const int64_t left = ((const keyed_run *)a)->key, right = ((const keyed_run *)b)->key;
    return (left > right) - (left < right);
}

static cogmap_status index_runs(cogmap_context *context, const cogmap_dataset *dataset,
                                size_t length, int tolerance, cm_arena *arena, run_index *index,
                                cogmap_error *error)
{
    *index = (run_index){dataset, CM_NEW(arena, uint8_t, dataset->count * THUMBNAIL),
                         CM_NEW(arena, keyed_run, dataset->count), 0};
    CM_TRY(cm_arena_check(arena, error));
    const cm_frame frame = cm_rgb_frame(dataset->frames, dataset->height, dataset->width);
    CM_TRY(cm_resize_frames(context, &frame, dataset->count, index->thumbnails, SIDE, SIDE, error));
    for (size_t first = 0; first + length <= dataset->count; first++) {
        const uint8_t *run = index->thumbnails + first * THUMBNAIL;
        const uint8_t *middle = run + length / 2 * THUMBNAIL;
        if (are_within(run, middle, THUMBNAIL, 2 * tolerance) ||
            (length == RUN &&
             are_within(middle, run + (RUN - 1) * THUMBNAIL, THUMBNAIL, 2 * tolerance)))
            continue;
        keyed_run *entry = &index->runs[index->count++];
        entry->first = first;
        for (size_t i = 0; i < length * THUMBNAIL; i++)
            entry->key += run[i];
    }
    qsort(index->runs, index->count, sizeof *index->runs, compare_runs);
    return COGMAP_OK;
}

static bool are_one_run(const run_index *a, size_t in_a, const run_index *b, size_t in_b,
                        size_t length, int tolerance)
{
    return are_within(a->thumbnails + in_a * THUMBNAIL, b->thumbnails + in_b * THUMBNAIL,
                      length * THUMBNAIL, tolerance) &&
           (tolerance ||
            memcmp(cm_dataset_frame(a->dataset, in_a), cm_dataset_frame(b->dataset, in_b),
                   length * cm_dataset_frame_size(a->dataset)) == 0);
}

cogmap_status cm_count_shared_frames(cogmap_context *context, const cogmap_dataset *training,
                                     const cogmap_dataset *test, size_t *shared,
                                     cogmap_error *error)
{
    CM_SCRATCH(arena);
    const size_t length = CM_MIN(CM_MIN(training->count, test->count), (size_t)RUN);
    const bool is_exact = training->height == test->height && training->width == test->width;
    const int tolerance = is_exact ? 0 : ROUNDING;
    const int64_t reach = is_exact ? 0 : (int64_t)length * THUMBNAIL; // rounding mostly cancels
    bool *is_shared = CM_NEW(arena, bool, test->count);
    run_index known, asked;
    CM_TRY(index_runs(context, training, length, tolerance, arena, &known, error));
    CM_TRY(index_runs(context, test, length, tolerance, arena, &asked, error));

    const keyed_run *near = known.runs, *end = known.runs + known.count;
    for (const keyed_run *run = asked.runs; run < asked.runs + asked.count; run++) {
        CM_TRY(cm_check_cancelled(context, error));
        while (near < end && near->key < run->key - reach)
            near++;
        for (const keyed_run *other = near; other < end && other->key <= run->key + reach;
             other++) {
            if (are_one_run(&known, other->first, &asked, run->first, length, tolerance)) {
                memset(is_shared + run->first, true, length);
                break;
            }
        }
    }
    *shared = 0;
    for (size_t i = 0; i < test->count; i++)
        *shared += is_shared[i];
    return COGMAP_OK;
}
