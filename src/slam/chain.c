#include "slam/chain.h"

// Deviations. Shifts are in strides.
#define IMAGE_SHIFT 0.05
#define IMAGE_TURN (0.2 * CM_DEGREE)
#define FINEST_SHIFT 0.01
#define FINEST_TURN (0.05 * CM_DEGREE)
#define UNSEEN_SHIFT 0.4 // of a step that nothing measured, from the usual one
#define UNSEEN_TURN (15 * CM_DEGREE)

#define REVISIT_SPREAD 0.3 // how much faster a revisit's error grows with doubt than a step's
#define JITTER 0.02        // a shift of the picture that noise can explain

typedef struct {
    cm_chain *chain;
    cm_measured_step *steps; // by the keyframe that they arrive at
} linker;

double cm_chain_doubt(const cm_chain *chain, double fit)
{
    return 1 + pow(chain->sensors.good_fit / fmax(fit, 0.01), 3);
}

cm_edge cm_chain_edge(const cm_chain *chain, size_t from, size_t to, const cm_image_motion *motion)
{
    const double doubt = cm_chain_doubt(chain, motion->fit);
    const double spread = to - from > 1 ? 1 + REVISIT_SPREAD * doubt : 1;
    return (cm_edge){from, to, cm_sensors_convert(&chain->sensors, motion->step),
                     cm_square(IMAGE_SHIFT * chain->sensors.stride * doubt * spread),
                     cm_square(IMAGE_TURN * doubt * sqrt(spread))};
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

// The share of a second measurement that is taken, which lowers the first's variance.
static double blend(double *variance, double other_variance)
{
    const double share = *variance > 0 ? *variance / (*variance + other_variance) : 0;
    *variance *= 1 - share;
    return share;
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
        cm_chain_doubt(chain, image->fit) / cm_chain_doubt(chain, sensors->good_fit);
    const double image_variance = sensors->turn.image * cm_square(doubt);
    const double gap = cm_wrap_angle(image->step.turn * sensors->image_turn - odometry.turn);
    if (fabs(gap) < CM_OUTLIER * sqrt(edge.turn_variance + image_variance))
        edge.step.turn += gap * blend(&edge.turn_variance, image_variance);
    return edge;
}

static cm_edge by_odometry(const linker *self, size_t keyframe)
{
    const cm_measured_step *step = &self->steps[keyframe];
    cm_edge edge = fuse(self->chain, step->odometry, &step->image, step->frames);
    edge.from = keyframe - 1, edge.to = keyframe;
    return edge;
}

// Where the frames do not align, the camera most likely went on as usual.
static cm_edge by_image(const linker *self, size_t keyframe)
{
    const cm_image_motion *motion = &self->steps[keyframe].image;
    const bool has_moved = self->steps[keyframe].has_moved;
    cm_edge image = cm_chain_edge(self->chain, keyframe - 1, keyframe, motion);
    cm_edge edge = {keyframe - 1, keyframe, has_moved ? self->chain->sensors.usual : (cm_step){0},
                    cm_square(UNSEEN_SHIFT * self->chain->sensors.stride), cm_square(UNSEEN_TURN)};
    if (motion->fit < CM_CHANCE_FIT) { // chance favours large turns, which leave little overlap
        image.turn_variance += cm_square(image.step.turn / 2);
        self->chain->unmeasured += has_moved;
    }
    const double share = blend(&edge.shift_variance, image.shift_variance);
    edge.step.ahead += share * (image.step.ahead - edge.step.ahead);
    edge.step.left += share * (image.step.left - edge.step.left);
    edge.step.turn = image.step.turn * blend(&edge.turn_variance, image.turn_variance);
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

    for (cm_keyframe *at = chain->keyframes; at < chain->keyframes + chain->count; at++)
        if (at->follows) {
            fuse_offsets(chain, frames, at[-1].frame, at->frame);
            at->arrival =
                (at->has_odometry ? by_odometry : by_image)(&self, (size_t)(at - chain->keyframes));
            at->arrival.shift_variance += cm_square(FINEST_SHIFT * chain->sensors.stride);
            at->arrival.turn_variance += cm_square(FINEST_TURN);
            at->reckoned = cm_pose_compose(at[-1].reckoned, at->arrival.step);
        }
    return COGMAP_OK;
}
