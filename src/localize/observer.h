// What one frame says on a map, whatever came before it.
#pragma once

#include "localize/map.h"

/** What is kept of a frame, to compare the next one with. */
typedef struct {
    float *picture; // the network's input
    cm_pyramid *pyramid;
} cm_appearance;

typedef struct {
    cm_modes candidates;  // the network's
    double novelty;       // the probability that the view is not on the map
    double usual_novelty; // that of the map's own frames of the candidates
    cm_matches matches;
    cm_appearance appearance;
} cm_observation;

/** The scratch memory of a map's network. */
typedef struct {
    const cogmap_map *map;
    cm_pass pass;
    uint8_t *rgb;
    float *probabilities;
    cm_node *likely_places;
} cm_observer;

/** Both are blank. Check the arena afterwards. */
cm_appearance cm_appearance_create(const cogmap_map *map, cm_arena *arena);
cm_observation cm_observation_create(const cogmap_map *map, cm_arena *arena);

cogmap_status cm_observer_open(cm_observer *observer, const cogmap_map *map, cm_arena *arena,
                               cogmap_error *error);

/** `rgb` is scratch, with room for one of the network's pictures. Real time, as are the rest. */
void cm_take_appearance(const cogmap_map *map, cm_frame frame, uint8_t *rgb,
                        cm_appearance appearance);

/** Only the network's part. It leaves the places' probabilities in the observer. */
void cm_observe_places(cm_observer *observer, cm_frame frame, cm_observation *observation);

void cm_observe(cm_observer *observer, cm_frame frame, cm_observation *observation);
