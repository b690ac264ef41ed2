// Following a camera from frame to frame, and keeping the frames at which its view has moved on.
#pragma once

#include "data/dataset.h"
#include "data/image_motion.h"

/** Below this fit, two frames are taken to be unrelated. */
#define CM_CHANCE_FIT 0.14

typedef struct {
    cm_image_motion motion; // from the keyframe before this frame; none at an episode's first
    bool is_keyframe;       // as an episode's first and last frames are
} cm_tracked_frame;

void cm_pyramid_of(cm_isa isa, const cogmap_dataset *dataset, size_t frame, cm_pyramid *pyramid);

/** Runs of frames that can be tracked apart. Within an episode, each begins with the last's end. */
size_t cm_cut_into_runs(const cogmap_dataset *dataset, size_t length, cm_arena *arena,
                        cm_range **runs);

/** Fill `frames`, indexed as the data set, for all but a run's first. Stops at `most_keyframes`. */
void cm_track_run(cm_isa isa, const cogmap_dataset *dataset, const cm_camera_model *camera,
                  cm_range run, size_t most_keyframes, cm_tracked_frame *frames);
