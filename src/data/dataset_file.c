// Saving and loading data sets.
#include "data/camera.h"
#include "data/dataset.h"

cogmap_status cogmap_dataset_save(const cogmap_dataset *dataset, const char *path,
                                  cogmap_error *error)
{
    CM_REQUIRE(dataset, error);
    CM_REQUIRE(path, error);
    CM_OWNED cogmap_result *arrays = NULL;
    cm_section file;
    CM_TRY(cogmap_dataset_arrays(dataset, &arrays, error));
    CM_TRY(cm_container_create("dataset", &file, error));
    for (const cm_entry *array = arrays->entries; array < arrays->entries + arrays->count; array++)
        cm_put_tensor(file, array->name, array->data, array->type, array->rank, array->shape);
    for (size_t i = 0; i < dataset->notes->count; i++)
        cm_put_text(cm_within(file, "notes"), dataset->notes->entries[i].name,
                    dataset->notes->entries[i].data);
    const cm_camera_params camera = cm_camera_of(dataset->height, dataset->width);
    cm_put_options(file, &cm_camera_options, &camera);
    cm_put_integer(file, "odometry_is_derived", dataset->odometry_is_derived);
    cm_put_integer(file, "compass_is_derived", dataset->compass_is_derived);
    cm_put_integer(file, "poses_are_estimated", dataset->poses_are_estimated);
    if (cm_geodetic_is_known(dataset->origin)) {
        cm_put_real(file, "origin_latitude", dataset->origin.latitude);
        cm_put_real(file, "origin_longitude", dataset->origin.longitude);
    }
    cm_put_integer(file, "unmatched_frames", (int64_t)dataset->unmatched_frames);
    cm_put_integer(file, "unmatched_poses", (int64_t)dataset->unmatched_poses);
    return cm_container_save(file, NULL, path, error);
}

static cogmap_status get_if_present(cm_section file, const char *name, double **data, size_t rank,
                                    const size_t *shape, cogmap_error *error)
{
    return cm_find_tensor(file, name)
               ? cm_get_tensor(file, name, data, COGMAP_FLOAT64, rank, shape, error)
               : COGMAP_OK;
}

// Release 0.1.0 saved no flag for this. A simulated compass, which has notes, is a sensor.
static bool compass_is_yaw(const cogmap_dataset *self)
{
    bool is_yaw = self->compass && self->poses && !self->notes->count;
    for (size_t i = 0; is_yaw && i < self->count; i++)
        is_yaw = !cm_pose_is_known(cm_dataset_pose(self, i)) ||
                 cm_dataset_pose(self, i).yaw == self->compass[i];
    return is_yaw;
}

static cogmap_status get_provenance(cm_section file, cogmap_dataset *self, cogmap_error *error)
{
    int64_t compass = compass_is_yaw(self), poses = 0;
    if (cm_find_text(file, "compass_is_derived")) {
        CM_TRY(cm_get_integer(file, "compass_is_derived", 0, 1, &compass, error));
        CM_TRY(cm_get_integer(file, "poses_are_estimated", 0, 1, &poses, error));
    }
    self->compass_is_derived = compass;
    self->poses_are_estimated = poses;
    if (!cm_find_text(file, "origin_latitude"))
        return COGMAP_OK;
    CM_TRY(cm_get_real(file, "origin_latitude", &self->origin.latitude, error));
    return cm_get_real(file, "origin_longitude", &self->origin.longitude, error);
}

static cogmap_status get_contents(cm_section file, cogmap_dataset *self, cogmap_error *error)
{
    const size_t count = self->count;
    CM_TRY(cm_get_tensor(file, "frames", &self->frames, COGMAP_UINT8,
                         CM_SHAPE(count, self->height, self->width, 3), error));
    CM_TRY(cm_get_tensor(file, "times", &self->times, COGMAP_INT64, CM_SHAPE(count), error));
    CM_TRY(cm_get_tensor(file, "episode_starts", &self->episode_starts, COGMAP_INT64,
                         CM_SHAPE(self->episode_count), error));
    CM_TRY(get_if_present(file, "poses", &self->poses, CM_SHAPE(count, 3), error));
    CM_TRY(get_if_present(file, "odometry", &self->odometry, CM_SHAPE(count, 3), error));
    CM_TRY(get_if_present(file, "compass", &self->compass, CM_SHAPE(count), error));

    int64_t derived, frames, poses;
    CM_TRY(cm_get_integer(file, "odometry_is_derived", 0, 1, &derived, error));
    CM_TRY(cm_get_integer(file, "unmatched_frames", 0, INT64_MAX, &frames, error));
    CM_TRY(cm_get_integer(file, "unmatched_poses", 0, INT64_MAX, &poses, error));
    self->odometry_is_derived = derived;
    self->unmatched_frames = (size_t)frames;
    self->unmatched_poses = (size_t)poses;
    cm_get_texts(cm_within(file, "notes"), "", self->notes);
    return get_provenance(file, self, error);
}

cogmap_status cm_dataset_read(cm_section file, cogmap_dataset **dataset, cogmap_error *error)
{
    const cm_entry *frames = cm_find_tensor(file, "frames");
    const cm_entry *starts = cm_find_tensor(file, "episode_starts");
    if (!frames || !starts)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: lacks frames or episode_starts",
                       cm_container_name(file));
    const cm_dataset_layout layout = {.count = frames->shape[0],
                                      .height = frames->shape[1],
                                      .width = frames->shape[2],
                                      .episode_count = starts->count};
    cogmap_dataset *self;
    cogmap_status status = cm_dataset_create_bare(&layout, &self, error);
    if (status == COGMAP_OK) {
        self->storage = cm_retain(file.container);
        status = cm_dataset_finish(self, get_contents(file, self, error), dataset, error);
    }
    // What would be a caller's mistake in arrays is here the file's.
    return status == COGMAP_ERROR_ARGUMENT
               ? cm_error_at(error, COGMAP_ERROR_FORMAT, "%s", cm_container_name(file))
               : status;
}

cogmap_status cogmap_dataset_load(cogmap_context *context, const char *path,
                                  cogmap_dataset **dataset, cogmap_error *error)
{
    CM_REQUIRE(context, error);
    CM_REQUIRE(path, error);
    CM_REQUIRE(dataset, error);
    cm_section file;
    CM_TRY(cm_container_open(context, path, "dataset", &file, error));
    const cogmap_status status = cm_dataset_read(file, dataset, error);
    cm_release(file.container);
    return status;
}
