// Pairing a recording's frames with the rows of its tables.
#include <stdlib.h>

#include "data/recording.h"
#include "io/path.h"
#include "io/seconds.h"

#define UNMATCHED SIZE_MAX

typedef struct {
    int64_t key; // a time or a frame's number
    size_t row;
} keyed_row;

typedef struct {
    size_t place; // among the sorted rows, or UNMATCHED
    double share; // of the way from there to the next, where a pose is interpolated
} pairing;

typedef struct {
    const cm_log *log;
    keyed_row *sorted;
    pairing *pairs; // one a frame
    size_t frame_count;
} matching;

static int compare_rows(const void *a, const void *b)
{
    const keyed_row *left = a, *right = b;
    if (left->key != right->key)
        return left->key < right->key ? -1 : 1;
    return (left->row > right->row) - (left->row < right->row);
}

// With NULL keys the rows stay in their order.
static void sort_rows(matching *self, const int64_t *keys)
{
    for (size_t row = 0; row < self->log->count; row++)
        self->sorted[row] = (keyed_row){keys ? keys[row] : 0, row};
    if (keys)
        qsort(self->sorted, self->log->count, sizeof *self->sorted, compare_rows);
}

static double distance(int64_t a, int64_t b)
{
    return (double)((uint64_t)CM_MAX(a, b) - (uint64_t)CM_MIN(a, b));
}

// The nearest row within `tolerance`; or else the two around the key, if at most `span` apart.
static pairing pair_with(const matching *self, int64_t key, double tolerance, double span)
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
    const double back = after ? distance(self->sorted[after - 1].key, key) : INFINITY;
    const double ahead = after < count ? distance(self->sorted[after].key, key) : INFINITY;
    if (back > 0 && ahead > 0 && back + ahead <= span)
        return (pairing){after - 1, back / (back + ahead)};
    if (fmin(back, ahead) > tolerance)
        return (pairing){UNMATCHED, 0};
    return (pairing){back <= ahead ? after - 1 : after, 0};
}

static cogmap_status match_by_time(matching *self, const cm_frame_list *frames,
                                   const cm_import_params *params, cogmap_error *error)
{
    sort_rows(self, self->log->times);
    int64_t first = INT64_MAX, last = INT64_MIN;
    size_t matched = 0;
    for (size_t i = 0; i < frames->count; i++) {
        const int64_t time = frames->times[i];
        self->pairs[i] =
            pair_with(self, time, round(params->tolerance * 1e9), round(params->interpolate * 1e9));
        matched += self->pairs[i].place != UNMATCHED;
        first = CM_MIN(first, time), last = CM_MAX(last, time);
    }
    if (matched)
        return COGMAP_OK;
    return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                   "%s: no row is within %g s of a frame. Its times run from %s to %s s, and those "
                   "of %s from %s to %s s; check table.time_unit and import.tolerance, or set "
                   "import.match=order",
                   self->log->path, params->tolerance, cm_format_seconds(self->sorted[0].key).text,
                   cm_format_seconds(self->sorted[self->log->count - 1].key).text, frames->source,
                   cm_format_seconds(first).text, cm_format_seconds(last).text);
}

// The last number in an image's name, or an array's index.
static int64_t frame_number(const cm_frame_list *frames, size_t index)
{
    if (!frames->images)
        return (int64_t)index;
    int64_t number = -1;
    for (char *at = (char *)cm_path_name(frames->images[index]); (at = strpbrk(at, "0123456789"));)
        number = strtoll(at, &at, 10);
    return number;
}

static size_t match_by_number(matching *self, const cm_frame_list *frames)
{
    size_t matched = 0;
    for (size_t i = 0; i < frames->count; i++) {
        self->pairs[i] = pair_with(self, frame_number(frames, i), 0, 0);
        matched += self->pairs[i].place != UNMATCHED;
    }
    return matched;
}

// Row by row, which keeps apart frames that share a time.
static bool times_agree(const cm_frame_list *frames, const cm_log *log)
{
    return frames->count == log->count &&
           memcmp(frames->times, log->times, log->count * sizeof(int64_t)) == 0;
}

static bool has_repeated_keys(const matching *self)
{
    for (size_t i = 1; i < self->log->count; i++)
        if (self->sorted[i].key == self->sorted[i - 1].key)
            return true;
    return false;
}

static cogmap_status match(matching *self, const cm_frame_list *frames,
                           const cm_import_params *params, cogmap_error *error)
{
    const cm_log *log = self->log;
    const bool is_log = frames->log == log, is_free = !is_log && params->match == CM_MATCH_AUTO;
    if (is_free && frames->times && log->times && !times_agree(frames, log))
        return match_by_time(self, frames, params, error);

    // Numbers that start again, as with each episode, say nothing about the order.
    sort_rows(self, is_free ? log->frame_numbers : NULL);
    if (has_repeated_keys(self))
        sort_rows(self, NULL);
    else if (is_free && log->frame_numbers && frames->count != log->count &&
             match_by_number(self, frames))
        return COGMAP_OK;
    if (!is_log && frames->count != log->count)
        return CM_FAIL(
            error, COGMAP_ERROR_FORMAT,
            "%s: has %zu rows, but %s has %zu frames; give it a row for each, or a column "
            "of the images' names or numbers",
            log->path, log->count, frames->source, frames->count);
    for (size_t i = 0; i < frames->count; i++)
        self->pairs[i].place = is_log ? frames->rows[i] : i;
    return COGMAP_OK;
}

static size_t row_at(const matching *self, size_t place)
{
    return self->sorted[place].row;
}

static void take_poses(const matching *self, cogmap_dataset *records, bool *is_used)
{
    for (size_t i = 0; i < self->frame_count; i++) {
        const pairing pair = self->pairs[i];
        double *pose = &records->poses[3 * i];
        if (pair.place == UNMATCHED) {
            pose[0] = pose[1] = pose[2] = NAN;
            records->unmatched_frames++;
            continue;
        }
        memcpy(pose, &self->log->poses[3 * row_at(self, pair.place)], 3 * sizeof *pose);
        is_used[pair.place] = true;
        if (pair.share > 0) {
            const double *next = &self->log->poses[3 * row_at(self, pair.place + 1)];
            pose[0] += pair.share * (next[0] - pose[0]);
            pose[1] += pair.share * (next[1] - pose[1]);
            pose[2] = cm_wrap_angle(pose[2] + pair.share * cm_wrap_angle(next[2] - pose[2]));
            is_used[pair.place + 1] = true;
        }
    }
    for (size_t place = 0; place < self->log->count; place++)
        records->unmatched_poses += !is_used[place];
}

// A frame's motion is that of all the rows since the last frame's.
static void take_odometry(const matching *self, double *odometry)
{
    for (size_t i = 0, last = UNMATCHED; i < self->frame_count; i++) {
        const size_t place = self->pairs[i].place;
        if (place == UNMATCHED)
            continue;
        cm_step sum = {0};
        for (size_t next = last == UNMATCHED ? place + 1 : last + 1; next <= place; next++)
            sum = cm_step_compose(sum, cm_step_from(&self->log->odometry[3 * row_at(self, next)]));
        cm_step_store(sum, &odometry[3 * i]);
        last = place;
    }
}

// For what has no gaps, a frame with no row takes the last frame's, or else the first that any has.
static void fill_gaps(const matching *self)
{
    size_t place = UNMATCHED;
    for (size_t i = 0; i < self->frame_count && place == UNMATCHED; i++)
        place = self->pairs[i].place;
    for (pairing *pair = self->pairs; pair < self->pairs + self->frame_count; pair++)
        place = pair->place = pair->place == UNMATCHED ? place : pair->place;
}

static void take_episodes(const matching *self, cogmap_dataset *records)
{
    const int64_t *episodes = self->log->episodes;
    for (size_t i = 1; i < self->frame_count; i++)
        if (episodes[row_at(self, self->pairs[i].place)] !=
            episodes[row_at(self, self->pairs[i - 1].place)])
            records->episode_starts[records->episode_count++] = (int64_t)i;
}

static size_t count_unmatched(const matching *self)
{
    size_t count = 0;
    for (size_t i = 0; i < self->frame_count; i++)
        count += self->pairs[i].place == UNMATCHED;
    return count;
}

// What an earlier log gave stays.
static cogmap_status take_log(cm_frame_list *frames, const cm_log *log,
                              const cm_import_params *params, cm_arena *scratch,
                              cogmap_dataset *records, cogmap_error *error)
{
    const size_t count = frames->count;
    cm_arena *arena = &records->object.arena;
    matching self = {log, CM_NEW(scratch, keyed_row, log->count), CM_NEW(scratch, pairing, count),
                     count};
    bool *is_used = CM_NEW(scratch, bool, log->count);
    CM_TRY(cm_arena_check(scratch, error));
    CM_TRY(match(&self, frames, params, error));

    if (log->poses && !records->poses && (records->poses = CM_NEW(arena, double, 3 * count)))
        take_poses(&self, records, is_used);
    if (log->odometry && !records->odometry &&
        (records->odometry = CM_NEW(arena, double, 3 * count)))
        take_odometry(&self, records->odometry);
    if (log->times && !frames->times && !count_unmatched(&self)) {
        for (size_t i = 0; i < count; i++)
            records->times[i] = log->times[row_at(&self, self.pairs[i].place)];
        frames->times = records->times;
    }
    fill_gaps(&self);
    if (log->compass && !records->compass && (records->compass = CM_NEW(arena, double, count)))
        for (size_t i = 0; i < count; i++)
            records->compass[i] = log->compass[row_at(&self, self.pairs[i].place)];
    if (log->episodes && records->episode_count == 1)
        take_episodes(&self, records);
    return COGMAP_OK;
}

cogmap_status cm_match_logs(cm_recording *recording, const cm_import_params *params,
                            cogmap_error *error)
{
    cm_frame_list frames = recording->frames;
    CM_OWNED cogmap_dataset *self = NULL;
    const cm_dataset_layout layout = {
        .count = frames.count, .height = 1, .width = 1, .episode_count = 1};
    CM_TRY(cm_dataset_create_bare(&layout, &self, error));
    cm_arena *arena = &self->object.arena;
    CM_SCRATCH(scratch);
    self->times = CM_NEW(arena, int64_t, frames.count);
    self->episode_starts = CM_NEW(arena, int64_t, frames.count);
    self->unmatched_frames = frames.unlisted_count;
    CM_TRY(cm_arena_check(arena, error));
    for (size_t i = 0; i < frames.count; i++)
        self->times[i] = frames.times ? frames.times[i] : (int64_t)i * CM_DEFAULT_FRAME_INTERVAL;
    for (size_t i = 0; i < recording->log_count; i++)
        CM_TRY(take_log(&frames, &recording->logs[i], params, scratch, self, error));
    cm_dataset_derive_motion(self);
    const cogmap_status status =
        cm_dataset_finish(cm_retain(self), COGMAP_OK, &recording->records, error);
    return status == COGMAP_ERROR_ARGUMENT
               ? cm_error_at(error, COGMAP_ERROR_FORMAT, "%s", frames.source)
               : status;
}
