// The keyframes, each tied to the one before by odometry and the image, weighed by their noise.
#pragma once

#include "slam/pose_graph.h"
#include "slam/sensors.h"

typedef struct {
    size_t frame, episode;
    bool follows; // another keyframe of its episode; if so, the rest of this describes the step
    bool has_odometry; // all the way
    cm_edge arrival;
    cm_pose reckoned; // from the episode's start
} cm_keyframe;

typedef struct {
    cm_keyframe *keyframes;
    size_t count;
    cm_step *offsets; // for each frame, from the keyframe before it
    cm_sensors sensors;
    size_t unmeasured; // steps with no odometry, whose frames did not align
} cm_chain;

/** The arrays are in the arena. Fails if the frames show no motion. */
cogmap_status cm_link_keyframes(const cogmap_dataset *dataset, const cm_tracked_frame *frames,
                                bool uses_odometry, cm_arena *arena, cm_chain *chain,
                                cogmap_error *error);

/** The alignment of a revisit, in the chain's unit. */
cm_edge cm_chain_edge(const cm_chain *chain, size_t from, size_t to, const cm_image_motion *motion);
