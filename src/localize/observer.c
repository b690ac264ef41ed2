#include "localize/observer.h"

#include <string.h>

#include "ddc/resampling.h"

#define FAINTEST_PLACE 1e-3F
#define CANDIDATE_REACH 1.75

cogmap_status cm_observer_open(cm_observer *observer, const cogmap_map *map, cm_arena *arena,
                               cogmap_error *error)
{
    const size_t size = cm_value_size(map->frames);
    *observer = (cm_observer){
        .map = map,
        .pass = {.graph = &map->graph,
                 .isa = map->context->isa,
                 .capacity = 1,
                 .packed = map->packed,
                 .frames = 1},
        .rgb = CM_NEW(arena, uint8_t, size),
        .last_picture = CM_NEW(arena, float, size),
        .probabilities = CM_NEW(arena, float, map->logits->stride),
        .scratch = CM_NEW(arena, float, size / 3),
        .likely_places = CM_NEW(arena, cm_node, map->places.count),
    };
    CM_TRY(cm_pass_plan(&observer->pass, arena, error));
    observer->picture = cm_pass_data(&observer->pass, map->frames);
    return COGMAP_OK;
}

void cm_observer_reset(cm_observer *observer)
{
    memset(observer->last_picture, 0,
           cm_value_size(observer->map->frames) * sizeof *observer->last_picture);
}

static cm_observation find_candidates(cm_observer *observer)
{
    const cogmap_map *map = observer->map;
    cm_pass_forward(&observer->pass, 0, map->graph.layer_count);
    float *logits = cm_pass_data(&observer->pass, map->logits);
    for (size_t i = map->logits->channels; i < map->logits->stride; i++)
        logits[i] = -INFINITY;
    cm_dispatch(observer->pass.isa, cm_normalize_weights)(logits, map->logits->stride,
                                                          observer->probabilities);

    cm_observation observation = {.novelty = observer->probabilities[map->places.count]};
    size_t count = 0;
    for (size_t i = 0; i < map->places.count; i++) {
        if (observer->probabilities[i] > FAINTEST_PLACE) {
            observation.usual_novelty += observer->probabilities[i] * map->places.nodes[i].weight;
            observer->likely_places[count] = map->places.nodes[i];
            observer->likely_places[count++].weight = observer->probabilities[i];
        }
    }
    observation.candidates =
        cm_modes_of_code(&map->lattice, observer->likely_places, count, CANDIDATE_REACH);
    return observation;
}

cm_observation cm_observe(cm_observer *observer, cm_frame frame)
{
    const cm_value *shape = observer->map->frames;
    const size_t size = cm_value_size(shape);
    cm_standardize_frame(observer->pass.isa, &observer->map->site.colours, frame, shape,
                         observer->rgb, observer->picture);
    const cm_change change = cm_measure_change(observer->pass.isa, shape, observer->last_picture,
                                               observer->picture, observer->scratch);
    memcpy(observer->last_picture, observer->picture, size * sizeof *observer->picture);
    cm_observation observation = find_candidates(observer);
    observation.change = change;
    return observation;
}
