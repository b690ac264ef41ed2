#include "data/dataset.h"

#include "data/resize.h"

CM_DEFINE_HANDLE(dataset);

static void destroy(void *object)
{
    const cogmap_dataset *dataset = object;
    cm_release(dataset->notes);
    cm_release(dataset->storage);
}

cogmap_status cm_dataset_create_bare(const cm_dataset_layout *layout, cogmap_dataset **dataset,
                                     cogmap_error *error)
{
    if (!layout->count || !layout->episode_count || layout->episode_count > layout->count)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "a data set needs an episode, and a frame in each; this has %zu frames and "
                       "%zu episodes",
                       layout->count, layout->episode_count);
    const cm_frame frame = cm_rgb_frame((const uint8_t *)"", layout->height, layout->width);
    CM_TRY(cm_frame_check(&frame, error));
    cogmap_dataset *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->count = layout->count;
    self->height = layout->height;
    self->width = layout->width;
    self->episode_count = layout->episode_count;
    self->origin = CM_NO_ORIGIN;
    const cogmap_status status = cm_result_create(&self->notes, error);
    return CM_DELIVER(status, self, dataset);
}

cogmap_status cm_dataset_create(const cm_dataset_layout *layout, cogmap_dataset **dataset,
                                cogmap_error *error)
{
    CM_OWNED cogmap_dataset *self = NULL;
    CM_TRY(cm_dataset_create_bare(layout, &self, error));
    cm_arena *arena = &self->object.arena;
    const size_t count = self->count;
    cm_mapping *frames = cm_retain(layout->frames);
    if (!frames)
        CM_TRY(cm_scratch_create(cm_times(count, cm_dataset_frame_size(self)), &frames, error));
    self->storage = frames;
    self->frames = frames->data;
    self->poses = layout->has_poses ? CM_NEW(arena, double, 3 * count) : NULL;
    self->odometry = layout->has_odometry ? CM_NEW(arena, double, 3 * count) : NULL;
    self->compass = layout->has_compass ? CM_NEW(arena, double, count) : NULL;
    self->times = CM_NEW(arena, int64_t, count);
    self->episode_starts = CM_NEW(arena, int64_t, self->episode_count);
    CM_TRY(cm_arena_check(arena, error));
    for (size_t i = 0; i < count; i++)
        self->times[i] = (int64_t)i * CM_DEFAULT_FRAME_INTERVAL;
    *dataset = cm_retain(self);
    return COGMAP_OK;
}

static cogmap_status check_episodes(const cogmap_dataset *self, cogmap_error *error)
{
    const int64_t *starts = self->episode_starts;
    for (size_t i = 0; i < self->episode_count; i++)
        if ((i ? starts[i] <= starts[i - 1] : starts[i] != 0) || starts[i] >= (int64_t)self->count)
            return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                           "episode %zu starts at frame %lld; starts must rise from 0 and stay "
                           "below %zu",
                           i, (long long)starts[i], self->count);
    return COGMAP_OK;
}

static cogmap_status check_values(const char *name, const double *values, size_t count,
                                  size_t columns, bool allows_nan, cogmap_error *error)
{
    for (size_t i = 0; values && i < count * columns; i++)
        if (isinf(values[i]) || (isnan(values[i]) && !allows_nan))
            return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                           "the %s of frame %zu holds %g; it must be finite%s", name, i / columns,
                           values[i], allows_nan ? ", or NaN if it is not known" : "");
    return COGMAP_OK;
}

cogmap_status cm_dataset_check(const cogmap_dataset *dataset, cogmap_error *error)
{
    CM_TRY(cm_arena_check(&dataset->object.arena, error));
    CM_TRY(cm_arena_check(&dataset->notes->object.arena, error));
    CM_TRY(check_episodes(dataset, error));
    CM_TRY(check_values("pose", dataset->poses, dataset->count, 3, true, error));
    CM_TRY(check_values("odometry", dataset->odometry, dataset->count, 3, true, error));
    return check_values("compass", dataset->compass, dataset->count, 1, false, error);
}

cogmap_status cm_dataset_finish(cogmap_dataset *dataset, cogmap_status status,
                                cogmap_dataset **destination, cogmap_error *error)
{
    if (status == COGMAP_OK)
        status = cm_dataset_check(dataset, error);
    return CM_DELIVER(status, dataset, destination);
}

void cm_dataset_number_episodes(const cogmap_dataset *dataset, int64_t *episodes)
{
    for (size_t episode = 0; episode < dataset->episode_count; episode++) {
        const cm_range frames = cm_dataset_episode(dataset, episode);
        for (size_t i = frames.begin; i < frames.end; i++)
            episodes[i] = (int64_t)episode;
    }
}

// An episode that is too short to track, such as a lone photograph, is no reason to estimate.
bool cm_dataset_needs_poses(const cogmap_dataset *dataset)
{
    for (size_t episode = 0; episode < dataset->episode_count; episode++) {
        const cm_range frames = cm_dataset_episode(dataset, episode);
        size_t posed = 0;
        for (size_t i = frames.begin; i < frames.end; i++)
            posed += !isnan(cm_dataset_pose(dataset, i).x);
        const size_t count = frames.end - frames.begin;
        if (2 * posed < count && count >= CM_MIN(dataset->count, CM_FEWEST_TRACKED_FRAMES))
            return true;
    }
    return false;
}

size_t cogmap_dataset_count(const cogmap_dataset *dataset)
{
    return dataset ? dataset->count : 0;
}

cogmap_status cogmap_dataset_arrays(const cogmap_dataset *dataset, cogmap_result **arrays,
                                    cogmap_error *error)
{
    CM_REQUIRE(dataset, error);
    CM_REQUIRE(arrays, error);
    cogmap_result *result;
    CM_TRY(cm_result_create(&result, error));
    const size_t count = dataset->count;
    cm_result_view(result, dataset, "frames", dataset->frames, COGMAP_UINT8,
                   CM_SHAPE(count, dataset->height, dataset->width, 3));
    cm_result_view(result, dataset, "times", dataset->times, COGMAP_INT64, CM_SHAPE(count));
    cm_result_view(result, dataset, "episode_starts", dataset->episode_starts, COGMAP_INT64,
                   CM_SHAPE(dataset->episode_count));
    if (dataset->poses)
        cm_result_view(result, dataset, "poses", dataset->poses, COGMAP_FLOAT64,
                       CM_SHAPE(count, 3));
    if (dataset->odometry)
        cm_result_view(result, dataset, "odometry", dataset->odometry, COGMAP_FLOAT64,
                       CM_SHAPE(count, 3));
    if (dataset->compass)
        cm_result_view(result, dataset, "compass", dataset->compass, COGMAP_FLOAT64,
                       CM_SHAPE(count));
    return cm_result_finish(result, COGMAP_OK, arrays, error);
}
