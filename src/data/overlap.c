#include "data/overlap.h"

#include <stdlib.h>

#include "data/resize.h"

enum {
    SIDE = 8,
    THUMBNAIL = SIDE * SIDE * 3,
    NOISE_SAMPLES = 1 << 15,
    LEAST_CHANGE = 10 // within each half of a run, as a multiple of its difference from a copy
};

typedef struct {
    size_t length, stride; // of the runs that are looked for
    int64_t error;         // the most that is allowed, as a mean square over the thumbnails
    int64_t bias;          // the same for the difference in their mean
} criterion;

// Compression leaves an error of 1 to 6. Two drives can come as near for a second or two, as when
// both start from one spot at full throttle.
static const criterion criteria[] = {{8, 1, 0, 0}, {96, 16, 9, 2}};

typedef struct {
    const cogmap_dataset *dataset;
    size_t count;
    uint8_t *thumbnails;
    int64_t *sums; // of all the thumbnails before each
} footage;

typedef struct {
    int64_t sum;
    size_t first;
} run;

static cogmap_status shrink(cogmap_context *context, const cogmap_dataset *dataset, cm_arena *arena,
                            footage *self, cogmap_error *error)
{
    *self = (footage){dataset, dataset->count, CM_NEW(arena, uint8_t, dataset->count * THUMBNAIL),
                      CM_NEW(arena, int64_t, dataset->count + 1)};
    CM_TRY(cm_arena_check(arena, error));
    const cm_frame frame = cm_rgb_frame(dataset->frames, dataset->height, dataset->width);
    CM_TRY(cm_resize_frames(context, &frame, self->count, self->thumbnails, SIDE, SIDE, error));
    for (size_t i = 0; i < self->count; i++) {
        int sum = 0;
        for (size_t j = 0; j < THUMBNAIL; j++)
            sum += self->thumbnails[i * THUMBNAIL + j];
        self->sums[i + 1] = self->sums[i] + sum;
    }
    return COGMAP_OK;
}

static int64_t squared_distance(const footage *a, size_t in_a, const footage *b, size_t in_b)
{
    const uint8_t *left = a->thumbnails + in_a * THUMBNAIL,
                  *right = b->thumbnails + in_b * THUMBNAIL;
    int sum = 0;
    for (size_t i = 0; i < THUMBNAIL; i++)
        sum += (left[i] - right[i]) * (left[i] - right[i]);
    return sum;
}

// The lesser of the changes over a run's two halves.
static int64_t change_within(const footage *self, size_t first, size_t length)
{
    const size_t middle = first + length / 2, last = first + length - 1;
    const int64_t early = squared_distance(self, first, self, middle);
    const int64_t late = middle < last ? squared_distance(self, middle, self, last) : early;
    return CM_MIN(early, late);
}

static int compare_runs(const void *a, const void *b)
{
    const int64_t left = ((const run *)a)->sum, right = ((const run *)b)->sum;
    return (left > right) - (left < right);
}

// The runs in which the picture changes, by their sums. Returns how many there are.
static size_t list_runs(const footage *self, size_t length, size_t stride, run *runs)
{
    size_t count = 0;
    for (size_t first = 0; first + length <= self->count; first += stride)
        if (change_within(self, first, length) > 0)
            runs[count++] = (run){self->sums[first + length] - self->sums[first], first};
    qsort(runs, count, sizeof *runs, compare_runs);
    return count;
}

// Whether the frames of two runs are on average within `allowed` of each other.
static bool are_alike(const footage *a, size_t in_a, const footage *b, size_t in_b, size_t length,
                      int64_t allowed)
{
    int64_t sum = 0;
    for (size_t i = 0; i < length; i++)
        if ((sum += squared_distance(a, in_a + i, b, in_b + i)) >
            allowed * (int64_t)CM_MIN(i + 3, length))
            return false;
    return true;
}

// A second exposure of the same views, as on a rail, differs by the sensor's noise, which is white.
// Compression's errors are correlated between neighbouring pixels, or colours if there are any.
static bool differ_by_white_noise(const cogmap_dataset *a, size_t in_a, const cogmap_dataset *b,
                                  size_t in_b, size_t length)
{
    if (a->height != b->height || a->width != b->width)
        return false;
    const uint8_t *left = cm_dataset_frame(a, in_a), *right = cm_dataset_frame(b, in_b);
    const size_t size = CM_MIN(length * cm_dataset_frame_size(a), (size_t)NOISE_SAMPLES);
    int64_t variance = 0, with_colour = 0, with_pixel = 0;
    bool is_grey = true;
    for (size_t i = 0; i + 3 < size; i++) {
        const int64_t difference = left[i] - right[i];
        is_grey &= i % 3 == 2 || difference == left[i + 1] - right[i + 1];
        variance += difference * difference;
        with_colour += difference * (left[i + 1] - right[i + 1]);
        with_pixel += difference * (left[i + 3] - right[i + 3]);
    }
    const double chance = fmax(0.04, 3 / sqrt((double)size / (is_grey ? 3 : 1))) * (double)variance;
    return (is_grey || fabs((double)with_colour) < chance) && fabs((double)with_pixel) < chance;
}

static cogmap_status mark_shared(const cogmap_context *context, const footage *known,
                                 const footage *asked, criterion rule, bool *is_shared,
                                 cogmap_error *error)
{
    CM_SCRATCH(arena);
    run *near = CM_NEW(arena, run, known->count), *runs = CM_NEW(arena, run, asked->count);
    CM_TRY(cm_arena_check(arena, error));
    const size_t length = CM_MIN(CM_MIN(known->count, asked->count), rule.length);
    const int64_t reach = rule.bias * (int64_t)length * THUMBNAIL;
    const run *end = near + list_runs(known, length, 1, near);
    const size_t stride = CM_MIN(rule.stride, known->count - length + 1);
    const size_t count = list_runs(asked, length, stride, runs);
    for (const run *own = runs; own < runs + count; own++) {
        CM_TRY(cm_check_cancelled(context, error));
        const int64_t change = change_within(asked, own->first, length);
        const int64_t allowed = CM_MIN(rule.error * THUMBNAIL, change / LEAST_CHANGE);
        while (near < end && near->sum < own->sum - reach)
            near++;
        for (const run *other = near; other < end && other->sum <= own->sum + reach; other++) {
            if (are_alike(known, other->first, asked, own->first, length, allowed) &&
                !differ_by_white_noise(known->dataset, other->first, asked->dataset, own->first,
                                       length)) {
                memset(is_shared + own->first, true, length);
                break;
            }
        }
    }
    return COGMAP_OK;
}

cogmap_status cm_count_shared_frames(cogmap_context *context, const cogmap_dataset *training,
                                     const cogmap_dataset *test, size_t *shared,
                                     cogmap_error *error)
{
    CM_SCRATCH(arena);
    bool *is_shared = CM_NEW(arena, bool, test->count);
    footage known, asked;
    CM_TRY(shrink(context, training, arena, &known, error));
    CM_TRY(shrink(context, test, arena, &asked, error));
    for (size_t i = 0; i < CM_COUNT(criteria); i++)
        CM_TRY(mark_shared(context, &known, &asked, criteria[i], is_shared, error));
    *shared = 0;
    for (size_t i = 0; i < test->count; i++)
        *shared += is_shared[i];
    return COGMAP_OK;
}
