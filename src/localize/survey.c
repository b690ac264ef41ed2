// From a recording to a map that is ready to learn, and from its weights to the finished map.
#include "localize/survey.h"

#include <string.h>

#define PLAIN_COLOURS ((cm_colours){.deviation = {1, 1, 1}})

enum {
    VIEWS_FOR_EACH_PLACE = 150,
    VIEWS_FOR_EACH_FRAME = 300
};

void cm_survey_release(cm_survey *survey)
{
    cm_release(survey->dataset);
    cm_release(survey->base);
    cm_release(survey->layout);
}

// The map's keyframes, as one episode before those of the data set.
static cogmap_status join_keyframes(cm_survey *survey, cogmap_context *context,
                                    const cogmap_dataset *dataset, cogmap_error *error)
{
    const cm_site *site = &survey->base->site;
    const cm_route *route = &survey->base->route;
    cm_posed_frames own;
    CM_SCRATCH(scratch);
    if (!route->keyframe_count)
        return CM_FAIL(error, COGMAP_ERROR_UNSUPPORTED,
                       "this map has no keyframes to grow from, as version 0.1 saved it; make it "
                       "again from all the recordings");
    if (site->poses_are_estimated || dataset->poses_are_estimated)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "estimated poses have a frame of reference of their own, so they cannot be "
                       "joined with others; make the map again from all the recordings");
    if (cm_geodetic_is_known(site->geodetic_origin) != cm_geodetic_is_known(dataset->origin))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "only one of the map and the recording has latitude and longitude, so their "
                       "poses cannot be joined");
    CM_TRY(cm_find_posed_frames(dataset, scratch, &own, error));

    CM_OWNED cogmap_dataset *keyframes = NULL;
    CM_TRY(cm_dataset_create(&(cm_dataset_layout){route->keyframe_count, route->height,
                                                  route->width, 1, .has_poses = true},
                             &keyframes, error));
    keyframes->origin = site->geodetic_origin;
    memcpy(keyframes->frames, route->pictures,
           route->keyframe_count * cm_dataset_frame_size(keyframes));
    for (size_t k = 0; k < route->keyframe_count; k++)
        cm_pose_store(route->poses[route->keyframes[k]], keyframes->poses + 3 * k);
    return cm_dataset_join(context, (const cogmap_dataset *[]){keyframes, dataset}, 2,
                           route->height, route->width, &survey->dataset, error);
}

// Views are sampled, not averaged, so frames should be one to two times their size.
static cogmap_status fit_frames(cm_survey *survey, cogmap_context *context,
                                const cogmap_dataset *dataset, const cm_map_params *params,
                                cogmap_error *error)
{
    size_t height, width;
    CM_TRY(cm_map_frame_size(params, &height, &width, error));
    height = CM_CLAMP(dataset->height, height, CM_MAX(2 * height, CM_EDGE_HEIGHT));
    width = CM_CLAMP(dataset->width, width, CM_MAX(2 * width, CM_EDGE_WIDTH));
    return cm_dataset_join(context, &dataset, 1, height, width, &survey->dataset, error);
}

static cogmap_status settle_period(cm_posed_frames *posed, cm_list *period, cogmap_error *error)
{
    if (period->count == 0)
        *period = (cm_list){2, {cm_measure_period(posed, 0), cm_measure_period(posed, 1)}};
    if (period->count != 2)
        return CM_FAIL(error, COGMAP_ERROR_OPTION, "map.period has %zu numbers; give [x, y]",
                       period->count);
    memcpy(posed->period, period->values, sizeof posed->period);
    return COGMAP_OK;
}

// Its spacing is that of the coarsest lattice: the site's longer side.
static cogmap_status start_site(const cm_survey *survey, const cm_map_params *params, cm_site *site,
                                cogmap_error *error)
{
    *site = survey->base
                ? survey->base->site
                : (cm_site){.focal_length = params->field_of_view > 0
                                                ? 1 / tan(params->field_of_view * CM_DEGREE / 2)
                                                : 0,
                            .colours = PLAIN_COLOURS,
                            .normalizes_light = true,
                            .poses_are_estimated = survey->dataset->poses_are_estimated,
                            .geodetic_origin = survey->dataset->origin};
    site->spacing = 0, site->coarseness = 1;
    for (size_t axis = 0; axis < 2; axis++)
        site->spacing =
            fmax(site->spacing, fmax(cm_measure_extent(&survey->posed, axis, &site->origin[axis]),
                                     survey->posed.period[axis]));
    double low;
    if (cm_measure_extent(&survey->posed, 0, &low) + cm_measure_extent(&survey->posed, 1, &low) <
        1 / CM_LARGEST_COORDINATE)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "every pose has the same position; a map needs a camera that moves");
    return COGMAP_OK;
}

cogmap_status cm_survey_site(cm_survey *survey, cogmap_context *context,
                             const cogmap_dataset *dataset, cm_map_params params,
                             const cogmap_config *config, bool is_settled, cm_arena *arena,
                             cogmap_error *error)
{
    cm_posed_frames *posed = &survey->posed;
    cm_site site;
    CM_TRY(survey->base ? join_keyframes(survey, context, dataset, error)
                        : fit_frames(survey, context, dataset, &params, error));
    CM_TRY(cm_find_posed_frames(survey->dataset, arena, posed, error));
    CM_TRY(settle_period(posed, &params.period, error));
    CM_TRY(start_site(survey, &params, &site, error));

    CM_OWNED cm_object *storage = cm_object_create(sizeof *storage, NULL);
    cm_route route = {.storage = storage};
    if (!storage)
        return CM_OUT_OF_MEMORY(error);
    CM_TRY(cm_lay_route(survey, context, &params, &route, arena, error));
    site.posed_frames = (int64_t)route.frame_count;
    if (!survey->base && site.focal_length == 0)
        CM_TRY(cm_measure_focal_length(context->isa, posed, &site.focal_length, error));

    if (!is_settled && !cogmap_config_get(config, "map.places"))
        CM_TRY(cm_count_places(survey, &params, &site, route.view_distance, &params.places, error));
    CM_SCRATCH(scratch);
    cm_node_set places = cm_node_set_create(scratch, (size_t)params.places);
    CM_TRY(cm_arena_check(scratch, error));
    CM_TRY(cm_lay_places(survey, context, &params, route.keyframe_count, &site, &places, error));
    if (!is_settled && !cogmap_config_get(config, "map.frames"))
        params.frames = CM_MIN(CM_MAX(params.frames, (int64_t)places.count * VIEWS_FOR_EACH_PLACE),
                               site.posed_frames * VIEWS_FOR_EACH_FRAME);
    CM_TRY(cm_map_build(context, &params, &site, &route, places.nodes, places.count,
                        &survey->layout, error));
    if (!survey->base)
        CM_TRY(cm_fit_motion_model(survey->layout, posed, error));

    survey->is_held_out = CM_NEW(arena, bool, posed->count);
    survey->draw_totals = CM_NEW(arena, double, posed->count);
    CM_TRY(cm_arena_check(arena, error));
    survey->layout->site.held_out_frames = (int64_t)cm_hold_out(survey, scratch);
    cm_weigh_frames(survey);
    return cm_arena_check(scratch, error);
}

static cogmap_status copy_map(const cogmap_map *from, const cm_site *site, const float *weights,
                              cogmap_map **map, cogmap_error *error)
{
    CM_TRY(cm_map_build(from->context, &from->params, site, &from->route, from->places.nodes,
                        from->places.count, map, error));
    return cm_pack(&(*map)->graph, from->context, weights, &(*map)->packed, error);
}

// How finely the network sees is known only once it has learned, and sets the map's unit.
cogmap_status cm_finish_map(const cm_survey *survey, const float *weights, cogmap_map **map,
                            cogmap_error *error)
{
    cm_site site = survey->layout->site;
    CM_OWNED cogmap_map *draft = NULL;
    CM_OWNED cogmap_map *finished = NULL;
    CM_TRY(copy_map(survey->layout, &site, weights, &draft, error));
    CM_TRY(cm_examine_map(draft, survey, &site.coarseness, error));
    CM_TRY(copy_map(draft, &site, weights, &finished, error));
    CM_TRY(cm_calibrate_covariance(survey, finished, error));
    *map = cm_retain(finished);
    return COGMAP_OK;
}
