#include "data/pairing.h"

#include <stdlib.h>

#include "io/path.h"
#include "io/seconds.h"

static int compare_rows(const void *a, const void *b)
{
    const cm_keyed_row *left = a, *right = b;
    if (left->key != right->key)
        return left->key < right->key ? -1 : 1;
    return (left->row > right->row) - (left->row < right->row);
}

// With NULL keys the rows stay in their order. Returns whether no two keys are equal.
static bool sort_rows(cm_pairing *self, const int64_t *keys)
{
    const size_t count = self->log->count;
    bool are_distinct = true;
    for (size_t row = 0; row < count; row++)
        self->sorted[row] = (cm_keyed_row){keys ? keys[row] : (int64_t)row, row};
    qsort(self->sorted, keys ? count : 0, sizeof *self->sorted, compare_rows);
    for (size_t i = 1; i < count; i++)
        are_distinct &= self->sorted[i].key != self->sorted[i - 1].key;
    return are_distinct;
}

// The nearest row within `tolerance`; or else the two around the key, if at most `span` apart.
static cm_pair pair_with(const cm_pairing *self, int64_t key, double tolerance, double span)
{
    const size_t count = self->log->count;
    size_t after = 0;
    for (size_t end = count; after < end;) {
        const size_t middle = after + (end - after) / 2;
        if (self->sorted[middle].key < key)
            after = middle + 1;
        else
            end = middle;
    }
    const double back = after ? cm_key_distance(self->sorted[after - 1].key, key) : INFINITY;
    const double ahead = after < count ? cm_key_distance(self->sorted[after].key, key) : INFINITY;
    if (back > 0 && ahead > 0 && back + ahead <= span)
        return (cm_pair){after - 1, back / (back + ahead)};
    if (fmin(back, ahead) > tolerance)
        return (cm_pair){CM_UNMATCHED, 0};
    return (cm_pair){back <= ahead ? after - 1 : after, 0};
}

// Each frame's key, less `offset`, with a row's. Returns how many frames have a place of their own.
static size_t pair_keys(cm_pairing *self, const int64_t *keys, int64_t offset, double tolerance,
                        double span)
{
    size_t matched = 0, last = CM_UNMATCHED;
    for (size_t i = 0; i < self->frames->count; i++) {
        int64_t key;
        const cm_pair pair = self->pairs[i] = __builtin_sub_overflow(keys[i], offset, &key)
                                                  ? (cm_pair){CM_UNMATCHED, 0}
                                                  : pair_with(self, key, tolerance, span);
        matched += pair.place != CM_UNMATCHED && (pair.place != last || pair.share > 0);
        last = pair.place;
    }
    return matched;
}

// Nine in ten of the intervals between rows are no longer than this.
static double usual_interval(const cm_pairing *self, cm_keyed_row *spare)
{
    const size_t count = self->log->count - 1;
    for (size_t i = 0; i < count; i++)
        spare[i] = (cm_keyed_row){
            (int64_t)fmin(cm_key_distance(self->sorted[i].key, self->sorted[i + 1].key), 1e18), 0};
    qsort(spare, count, sizeof *spare, compare_rows);
    const int64_t interval = count ? spare[(count - 1) * 9 / 10].key : 0;
    return (double)interval;
}

static cogmap_status pair_by_time(cm_pairing *self, bool is_for_odometry,
                                  const cm_import_params *params, cm_arena *arena,
                                  cogmap_error *error)
{
    const cm_frame_list *frames = self->frames;
    const cm_log *log = self->log;
    const int64_t offset = llround(params->time_offset * 1e9);
    const double tolerance = round(params->tolerance * 1e9),
                 span = round(params->interpolate * 1e9);
    sort_rows(self, log->times);
    size_t matched = pair_keys(self, frames->times, offset, tolerance, is_for_odometry ? 0 : span);
    if (is_for_odometry && (matched < frames->count || log->count != frames->count)) {
        cm_keyed_row *spare = CM_NEW(arena, cm_keyed_row, log->count);
        CM_TRY(cm_arena_check(arena, error));
        self->usual_gap = fmax((log->is_cumulative ? 3 : 1.5) * usual_interval(self, spare), span);
        matched = pair_keys(self, frames->times, offset, tolerance, self->usual_gap);
    }
    // A row for each frame suggests that most should match.
    const bool is_poor =
        log->count == frames->count && 2 * matched < log->count && params->match == CM_MATCH_AUTO;
    if (matched && !is_poor)
        return COGMAP_OK;
    int64_t first = INT64_MAX, last = INT64_MIN;
    for (size_t i = 0; i < frames->count; i++)
        first = CM_MIN(first, frames->times[i]), last = CM_MAX(last, frames->times[i]);
    char lead[64];
    cm_format(lead, sizeof lead, matched ? "only %zu rows are" : "no row is", matched);
    return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                   "%s: %s within %g s of a frame. Its times run from %s to %s s, and those of %s "
                   "from %s to %s s; "
                   "check table.time_unit and import.tolerance, or set %s. If the two began "
                   "together, import.time_offset is %.16g%s",
                   log->path, lead, params->tolerance, cm_format_seconds(self->sorted[0].key).text,
                   cm_format_seconds(self->sorted[log->count - 1].key).text, frames->source,
                   cm_format_seconds(first).text, cm_format_seconds(last).text,
                   log->count == frames->count ? "import.match=order" : "import.interpolate",
                   (double)((long double)first - self->sorted[0].key) / 1e9,
                   matched ? "; import.match set to time keeps those few" : "");
}

// Counting back from the last number in an image's name; -1 if there are too few.
static int64_t number_in_name(const char *path, size_t back)
{
    int64_t numbers[128]; // as many as a name can hold
    size_t count = 0;
    for (char *at = (char *)cm_path_name(path);
         count < CM_COUNT(numbers) && (at = strpbrk(at, "0123456789"));)
        numbers[count++] = strtoll(at, &at, 10);
    return back < count ? numbers[count - 1 - back] : -1;
}

// The last number that changes in the images' names, or else an index. False unless they rise.
static bool number_frames(const cm_frame_list *frames, int64_t *numbers)
{
    const char *const *images = frames->images;
    size_t back = 0;
    while (images && number_in_name(images[0], back + 1) >= 0 &&
           number_in_name(images[0], back) == number_in_name(images[frames->count - 1], back))
        back++;
    for (size_t i = 0; i < frames->count; i++)
        if ((numbers[i] = images ? number_in_name(images[i], back) : (int64_t)i) <=
            (i ? numbers[i - 1] : -1))
            return false;
    return true;
}

// Whether each frame's number is its row's plus `offset`.
static bool are_in_step(const cm_pairing *self, const int64_t *numbers, int64_t offset)
{
    size_t i = 0;
    while (self->log->count == self->frames->count && i < self->log->count &&
           numbers[i] - offset == self->sorted[i].key)
        i++;
    return i == self->frames->count;
}

// Tables and images count from 0 or from 1, and not always alike.
static cogmap_status pair_by_number(cm_pairing *self, const int64_t *numbers,
                                    const cm_import_params *params, bool *is_paired,
                                    cogmap_error *error)
{
    const cm_log *log = self->log;
    const size_t count = self->frames->count;
    const int64_t first = CM_MIN(numbers[0], INT64_MAX / 2), first_row = self->sorted[0].key;
    const bool is_index =
        log->counts_from_zero && first == 1 && numbers[count - 1] == (int64_t)count;
    const size_t unshifted = pair_keys(self, numbers, 0, 0, 0);
    const bool is_in_step = are_in_step(self, numbers, first - first_row);
    const int64_t shift = is_in_step || first + first_row == 1 ? first - first_row : 0;
    const bool is_plain = is_in_step && (first + first_row == 1 || !unshifted);
    if (params->frame_offset_is_stated || is_index || is_plain) {
        *is_paired = pair_keys(self, numbers,
                               params->frame_offset_is_stated ? params->frame_offset
                               : is_index                     ? 1
                                                              : shift,
                               0, 0);
        return COGMAP_OK;
    }
    if (pair_keys(self, numbers, shift, 0, 0) > unshifted)
        return CM_FAIL(
            error, COGMAP_ERROR_FORMAT,
            "%s: counts its frames from %lld, and %s from %lld. Set import.frame_offset=%lld; or "
            "if a number means the same frame in both, set it to 0",
            log->path, (long long)first_row, self->frames->source, (long long)first,
            (long long)shift);
    if (unshifted && log->count == count && 4 * unshifted < 3 * count)
        return CM_FAIL(
            error, COGMAP_ERROR_FORMAT,
            "%s: has a row for each frame of %s, but only %zu of its frame numbers are theirs. Set "
            "import.match=order; or to go by the numbers, set import.frame_offset to 0",
            log->path, self->frames->source, unshifted);
    *is_paired = pair_keys(self, numbers, 0, 0, 0);
    return COGMAP_OK;
}

// A row's key is its frame; or if its image is not there, that of the row before, which it then
// follows. Names that several rows or none of the frames bear are no labels.
static bool pair_by_name(cm_pairing *self, const cm_named_frame *index, int64_t *keys,
                         int64_t *numbers)
{
    const size_t count = self->frames->count;
    size_t named = 0;
    for (size_t row = 0; row < self->log->count; row++) {
        const size_t frame = cm_find_name(index, count, self->log->images[row]);
        keys[row] = frame < count ? (int64_t)frame : row ? keys[row - 1] : -1;
        named += frame < count;
    }
    for (size_t i = 0; i < count; i++)
        numbers[i] = (int64_t)i;
    sort_rows(self, keys);
    return named && pair_keys(self, numbers, 0, 0, 0) == named;
}

static size_t count_empty_rows(const cm_log *log)
{
    const double *values = log->poses ? log->poses : log->odometry;
    size_t count = 0;
    for (size_t row = 0; values && row < log->count; row++)
        count += isnan(values[3 * row]);
    return count;
}

static cogmap_status pair_by_order(cm_pairing *self, cogmap_error *error)
{
    const cm_frame_list *frames = self->frames;
    const cm_log *log = self->log;
    const bool is_list = frames->log == log;
    if (!is_list && frames->count != log->count)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "%s: has %zu rows, but %s has %zu frames; give it a row for each, or a "
                       "column of the images' names or numbers%s",
                       log->path, log->count, frames->source, frames->count,
                       log->count > frames->count && count_empty_rows(log)
                           ? ". Rows with empty cells count too"
                           : "");
    if (log->rows && frames->is_array)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "%s: its rows are not in the order of their times, and the frames of %s may "
                       "be in either order; sort both by time",
                       log->path, frames->source);
    sort_rows(self, NULL);
    for (size_t i = 0; i < frames->count; i++)
        self->pairs[i] = (cm_pair){is_list ? frames->rows[i] : i, 0};
    return COGMAP_OK;
}

cogmap_status cm_pair_rows(const cm_frame_list *frames, const cm_log *log, bool is_for_odometry,
                           const cm_import_params *params, cm_arena *arena, cm_pairing *self,
                           cogmap_error *error)
{
    *self = (cm_pairing){log, frames, CM_NEW(arena, cm_keyed_row, log->count),
                         CM_NEW(arena, cm_pair, frames->count), 0};
    int64_t *numbers = CM_NEW(arena, int64_t, frames->count),
            *keys = CM_NEW(arena, int64_t, log->count);
    const bool is_free = frames->log != log && params->match != CM_MATCH_ORDER;
    const cm_named_frame *index =
        frames->log != log && log->images && frames->images ? cm_index_names(frames, arena) : NULL;
    CM_TRY(cm_arena_check(arena, error));
    bool is_paired = index && pair_by_name(self, index, keys, numbers);
    if (!is_paired && is_free && frames->times && log->times) {
        // Row by row where they agree, which keeps apart frames that share a time.
        const bool agree = frames->count == log->count && params->time_offset == 0 &&
                           memcmp(frames->times, log->times, log->count * sizeof(int64_t)) == 0;
        return agree ? pair_by_order(self, error)
                     : pair_by_time(self, is_for_odometry, params, arena, error);
    }
    // Numbers that start again, as with each episode, say nothing about the order.
    if (!is_paired && is_free && log->frame_numbers && sort_rows(self, log->frame_numbers) &&
        number_frames(frames, numbers))
        CM_TRY(pair_by_number(self, numbers, params, &is_paired, error));
    return is_paired ? COGMAP_OK : pair_by_order(self, error);
}
