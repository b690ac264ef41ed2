// Several data sets as one.
#include <string.h>

#include "data/camera.h"
#include "data/dataset.h"
#include "data/resize.h"

static void append_records(cogmap_dataset *self, const cogmap_dataset *part, size_t frame,
                           size_t episode)
{
    const size_t count = part->count;
    for (size_t i = 0; self->poses && i < 3 * count; i++)
        self->poses[3 * frame + i] = part->poses ? part->poses[i] : NAN;
    if (self->odometry)
        memcpy(self->odometry + 3 * frame, part->odometry, 3 * count * sizeof(double));
    if (self->compass)
        memcpy(self->compass + frame, part->compass, count * sizeof(double));
    memcpy(self->times + frame, part->times, count * sizeof(int64_t));
    for (size_t i = 0; i < part->episode_count; i++)
        self->episode_starts[episode + i] = (int64_t)frame + part->episode_starts[i];
    self->odometry_is_derived |= self->odometry && part->odometry_is_derived;
    self->unmatched_frames += part->unmatched_frames;
    self->unmatched_poses += part->unmatched_poses;
}

cogmap_status cm_dataset_join(cogmap_context *context, const cogmap_dataset *const *parts,
                              size_t count, size_t height, size_t width, cogmap_dataset **joined,
                              cogmap_error *error)
{
    if (count == 1 && parts[0]->height == height && parts[0]->width == width) {
        *joined = cm_retain(parts[0]);
        return COGMAP_OK;
    }
    cm_dataset_layout layout = {
        .height = height, .width = width, .has_odometry = true, .has_compass = true};
    for (size_t i = 0; i < count; i++) {
        layout.count += parts[i]->count;
        layout.episode_count += parts[i]->episode_count;
        layout.has_poses |= parts[i]->poses != NULL;
        layout.has_odometry &= parts[i]->odometry != NULL;
        layout.has_compass &= parts[i]->compass != NULL;
    }
    cogmap_dataset *self;
    CM_TRY(cm_dataset_create(&layout, &self, error));
    cogmap_status status = COGMAP_OK;
    for (size_t i = 0, frame = 0, episode = 0; i < count && status == COGMAP_OK; i++) {
        const cogmap_dataset *part = parts[i];
        const cm_frame first = cm_rgb_frame(part->frames, part->height, part->width);
        append_records(self, part, frame, episode);
        status = cm_resize_frames(context, &first, part->count, cm_dataset_frame(self, frame),
                                  height, width, error);
        frame += part->count;
        episode += part->episode_count;
    }
    return cm_dataset_finish(self, status, joined, error);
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
    for (size_t i = 0; i < count; i++) {
        CM_REQUIRE(parts[i], error);
        if ((parts[i]->height != parts[0]->height || parts[i]->width != parts[0]->width) &&
            !cogmap_config_get(config, "camera.size"))
            return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                           "one data set's frames are %zu x %zu and another's %zu x %zu; set "
                           "camera.size to choose",
                           parts[0]->height, parts[0]->width, parts[i]->height, parts[i]->width);
    }
    size_t height = parts[0]->height, width = parts[0]->width;
    CM_TRY(cm_camera_override(config, &height, &width, error));
    return cm_dataset_join(context, parts, count, height, width, dataset, error);
}
