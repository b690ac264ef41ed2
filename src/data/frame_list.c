// Which images a recording has, in what order, and at what times.
#include <stdlib.h>

#include "data/recording.h"
#include "io/image.h"
#include "io/path.h"
#include "io/seconds.h"

static const char digits[] = "0123456789";

typedef enum {
    NO_CLOCK,
    DATE,
    NUMBER
} name_clock;

// A counter has no point, and is not as long as the time since 1970 in s, ms, us or ns.
static bool parse_stamp(const char *text, int64_t *time)
{
    const size_t length = strspn(text, digits);
    if (text[length] == '.')
        return cm_parse_time(text, 9, time);
    return !text[length] && *text != '0' && length >= 10 && length <= 19 && length % 3 == 1 &&
           cm_parse_time(text, 19 - (int)length, time);
}

static name_clock read_name_clock(const char *path, int64_t *time)
{
    char stem[256];
    cm_format(stem, sizeof stem, "%s", cm_path_name(path));
    if (strrchr(stem, '.'))
        *strrchr(stem, '.') = '\0';
    for (const char *at = stem; (at = strpbrk(at, digits)); at += strspn(at, digits)) {
        if (cm_parse_date(at, time))
            return DATE;
        if (parse_stamp(at, time))
            return NUMBER;
    }
    return NO_CLOCK;
}

static int compare_by_stamp(const void *a, const void *b)
{
    const char *left = *(const char *const *)a, *right = *(const char *const *)b;
    int64_t times[2] = {0};
    read_name_clock(left, &times[0]);
    read_name_clock(right, &times[1]);
    return times[0] == times[1] ? cm_compare_naturally(left, right) : times[0] < times[1] ? -1 : 1;
}

// Names are a clock only if all of them hold a time, and it never runs backwards.
static const int64_t *times_in_names(const cm_frame_list *frames, cm_arena *arena)
{
    int64_t *times = CM_NEW(arena, int64_t, frames->count);
    for (size_t i = 0; times && i < frames->count; i++)
        if (read_name_clock(frames->images[i], &times[i]) == NO_CLOCK ||
            (i && times[i] < times[i - 1]))
            return NULL;
    return times;
}

cogmap_status cm_list_images(const char *folder, cm_arena *arena, cm_frame_list *frames,
                             cogmap_error *error)
{
    cm_names entries;
    CM_TRY(cm_list_folder(folder, arena, &entries, error));
    *frames = (cm_frame_list){.source = folder, .images = entries.names};
    size_t stamped = 0;
    for (size_t i = 0; i < entries.count; i++) {
        if (!cm_path_has_extension(entries.names[i], CM_IMAGE_EXTENSIONS))
            continue;
        int64_t time;
        stamped += read_name_clock(entries.names[i], &time) == NUMBER;
        frames->images[frames->count++] = cm_path_join(arena, folder, entries.names[i]);
    }
    CM_TRY(cm_arena_check(arena, error));
    // Natural order would put 1.5 before 1.25.
    if (stamped && stamped == frames->count)
        qsort(frames->images, frames->count, sizeof *frames->images, compare_by_stamp);
    frames->times = times_in_names(frames, arena);
    return cm_arena_check(arena, error);
}

static int compare_file_names(const void *a, const void *b)
{
    return strcmp(cm_path_name(*(const char *const *)a), cm_path_name(*(const char *const *)b));
}

// Logs often hold the paths of another machine, so a recording that was moved finds its own images.
static const char *locate(const char *written, const char *folder, const char *namesake,
                          cm_arena *arena)
{
    char path[PATH_MAX];
    const bool is_absolute = *written == '/';
    cm_format(path, sizeof path, "%s%s%s", is_absolute ? "" : folder, is_absolute ? "" : "/",
              written);
    for (char *at = path + (is_absolute ? 0 : strnlen(folder, sizeof path - 1)); *at; at++)
        *at = *at == '\\' ? '/' : *at;
    const bool leaves_folder = is_absolute || strncmp(written, "..", 2) == 0;
    return (namesake && leaves_folder) || !cm_is_file(path) ? namesake
                                                            : cm_arena_string(arena, path);
}

cogmap_status cm_list_logged_images(const cm_log *log, const cm_frame_list *nearby,
                                    bool skip_missing, cm_arena *arena, cm_frame_list *frames,
                                    cogmap_error *error)
{
    const char *folder = cm_path_folder(arena, log->path);
    const char **sorted = cm_arena_copy(arena, nearby->images, nearby->count, sizeof *sorted);
    const char **images = CM_NEW(arena, const char *, log->count);
    bool *is_listed = CM_NEW(arena, bool, nearby->count);
    size_t *rows = CM_NEW(arena, size_t, log->count), count = 0, unlisted = nearby->count;
    int64_t *times = CM_NEW(arena, int64_t, log->count);
    CM_TRY(cm_arena_check(arena, error));
    qsort(sorted, nearby->count, sizeof *sorted, compare_file_names);

    for (size_t row = 0; row < log->count; row++) {
        const char **namesake =
            bsearch(&log->images[row], sorted, nearby->count, sizeof *sorted, compare_file_names);
        if (namesake) {
            unlisted -= !is_listed[namesake - sorted];
            is_listed[namesake - sorted] = true;
        }
        images[count] = locate(log->images[row], folder, namesake ? *namesake : NULL, arena);
        CM_TRY(cm_arena_check(arena, error));
        if (images[count]) {
            times[count] = log->times ? log->times[row] : 0;
            rows[count++] = row;
        } else if (!skip_missing || (!count && row + 1 == log->count)) {
            return CM_FAIL(error, COGMAP_ERROR_FILE,
                           "%s: row %zu names \"%.200s\", which is not there or in %s%s", log->path,
                           row + 1, log->images[row], nearby->source,
                           skip_missing ? "" : "; import.skip_missing=true leaves such rows out");
        }
    }
    *frames = (cm_frame_list){log->path, count, images, times, log, rows, unlisted};
    if (!log->times)
        frames->times = times_in_names(frames, arena);
    return cm_arena_check(arena, error);
}
