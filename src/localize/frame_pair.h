// What two frames in a row show of the step between them: the cues that a map regresses its steps
// on. Alignment is precise while the ground stays in view, and flow also tells of higher speeds.
// All of it is real time.
#pragma once

#include "data/image_motion.h"
#include "localize/flow.h"

/** The statistics of a series of steps. */
typedef struct {
    cm_step mean;
    double deviation[3];
    double persistence[3]; // the correlation of one with the next
} cm_step_statistics;

enum {
    CM_ALIGNMENT_CUES = 6,
    CM_MOTION_CUES = CM_ALIGNMENT_CUES + CM_FLOW_SIZE
};

typedef struct {
    cm_change change;
    cm_image_motion alignment; // its fit is 0 if the lens is not known
} cm_frame_pair;

/**
 * Each has its own regression, and so its own errors. Flow fails where the picture changes much, as
 * in a quick turn. Alignment lasts longer, but errs more once the frames fit weakly.
 */
typedef enum {
    CM_FLOW_AND_ALIGNMENT,
    CM_CLEAR_ALIGNMENT,
    CM_WEAK_ALIGNMENT,
    CM_CUE_SETS
} cm_cue_set;

/**
 * Align two frames, for a camera that goes as far sideways as `steps` do, if those are given. The
 * focal length is signed as a site's, and so is the turn.
 */
cm_image_motion cm_align_pair(cm_isa isa, double focal_length, const cm_step_statistics *steps,
                              const cm_pyramid *before, const cm_pyramid *after);

/** The turn, if the frames fit too well for it to be wrong; or NaN. */
double cm_clear_turn(cm_image_motion alignment);

/** Returns how many there are: none if the pair does not have that set. */
size_t cm_list_cues(const cm_frame_pair *pair, cm_cue_set set, double cues[CM_MOTION_CUES]);
