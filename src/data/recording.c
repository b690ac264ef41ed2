// Finding the recordings at a path, and reading each one's tables.
#include <errno.h>
#include <strings.h>
#include <unistd.h>

#include "data/folder.h"

enum {
    MOST_LOGS = 4 // of times, of poses, in the frames' file, and of odometry
};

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

// Returns it, or NULL if memory runs out. Until the plan's count goes up it is not yet added.
static cm_recording *begin_recording(cm_import_plan *plan, cm_frame_list frames)
{
    cm_log *logs = CM_NEW(plan->arena, cm_log, MOST_LOGS);
    if (!logs || !CM_RESERVE(plan->arena, plan->recordings, plan->capacity, plan->count + 1))
        return NULL;
    plan->recordings[plan->count] =
        (cm_recording){frames, .logs = logs, .reading = plan->table.reading};
    return &plan->recordings[plan->count];
}

// Doubts about poses wait for the frames, which may add to the cure. One about time cannot.
static cogmap_status add_log(const cm_import_plan *plan, cm_recording *self, const char *path,
                             const cm_conventions *conventions, cm_log_purpose purpose,
                             cogmap_error *error)
{
    cm_log *log = &self->logs[self->log_count];
    CM_TRY(cm_log_read_doubting(path, conventions, purpose, plan->arena, log, error));
    if (!log->poses || self->pose_source || log->reading.advised[CM_TIME_UNIT])
        CM_TRY(cm_refuse_doubts(&log->reading, path, COGMAP_ERROR_FORMAT, error));
    if (log->poses && !self->pose_source)
        self->reading = log->reading, self->pose_source = log->path;
    if (log->odometry)
        self->reading.guessed[CM_ODOMETRY_UNIT] = log->reading.guessed[CM_ODOMETRY_UNIT];
    if (log->compass)
        self->reading.guessed[CM_COMPASS_UNIT] = log->reading.guessed[CM_COMPASS_UNIT];
    self->log_count += log->count > 0;
    return COGMAP_OK;
}

static cogmap_status add_pose_table(const cm_folder *folder, cm_recording *self,
                                    cogmap_error *error)
{
    cm_conventions conventions = folder->plan->table;
    conventions.reading.may_look_aside = folder->layout.may_look_aside;
    CM_TRY(add_log(folder->plan, self, folder->pose_table, &conventions, CM_LOG_ANY, error));
    if (self->logs->poses || self->logs->odometry)
        return COGMAP_OK;
    // Asking for poses finds a lone position, or gives the message that says what is missing.
    self->log_count = 0;
    return add_log(folder->plan, self, folder->pose_table, &conventions, CM_LOG_POSES, error);
}

// The options that name columns are the pose table's, if there is one.
static cogmap_status add_odometry(const cm_folder *folder, cm_recording *self, cogmap_error *error)
{
    const cm_conventions *table = &folder->plan->table, plain = cm_plain_conventions(table);
    // A table that the caller named replaces any other odometry.
    for (size_t i = 0; i < self->log_count && *folder->plan->import.odometry; i++)
        self->logs[i].odometry = NULL;
    if (!folder->odometry_table)
        return COGMAP_OK;
    return add_log(folder->plan, self, folder->odometry_table, folder->pose_table ? &plain : table,
                   CM_LOG_ODOMETRY, error);
}

// A log that has a row for each frame gives them their times, by which the others are matched.
static void take_clock(cm_recording *self, const cm_log *log)
{
    if (log->count == self->frames.count && !log->rows && !self->frames.times)
        self->frames.times = log->times;
}

static cogmap_status list_file_frames(const cm_folder *folder, cm_recording *self, bool *waits,
                                      cogmap_error *error)
{
    const cm_file_layout *kind = cm_find_file_layout(folder->frame_file);
    CM_OWNED cm_reader *reader = NULL;
    self->open = kind->open;
    self->frames = (cm_frame_list){.source = folder->frame_file, .is_array = kind->holds_log};
    CM_TRY(cm_recording_open(folder->plan, self, &reader, error));
    self->frames.count = reader->count;
    *waits = reader->is_a_guess || reader->has_times;
    if (!kind->holds_log)
        return COGMAP_OK;
    const cm_log *own = &self->logs[self->log_count];
    const cm_conventions plain = cm_plain_conventions(&folder->plan->table);
    CM_TRY(add_log(folder->plan, self, folder->frame_file,
                   folder->pose_table ? &plain : &folder->plan->table, CM_LOG_ANY, error));
    take_clock(self, own);
    return COGMAP_OK;
}

// By the pose table's names for them, or else by a table of times, which has its own units.
static cogmap_status list_images(const cm_folder *folder, cm_recording *self, cogmap_error *error)
{
    const cm_import_plan *plan = folder->plan;
    const bool skips = plan->import.skip_missing;
    if (self->logs->images)
        CM_TRY(cm_list_logged_images(self->logs, &folder->images, skips, plan->arena, &self->frames,
                                     error));
    if (self->frames.log || !folder->time_table)
        return COGMAP_OK;
    cm_conventions plain = cm_table_conventions(NULL);
    memcpy(plain.encoding, plan->table.encoding, sizeof plain.encoding);
    plain.reading.stated[CM_TIME_UNIT] = folder->layout.time_unit;
    cm_log *times = &self->logs[self->log_count];
    CM_TRY(add_log(plan, self, folder->time_table, &plain, CM_LOG_TIMES, error));
    if (times->images)
        CM_TRY(cm_list_logged_images(times, &folder->images, skips, plan->arena, &self->frames,
                                     error));
    take_clock(self, times);
    return COGMAP_OK;
}

// Adds nothing if the folder has no frames.
static cogmap_status add_recording(cm_import_plan *plan, const cm_folder *folder,
                                   cogmap_error *error)
{
    cm_recording *self = begin_recording(plan, folder->images);
    bool waits = false; // for the last frame, before the logs can be matched
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    if (folder->pose_table)
        CM_TRY(add_pose_table(folder, self, error));
    if (folder->images.source)
        CM_TRY(list_images(folder, self, error));
    if (!self->frames.log && folder->frame_file)
        CM_TRY(list_file_frames(folder, self, &waits, error));
    if (!self->frames.count && !waits)
        return COGMAP_OK;
    CM_TRY(add_odometry(folder, self, error));
    if (!waits)
        CM_TRY(cm_match_logs(self, &plan->import, error));
    plan->count++;
    return COGMAP_OK;
}

// A saved data set is its own first log, so that odometry is matched with it as with any recording.
static cogmap_status add_saved_with_odometry(const cm_folder *folder, cogmap_dataset *saved,
                                             cm_recording *self, cogmap_error *error)
{
    cm_log *own = &self->logs[self->log_count++];
    *own = (cm_log){self->frames.source,
                    saved->count,
                    .poses = saved->poses,
                    .origin = saved->origin,
                    .compass = saved->compass_is_derived ? NULL : saved->compass,
                    .is_estimate = saved->poses_are_estimated,
                    .episodes = CM_NEW(folder->plan->arena, int64_t, saved->count)};
    CM_TRY(cm_arena_check(folder->plan->arena, error));
    cm_dataset_number_episodes(saved, own->episodes);
    // Frames that never had a clock are evenly spaced, from 0.
    for (size_t i = 0; i < saved->count; i++)
        if (saved->times[i] && (!i || cm_key_distance(saved->times[i], saved->times[i - 1]) !=
                                          CM_DEFAULT_FRAME_INTERVAL))
            self->frames.times = saved->times;
    const int unit = self->reading.stated[CM_ODOMETRY_UNIT];
    cm_believe(&self->reading);
    self->reading.stated[CM_ODOMETRY_UNIT] = unit;
    CM_TRY(add_odometry(folder, self, error));
    CM_TRY(cm_match_logs(self, &folder->plan->import, error));
    self->records->storage = cm_retain(saved);
    self->records->frames = saved->frames;
    self->records->height = saved->height, self->records->width = saved->width;
    return COGMAP_OK;
}

static cogmap_status plan_file(cm_import_plan *plan, const char *path, cogmap_error *error)
{
    cm_folder folder;
    CM_TRY(cm_search_beside(plan, path, &folder, error));
    if (cm_find_file_layout(path))
        return add_recording(plan, &folder, error);

    CM_OWNED cogmap_dataset *saved = NULL;
    CM_TRY(cogmap_dataset_load(plan->context, path, &saved, error));
    cm_recording *self =
        begin_recording(plan, (cm_frame_list){.source = path, .count = saved->count});
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    if (*plan->import.odometry)
        CM_TRY(add_saved_with_odometry(&folder, saved, self, error));
    else
        self->records = cm_retain(saved);
    plan->count++;
    return COGMAP_OK;
}

// A folder with no frames of its own may hold a recording in each subfolder, video or .npz file.
static cogmap_status plan_folder(cm_import_plan *plan, const char *path, size_t depth,
                                 cogmap_error *error)
{
    const size_t before = plan->count;
    cm_folder folder = {.plan = plan, .path = path};
    CM_TRY(cm_search_folder(&folder, error));
    if (folder.images.count || folder.frame_file || folder.time_table ||
        (folder.pose_table && cm_is_file(folder.pose_table)))
        CM_TRY(add_recording(plan, &folder, error));
    if (plan->count > before || depth == CM_MAX_FOLDER_DEPTH)
        return COGMAP_OK;
    if (folder.pose_table && !*plan->import.poses)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "%s: has no frames beside it; give it a column of the images' paths, or set "
                       "import.poses to the name of each subfolder's table, or to none",
                       folder.pose_table);

    for (size_t i = 0; i < folder.entries.count; i++) {
        const char *entry = cm_path_join(plan->arena, path, folder.entries.names[i]);
        CM_TRY(cm_check_cancelled(plan->context, error));
        if (cm_is_folder(entry))
            CM_TRY(plan_folder(plan, entry, depth + 1, error));
        else if (cm_is_recording_file(entry))
            CM_TRY(plan_file(plan, entry, error));
    }
    return cm_arena_check(plan->arena, error);
}

static cogmap_status plan_table(cm_import_plan *plan, const char *path, cogmap_error *error)
{
    cm_folder folder = {plan, cm_path_folder(plan->arena, path),
                        .pose_table = strcasecmp(cm_path_name(path), "rgb.txt") == 0 ? NULL : path};
    CM_TRY(cm_arena_check(plan->arena, error));
    CM_TRY(cm_search_folder(&folder, error));
    return add_recording(plan, &folder, error);
}

cogmap_status cm_plan_path(cm_import_plan *plan, const char *path, cogmap_error *error)
{
    CM_TRY(cm_check_cancelled(plan->context, error));
    if (access(path, F_OK) != 0)
        return CM_FILE_FAIL(path, "read", errno, error);
    const size_t before = plan->count;
    const bool is_bag = cm_path_has_extension(path, ".bag .db3 .mcap");
    if (cm_is_folder(path))
        CM_TRY(plan_folder(plan, path, 0, error));
    else if (cm_path_has_extension(path, CM_TABLE_EXTENSIONS))
        CM_TRY(plan_table(plan, path, error));
    else if (cm_path_has_extension(path, ".png .jpg .jpeg .zip .gz .tgz"))
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "%s: is not a recording; give a folder with its frames as PNG or JPEG files",
                       path);
    else if (!is_bag)
        CM_TRY(plan_file(plan, path, error));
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
