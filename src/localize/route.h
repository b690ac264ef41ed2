// The path of a map's recordings, and the keyframes along it that frames are matched against.
#pragma once

#include "localize/edges.h"
#include "localize/lattice.h"

enum {
    CM_KEYFRAME_BLOCK = 64
};

/** A map that version 0.1 saved has an empty one. */
typedef struct {
    void *storage;           // the object that holds the arrays
    int64_t recorded_frames; // with a pose or not
    size_t frame_count;
    const cm_pose *poses;   // in the caller's unit, as is the next length
    const int64_t *numbers; // of those frames in the recordings

    double view_distance;     // over which the view changes
    double keyframe_progress; // the mean, from one to the next
    size_t keyframe_count;
    const int64_t *keyframes; // rising indices of `poses`
    size_t height, width;
    const uint8_t *pictures; // RGB, for the map to grow from

    size_t dimensions;       // of a code; padded
    const float *usual;      // the mean edges
    const float *projection; // from a descriptor to a code
    const float *codes;      // of length 1, in blocks of dimensions x CM_KEYFRAME_BLOCK
} cm_route;

/** The length of a code. A large route has shorter ones, so that a match stays quick. */
static inline size_t cm_code_dimensions(size_t keyframes)
{
    return keyframes > 4096 ? CM_DESCRIPTOR_SIZE / 4 : CM_DESCRIPTOR_SIZE / 2;
}

/** The keyframes, in whole blocks. */
static inline size_t cm_route_room(const cm_route *route)
{
    return cm_round_up(route->keyframe_count, CM_KEYFRAME_BLOCK);
}

static inline size_t cm_code_index(const cm_route *route, size_t keyframe, size_t dimension)
{
    const size_t within = keyframe % CM_KEYFRAME_BLOCK;
    return (keyframe - within) * route->dimensions + dimension * CM_KEYFRAME_BLOCK + within;
}

static inline cm_pose cm_keyframe_pose(const cm_route *route, const cm_lattice *lattice,
                                       size_t keyframe)
{
    return cm_to_local(lattice, route->poses[route->keyframes[keyframe]]);
}

/** How many times over a step changes the view. */
double cm_progress_of(cm_step step, double view_distance);

/** A frame's codes, one for each of 2 `reach` + 1 shifts. Real time, as are the next two. */
void cm_encode_edges(const cm_route *route, cm_isa isa, const float *edges, size_t reach,
                     float *codes);

/** For each keyframe, with room for cm_route_room of them. */
typedef struct {
    float *scores; // the best cosine, in deviations above that of the average keyframe
    float *shifts; // columns to the right by which the frame was moved to get it
} cm_matches;

void cm_match_keyframes(const cm_route *route, cm_isa isa, cm_frame frame, cm_matches matches);

/**
 * The number in the recordings of the frame nearest a local pose, or -1 for an empty route. Where
 * the route passes more than once, the keyframes' probabilities choose.
 */
int64_t cm_nearest_frame(const cm_route *route, const cm_lattice *lattice, cm_pose pose,
                         const float *probabilities);
