#include "localize/eye.h"

#include <string.h>

#include "ddc/resampling.h"

#define FAINTEST_PLACE 1e-3F
#define SIGHTING_REACH 1.75

cogmap_status cm_eye_open(cm_eye *eye, const cogmap_map *map, cm_arena *arena, cogmap_error *error)
{
    const size_t size = cm_value_size(map->frames);
    *eye = (cm_eye){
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
    CM_TRY(cm_pass_plan(&eye->pass, arena, error));
    eye->picture = cm_pass_data(&eye->pass, map->frames);
    return COGMAP_OK;
}

void cm_eye_reset(cm_eye *eye)
{
    memset(eye->last_picture, 0, cm_value_size(eye->map->frames) * sizeof *eye->last_picture);
}

static cm_glimpse sight_places(cm_eye *eye)
{
    const cogmap_map *map = eye->map;
    cm_pass_forward(&eye->pass, 0, map->graph.layer_count);
    float *logits = cm_pass_data(&eye->pass, map->logits);
    for (size_t i = map->logits->channels; i < map->logits->stride; i++)
        logits[i] = -INFINITY;
    cm_dispatch(eye->pass.isa, cm_normalize_weights)(logits, map->logits->stride,
                                                     eye->probabilities);

    cm_glimpse glimpse = {.strangeness = eye->probabilities[map->places.count]};
    size_t count = 0;
    for (size_t i = 0; i < map->places.count; i++) {
        if (eye->probabilities[i] > FAINTEST_PLACE) {
            glimpse.usual_strangeness += eye->probabilities[i] * map->places.nodes[i].weight;
            eye->likely_places[count] = map->places.nodes[i];
            eye->likely_places[count++].weight = eye->probabilities[i];
        }
    }
    glimpse.sightings = cm_modes_of_code(&map->lattice, eye->likely_places, count, SIGHTING_REACH);
    return glimpse;
}

cm_glimpse cm_eye_look(cm_eye *eye, cm_frame frame)
{
    const cm_value *shape = eye->map->frames;
    const size_t size = cm_value_size(shape);
    cm_standardize_frame(eye->pass.isa, &eye->map->site.colours, frame, shape, eye->rgb,
                         eye->picture);
    const cm_change change =
        cm_measure_change(eye->pass.isa, shape, eye->last_picture, eye->picture, eye->scratch);
    memcpy(eye->last_picture, eye->picture, size * sizeof *eye->picture);
    cm_glimpse glimpse = sight_places(eye);
    glimpse.change = change;
    return glimpse;
}
