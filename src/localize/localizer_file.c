#include "localize/localizer.h"

#define LARGEST_DOUBLE 1e60 // far beyond any real state, and safe to multiply
#define LARGEST_FLOAT 1e18
#define ADAPTATION_SIZE (sizeof(struct cm_adaptation) / sizeof(double))
#define RECENT_SIZE (sizeof(struct cm_recent) / sizeof(double))

static cogmap_status start_file(const cogmap_localizer *self, cm_section *file, cogmap_error *error)
{
    CM_TRY(cm_container_create("localizer", file, error));
    const cm_belief *belief = self->belief;
    cm_put_options(*file, &cm_localize_options, &self->params);
    cm_put_integer(*file, "map", cm_map_fingerprint(self->map));
    cm_put_integer(*file, "steps", (int64_t)self->steps);
    cm_put_tensor(*file, "seed", &self->seed, COGMAP_INT64, CM_SHAPE(1));
    cm_put_tensor(*file, "random", &self->random.state, COGMAP_INT64, CM_SHAPE(1));
    cm_put_tensor(*file, "recent", &self->recent, COGMAP_FLOAT64, CM_SHAPE(RECENT_SIZE));
    cm_put_tensor(*file, "picture", self->last.picture, COGMAP_FLOAT32,
                  CM_SHAPE(cm_value_size(self->map->frames)));
    cm_put_tensor(*file, "belief.summary", belief->doubles, COGMAP_FLOAT64,
                  CM_SHAPE(belief->double_count));
    cm_put_tensor(*file, "belief.detail", belief->floats, COGMAP_FLOAT32,
                  CM_SHAPE(belief->float_count));
    cm_put_tensor(*file, "time", &self->time, COGMAP_INT64, CM_SHAPE(1));
    cm_put_tensor(*file, "adaptation", &self->adaptation, COGMAP_FLOAT64,
                  CM_SHAPE(ADAPTATION_SIZE));
    cm_put_tensor(*file, "route", self->route_filter.state, COGMAP_FLOAT32,
                  CM_SHAPE(self->route_filter.state_size));
    cm_put_tensor(*file, "pyramid", self->last.pyramid, COGMAP_UINT8, CM_SHAPE(sizeof(cm_pyramid)));
    return COGMAP_OK;
}

cogmap_status cogmap_localizer_save(const cogmap_localizer *localizer, const char *path,
                                    cogmap_error *error)
{
    CM_REQUIRE(localizer, error);
    CM_REQUIRE(path, error);
    cm_section file;
    CM_TRY(start_file(localizer, &file, error));
    return cm_container_save(file, NULL, path, error);
}

cogmap_status cogmap_localizer_save_bytes(const cogmap_localizer *localizer, cogmap_result **bytes,
                                          cogmap_error *error)
{
    CM_REQUIRE(localizer, error);
    CM_REQUIRE(bytes, error);
    cm_section file;
    CM_TRY(start_file(localizer, &file, error));
    return cm_container_save_bytes(file, bytes, error);
}

// What version 0.1 did not save. A state of that version goes on from a reset of these.
static cogmap_status get_adaptation(cm_section file, cogmap_localizer *self, cogmap_error *error)
{
    CM_TRY(cm_copy_tensor(file, "time", &self->time, COGMAP_INT64, CM_SHAPE(1), error));
    CM_TRY(cm_get_bounded(file, "adaptation", &self->adaptation, COGMAP_FLOAT64,
                          CM_SHAPE(ADAPTATION_SIZE), LARGEST_FLOAT, error));
    CM_TRY(cm_get_bounded(file, "route", self->route_filter.state, COGMAP_FLOAT32,
                          CM_SHAPE(self->route_filter.state_size), LARGEST_FLOAT, error));
    return cm_copy_tensor(file, "pyramid", self->last.pyramid, COGMAP_UINT8,
                          CM_SHAPE(sizeof(cm_pyramid)), error);
}

static cogmap_status read_and_close(const cogmap_map *map, cm_section file,
                                    cogmap_localizer **localizer, cogmap_error *error)
{
    CM_OWNED cm_container *container = file.container;
    CM_OWNED cogmap_localizer *self = NULL;
    cm_localize_params params;
    int64_t fingerprint;
    uint64_t seed;
    CM_TRY(cm_get_options(file, &cm_localize_options, &params, error));
    CM_TRY(cm_get_integer(file, "map", 0, UINT32_MAX, &fingerprint, error));
    CM_TRY(cm_copy_tensor(file, "seed", &seed, COGMAP_INT64, CM_SHAPE(1), error));
    if (fingerprint != cm_map_fingerprint(map))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "%s: this state was saved with another map; load that map first",
                       cm_container_name(file));
    CM_TRY(cm_localizer_create(map, &params, seed, &self, error));

    const cm_belief *belief = self->belief;
    int64_t steps;
    CM_TRY(cm_get_integer(file, "steps", 0, INT64_MAX / 2, &steps, error));
    CM_TRY(cm_copy_tensor(file, "random", &self->random.state, COGMAP_INT64, CM_SHAPE(1), error));
    CM_TRY(cm_get_bounded(file, "recent", &self->recent, COGMAP_FLOAT64, CM_SHAPE(RECENT_SIZE), 1,
                          error));
    CM_TRY(cm_get_bounded(file, "picture", self->last.picture, COGMAP_FLOAT32,
                          CM_SHAPE(cm_value_size(self->map->frames)), LARGEST_FLOAT, error));
    CM_TRY(cm_get_bounded(file, "belief.summary", belief->doubles, COGMAP_FLOAT64,
                          CM_SHAPE(belief->double_count), LARGEST_DOUBLE, error));
    CM_TRY(cm_get_bounded(file, "belief.detail", belief->floats, COGMAP_FLOAT32,
                          CM_SHAPE(belief->float_count), LARGEST_FLOAT, error));
    if (cm_find_tensor(file, "adaptation"))
        CM_TRY(get_adaptation(file, self, error));
    self->steps = (size_t)steps;
    self->present = cm_localizer_recall(self, 0);
    *localizer = cm_retain(self);
    return COGMAP_OK;
}

cogmap_status cogmap_localizer_load(const cogmap_map *map, const char *path,
                                    cogmap_localizer **localizer, cogmap_error *error)
{
    CM_REQUIRE(map, error);
    CM_REQUIRE(path, error);
    CM_REQUIRE(localizer, error);
    cm_section file;
    CM_TRY(cm_container_open(NULL, path, "localizer", &file, error));
    return read_and_close(map, file, localizer, error);
}

cogmap_status cogmap_localizer_load_bytes(const cogmap_map *map, const void *bytes, size_t size,
                                          cogmap_localizer **localizer, cogmap_error *error)
{
    CM_REQUIRE(map, error);
    CM_REQUIRE(bytes, error);
    CM_REQUIRE(localizer, error);
    cm_section file;
    CM_TRY(cm_container_open_bytes(bytes, size, "localizer", &file, error));
    return read_and_close(map, file, localizer, error);
}
