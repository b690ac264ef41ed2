#include "data/folder.h"

#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "io/image.h"
#include "io/words.h"

#define LOGS CM_TABLE_EXTENSIONS " .npy .npz"

enum {
    MOST_STRAYS = 3 // pictures beside recordings that are taken for plans or plots
};

const cm_file_layout *cm_find_file_layout(const char *path)
{
    const cm_file_layout *row = cm_file_layouts;
    while (row->open && !cm_path_has_extension(path, row->extensions))
        row++;
    return row->open ? row : NULL;
}

bool cm_is_recording_file(const char *path)
{
    const cm_file_layout *kind = cm_find_file_layout(path);
    return kind && cm_path_has_extension(path, kind->apart);
}

static const char *within(const cm_folder *self, const char *name)
{
    return cm_path_join(self->plan->arena, self->path, name);
}

// The entry with the earliest of `stems`, and one of `extensions`.
static const char *find_entry(const cm_folder *self, const char *stems, const char *extensions)
{
    const char *found = NULL;
    size_t earliest = CM_UNLISTED;
    for (size_t i = 0; i < self->entries.count; i++) {
        const char *name = self->entries.names[i], *extension = strchrnul(name, '.');
        const size_t position = cm_word_position(stems, name, (size_t)(extension - name));
        if (position < earliest && cm_is_listed(extensions, extension))
            earliest = position, found = name;
    }
    return found ? within(self, found) : NULL;
}

// The first of a layout's names that exists.
static const char *find_named(const cm_folder *self, const char *names)
{
    cm_arena *arena = self->plan->arena;
    for (size_t length; names && *names; names += length + (names[length] == ' ')) {
        length = strcspn(names, " ");
        char real[PATH_MAX];
        const char *name = cm_arena_printf(arena, "%.*s", (int)length, names),
                   *star = strchr(name, '*');
        if (star && realpath(self->path, real))
            name = cm_arena_printf(arena, "%.*s%s%s", (int)(star - name), name, cm_path_name(real),
                                   star + 1);
        for (size_t i = 0; i < self->entries.count; i++)
            name = strcasecmp(self->entries.names[i], name) == 0 ? self->entries.names[i] : name;
        if (access(within(self, name), F_OK) == 0)
            return within(self, name);
    }
    return NULL;
}

// The only entry with one of `extensions`, or with NULL the only subfolder.
static const char *only_entry(const cm_folder *self, const char *extensions)
{
    const char *found = NULL;
    for (size_t i = 0, count = 0; i < self->entries.count; i++) {
        const char *name = self->entries.names[i];
        if (extensions ? cm_path_has_extension(name, extensions) : cm_is_folder(within(self, name)))
            found = count++ ? NULL : within(self, name);
    }
    return found;
}

// An option's value: a name within the folder, a path, or none.
static const char *chosen(const cm_folder *self, const char *choice)
{
    if (!*choice || strcmp(choice, "none") == 0)
        return NULL;
    return *choice != '/' && cm_is_file(within(self, choice)) ? within(self, choice) : choice;
}

static bool lacks_poses(const cm_folder *self)
{
    return !self->pose_table && !*self->plan->import.poses;
}

static void find_tables(cm_folder *self)
{
    const cm_import_params *params = &self->plan->import;
    self->odometry_table =
        *params->odometry ? chosen(self, params->odometry) : find_entry(self, "odometry", LOGS);
    if (!self->pose_table)
        self->pose_table = chosen(self, params->poses);
    if (lacks_poses(self))
        self->pose_table = find_entry(self, "poses pose positions robot_log groundtruth", LOGS);
    if (lacks_poses(self))
        self->pose_table = find_named(self, self->layout.poses);
}

static bool is_same_file(const char *path, const char *other)
{
    char first[PATH_MAX], second[PATH_MAX];
    return other && realpath(path, first) && realpath(other, second) && strcmp(first, second) == 0;
}

// Whether a table is named after a video or the like, as drive.csv is after drive.mp4.
static bool is_named_after(const char *table, const char *file)
{
    const cm_file_layout *kind = cm_find_file_layout(file);
    const size_t stem = kind && !kind->holds_log ? (size_t)(strrchr(file, '.') - file) : 0;
    return stem && strncmp(table, file, stem) == 0 && cm_is_listed(".csv .tsv .txt", table + stem);
}

// In a folder of several such files, those tables are theirs.
static bool belongs_to_one_file(const cm_folder *self, const char *table)
{
    for (size_t i = 0; i < self->entries.count; i++)
        if (is_named_after(table, self->entries.names[i]))
            return !only_entry(self, cm_find_file_layout(self->entries.names[i])->extensions);
    return false;
}

static cogmap_status find_unnamed_table(cm_folder *self, cogmap_error *error)
{
    const char *odometry = find_entry(self, "odometry", LOGS);
    for (size_t i = 0; i < self->entries.count; i++) {
        if (!cm_path_has_extension(self->entries.names[i], CM_TABLE_EXTENSIONS) ||
            belongs_to_one_file(self, self->entries.names[i]))
            continue;
        const char *path = within(self, self->entries.names[i]);
        if (!cm_is_file(path) || is_same_file(path, odometry) ||
            is_same_file(path, self->odometry_table))
            continue;
        bool is_candidate;
        cogmap_error cause;
        const cogmap_status status =
            cm_table_holds_motion(path, &self->plan->table, &is_candidate, &cause);
        if (status != COGMAP_OK)
            return CM_FAIL(error, status, "%s%s", cause.message,
                           status == COGMAP_ERROR_MEMORY
                               ? ""
                               : ". If it holds no poses, set import.poses to the table that does, "
                                 "or to none");
        if (is_candidate && self->pose_table)
            return CM_FAIL(
                error, COGMAP_ERROR_FORMAT,
                "%s: both %s and %s could hold its poses; set import.poses to one, or to none",
                self->path, cm_path_name(self->pose_table), cm_path_name(path));
        self->pose_table = is_candidate ? path : self->pose_table;
    }
    return COGMAP_OK;
}

// The images in the folders below, counted until there are `enough`.
static size_t count_below(const char *path, const cm_names *entries, size_t depth, size_t enough,
                          cm_arena *arena)
{
    size_t count = 0;
    for (size_t i = 0; i < entries->count && count < enough; i++) {
        cm_names inner;
        if (cm_path_has_extension(entries->names[i], CM_IMAGE_EXTENSIONS)) {
            count += depth > 0;
            continue;
        }
        const char *below = cm_path_join(arena, path, entries->names[i]);
        if (depth < CM_MAX_FOLDER_DEPTH && cm_list_folder(below, arena, &inner, NULL) == COGMAP_OK)
            count += count_below(below, &inner, depth + 1, enough - count, arena);
    }
    return count;
}

// A folder's own pictures are not its frames if far more lie below it, or in files beside them.
static cogmap_status drop_strays(cm_folder *self, cogmap_error *error)
{
    const size_t own = self->images.count;
    if (!own || (self->pose_table && own > MOST_STRAYS))
        return COGMAP_OK;
    size_t others = count_below(self->path, &self->entries, 0, 2 * own + 1, self->plan->arena);
    for (size_t i = 0; i < self->entries.count && own <= MOST_STRAYS; i++) {
        const cm_file_layout *kind = cm_find_file_layout(self->entries.names[i]);
        others +=
            cm_is_recording_file(self->entries.names[i]) && !(kind->holds_log && self->pose_table)
                ? 2 * own + 1
                : 0;
    }
    if (others > 2 * own && own > MOST_STRAYS)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "%s: holds %zu images, and folders with far more. Import those folders; or "
                       "if the %zu are the frames, set import.frames=.",
                       self->path, own, own);
    self->images.count = others > 2 * own ? 0 : own;
    return COGMAP_OK;
}

static cogmap_status find_images(cm_folder *self, cogmap_error *error)
{
    cm_arena *arena = self->plan->arena;
    const char *choice = self->plan->import.frames, *below = find_named(self, self->layout.images);
    if (*choice && cm_is_folder(within(self, choice)))
        return cm_list_images(within(self, choice), arena, &self->images, error);
    below = below ? below : find_named(self, "img images frames rgb color imgs");
    if (below && cm_is_folder(below))
        CM_TRY(cm_list_images(below, arena, &self->images, error));
    if (self->images.count)
        return COGMAP_OK;
    CM_TRY(cm_list_images(self->path, arena, &self->images, error));
    CM_TRY(drop_strays(self, error));
    if (!self->images.count && self->pose_table && !*self->plan->import.poses &&
        (below = only_entry(self, NULL)))
        CM_TRY(cm_list_images(below, arena, &self->images, error));
    return COGMAP_OK;
}

cogmap_status cm_search_folder(cm_folder *self, cogmap_error *error)
{
    CM_TRY(cm_list_folder(self->path, self->plan->arena, &self->entries, error));
    const cm_folder_layout *layout = cm_folder_layouts;
    while (layout->marks && !find_named(self, layout->marks))
        layout++;
    self->layout = *layout;
    self->time_table = find_named(self, layout->times);
    find_tables(self);
    if (lacks_poses(self))
        CM_TRY(find_unnamed_table(self, error));
    CM_TRY(find_images(self, error));
    for (const cm_file_layout *row = cm_file_layouts; row->open && !self->frame_file; row++)
        self->frame_file = row->stems           ? find_entry(self, row->stems, row->extensions)
                           : self->images.count ? NULL
                                                : only_entry(self, row->extensions);
    return cm_arena_check(self->plan->arena, error);
}

// A file's pose table has its name; or its tables have the usual names, if it is the only such
// file.
cogmap_status cm_search_beside(const cm_import_plan *plan, const char *file, cm_folder *self,
                               cogmap_error *error)
{
    const cm_file_layout *kind = cm_find_file_layout(file);
    *self = (cm_folder){plan, cm_path_folder(plan->arena, file), .frame_file = file};
    if (kind && !kind->holds_log)
        CM_TRY(cm_list_folder(self->path, plan->arena, &self->entries, error));
    for (size_t i = 0; i < self->entries.count && lacks_poses(self); i++)
        if (is_named_after(self->entries.names[i], cm_path_name(file)))
            self->pose_table = within(self, self->entries.names[i]);
    if (kind && !only_entry(self, kind->extensions))
        self->entries.count = 0;
    find_tables(self);
    return cm_arena_check(plan->arena, error);
}
