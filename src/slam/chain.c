#include "slam/chain.h"

#include "analysis/statistics.h"

// Deviations. Shifts are in strides.
#define IMAGE_SHIFT 0.05
#define IMAGE_TURN (0.2 * CM_DEGREE)
#define ODOMETRY_SHIFT 0.1 // these two where the image cannot measure them
#define ODOMETRY_TURN (2 * CM_DEGREE)
#define FINEST_SHIFT 0.01
#define FINEST_TURN (0.05 * CM_DEGREE)
#define LEAST_VEER (0.12 * CM_DEGREE) // in a stride
#define UNSEEN_SHIFT 0.4              // of a step that nothing measured, from the usual one
#define UNSEEN_TURN (15 * CM_DEGREE)

#define REVISIT_SPREAD 0.3    // how much faster a revisit's error grows with doubt than a step's
#define LEAST_IMAGE_STEP 0.03 // shorter ones say nothing of the unit
#define CLEAR_FIT 0.7         // of a good one
#define OUTLIER 3.5           // deviations

enum {
    FEWEST_KEYFRAMES = 3,
    FEWEST_TO_COMPARE = 16,
    SHIFT = 0,
    TURN
};

/** One step between keyframes, by its two witnesses. */
typedef struct {
    cm_image_motion image;
    cm_step odometry;
    double frames;
    bool is_clear; // the image moved, and aligned well
} evidence;

/** Variances: the odometry's for each frame, and the image's for each step. */
typedef struct {
    double odometry, image;
} noise;

typedef struct {
    cm_chain *chain;
    evidence *steps; // by the keyframe that they arrive at
    float *sample;
    size_t sampled;
    cm_step usual;
    noise noises[2];
} linker;

static void note(linker *self, bool counts, double value)
{
    if (counts)
        self->sample[self->sampled++] = (float)value;
}

// Of the values noted since the last call.
static double quantile_or(linker *self, double share, double otherwise)
{
    const size_t count = self->sampled;
    self->sampled = 0;
    return count ? cm_quantile(self->sample, count, share) : otherwise;
}

static double length_of(cm_step step)
{
    return hypot(step.ahead, step.left);
}

static cm_step in_chain_unit(const cm_chain *chain, cm_step image)
{
    return (cm_step){image.ahead * chain->image_unit,
                     image.left * copysign(chain->image_unit, chain->image_turn),
                     image.turn * chain->image_turn};
}

double cm_chain_doubt(const cm_chain *chain, double fit)
{
    return 1 + pow(chain->good_fit / fmax(fit, 0.01), 3);
}

cm_edge cm_chain_edge(const cm_chain *chain, size_t from, size_t to, const cm_image_motion *motion)
{
    const double doubt = cm_chain_doubt(chain, motion->fit);
    const double spread = to - from > 1 ? 1 + REVISIT_SPREAD * doubt : 1;
    return (cm_edge){from, to, in_chain_unit(chain, motion->step),
                     cm_square(IMAGE_SHIFT * chain->stride * doubt * spread),
                     cm_square(IMAGE_TURN * doubt * sqrt(spread))};
}

static void gather_steps(linker *self, const cogmap_dataset *dataset,
                         const cm_tracked_frame *frames, bool uses_odometry)
{
    cm_chain *chain = self->chain;
    for (size_t episode = 0; episode < dataset->episode_count; episode++) {
        const cm_range span = cm_dataset_episode(dataset, episode);
        const cm_step none = {uses_odometry ? 0 : NAN, 0, 0};
        cm_step odometry = none;
        chain->keyframes[chain->count++] = (cm_keyframe){.frame = span.begin, .episode = episode};
        for (size_t i = span.begin + 1; i < span.end; i++) {
            odometry = chain->offsets[i] = cm_step_compose(odometry, cm_dataset_step(dataset, i));
            if (!frames[i].is_keyframe)
                continue;
            self->steps[chain->count] =
                (evidence){frames[i].motion, odometry,
                           (double)(i - chain->keyframes[chain->count - 1].frame), false};
            chain->keyframes[chain->count++] =
                (cm_keyframe){i, episode, true, .has_odometry = cm_step_is_known(odometry)};
            chain->has_unit |= cm_step_is_known(odometry);
            odometry = none;
        }
    }
}

static cogmap_status judge_images(linker *self, cogmap_error *error)
{
    cm_chain *chain = self->chain;
    const evidence *end = self->steps + chain->count;
    size_t changes = 0, matches = 0;
    for (const evidence *step = self->steps; step < end; step++) {
        changes += step->image.shift > 0;
        matches += step->image.shift > 0 && step->image.fit > CM_CHANCE_FIT;
        note(self, step->image.shift > 0, step->image.fit);
    }
    chain->good_fit = fmax(quantile_or(self, 0.75, 0), CM_CHANCE_FIT / CLEAR_FIT);
    for (evidence *step = self->steps; step < end; step++)
        step->is_clear = step->image.shift > 0 && step->image.fit > CLEAR_FIT * chain->good_fit;
    if (changes < FEWEST_KEYFRAMES)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the frames are constant, or nearly so: the view moves on %zu times, and a "
                       "map needs a camera that moves",
                       changes);
    if (matches == 0 && !chain->has_unit)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "no frame resembles the one before it, so they show no motion: they are "
                       "blank, out of order or too far apart; give odometry, or more frames");
    return COGMAP_OK;
}

static void find_unit(linker *self)
{
    cm_chain *chain = self->chain;
    const evidence *end = self->steps + chain->count;
    for (const evidence *step = self->steps; step < end; step++)
        note(self, step->is_clear, length_of(step->image.step));
    const double image_stride = fmax(quantile_or(self, 0.5, 0.4), LEAST_IMAGE_STEP);
    for (const evidence *step = self->steps; step < end; step++)
        note(self, step->image.shift > 0 && length_of(step->odometry) > 0,
             length_of(step->odometry));
    chain->stride = quantile_or(self, 0.5, 1);
    for (const evidence *step = self->steps; step < end; step++)
        note(self,
             step->is_clear && cm_step_is_known(step->odometry) &&
                 length_of(step->image.step) > LEAST_IMAGE_STEP,
             length_of(step->odometry) / length_of(step->image.step));
    chain->image_unit = quantile_or(self, 0.5, chain->stride / image_stride);

    // Few turns are too noisy to overrule the field of view. A mirrored camera's ratio is negative.
    for (const evidence *step = self->steps; step < end; step++)
        note(self,
             step->is_clear && cm_step_is_known(step->odometry) &&
                 fabs(step->image.step.turn) > 4 * CM_DEGREE,
             step->odometry.turn / step->image.step.turn);
    const double trust = (double)self->sampled / (double)(self->sampled + FEWEST_TO_COMPARE);
    const double ratio = quantile_or(self, 0.5, 1);
    chain->image_turn =
        copysign(pow(CM_CLAMP(fabs(ratio), 0.5, 2), trust), trust > 0.3 ? ratio : 1);

    for (const evidence *step = self->steps; step < end; step++)
        note(self, step->is_clear, step->image.step.ahead);
    self->usual.ahead = quantile_or(self, 0.5, image_stride);
    for (const evidence *step = self->steps; step < end; step++)
        note(self, step->is_clear, step->image.step.left);
    self->usual.left = quantile_or(self, 0.5, 0);
    self->usual = in_chain_unit(chain, self->usual);
}

static double part_of(cm_step step, int part)
{
    return part == TURN ? step.turn : step.ahead;
}

// NaN unless both witnesses are to be believed.
static double disagreement(const linker *self, const evidence *step, int part)
{
    const cm_step image = in_chain_unit(self->chain, step->image.step);
    return step->is_clear ? part_of(step->odometry, part) - part_of(image, part) : NAN;
}

// Unequal wheels make odometry veer steadily. It is taken out only where it is far more than the
// image's own bias could be.
static void straighten_odometry(linker *self)
{
    evidence *end = self->steps + self->chain->count;
    for (const evidence *step = self->steps; step < end; step++)
        note(self,
             isfinite(disagreement(self, step, TURN)) &&
                 step->odometry.ahead > self->chain->stride / 2,
             disagreement(self, step, TURN) / step->odometry.ahead);
    const size_t count = self->sampled;
    if (count < FEWEST_TO_COMPARE) {
        self->sampled = 0;
        return;
    }
    const double low = cm_quantile(self->sample, count, 0.25),
                 high = cm_quantile(self->sample, count, 0.75);
    const double veer = quantile_or(self, 0.5, 0),
                 doubt = OUTLIER * (high - low) / sqrt((double)count);
    if (fabs(veer) > fmax(doubt, LEAST_VEER / self->chain->stride))
        for (evidence *step = self->steps; step < end; step++)
            step->odometry.turn -= veer * step->odometry.ahead;
}

// The two errors are independent, so the odometry's variance is its covariance with the
// disagreement. Differences of successive steps take out most of the true motion, which only adds
// noise to that estimate. What is in doubt is charged to the image.
static noise compare_witnesses(linker *self, int part, noise otherwise)
{
    const evidence *end = self->steps + self->chain->count;
    for (const evidence *step = self->steps; step < end; step++)
        note(self, isfinite(disagreement(self, step, part)), fabs(disagreement(self, step, part)));
    const double limit = OUTLIER * quantile_or(self, 0.68, 0);
    cm_moments changes = {0};
    double total = 0, frames = 0;
    for (const evidence *step = self->steps + 1; step < end; step++) {
        const double now = disagreement(self, step, part),
                     last = disagreement(self, step - 1, part);
        if (fabs(now) <= limit && fabs(last) <= limit) {
            cm_moments_add(&changes,
                           part_of(step->odometry, part) - part_of(step[-1].odometry, part),
                           now - last);
            total += now * now, frames += step->frames;
        }
    }
    if (changes.count < FEWEST_TO_COMPARE)
        return otherwise;
    total /= changes.count;
    const double doubt = 2 * sqrt(changes.xx * changes.yy / changes.count);
    const double odometry = CM_CLAMP((changes.xy - doubt) / (2 * changes.count), 0, 0.95 * total);
    return (noise){odometry * changes.count / frames, total - odometry};
}

// The share of a second measurement that is taken, which lowers the first's variance.
static double blend(double *variance, double other_variance)
{
    const double share = *variance > 0 ? *variance / (*variance + other_variance) : 0;
    *variance *= 1 - share;
    return share;
}

// The image's lengths are left out, as their errors run on for many steps.
static cm_edge by_odometry(const linker *self, size_t keyframe)
{
    const cm_chain *chain = self->chain;
    const evidence *step = &self->steps[keyframe];
    cm_edge edge = {keyframe - 1, keyframe, step->odometry,
                    self->noises[SHIFT].odometry * step->frames,
                    self->noises[TURN].odometry * step->frames};
    const double doubt =
        cm_chain_doubt(chain, step->image.fit) / cm_chain_doubt(chain, chain->good_fit);
    const double image_variance = self->noises[TURN].image * cm_square(doubt);
    const double gap = cm_wrap_angle(step->image.step.turn * chain->image_turn - edge.step.turn);
    if (fabs(gap) < OUTLIER * sqrt(edge.turn_variance + image_variance))
        edge.step.turn += gap * blend(&edge.turn_variance, image_variance);
    return edge;
}

// Where the frames do not align, the camera most likely went on as usual.
static cm_edge by_image(const linker *self, size_t keyframe)
{
    const cm_image_motion *motion = &self->steps[keyframe].image;
    cm_edge image = cm_chain_edge(self->chain, keyframe - 1, keyframe, motion);
    cm_edge edge = {keyframe - 1, keyframe, self->usual,
                    cm_square(UNSEEN_SHIFT * self->chain->stride), cm_square(UNSEEN_TURN)};
    if (motion->fit < CM_CHANCE_FIT) { // chance favours large turns, which leave little overlap
        image.turn_variance += cm_square(image.step.turn / 2);
        self->chain->unmeasured += motion->shift > 0;
    }
    const double share = blend(&edge.shift_variance, image.shift_variance);
    edge.step.ahead += share * (image.step.ahead - edge.step.ahead);
    edge.step.left += share * (image.step.left - edge.step.left);
    edge.step.turn = image.step.turn * blend(&edge.turn_variance, image.turn_variance);
    return edge;
}

cogmap_status cm_link_keyframes(const cogmap_dataset *dataset, const cm_tracked_frame *frames,
                                bool uses_odometry, cm_arena *arena, cm_chain *chain,
                                cogmap_error *error)
{
    CM_SCRATCH(scratch);
    *chain = (cm_chain){.keyframes = CM_NEW(arena, cm_keyframe, dataset->count),
                        .offsets = CM_NEW(arena, cm_step, dataset->count)};
    linker self = {.chain = chain,
                   .steps = CM_NEW(scratch, evidence, dataset->count),
                   .sample = CM_NEW(scratch, float, dataset->count)};
    CM_TRY(cm_arena_check(arena, error));
    CM_TRY(cm_arena_check(scratch, error));
    gather_steps(&self, dataset, frames, uses_odometry);
    CM_TRY(judge_images(&self, error));
    find_unit(&self);
    straighten_odometry(&self);
    self.noises[SHIFT] = compare_witnesses(
        &self, SHIFT, (noise){cm_square(ODOMETRY_SHIFT * chain->stride), INFINITY});
    self.noises[TURN] = compare_witnesses(&self, TURN, (noise){cm_square(ODOMETRY_TURN), INFINITY});

    for (size_t i = 0; i < dataset->count; i++)
        if (!cm_step_is_known(chain->offsets[i]))
            chain->offsets[i] = in_chain_unit(chain, frames[i].motion.step);
    for (cm_keyframe *at = chain->keyframes; at < chain->keyframes + chain->count; at++)
        if (at->follows) {
            at->arrival =
                (at->has_odometry ? by_odometry : by_image)(&self, (size_t)(at - chain->keyframes));
            at->arrival.shift_variance += cm_square(FINEST_SHIFT * chain->stride);
            at->arrival.turn_variance += cm_square(FINEST_TURN);
            at->reckoned = cm_pose_compose(at[-1].reckoned, at->arrival.step);
        }
    return COGMAP_OK;
}
