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
} cm_eye;

/** What one frame says, whatever came before it; and how far it is from the frame before. */
typedef struct {
    cm_modes sightings;
    double strangeness;       // the probability that the view is not on the map
    double usual_strangeness; // that of the map's own frames of the places sighted
    cm_change change;
} cm_glimpse;

cogmap_status cm_eye_open(cm_eye *eye, const cogmap_map *map, cm_arena *arena, cogmap_error *error);

/** Forget the last frame. */
void cm_eye_reset(cm_eye *eye);

/** Real time. */
cm_glimpse cm_eye_look(cm_eye *eye, cm_frame frame);
