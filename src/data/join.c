// Several data sets as one.
#include <string.h>

#include "data/camera.h"
#include "data/dataset.h"
#include "data/resize.h"

void cm_dataset_inherit(cogmap_dataset *dataset, const cogmap_dataset *source)
{
    dataset->odometry_is_derived |= dataset->odometry && source->odometry_is_derived;
    dataset->compass_is_derived |= dataset->compass && source->compass_is_derived;
    dataset->poses_are_estimated |= source->poses_are_estimated;
    if (!cm_geodetic_is_known(dataset->origin))
        dataset->origin = source->origin;
}

static void append_records(cogmap_dataset *self, const cogmap_dataset *part, size_t frame,
                           size_t episode)
{
    const size_t count = part->count;
    cm_dataset_inherit(self, part);
    for (size_t i = 0; self->poses && i < count; i++)
        cm_pose_store(cm_pose_rebase(cm_dataset_pose(part, i), part->origin, self->origin),
                      &self->poses[3 * (frame + i)]);
    for (size_t i = 0; self->odometry && i < count; i++)
        cm_step_store(cm_dataset_step(part, i), &self->odometry[3 * (frame + i)]);
    if (self->compass && part->compass)
        memcpy(self->compass + frame, part->compass, count * sizeof(double));
    memcpy(self->times + frame, part->times, count * sizeof(int64_t));
    for (size_t i = 0; i < part->episode_count; i++) {
        const int64_t start = self->episode_starts[episode + i] =
            (int64_t)frame + part->episode_starts[i];
        if (self->odometry)
            cm_step_store((cm_step){0}, &self->odometry[3 * start]);
    }
    self->unmatched_frames += part->unmatched_frames;
    self->unmatched_poses += part->unmatched_poses;
}

// One mark speaks for a whole data set, so a part keeps only the records that are of the best kind
// there is. An estimate that no GNSS fix anchors has its own frame of reference, so one can stay.
static cogmap_dataset compatible_records(const cogmap_dataset *const *parts, size_t count,
                                         size_t index)
{
    cogmap_dataset part = *parts[index];
    for (size_t i = 0; i < count; i++) {
        if (part.poses_are_estimated && !cm_geodetic_is_known(part.origin) && parts[i]->poses &&
            (i < index || !parts[i]->poses_are_estimated))
            part.poses = NULL, part.poses_are_estimated = false;
        if (part.odometry_is_derived && parts[i]->odometry && !parts[i]->odometry_is_derived)
            part.odometry = NULL, part.odometry_is_derived = false;
    }
    return part;
}

cogmap_status cm_dataset_join_records(const cogmap_dataset *const *parts, size_t count,
                                      cm_mapping *frames, size_t height, size_t width,
                                      cogmap_dataset **joined, cogmap_error *error)
{
    cm_dataset_layout layout = {.height = height,
                                .width = width,
                                .has_odometry = true,
                                .has_compass = true,
                                .frames = frames};
    bool any_is_measured = false;
    for (size_t i = 0; i < count; i++) {
        any_is_measured |= parts[i]->odometry && !parts[i]->odometry_is_derived;
        layout.count += parts[i]->count;
        layout.episode_count += parts[i]->episode_count;
        layout.has_poses |= parts[i]->poses != NULL;
        layout.has_odometry &= parts[i]->odometry != NULL;
        layout.has_compass &= parts[i]->compass != NULL;
    }
    layout.has_odometry |= any_is_measured;
    cogmap_dataset *self;
    CM_TRY(cm_dataset_create(&layout, &self, error));
    for (size_t i = 0, frame = 0, episode = 0; i < count; i++) {
        const cogmap_dataset part = compatible_records(parts, count, i);
        append_records(self, &part, frame, episode);
        frame += parts[i]->count;
        episode += parts[i]->episode_count;
    }
    return cm_dataset_finish(self, COGMAP_OK, joined, error);
}

cogmap_status cm_dataset_join(cogmap_context *context, const cogmap_dataset *const *parts,
                              size_t count, size_t height, size_t width, cogmap_dataset **joined,
                              cogmap_error *error)
{
    if (count == 1 && parts[0]->height == height && parts[0]->width == width) {
        *joined = cm_retain(parts[0]);
        return COGMAP_OK;
    }
    cogmap_dataset *self;
    CM_TRY(cm_dataset_join_records(parts, count, NULL, height, width, &self, error));
    cogmap_status status = COGMAP_OK;
    for (size_t i = 0, frame = 0; i < count && status == COGMAP_OK; frame += parts[i++]->count) {
        const cm_frame first = cm_rgb_frame(parts[i]->frames, parts[i]->height, parts[i]->width);
        status = cm_resize_frames(context, &first, parts[i]->count, cm_dataset_frame(self, frame),
                                  height, width, error);
    }
    return CM_DELIVER(status, self, joined);
}

cogmap_status cm_joint_frame_size(const cogmap_config *config, const cogmap_dataset *const *parts,
                                  size_t count, size_t *height, size_t *width, cogmap_error *error)
{
    CM_TRY(cm_camera_size(config, NULL, height, width, error));
    for (size_t i = 0, seen = 0; i < count && !cogmap_config_get(config, "camera.size"); i++) {
        if (!parts[i] || !parts[i]->frames)
            continue;
        if (seen++ && (parts[i]->height != *height || parts[i]->width != *width))
            return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                           "one data set's frames are %zu x %zu and another's %zu x %zu; set "
                           "camera.size to choose",
                           *height, *width, parts[i]->height, parts[i]->width);
        *height = parts[i]->height;
        *width = parts[i]->width;
    }
    return COGMAP_OK;
}

cogmap_status cogmap_dataset_concatenate(cogmap_context *context, const cogmap_config *config,
                                         const cogmap_dataset *const *parts, size_t count,
                                         cogmap_dataset **dataset, cogmap_error *error)
{
    CM_REQUIRE(context, error);
    CM_REQUIRE(parts, error);
    CM_REQUIRE(dataset, error);
    if (!count)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "there are no data sets to concatenate");
    for (size_t i = 0; i < count; i++)
        CM_REQUIRE(parts[i], error);
    size_t height, width;
    CM_TRY(cm_joint_frame_size(config, parts, count, &height, &width, error));
    return cm_dataset_join(context, parts, count, height, width, dataset, error);
}
