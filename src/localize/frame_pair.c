#include "localize/frame_pair.h"

#define FLOW_LIMIT 0.9 // a change beyond which pictures have too little in common for flow
#define CHANCE_FIT 0.1 // that of two unrelated frames
#define CLEAR_FIT 0.25 // from which an alignment is seldom wrong

// In alignment's unit of length.
#define ALIGNED_STEP 0.5 // a usual one
#define LEAST_SIDEWAYS 0.02
#define MOST_SIDEWAYS 0.5

cm_image_motion cm_align_pair(cm_isa isa, double focal_length, const cm_step_statistics *steps,
                              const cm_pyramid *before, const cm_pyramid *after)
{
    const cm_step unknown = {NAN, NAN, NAN};
    if (focal_length == 0)
        return (cm_image_motion){0};
    cm_camera_model camera = {.focal_length = fabs(focal_length)};
    if (steps)
        camera.sideways = CM_CLAMP(ALIGNED_STEP * hypot(steps->mean.left, steps->deviation[1]) /
                                       hypot(steps->mean.ahead, steps->deviation[0]),
                                   LEAST_SIDEWAYS, MOST_SIDEWAYS);
    cm_image_motion motion = cm_dispatch(isa, cm_align_frames)(
        &camera, before, after, steps ? (cm_step){ALIGNED_STEP, 0, 0} : unknown);
    motion.step.turn *= copysign(1, focal_length);
    return motion;
}

double cm_clear_turn(cm_image_motion alignment)
{
    return alignment.fit > CLEAR_FIT ? alignment.step.turn : NAN;
}

// Alignment understates a long step, as near ground leaves the view, and then it fits less well. So
// its step is also given times the fit. All cues are about in pixels, so that one ridge suits them.
size_t cm_list_cues(const cm_frame_pair *pair, cm_cue_set set, double cues[CM_MOTION_CUES])
{
    const bool is_aligned = pair->alignment.fit > CHANCE_FIT;
    cm_step_store(is_aligned ? pair->alignment.step : (cm_step){0}, cues);
    for (size_t axis = 0; axis < 3; axis++) {
        cues[axis] *= CM_PYRAMID_SIDE / 2.;
        cues[3 + axis] = cues[axis] * pair->alignment.fit;
    }
    if (set != CM_FLOW_AND_ALIGNMENT) {
        const cm_cue_set own =
            pair->alignment.fit > CLEAR_FIT ? CM_CLEAR_ALIGNMENT : CM_WEAK_ALIGNMENT;
        return is_aligned && set == own ? CM_ALIGNMENT_CUES : 0;
    }
    for (size_t i = 0; i < CM_FLOW_SIZE; i++)
        cues[CM_ALIGNMENT_CUES + i] = pair->change.flow[i];
    return pair->change.amount < FLOW_LIMIT ? CM_MOTION_CUES : 0;
}
