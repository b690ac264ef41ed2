// A caller's own arrays, read as a log like any file's.
#include "data/camera.h"
#include "data/check.h"
#include "data/raw_log.h"

// Give `width` roles the columns of an array, which may be NULL.
static void take_columns(cm_raw_log *raw, const double *rows, size_t width,
                         const cm_column_role *roles)
{
    for (size_t column = 0; rows && column < width; column++) {
        double *values = raw->values[roles[column]] = CM_NEW(raw->scratch, double, raw->log.count);
        for (size_t row = 0; values && row < raw->log.count; row++)
            values[row] = rows[row * width + column];
    }
}

static void copy_if_given(void *to, const void *from, size_t count, size_t size)
{
    if (to && from)
        memcpy(to, from, count * size);
}

static cm_raw_log begin(const cogmap_config *config, size_t count, cm_arena *arena)
{
    return (cm_raw_log){
        .log = {.path = "the poses", .count = count, .episodes = CM_NEW(arena, int64_t, count)},
        .conventions = cm_array_conventions(config),
        .purpose = CM_LOG_ANY,
        .arena = arena,
        .scratch = arena,
        .is_unlabelled = true};
}

// Arrays are promised in radians, which may run on past a turn. Degrees jump by more than that.
static bool runs_on_smoothly(const cm_log *log, const double *headings)
{
    for (size_t row = 1; row < log->count; row++)
        if (!cm_log_starts(log, row) && fabs(headings[row] - headings[row - 1]) > 2 * CM_PI)
            return false;
    return true;
}

// In place. Each array may be NULL.
static cogmap_status convert(cm_raw_log *raw, double *poses, double *odometry, double *compass,
                             cogmap_error *error)
{
    const cm_log *log = &raw->log;
    take_columns(raw, poses, 3, (cm_column_role[]){CM_COLUMN_X, CM_COLUMN_Y, CM_COLUMN_YAW});
    take_columns(raw, odometry, 3, (cm_column_role[]){CM_COLUMN_DX, CM_COLUMN_DY, CM_COLUMN_DYAW});
    take_columns(raw, compass, 1, (cm_column_role[]){CM_COLUMN_COMPASS});
    CM_TRY(cm_arena_check(raw->arena, error));
    if (compass && !raw->conventions.usual_angle_unit && runs_on_smoothly(log, compass))
        raw->units[CM_COLUMN_COMPASS] = CM_RADIANS;
    const cogmap_status status = cm_interpret(raw, error);
    // What would be a file's mistake is here the caller's.
    if (status == COGMAP_ERROR_FORMAT && error)
        error->status = COGMAP_ERROR_ARGUMENT;
    CM_TRY(status == COGMAP_ERROR_FORMAT ? COGMAP_ERROR_ARGUMENT : status);
    copy_if_given(poses, log->poses, log->count, sizeof(cm_pose));
    copy_if_given(odometry, log->odometry, log->count, sizeof(cm_step));
    copy_if_given(compass, log->compass, log->count, sizeof(double));
    return COGMAP_OK;
}

cogmap_status cm_check_poses(const cogmap_config *config, cm_pose *poses,
                             const bool *starts_episode, size_t count, cm_geodetic *origin,
                             cogmap_error *error)
{
    if (!count)
        return COGMAP_OK;
    CM_SCRATCH(arena);
    cm_raw_log raw = begin(config, count, arena);
    for (size_t i = 1; raw.log.episodes && starts_episode && i < count; i++)
        raw.log.episodes[i] = raw.log.episodes[i - 1] + starts_episode[i];
    CM_TRY(convert(&raw, (double *)poses, NULL, NULL, error));
    *origin = raw.log.origin;
    return cm_refuse_doubts(&raw.log.reading, "", COGMAP_ERROR_ARGUMENT, error);
}

cogmap_status cogmap_dataset_create(cogmap_context *context, const cogmap_config *config,
                                    const uint8_t *pixels, size_t frames, size_t height,
                                    size_t width, cogmap_pixel_format format, const double *poses,
                                    const double *odometry, const double *compass,
                                    const int64_t *times, const int64_t *episode_starts,
                                    size_t episodes, cogmap_dataset **dataset, cogmap_error *error)
{
    CM_REQUIRE(context, error);
    CM_REQUIRE(dataset, error);
    const cm_frame first = {pixels, height, width, width * cm_pixel_size(format), format};
    CM_TRY(cm_frame_check(&first, error));
    cm_dataset_layout layout = {frames, height,   width,   episode_starts ? episodes : 1,
                                poses,  odometry, compass, NULL};
    CM_TRY(cm_camera_override(config, &layout.height, &layout.width, error));

    CM_OWNED cogmap_dataset *self = NULL;
    CM_TRY(cm_dataset_create(&layout, &self, error));
    copy_if_given(self->poses, poses, frames, 3 * sizeof *poses);
    copy_if_given(self->odometry, odometry, frames, 3 * sizeof *odometry);
    copy_if_given(self->compass, compass, frames, sizeof *compass);
    copy_if_given(self->times, times, frames, sizeof *times);
    copy_if_given(self->episode_starts, episode_starts, episodes, sizeof *episode_starts);
    CM_TRY(cm_dataset_check(self, error));

    CM_SCRATCH(arena);
    cm_raw_log raw = begin(config, frames, arena);
    CM_TRY(cm_arena_check(arena, error));
    cm_dataset_number_episodes(self, raw.log.episodes);
    CM_TRY(convert(&raw, self->poses, self->odometry, self->compass, error));
    self->origin = raw.log.origin;
    self->poses_are_estimated = poses && raw.log.is_estimate;
    cm_dataset_derive_motion(self);
    CM_TRY(cm_arena_check(&self->object.arena, error));
    CM_TRY(
        cm_resize_frames(context, &first, frames, self->frames, self->height, self->width, error));
    if (raw.conventions.check)
        CM_TRY(cm_check_agreement(context, self,
                                  cm_rgb_frame(self->frames, self->height, self->width),
                                  raw.log.reading, "", COGMAP_ERROR_ARGUMENT, error));
    return cm_dataset_finish(cm_retain(self), COGMAP_OK, dataset, error);
}
