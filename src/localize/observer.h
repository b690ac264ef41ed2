// A map's network at work on one camera's frames.
#pragma once

#include "localize/map.h"

typedef struct {
    const cogmap_map *map;
    cm_pass pass;
    uint8_t *rgb;
    float *picture, *last_picture; // standardised; the last is blank before the first frame
    float *probabilities, *scratch;
    cm_node *likely_places;
} cm_observer;

/** What one frame says, whatever came before it; and how far it is from the frame before. */
typedef struct {
    cm_modes candidates;
    double novelty;       // the probability that the view is not on the map
    double usual_novelty; // that of the map's own frames of the candidates
    cm_change change;
} cm_observation;

cogmap_status cm_observer_open(cm_observer *observer, const cogmap_map *map, cm_arena *arena,
                               cogmap_error *error);

/** Forget the last frame. */
void cm_observer_reset(cm_observer *observer);

/** Real time. */
cm_observation cm_observe(cm_observer *observer, cm_frame frame);
