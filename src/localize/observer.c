#include "localize/observer.h"

#include <string.h>

#include "ddc/resampling.h"
#include "localize/picture.h"

#define FAINTEST_PLACE 1e-3F

cm_appearance cm_appearance_create(const cogmap_map *map, cm_arena *arena)
{
    return (cm_appearance){CM_NEW(arena, float, cm_value_size(map->frames)),
                           CM_NEW(arena, cm_pyramid, 1)};
}

cm_observation cm_observation_create(const cogmap_map *map, cm_arena *arena)
{
    const size_t room = cm_route_room(&map->route);
    return (cm_observation){.matches = {CM_NEW(arena, float, room), CM_NEW(arena, float, room)},
                            .appearance = cm_appearance_create(map, arena)};
}

cogmap_status cm_observer_open(cm_observer *observer, const cogmap_map *map, cm_arena *arena,
                               cogmap_error *error)
{
    *observer = (cm_observer){
        .map = map,
        .pass = {.graph = &map->graph,
                 .isa = map->context->isa,
                 .capacity = 1,
                 .packed = map->packed,
                 .frames = 1},
        .rgb = CM_NEW(arena, uint8_t, cm_value_size(map->frames)),
        .probabilities = CM_NEW(arena, float, map->logits->stride),
        .likely_places = CM_NEW(arena, cm_node, map->places.count),
    };
    return cm_pass_plan(&observer->pass, arena, error);
}

static void prepare_picture(const cogmap_map *map, cm_frame frame, uint8_t *rgb, float *picture)
{
    const cm_isa isa = map->context->isa;
    cm_standardize_frame(isa, &map->site.colours, frame, map->frames, rgb, picture);
    if (map->site.normalizes_light)
        cm_dispatch(isa, cm_normalize_picture)(picture, cm_value_size(map->frames));
}

static void build_pyramid(const cogmap_map *map, cm_frame frame, cm_pyramid *pyramid)
{
    if (map->site.focal_length != 0)
        cm_dispatch(map->context->isa, cm_build_pyramid)(&frame, pyramid);
}

void cm_take_appearance(const cogmap_map *map, cm_frame frame, uint8_t *rgb,
                        cm_appearance appearance)
{
    prepare_picture(map, frame, rgb, appearance.picture);
    build_pyramid(map, frame, appearance.pyramid);
}

void cm_observe_places(cm_observer *observer, cm_frame frame, cm_observation *observation)
{
    const cogmap_map *map = observer->map;
    float *picture = observation->appearance.picture;
    prepare_picture(map, frame, observer->rgb, picture);
    memcpy(cm_pass_data(&observer->pass, map->frames), picture,
           cm_value_size(map->frames) * sizeof *picture);
    cm_pass_forward(&observer->pass, 0, map->graph.layer_count);
    float *logits = cm_pass_data(&observer->pass, map->logits);
    for (size_t i = map->logits->channels; i < map->logits->stride; i++)
        logits[i] = -INFINITY;
    cm_dispatch(observer->pass.isa, cm_normalize_weights)(logits, map->logits->stride,
                                                          observer->probabilities);

    observation->novelty = observer->probabilities[map->places.count];
    observation->usual_novelty = 0;
    size_t count = 0;
    for (size_t i = 0; i < map->places.count; i++) {
        if (observer->probabilities[i] > FAINTEST_PLACE) {
            observation->usual_novelty += observer->probabilities[i] * map->places.nodes[i].weight;
            observer->likely_places[count] = map->places.nodes[i];
            observer->likely_places[count++].weight = observer->probabilities[i];
        }
    }
    observation->candidates =
        cm_modes_of_code(&map->lattice, observer->likely_places, count, CM_CANDIDATE_REACH);
}

void cm_observe(cm_observer *observer, cm_frame frame, cm_observation *observation)
{
    const cogmap_map *map = observer->map;
    cm_observe_places(observer, frame, observation);
    if (map->route.keyframe_count)
        cm_match_keyframes(&map->route, map->context->isa, frame, observation->matches);
    build_pyramid(map, frame, observation->appearance.pyramid);
}
