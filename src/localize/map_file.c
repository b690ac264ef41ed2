#include <string.h>

#include "localize/map.h"
#include "localize/route_file.h"
#include "model/weights_file.h"

#define DOUBLES_IN(thing) (sizeof(thing) / sizeof(double))

void cm_put_map(cm_section file, const cogmap_map *map)
{
    const cm_site *site = &map->site;
    cm_put_options(file, &cm_map_options, &map->params);
    cm_put_integer(file, "posed_frames", site->posed_frames);
    cm_put_integer(file, "held_out_frames", site->held_out_frames);
    cm_put_integer(file, "poses_are_estimated", site->poses_are_estimated);
    cm_put_integer(file, "normalizes_light", site->normalizes_light);
    cm_put_real(file, "interval", site->interval);
    cm_put_real(file, "spacing", site->spacing);
    cm_put_real(file, "coarseness", site->coarseness);
    cm_put_real(file, "focal_length", site->focal_length);
    cm_put_tensor(file, "origin", site->origin, COGMAP_FLOAT64, CM_SHAPE(2));
    if (cm_geodetic_is_known(site->geodetic_origin))
        cm_put_tensor(file, "geodetic_origin", &site->geodetic_origin, COGMAP_FLOAT64, CM_SHAPE(2));
    cm_put_tensor(file, "motion", &site->motion_model, COGMAP_FLOAT64,
                  CM_SHAPE(DOUBLES_IN(cm_motion_model)));
    cm_put_tensor(file, "calibrations", site->calibrations, COGMAP_FLOAT64,
                  CM_SHAPE(2, DOUBLES_IN(cm_error_scale)));
    cm_put_tensor(file, "nodes", map->places.nodes, COGMAP_FLOAT32, CM_SHAPE(map->places.count, 4));
    cm_put_colours(file, &site->colours);
    cm_put_weights(file, &map->graph, map->packed->weights);
    cm_put_route(cm_within(file, "route"), &map->route);
}

cogmap_status cogmap_map_save(const cogmap_map *map, const char *path, cogmap_error *error)
{
    CM_REQUIRE(map, error);
    CM_REQUIRE(path, error);
    cm_section file;
    CM_TRY(cm_container_create("map", &file, error));
    cm_put_map(file, map);
    return cm_container_save(file, NULL, path, error);
}

cogmap_status cogmap_map_save_bytes(const cogmap_map *map, cogmap_result **bytes,
                                    cogmap_error *error)
{
    CM_REQUIRE(map, error);
    CM_REQUIRE(bytes, error);
    cm_section file;
    CM_TRY(cm_container_create("map", &file, error));
    cm_put_map(file, map);
    return cm_container_save_bytes(file, bytes, error);
}

cogmap_status cm_check_bounded(cm_section file, const char *name, double bound, cogmap_error *error)
{
    const cm_entry *tensor = cm_find_tensor(file, name);
    for (size_t i = 0; i < tensor->count; i++)
        if (!(fabs(cm_entry_value(tensor, i)) <= bound))
            return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: %s holds a value that cannot be used",
                           cm_container_name(file), name);
    return COGMAP_OK;
}

cogmap_status cm_get_bounded(cm_section file, const char *name, void *destination, cogmap_type type,
                             size_t rank, const size_t *shape, double bound, cogmap_error *error)
{
    CM_TRY(cm_copy_tensor(file, name, destination, type, rank, shape, error));
    return cm_check_bounded(file, name, bound, error);
}

// Version 0.1 read steps from flow alone, in local units, and stated covariances as they were.
static cogmap_status migrate_site(cm_section file, cm_site *site, cogmap_error *error)
{
    struct {
        cm_step_statistics steps;
        double usual_change, flow_limit, weights[CM_FLOW_SIZE][3];
        cm_step_statistics errors;
    } old;
    CM_TRY(cm_get_bounded(file, "gait", &old, COGMAP_FLOAT64, CM_SHAPE(DOUBLES_IN(old)),
                          CM_FARTHEST, error));
    cm_motion_model model = {.steps = old.steps, .usual_change = old.usual_change};
    cm_step_regression *flow = &model.regressions[CM_FLOW_AND_ALIGNMENT];
    *flow = (cm_step_regression){.is_fitted = old.flow_limit > 0, .errors = old.errors};
    memcpy(flow->weights + CM_ALIGNMENT_CUES, old.weights, sizeof old.weights);
    site->motion_model = cm_motion_model_in(model, 1 / (site->spacing * site->coarseness));
    site->calibrations[0] = site->calibrations[1] = (cm_error_scale){1, 1, 0};
    return COGMAP_OK;
}

static cogmap_status get_site(cm_section file, cm_site *site, cogmap_error *error)
{
    CM_TRY(cm_get_integer(file, "posed_frames", 1, INT64_MAX / 2, &site->posed_frames, error));
    CM_TRY(cm_get_real(file, "spacing", &site->spacing, error));
    CM_TRY(cm_get_real(file, "coarseness", &site->coarseness, error));
    CM_TRY(cm_get_real(file, "focal_length", &site->focal_length, error));
    if (!isnormal(site->spacing) || site->spacing < 0 || !isfinite(site->focal_length) ||
        !(site->coarseness >= 1 && site->coarseness <= CM_FARTHEST))
        return CM_FAIL(error, COGMAP_ERROR_FORMAT,
                       "%s: spacing, coarseness or focal_length cannot be used",
                       cm_container_name(file));
    CM_TRY(cm_get_bounded(file, "origin", site->origin, COGMAP_FLOAT64, CM_SHAPE(2),
                          CM_LARGEST_COORDINATE, error));
    CM_TRY(cm_get_colours(file, &site->colours, error));
    if (cm_find_tensor(file, "gait"))
        return migrate_site(file, site, error);

    CM_TRY(cm_get_real(file, "interval", &site->interval, error));
    CM_TRY(
        cm_get_integer(file, "held_out_frames", 0, INT64_MAX / 2, &site->held_out_frames, error));
    CM_TRY(cm_get_integer(file, "poses_are_estimated", 0, 1, &site->poses_are_estimated, error));
    CM_TRY(cm_get_integer(file, "normalizes_light", 0, 1, &site->normalizes_light, error));
    if (cm_find_tensor(file, "geodetic_origin"))
        CM_TRY(cm_get_bounded(file, "geodetic_origin", &site->geodetic_origin, COGMAP_FLOAT64,
                              CM_SHAPE(2), 360, error));
    CM_TRY(cm_get_bounded(file, "motion", &site->motion_model, COGMAP_FLOAT64,
                          CM_SHAPE(DOUBLES_IN(cm_motion_model)), CM_LARGEST_COORDINATE, error));
    return cm_get_bounded(file, "calibrations", site->calibrations, COGMAP_FLOAT64,
                          CM_SHAPE(2, DOUBLES_IN(cm_error_scale)), CM_FARTHEST, error);
}

cogmap_status cm_get_map(cogmap_context *context, cm_section file, cogmap_map **map,
                         cogmap_error *error)
{
    CM_SCRATCH(scratch);
    CM_OWNED cogmap_map *self = NULL;
    cm_map_params params = {0};
    cm_site site = {.geodetic_origin = CM_NO_ORIGIN};
    cm_route route;
    CM_TRY(cm_get_options(file, &cm_map_options, &params, error));
    if (!cm_find_text(file, "options.map.stem"))
        params.stem = CM_RESNET_STEM; // the only one of version 0.1
    CM_TRY(get_site(file, &site, error));
    CM_TRY(cm_get_route(cm_within(file, "route"), &route, error));
    const cm_entry *stored = cm_find_tensor(file, "nodes");
    const size_t count = stored ? CM_CLAMP(stored->count / 4, 1, (size_t)params.places) : 1;
    cm_node *nodes = CM_NEW(scratch, cm_node, count);
    CM_TRY(cm_arena_check(scratch, error));
    CM_TRY(cm_get_bounded(file, "nodes", nodes, COGMAP_FLOAT32, CM_SHAPE(count, 4), 1e12, error));
    const cogmap_status status =
        cm_map_build(context, &params, &site, &route, nodes, count, &self, error);
    CM_TRY(cm_error_at(error, status == COGMAP_ERROR_OPTION ? COGMAP_ERROR_FORMAT : status, "%s",
                       cm_container_name(file)));
    if (self->places.count != count)
        return CM_FAIL(error, COGMAP_ERROR_FORMAT, "%s: nodes holds a place twice",
                       cm_container_name(file));
    float *weights = CM_NEW(scratch, float, self->graph.weight_count);
    CM_TRY(cm_arena_check(scratch, error));
    CM_TRY(cm_get_weights(file, &self->graph, weights, error));
    CM_TRY(cm_pack(&self->graph, context, weights, &self->packed, error));
    *map = cm_retain(self);
    return COGMAP_OK;
}

cogmap_status cogmap_map_load(cogmap_context *context, const char *path, cogmap_map **map,
                              cogmap_error *error)
{
    CM_REQUIRE(context, error);
    CM_REQUIRE(path, error);
    CM_REQUIRE(map, error);
    cm_section file;
    CM_TRY(cm_container_open(NULL, path, "map", &file, error));
    CM_OWNED cm_container *container = file.container;
    return cm_get_map(context, file, map, error);
}

cogmap_status cogmap_map_load_bytes(cogmap_context *context, const void *bytes, size_t size,
                                    cogmap_map **map, cogmap_error *error)
{
    CM_REQUIRE(context, error);
    CM_REQUIRE(bytes, error);
    CM_REQUIRE(map, error);
    cm_section file;
    CM_TRY(cm_container_open_bytes(bytes, size, "map", &file, error));
    CM_OWNED cm_container *container = file.container;
    return cm_get_map(context, file, map, error);
}
