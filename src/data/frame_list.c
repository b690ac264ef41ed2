#include "data/frame_list.h"

#include <stdlib.h>

#include "io/image.h"
#include "io/path.h"
#include "io/seconds.h"

static const char digits[] = "0123456789";

typedef enum {
    NO_CLOCK,
    DATE,
    STAMP,  // since 1970
    DECIMAL // which may be seconds, or two counters with a dot between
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
            return *time < 100000000000000000 ? DECIMAL : STAMP;
    }
    return NO_CLOCK;
}

typedef struct {
    int64_t time;
    const char *path;
} stamped_image;

static int compare_stamps(const void *first, const void *second)
{
    const stamped_image *a = first, *b = second;
    return a->time == b->time ? cm_compare_naturally(a->path, b->path) : a->time < b->time ? -1 : 1;
}

// As times, the counters of "cam0.10" or "run1.0001" collide, crowd, or never leave one second.
static bool are_counters(const stamped_image *sorted, size_t count)
{
    const int64_t second = 1000000000, span = sorted[count - 1].time - sorted[0].time;
    size_t crowded = 0;
    for (size_t i = 1; i < count; i++) {
        if (sorted[i].time == sorted[i - 1].time &&
            strlen(sorted[i].path) != strlen(sorted[i - 1].path))
            return true;
        crowded += sorted[i].time - sorted[i - 1].time <= second / 1000;
    }
    const char *name = cm_path_name(sorted[0].path), *point = strchr(name, '.');
    const double last_place = pow(10, 9 - (double)strspn(point + 1, digits));
    const bool counts = (double)span == last_place * (double)(count - 1) || !strchr(digits, *name);
    return 2 * crowded > count ||
           (counts && sorted[0].time / second == sorted[count - 1].time / second);
}

// Names are a clock only if all of them hold a time, and it never runs backwards. If they may be
// sorted and are numbers, they go by those: natural order would put 1.5 before 1.25.
static cogmap_status read_clock(cm_frame_list *frames, bool may_sort, cm_arena *arena,
                                cogmap_error *error)
{
    CM_SCRATCH(scratch);
    const size_t count = frames->count;
    stamped_image *images = CM_NEW(scratch, stamped_image, count);
    int64_t *times = CM_NEW(arena, int64_t, count);
    if (!images || !times)
        return CM_OUT_OF_MEMORY(error);
    name_clock clock = NO_CLOCK;
    for (size_t i = 0; i < count; i++) {
        if ((clock = read_name_clock(frames->images[i], &times[i])) == NO_CLOCK)
            return COGMAP_OK;
        images[i] = (stamped_image){times[i], frames->images[i]};
    }
    qsort(images, count, sizeof *images, compare_stamps);
    if (clock == DECIMAL && are_counters(images, count))
        return COGMAP_OK;
    for (size_t i = 0; i < count; i++) {
        if (may_sort && clock != DATE)
            times[i] = images[i].time, frames->images[i] = images[i].path;
        if (i && times[i] < times[i - 1])
            return COGMAP_OK;
    }
    frames->times = times;
    return COGMAP_OK;
}

cogmap_status cm_list_images(const char *folder, cm_arena *arena, cm_frame_list *frames,
                             cogmap_error *error)
{
    cm_names entries;
    CM_TRY(cm_list_folder(folder, arena, &entries, error));
    *frames = (cm_frame_list){.source = folder, .images = entries.names};
    size_t count = 0, numbered = 0;
    for (size_t i = 0; i < entries.count; i++) {
        if (cm_path_has_extension(entries.names[i], CM_IMAGE_EXTENSIONS)) {
            numbered += strpbrk(entries.names[i], digits) != NULL;
            entries.names[count++] = entries.names[i];
        }
    }
    // A few pictures with no number, among many that have one, are plans or plots.
    frames->unlisted_count = 10 * (count - numbered) <= numbered ? count - numbered : 0;
    for (size_t i = 0; i < count; i++)
        if (!frames->unlisted_count || strpbrk(entries.names[i], digits))
            frames->images[frames->count++] = cm_path_join(arena, folder, entries.names[i]);
    CM_TRY(cm_arena_check(arena, error));
    return read_clock(frames, true, arena, error);
}

static size_t stem_length(const char *name)
{
    return cm_path_has_extension(name, CM_IMAGE_EXTENSIONS) ? (size_t)(strrchr(name, '.') - name)
                                                            : strlen(name);
}

// A name with no ending is equal to the same with any.
static int compare_names(const void *first, const void *second)
{
    const cm_named_frame *a = first, *b = second;
    const int order = strncmp(a->name, b->name, CM_MIN(a->stem, b->stem));
    if (order || a->stem != b->stem)
        return order ? order : a->stem < b->stem ? -1 : 1;
    return a->name[a->stem] && b->name[b->stem] ? strcmp(a->name + a->stem, b->name + b->stem) : 0;
}

const cm_named_frame *cm_index_names(const cm_frame_list *frames, cm_arena *arena)
{
    cm_named_frame *index = CM_NEW(arena, cm_named_frame, frames->count);
    for (size_t i = 0; index && i < frames->count; i++) {
        const char *name = cm_path_name(frames->images[i]);
        index[i] = (cm_named_frame){name, stem_length(name), i};
    }
    if (index)
        qsort(index, frames->count, sizeof *index, compare_names);
    return index;
}

size_t cm_find_name(const cm_named_frame *index, size_t count, const char *written)
{
    const char *name = cm_path_name(written);
    const cm_named_frame *found = bsearch(&(cm_named_frame){name, stem_length(name), 0}, index,
                                          count, sizeof *index, compare_names);
    return found ? found->frame : count;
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
    const cm_named_frame *index = cm_index_names(nearby, arena);
    const char **images = CM_NEW(arena, const char *, log->count);
    bool *is_listed = CM_NEW(arena, bool, nearby->count);
    size_t *rows = CM_NEW(arena, size_t, log->count), count = 0, unlisted = nearby->count;
    int64_t *times = CM_NEW(arena, int64_t, log->count);
    CM_TRY(cm_arena_check(arena, error));

    size_t missing = SIZE_MAX; // the first such row
    for (size_t row = 0; row < log->count; row++) {
        const char *written = log->images[row];
        const size_t namesake = cm_find_name(index, nearby->count, written);
        if (namesake < nearby->count) {
            unlisted -= !is_listed[namesake];
            is_listed[namesake] = true;
        }
        images[count] = locate(written, folder,
                               namesake < nearby->count ? nearby->images[namesake] : NULL, arena);
        if (!images[count] && nearby->count)
            images[count] = locate(written, nearby->source, NULL, arena);
        times[count] = log->times ? log->times[row] : 0;
        rows[count] = row;
        missing = images[count] ? missing : CM_MIN(missing, row);
        count += images[count] != NULL;
    }
    CM_TRY(cm_arena_check(arena, error));
    if (!count && !cm_path_has_extension(log->images[0], CM_IMAGE_EXTENSIONS))
        return COGMAP_OK;
    if (missing != SIZE_MAX && (!skip_missing || !count))
        return CM_FAIL(
            error, COGMAP_ERROR_FILE, "%s: row %zu names \"%.200s\", which is not there or in %s%s",
            log->path, (log->rows ? log->rows[missing] : missing) + 1, log->images[missing],
            nearby->source, skip_missing ? "" : "; import.skip_missing=true leaves such rows out");
    *frames = (cm_frame_list){log->path, count, images,   log->times ? times : NULL,
                              log,       rows,  unlisted, false};
    return log->times ? COGMAP_OK : read_clock(frames, false, arena, error);
}
