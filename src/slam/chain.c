#include "slam/chain.h"

#include "slam/visual_odometry.h"

#define FINEST_SHIFT 0.01 // deviations; this in strides
#define FINEST_TURN (0.05 * CM_DEGREE)

#define REVISIT_SPREAD 0.3 // how much faster a revisit's error grows with doubt than a step's
#define JITTER 0.02        // a shift of the picture that noise can explain

typedef struct {
    cm_chain *chain;
    cm_measured_step *steps; // by the keyframe that they arrive at
} linker;

cm_edge cm_chain_edge(const cm_chain *chain, size_t from, size_t to, const cm_image_motion *motion)
{
    const double doubt = cm_sensors_doubt(&chain->sensors, motion->fit);
    const double spread = 1 + REVISIT_SPREAD * doubt;
    return (cm_edge){from, to, cm_sensors_convert(&chain->sensors, motion->step),
                     cm_square(CM_IMAGE_SHIFT * chain->sensors.stride * doubt * spread),
                     cm_square(CM_IMAGE_TURN * doubt * sqrt(spread))};
}

static bool shows_motion(const cm_image_motion *motion)
{
    return motion->shift > (motion->fit > CM_CHANCE_FIT ? JITTER : 0);
}

// A column of zeros is a placeholder, or a sensor that was never connected.
static bool odometry_moves(const cogmap_dataset *dataset, cm_range frames)
{
    for (size_t i = frames.begin + 1; i < frames.end; i++) {
        const cm_step step = cm_dataset_step(dataset, i);
        if (fabs(step.ahead) + fabs(step.left) + fabs(step.turn) > 0)
            return true;
    }
    return false;
}

static void gather_steps(linker *self, const cogmap_dataset *dataset,
                         const cm_tracked_frame *frames, bool uses_odometry)
{
    cm_chain *chain = self->chain;
    for (size_t episode = 0; episode < dataset->episode_count; episode++) {
        const cm_range span = cm_dataset_episode(dataset, episode);
        const cm_step none = {uses_odometry && odometry_moves(dataset, span) ? 0 : NAN, 0, 0};
        cm_step odometry = none;
        self->steps[chain->count].odometry = (cm_step){NAN, NAN, NAN};
        chain->keyframes[chain->count++] = (cm_keyframe){.frame = span.begin, .episode = episode};
        for (size_t i = span.begin + 1; i < span.end; i++) {
            odometry = chain->offsets[i] = cm_step_compose(odometry, cm_dataset_step(dataset, i));
            if (!frames[i].is_keyframe)
                continue;
            self->steps[chain->count] = (cm_measured_step){
                frames[i].motion, odometry, (double)(i - chain->keyframes[chain->count - 1].frame),
                .has_moved = shows_motion(&frames[i].motion)};
            chain->keyframes[chain->count++] =
                (cm_keyframe){i, episode, true, .has_odometry = cm_step_is_known(odometry)};
            odometry = none;
        }
    }
}

// Odometry over some frames, with the image's turn fused in. The image's lengths are left out, as
// their errors run on for many steps.
static cm_edge fuse(const cm_chain *chain, cm_step odometry, const cm_image_motion *image,
                    double frames)
{
    const cm_sensors *sensors = &chain->sensors;
    cm_edge edge = {
        .step = odometry, sensors->shift.odometry * frames, sensors->turn.odometry * frames};
    const double doubt =
        cm_sensors_doubt(sensors, image->fit) / cm_sensors_doubt(sensors, sensors->good_fit);
    const double image_variance = sensors->turn.image * cm_square(doubt);
    const double gap = cm_wrap_angle(image->step.turn * sensors->image_turn - odometry.turn);
    if (fabs(gap) < CM_OUTLIER * sqrt(edge.turn_variance + image_variance)) {
        const double gain = edge.turn_variance / (edge.turn_variance + image_variance);
        edge.step.turn += gain * gap;
        edge.turn_variance *= 1 - gain;
    }
    return edge;
}

static cm_edge by_odometry(const linker *self, size_t keyframe)
{
    const cm_measured_step *step = &self->steps[keyframe];
    cm_edge edge = fuse(self->chain, step->odometry, &step->image, step->frames);
    edge.from = keyframe - 1, edge.to = keyframe;
    return edge;
}

static void fuse_offsets(const cm_chain *chain, const cm_tracked_frame *frames, size_t keyframe,
                         size_t next)
{
    for (size_t i = keyframe + 1; i <= next; i++)
        chain->offsets[i] =
            cm_step_is_known(chain->offsets[i])
                ? fuse(chain, chain->offsets[i], &frames[i].motion, (double)(i - keyframe)).step
                : cm_sensors_convert(&chain->sensors, frames[i].motion.step);
}

cogmap_status cm_link_keyframes(const cogmap_dataset *dataset, const cm_tracked_frame *frames,
                                bool uses_odometry, cm_arena *arena, cm_chain *chain,
                                cogmap_error *error)
{
    CM_SCRATCH(scratch);
    *chain = (cm_chain){.keyframes = CM_NEW(arena, cm_keyframe, dataset->count),
                        .offsets = CM_NEW(arena, cm_step, dataset->count)};
    linker self = {.chain = chain, .steps = CM_NEW(scratch, cm_measured_step, dataset->count)};
    CM_TRY(cm_arena_check(arena, error));
    CM_TRY(cm_arena_check(scratch, error));
    gather_steps(&self, dataset, frames, uses_odometry);
    CM_TRY(cm_compare_sensors(self.steps, chain->count, &chain->sensors, error));
    const cm_edge *by_image =
        cm_smooth_image_steps(&chain->sensors, self.steps, chain->count, scratch);
    CM_TRY(cm_arena_check(scratch, error));

    for (size_t k = 0; k < chain->count; k++) {
        cm_keyframe *at = &chain->keyframes[k];
        if (!at->follows)
            continue;
        fuse_offsets(chain, frames, at[-1].frame, at->frame);
        at->arrival = at->has_odometry ? by_odometry(&self, k) : by_image[k];
        at->arrival.shift_variance += cm_square(FINEST_SHIFT * chain->sensors.stride);
        at->arrival.turn_variance += cm_square(FINEST_TURN);
        at->reckoned = cm_pose_compose(at[-1].reckoned, at->arrival.step);
        chain->unmeasured +=
            !at->has_odometry && self.steps[k].has_moved && self.steps[k].image.fit < CM_CHANCE_FIT;
    }
    return COGMAP_OK;
}
