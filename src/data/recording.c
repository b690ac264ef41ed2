// The layouts that recordings come in.
#include "data/recording.h"

#include <errno.h>
#include <strings.h>
#include <unistd.h>

#include "data/columns.h"
#include "data/frame_array.h"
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
    const char *image_list; // TUM's rgb.txt
    const char *arrays;     // a file with frames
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

// The path of the entry with the earliest of `stems`, and one of `extensions` or, with "", none.
static const char *find_entry(const cm_import_plan *plan, const layout *parts, const char *stems,
                              const char *extensions)
{
    const char *found = NULL;
    size_t earliest = CM_UNLISTED;
    for (size_t i = 0; i < parts->entries.count; i++) {
        const char *name = parts->entries.names[i], *extension = strchrnul(name, '.');
        const size_t position = cm_word_position(stems, name, (size_t)(extension - name));
        if (position < earliest &&
            (*extensions ? cm_is_listed(extensions, extension) : !*extension))
            earliest = position, found = name;
    }
    return found ? cm_path_join(plan->arena, parts->folder, found) : NULL;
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
    cm_arena arena = {0};
    cm_bytes text;
    cm_labelled_table found = {0};
    cogmap_error cause;
    cogmap_status status = cm_file_read(path, CM_MAX_TABLE_BYTES, &arena, &text, &cause);
    if (status == COGMAP_OK)
        status = cm_label_table(path, text, &plan->table, CM_TRACK_ANY, &arena, &found, &cause);
    *answer = seems_to_hold_motion(path, status, &found);
    const bool has_cells = found.table.cells.rows;
    cm_arena_free(&arena);
    if (status == COGMAP_ERROR_MEMORY)
        return CM_OUT_OF_MEMORY(error);
    if (status == COGMAP_OK || has_cells)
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

static cogmap_status find_tables(const cm_import_plan *plan, layout *parts, cogmap_error *error)
{
    parts->odometry_table = find_entry(plan, parts, "odometry", TABLES " " ARRAYS);
    if (!parts->pose_table)
        parts->pose_table = chosen_table(plan, parts->folder);
    if (parts->pose_table || *plan->import.poses)
        return COGMAP_OK;
    parts->pose_table =
        find_entry(plan, parts, "poses pose positions robot_log groundtruth", TABLES " " ARRAYS);
    if (!parts->pose_table)
        parts->pose_table = find_entry(plan, parts, "state", ".npz");
    return parts->pose_table ? COGMAP_OK : find_unnamed_table(plan, parts, error);
}

// The folder's only subfolder, or NULL.
static const char *only_subfolder(const cm_import_plan *plan, const layout *parts)
{
    const char *found = NULL;
    for (size_t i = 0, count = 0; i < parts->entries.count; i++) {
        const char *path = cm_path_join(plan->arena, parts->folder, parts->entries.names[i]);
        if (cm_is_folder(path))
            found = count++ ? NULL : path;
    }
    return found;
}

static cogmap_status find_images(const cm_import_plan *plan, layout *parts, cogmap_error *error)
{
    const char *below = find_entry(plan, parts, "img images frames rgb color imgs", "");
    if (below && cm_is_folder(below))
        CM_TRY(cm_list_images(below, plan->arena, &parts->images, error));
    if (!parts->images.count)
        CM_TRY(cm_list_images(parts->folder, plan->arena, &parts->images, error));
    if (!parts->images.count && parts->pose_table && !*plan->import.poses &&
        (below = only_subfolder(plan, parts)))
        CM_TRY(cm_list_images(below, plan->arena, &parts->images, error));
    return COGMAP_OK;
}

static cogmap_status survey(const cm_import_plan *plan, layout *parts, cogmap_error *error)
{
    CM_TRY(cm_list_folder(parts->folder, plan->arena, &parts->entries, error));
    parts->image_list = find_entry(plan, parts, "rgb", ".txt");
    parts->arrays = find_entry(plan, parts, "frames images image rgb", ARRAYS);
    CM_TRY(find_tables(plan, parts, error));
    CM_TRY(find_images(plan, parts, error));
    return cm_arena_check(plan->arena, error);
}

static cogmap_status list_array_frames(const cm_import_plan *plan, const char *path,
                                       cm_frame_list *frames, cm_track *track, cogmap_error *error)
{
    cm_array_file *file;
    const cm_stored_array *stored;
    CM_TRY(cm_array_file_open(path, &file, error));
    cogmap_status status = cm_find_frame_array(file, plan->import.frames, &stored, error);
    if (status == COGMAP_OK) {
        *frames = (cm_frame_list){
            .source = path, .count = stored->layout.array.shape[0], .array_path = path};
        if (file->count > 1)
            status =
                cm_track_from_arrays(file, &plan->table, CM_TRACK_ANY, plan->arena, track, error);
    }
    cm_release(file);
    return status;
}

static cogmap_status read_pose_table(const cm_import_plan *plan, const char *path, cm_track *track,
                                     cogmap_error *error)
{
    CM_TRY(cm_track_read(path, &plan->table, CM_TRACK_ANY, plan->arena, track, error));
    // Asking for poses gives the message that says what is missing.
    return track->poses || track->odometry
               ? COGMAP_OK
               : cm_track_read(path, &plan->table, CM_TRACK_POSES, plan->arena, track, error);
}

// Adds nothing if the layout has no frames.
static cogmap_status add_recording(cm_import_plan *plan, const layout *parts, cogmap_error *error)
{
    cm_track tracks[3] = {{0}}, list;
    size_t count = 0;
    cm_frame_list frames = parts->images;
    if (parts->pose_table)
        CM_TRY(read_pose_table(plan, parts->pose_table, &tracks[count++], error));

    // The options that name columns are the pose table's, and an image list has its own units.
    cm_table_params plain = {0};
    memcpy(plain.encoding, plan->table.encoding, sizeof plain.encoding);
    const cm_track *log = tracks[0].images ? &tracks[0] : parts->image_list ? &list : NULL;
    if (log == &list)
        CM_TRY(cm_track_read(parts->image_list, &plain, CM_TRACK_IMAGE_LIST, plan->arena, &list,
                             error));
    if (log) {
        CM_TRY(cm_list_logged_images(log, &parts->images, plan->import.skip_missing, plan->arena,
                                     &frames, error));
    } else if (parts->arrays) {
        CM_TRY(list_array_frames(plan, parts->arrays, &frames, &tracks[count], error));
        count += tracks[count].count > 0;
    }
    if (!frames.count)
        return COGMAP_OK;
    plain.angle_unit = parts->pose_table ? CM_UNSTATED : plan->table.angle_unit;
    plain.time_unit = plan->table.time_unit;
    plain.decimal_mark = plan->table.decimal_mark;
    if (parts->odometry_table)
        CM_TRY(cm_track_read(parts->odometry_table, &plain, CM_TRACK_ODOMETRY, plan->arena,
                             &tracks[count++], error));

    cm_recording recording = {.images = frames.images, .array_path = frames.array_path};
    CM_TRY(cm_match_tracks(frames, tracks, count, &plan->import, &recording.records, error));
    return add(plan, recording, error);
}

static cogmap_status plan_arrays(cm_import_plan *plan, const char *path, cogmap_error *error)
{
    const layout parts = {.arrays = path,
                          .pose_table = chosen_table(plan, cm_path_folder(plan->arena, path))};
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
    if (parts.images.count || parts.arrays || parts.image_list ||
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
        else if (cm_path_has_extension(path, ".npz"))
            CM_TRY(plan_arrays(plan, path, error));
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
    if (cm_path_has_extension(path, ".mp4 .avi .mov .mkv .bag .mcap .png .jpg .jpeg .zip .gz .tgz"))
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "%s: is not a recording; give a folder with its frames as PNG or JPEG files",
                       path);
    cm_recording recording = {0};
    CM_TRY(cogmap_dataset_load(plan->context, path, &recording.records, error));
    return add(plan, recording, error);
}

cogmap_status cm_plan_path(cm_import_plan *plan, const char *path, cogmap_error *error)
{
    if (access(path, F_OK) != 0)
        return CM_FILE_FAIL(path, "read", errno, error);
    const size_t before = plan->count;
    if (cm_is_folder(path))
        CM_TRY(plan_folder(plan, path, 0, error));
    else if (cm_path_has_extension(path, TABLES))
        CM_TRY(plan_log(plan, path, error));
    else if (cm_path_has_extension(path, ARRAYS))
        CM_TRY(plan_arrays(plan, path, error));
    else
        CM_TRY(plan_saved(plan, path, error));
    if (plan->count > before)
        return COGMAP_OK;
    return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                   "%s: has no frames; they must be PNG or JPEG files, frames.npy, or .npz files",
                   path);
}
