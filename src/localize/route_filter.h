// Following a camera along a map's route: a hidden Markov model over keyframes and speeds, with one
// more state for being off it. It finds a route in frames that are too changed to place singly.
#pragma once

#include "localize/modes.h"
#include "localize/route.h"

/** All that it remembers lies in `state`, which is all 0 for a camera that is off the route. */
typedef struct {
    const cm_route *route;
    float *state;
    size_t state_size;

    float *probabilities; // of the keyframes; within the state, as are the next four
    float *usual_scores, *belief;
    float *usual_support; // a logarithm
    float *scale;         // which makes `belief` probabilities
    size_t stride;
    float *ratios, *spare;
    cm_node_set nodes;
} cm_route_filter;

typedef struct {
    cm_modes candidates;
    double support; // how far this frame alone bears them out, from 0 to 1
    cm_step step;   // what the route does where the camera likeliest is
} cm_route_estimate;

/** Check the arena afterwards. */
cm_route_filter cm_route_filter_create(const cm_route *route, cm_arena *arena);

/** `progress` is what the camera is thought to have made since the last frame. Real time. */
cm_route_estimate cm_follow_route(cm_route_filter *filter, const cogmap_map *map,
                                  cm_matches matches, double progress);
