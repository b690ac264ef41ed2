// Finding the recordings at a path, and each one's frames and tables.
#include "data/recording.h"

#include <errno.h>
#include <strings.h>
#include <unistd.h>

#include "data/columns.h"
#include "io/path.h"
#include "io/words.h"

enum {
    MAX_FOLDER_DEPTH = 4
};

#define TABLES ".csv .tsv .txt .tum"
#define ARRAYS ".npy .npz"

// Where a recording's parts are. Each may be NULL.
typedef struct {
    const char *folder;
    cm_names entries;
    cm_folder_layout known;
    const char *image_list;
    const char *frame_file;
    const char *pose_table, *odometry_table;
    cm_frame_list images; // in the folder or just below it
} layout;

static cogmap_status add(cm_import_plan *plan, cm_recording recording, cogmap_error *error)
{
    if (!CM_RESERVE(plan->arena, plan->recordings, plan->capacity, plan->count + 1)) {
        cm_release(recording.records);
        return CM_OUT_OF_MEMORY(error);
    }
    plan->recordings[plan->count++] = recording;
    return COGMAP_OK;
}

// The path of the entry with the earliest of `stems`, and one of `extensions`.
static const char *find_entry(const cm_import_plan *plan, const layout *parts, const char *stems,
                              const char *extensions)
{
    const char *found = NULL;
    size_t earliest = CM_UNLISTED;
    for (size_t i = 0; i < parts->entries.count; i++) {
        const char *name = parts->entries.names[i], *extension = strchrnul(name, '.');
        const size_t position = cm_word_position(stems, name, (size_t)(extension - name));
        if (position < earliest && cm_is_listed(extensions, extension))
            earliest = position, found = name;
    }
    return found ? cm_path_join(plan->arena, parts->folder, found) : NULL;
}

// The path of the first of `names` that exists. They may lead into subfolders.
static const char *find_named(const cm_import_plan *plan, const layout *parts, const char *names)
{
    for (size_t length; names && *names; names += length + (names[length] == ' ')) {
        length = strcspn(names, " ");
        const char *name = cm_arena_printf(plan->arena, "%.*s", (int)length, names);
        for (size_t i = 0; i < parts->entries.count; i++)
            name = strcasecmp(parts->entries.names[i], name) == 0 ? parts->entries.names[i] : name;
        const char *path = cm_path_join(plan->arena, parts->folder, name);
        if (access(path, F_OK) == 0)
            return path;
    }
    return NULL;
}

static const cm_file_layout *file_layout(const char *path)
{
    const cm_file_layout *row = cm_file_layouts;
    while (row->open && !cm_path_has_extension(path, row->extensions))
        row++;
    return row->open ? row : NULL;
}

// The path of the only entry with one of `extensions`, or with NULL of the only subfolder.
static const char *only_entry(const cm_import_plan *plan, const layout *parts,
                              const char *extensions)
{
    const char *found = NULL;
    for (size_t i = 0, count = 0; i < parts->entries.count; i++) {
        if (extensions && !cm_path_has_extension(parts->entries.names[i], extensions))
            continue;
        const char *path = cm_path_join(plan->arena, parts->folder, parts->entries.names[i]);
        if (extensions || cm_is_folder(path))
            found = count++ ? NULL : path;
    }
    return found;
}

// A table with a fault counts, so that the fault is reported, unless it seems to be notes.
static bool seems_to_hold_motion(const char *path, cogmap_status status,
                                 const cm_labelled_table *found)
{
    const cm_column *columns = found->columns;
    if (status == COGMAP_OK)
        return (columns[CM_COLUMN_X].is_present && columns[CM_COLUMN_Y].is_present) ||
               columns[CM_COLUMN_DYAW].is_present;
    return (found->table.names || found->table.cells.unclosed_line) &&
           !cm_path_has_extension(path, ".txt");
}

static cogmap_status holds_motion(const cm_import_plan *plan, const char *path, bool *answer,
                                  cogmap_error *error)
{
    CM_SCRATCH(arena);
    cm_bytes text;
    cm_labelled_table found = {0};
    cogmap_error cause;
    cogmap_status status = cm_file_peek(path, CM_MAX_TABLE_BYTES, arena, &text, &cause);
    if (status == COGMAP_OK)
        status = cm_label_table(path, text, &plan->table, CM_LOG_ANY, arena, &found, &cause);
    *answer = seems_to_hold_motion(path, status, &found);
    if (status == COGMAP_ERROR_MEMORY)
        return CM_OUT_OF_MEMORY(error);
    if (status == COGMAP_OK || found.table.cells.rows)
        return COGMAP_OK;
    return CM_FAIL(error, status,
                   "%s. If it holds no poses, set import.poses to the table that does, or to none",
                   cause.message);
}

static cogmap_status find_unnamed_table(const cm_import_plan *plan, layout *parts,
                                        cogmap_error *error)
{
    for (size_t i = 0; i < parts->entries.count; i++) {
        if (!cm_path_has_extension(parts->entries.names[i], TABLES))
            continue;
        const char *path = cm_path_join(plan->arena, parts->folder, parts->entries.names[i]);
        CM_TRY(cm_arena_check(plan->arena, error));
        bool is_candidate = false;
        if (cm_is_file(path) &&
            !(parts->odometry_table && strcmp(path, parts->odometry_table) == 0))
            CM_TRY(holds_motion(plan, path, &is_candidate, error));
        if (is_candidate && parts->pose_table)
            return CM_FAIL(
                error, COGMAP_ERROR_FORMAT,
                "%s: both %s and %s could hold its poses; set import.poses to one, or to none",
                parts->folder, cm_path_name(parts->pose_table), cm_path_name(path));
        parts->pose_table = is_candidate ? path : parts->pose_table;
    }
    return COGMAP_OK;
}

static const char *chosen_table(const cm_import_plan *plan, const char *folder)
{
    const char *choice = plan->import.poses;
    if (!*choice || strcmp(choice, "none") == 0)
        return NULL;
    const char *inside = cm_path_join(plan->arena, folder, choice);
    return *choice != '/' && cm_is_file(inside) ? inside : choice;
}

static void find_usual_tables(const cm_import_plan *plan, layout *parts)
{
    parts->odometry_table = find_entry(plan, parts, "odometry", TABLES " " ARRAYS);
    if (!parts->pose_table)
        parts->pose_table = chosen_table(plan, parts->folder);
    if (!parts->pose_table && !*plan->import.poses)
        parts->pose_table = find_entry(plan, parts, "poses pose positions robot_log groundtruth",
                                       TABLES " " ARRAYS);
    if (!parts->pose_table && !*plan->import.poses)
        parts->pose_table = find_named(plan, parts, parts->known.poses);
}

static cogmap_status find_images(const cm_import_plan *plan, layout *parts, cogmap_error *error)
{
    const char *below = find_named(plan, parts, parts->known.images);
    below = below ? below : find_named(plan, parts, "img images frames rgb color imgs");
    if (below && cm_is_folder(below))
        CM_TRY(cm_list_images(below, plan->arena, &parts->images, error));
    if (!parts->images.count)
        CM_TRY(cm_list_images(parts->folder, plan->arena, &parts->images, error));
    if (!parts->images.count && parts->pose_table && !*plan->import.poses &&
        (below = only_entry(plan, parts, NULL)))
        CM_TRY(cm_list_images(below, plan->arena, &parts->images, error));
    return COGMAP_OK;
}

static cogmap_status survey(const cm_import_plan *plan, layout *parts, cogmap_error *error)
{
    CM_TRY(cm_list_folder(parts->folder, plan->arena, &parts->entries, error));
    const cm_folder_layout *known = cm_folder_layouts;
    while (known->marks && !find_named(plan, parts, known->marks))
        known++;
    parts->known = *known;
    parts->image_list = find_named(plan, parts, known->image_list);
    find_usual_tables(plan, parts);
    if (!parts->pose_table && !*plan->import.poses)
        CM_TRY(find_unnamed_table(plan, parts, error));
    CM_TRY(find_images(plan, parts, error));
    for (const cm_file_layout *row = cm_file_layouts; row->open && !parts->frame_file; row++)
        parts->frame_file = row->stems ? find_entry(plan, parts, row->stems, row->extensions)
                            : parts->images.count ? NULL
                                                  : only_entry(plan, parts, row->extensions);
    return cm_arena_check(plan->arena, error);
}

cogmap_status cm_recording_open(const cm_import_plan *plan, const cm_recording *recording,
                                cm_reader **reader, cogmap_error *error)
{
    const cm_frame_list *frames = &recording->frames;
    const cogmap_dataset *saved = recording->records;
    if (recording->open)
        return recording->open(&(cm_frame_file){plan->context, frames->source, plan->import.frames},
                               reader, error);
    if (frames->images)
        return cm_open_images(plan->context, frames->images, frames->count, reader, error);
    return cm_open_pixels(plan->context, cm_rgb_frame(saved->frames, saved->height, saved->width),
                          saved->count, reader, error);
}

static cogmap_status list_file_frames(const cm_import_plan *plan, const char *path,
                                      cm_recording *recording, bool *waits, cogmap_error *error)
{
    const cm_file_layout *kind = file_layout(path);
    cm_reader *reader;
    recording->open = kind->open;
    recording->frames = (cm_frame_list){.source = path};
    CM_TRY(cm_recording_open(plan, recording, &reader, error));
    recording->frames.count = reader->count;
    *waits = reader->is_a_guess || reader->has_times;
    cm_release(reader);
    cm_log *log = &recording->logs[recording->log_count];
    if (kind->holds_log)
        CM_TRY(cm_log_read(path, &plan->table, CM_LOG_ANY, plan->arena, log, error));
    recording->log_count += log->count > 0;
    return COGMAP_OK;
}

static cogmap_status read_pose_table(const cm_import_plan *plan, const char *path, cm_log *log,
                                     cogmap_error *error)
{
    CM_TRY(cm_log_read(path, &plan->table, CM_LOG_ANY, plan->arena, log, error));
    // Asking for poses gives the message that says what is missing.
    return log->poses || log->odometry
               ? COGMAP_OK
               : cm_log_read(path, &plan->table, CM_LOG_POSES, plan->arena, log, error);
}

// Adds nothing if the layout has no frames.
static cogmap_status add_recording(cm_import_plan *plan, const layout *parts, cogmap_error *error)
{
    cm_log *logs = CM_NEW(plan->arena, cm_log, 3), list;
    CM_TRY(cm_arena_check(plan->arena, error));
    cm_recording self = {.frames = parts->images, .logs = logs};
    if (parts->pose_table)
        CM_TRY(read_pose_table(plan, parts->pose_table, &logs[self.log_count++], error));

    // The options that name columns are the pose table's, and an image list has its own units.
    cm_table_params plain = {0};
    memcpy(plain.encoding, plan->table.encoding, sizeof plain.encoding);
    const cm_log *log = logs[0].images ? &logs[0] : parts->image_list ? &list : NULL;
    if (log == &list)
        CM_TRY(
            cm_log_read(parts->image_list, &plain, CM_LOG_IMAGE_LIST, plan->arena, &list, error));
    bool waits = false; // for the last frame, before the logs can be matched
    if (log)
        CM_TRY(cm_list_logged_images(log, &parts->images, plan->import.skip_missing, plan->arena,
                                     &self.frames, error));
    else if (parts->frame_file)
        CM_TRY(list_file_frames(plan, parts->frame_file, &self, &waits, error));
    if (!self.frames.count && !waits)
        return COGMAP_OK;
    plain.angle_unit = parts->pose_table ? CM_UNSTATED : plan->table.angle_unit;
    plain.time_unit = plan->table.time_unit;
    plain.decimal_mark = plan->table.decimal_mark;
    if (parts->odometry_table)
        CM_TRY(cm_log_read(parts->odometry_table, &plain, CM_LOG_ODOMETRY, plan->arena,
                           &logs[self.log_count++], error));
    if (!waits)
        CM_TRY(cm_match_logs(&self, &plan->import, error));
    return add(plan, self, error);
}

// A file's tables have its name, or the usual names if it is the folder's only such file.
static cogmap_status plan_file(cm_import_plan *plan, const char *path, cogmap_error *error)
{
    const cm_file_layout *kind = file_layout(path);
    layout parts = {.folder = cm_path_folder(plan->arena, path), .frame_file = path};
    parts.pose_table = chosen_table(plan, parts.folder);
    if (!kind->holds_log) {
        CM_TRY(cm_list_folder(parts.folder, plan->arena, &parts.entries, error));
        const char *name = cm_path_name(path);
        const size_t length = (size_t)(strrchr(name, '.') - name);
        for (size_t i = 0; i < parts.entries.count && !*plan->import.poses; i++) {
            const char *entry = parts.entries.names[i];
            if (strncmp(entry, name, length) == 0 && cm_is_listed(TABLES, entry + length))
                parts.pose_table = cm_path_join(plan->arena, parts.folder, entry);
        }
        if (only_entry(plan, &parts, kind->extensions))
            find_usual_tables(plan, &parts);
    }
    CM_TRY(cm_arena_check(plan->arena, error));
    return add_recording(plan, &parts, error);
}

// A folder with no frames of its own may hold a recording in each subfolder or .npz file.
static cogmap_status plan_folder(cm_import_plan *plan, const char *folder, size_t depth,
                                 cogmap_error *error)
{
    CM_TRY(cm_check_cancelled(plan->context, error));
    const size_t before = plan->count;
    layout parts = {.folder = folder};
    CM_TRY(survey(plan, &parts, error));
    if (parts.images.count || parts.frame_file || parts.image_list ||
        (parts.pose_table && cm_is_file(parts.pose_table)))
        CM_TRY(add_recording(plan, &parts, error));
    if (plan->count > before || depth == MAX_FOLDER_DEPTH)
        return COGMAP_OK;
    if (parts.pose_table && !*plan->import.poses)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "%s: has no frames beside it; give it a column of the images' paths, or set "
                       "import.poses to the name of each subfolder's table, or to none",
                       parts.pose_table);

    for (size_t i = 0; i < parts.entries.count; i++) {
        const char *path = cm_path_join(plan->arena, folder, parts.entries.names[i]);
        CM_TRY(cm_check_cancelled(plan->context, error));
        if (cm_is_folder(path))
            CM_TRY(plan_folder(plan, path, depth + 1, error));
        else if (file_layout(path) && cm_path_has_extension(path, file_layout(path)->apart))
            CM_TRY(plan_file(plan, path, error));
    }
    return cm_arena_check(plan->arena, error);
}

static cogmap_status plan_log(cm_import_plan *plan, const char *path, cogmap_error *error)
{
    layout parts = {.folder = cm_path_folder(plan->arena, path)};
    if (strcasecmp(cm_path_name(path), "rgb.txt") != 0)
        parts.pose_table = path;
    CM_TRY(cm_arena_check(plan->arena, error));
    CM_TRY(survey(plan, &parts, error));
    return add_recording(plan, &parts, error);
}

static cogmap_status plan_saved(cm_import_plan *plan, const char *path, cogmap_error *error)
{
    if (cm_path_has_extension(path, ".png .jpg .jpeg .zip .gz .tgz"))
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "%s: is not a recording; give a folder with its frames as PNG or JPEG files",
                       path);
    cm_recording recording = {.frames.source = path};
    CM_TRY(cogmap_dataset_load(plan->context, path, &recording.records, error));
    recording.frames.count = recording.records->count;
    return add(plan, recording, error);
}

cogmap_status cm_plan_path(cm_import_plan *plan, const char *path, cogmap_error *error)
{
    if (access(path, F_OK) != 0)
        return CM_FILE_FAIL(path, "read", errno, error);
    const size_t before = plan->count;
    const bool is_bag = cm_path_has_extension(path, ".bag .db3 .mcap");
    if (cm_is_folder(path))
        CM_TRY(plan_folder(plan, path, 0, error));
    else if (cm_path_has_extension(path, TABLES))
        CM_TRY(plan_log(plan, path, error));
    else if (file_layout(path))
        CM_TRY(plan_file(plan, path, error));
    else if (!is_bag)
        CM_TRY(plan_saved(plan, path, error));
    if (plan->count > before)
        return COGMAP_OK;
    if (is_bag || cm_is_file(cm_path_join(plan->arena, path, "metadata.yaml")))
        return CM_FAIL(
            error, COGMAP_ERROR_FORMAT,
            "%.400s: is a ROS bag; convert it with `python -m cogmap.bag %.400s -o FILE`", path,
            path);
    return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                   "%s: has no frames; they must be PNG or JPEG files, video, frames.npy or .npz",
                   path);
}
