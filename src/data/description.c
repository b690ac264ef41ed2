// What `cogmap info` says of a data set, or of any saved file.
#include <cogmap/files.h>

#include "data/dataset.h"

static void describe_poses(const cogmap_dataset *self, cogmap_result *result)
{
    double low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY}, length = 0;
    size_t posed = 0;
    for (size_t episode = 0; self->poses && episode < self->episode_count; episode++) {
        const cm_range frames = cm_dataset_episode(self, episode);
        const double *last = NULL;
        for (size_t i = frames.begin; i < frames.end; i++) {
            const double *pose = &self->poses[3 * i];
            if (isnan(pose[0]) || isnan(pose[1]))
                continue;
            for (size_t axis = 0; axis < 2; axis++) {
                low[axis] = fmin(low[axis], pose[axis]);
                high[axis] = fmax(high[axis], pose[axis]);
            }
            length += last ? hypot(pose[0] - last[0], pose[1] - last[1]) : 0;
            last = pose;
            posed++;
        }
    }
    cm_result_integer(result, "posed_frames", (int64_t)posed);
    if (!posed)
        return;
    cm_result_real(result, "path_length", length);
    cm_result_real(result, "x_min", low[0]);
    cm_result_real(result, "x_max", high[0]);
    cm_result_real(result, "y_min", low[1]);
    cm_result_real(result, "y_max", high[1]);
}

static double duration(const cogmap_dataset *self)
{
    long double nanoseconds = 0; // exact, and safe from overflow
    for (size_t episode = 0; episode < self->episode_count; episode++) {
        const cm_range frames = cm_dataset_episode(self, episode);
        nanoseconds += (long double)self->times[frames.end - 1] - self->times[frames.begin];
    }
    return (double)nanoseconds / 1e9;
}

cogmap_status cogmap_dataset_describe(const cogmap_dataset *dataset, cogmap_result **description,
                                      cogmap_error *error)
{
    CM_REQUIRE(dataset, error);
    CM_REQUIRE(description, error);
    cogmap_result *result;
    CM_TRY(cm_result_create(&result, error));
    cm_result_integer(result, "frames", (int64_t)dataset->count);
    cm_result_integer(result, "episodes", (int64_t)dataset->episode_count);
    cm_result_integer(result, "frame_height", (int64_t)dataset->height);
    cm_result_integer(result, "frame_width", (int64_t)dataset->width);
    cm_result_real(result, "duration", duration(dataset));
    describe_poses(dataset, result);
    cm_result_integer(result, "needs_poses", cm_dataset_needs_poses(dataset));
    cm_result_integer(result, "has_odometry", dataset->odometry != NULL);
    cm_result_integer(result, "has_compass", dataset->compass != NULL);
    cm_result_integer(result, "odometry_is_derived", dataset->odometry_is_derived);
    cm_result_integer(result, "compass_is_derived", dataset->compass_is_derived);
    cm_result_integer(result, "poses_are_estimated", dataset->poses_are_estimated);
    int64_t unknown_steps = 0;
    for (size_t i = 0; dataset->odometry && i < dataset->count; i++)
        unknown_steps += !cm_step_is_known(cm_dataset_step(dataset, i));
    cm_result_integer(result, "unknown_steps", unknown_steps);
    if (cm_geodetic_is_known(dataset->origin)) {
        cm_result_real(result, "origin_latitude", dataset->origin.latitude);
        cm_result_real(result, "origin_longitude", dataset->origin.longitude);
    }
    cm_result_integer(result, "unmatched_frames", (int64_t)dataset->unmatched_frames);
    cm_result_integer(result, "unmatched_poses", (int64_t)dataset->unmatched_poses);
    cm_result_merge(result, "", dataset->notes);
    return cm_result_finish(result, COGMAP_OK, description, error);
}

cogmap_status cogmap_file_describe(cogmap_context *context, const char *path,
                                   cogmap_result **description, cogmap_error *error)
{
    CM_REQUIRE(context, error);
    CM_REQUIRE(path, error);
    CM_REQUIRE(description, error);
    cm_section file;
    CM_TRY(cm_container_open(context, path, NULL, &file, error));
    CM_OWNED const void *container = file.container;
    CM_OWNED cogmap_result *result = NULL, *facts = NULL;
    CM_OWNED cogmap_dataset *dataset = NULL;
    CM_TRY(cm_result_create(&result, error));
    const bool is_dataset = strcmp(cm_find_text(file, "kind"), "dataset") == 0;
    cm_container_describe(file, is_dataset ? "options." : "", result);
    if (is_dataset) {
        CM_TRY(cm_dataset_read(file, &dataset, error));
        CM_TRY(cogmap_dataset_describe(dataset, &facts, error));
        cm_result_merge(result, "", facts);
    }
    return cm_result_finish(cm_retain(result), COGMAP_OK, description, error);
}
