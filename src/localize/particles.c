// A mixture particle filter: a swarm for each hypothesis, with a probability of its own. Swarms are
// resampled apart, so a faint rival keeps its particles until the evidence has decided.
#include <string.h>

#include "ddc/resampling.h"
#include "localize/pose_swarm.h"

#define FEWEST_EFFECTIVE 0.5 // the share of particles at which a swarm is resampled
#define FAINTEST_SWARM 1e-12
#define SAME_SWARM 1.0 // squared Mahalanobis distances, as is the next
#define EXPLAINED 9.0  // a candidate this near a swarm needs no other
#define BROAD_SWARM 3  // times a candidate's variance: too thinly spread to explain one

enum {
    SWARMS = COGMAP_MAX_HYPOTHESES,
    PARENTS = 3, // a record's arrays are the offsets, and then the parents
    RECORD_ARRAYS = 4,
    TRAIT_ARRAYS = 4, // errors and scales, which are inherited but not recorded
    LIVE_ARRAYS = 5   // those, and weights
};

// In the belief's doubles: one of these for each swarm, and then a `moment` for each record.
typedef struct {
    cm_mode mode; // its probability is 0 if the swarm is not in use
    double age;   // steps since it was scattered
} hypothesis;

typedef struct {
    cm_pose centres[SWARMS];
    cm_mode leader; // the past of swarms that are scattered later
} moment;

typedef struct {
    cm_belief belief;
    hypothesis *hypotheses;
    moment *moments;
    uint32_t *ancestors;
    float *spare; // two arrays
} particles;

static size_t swarm_floats(const cm_belief *belief)
{
    return (LIVE_ARRAYS + RECORD_ARRAYS * belief->records) * belief->size;
}

static cm_belief *create(const cogmap_map *map, size_t records, size_t size, cm_arena *arena)
{
    particles *self = CM_NEW(arena, particles, 1);
    if (!self)
        return NULL;
    cm_belief *belief = &self->belief;
    *belief = (cm_belief){&cm_particle_belief, map, records, .size = cm_padded(size)};
    belief->double_count =
        (SWARMS * sizeof(hypothesis) + records * sizeof(moment)) / sizeof(double);
    belief->float_count = SWARMS * swarm_floats(belief);
    belief->doubles = CM_NEW(arena, double, belief->double_count);
    belief->floats = CM_NEW(arena, float, belief->float_count);
    self->ancestors = CM_NEW(arena, uint32_t, belief->size + 1);
    self->spare = CM_NEW(arena, float, 2 * belief->size);
    self->hypotheses = (hypothesis *)belief->doubles;
    self->moments = belief->doubles ? (moment *)(self->hypotheses + SWARMS) : NULL;
    return belief;
}

static moment *moment_at(const particles *self, size_t step)
{
    return &self->moments[step % self->belief.records];
}

static cm_pose_swarm swarm_at(const particles *self, size_t index, size_t step)
{
    const size_t count = self->belief.size, record = step % self->belief.records;
    float *live = self->belief.floats + index * swarm_floats(&self->belief);
    return (cm_pose_swarm){count, .offsets = live + (LIVE_ARRAYS + RECORD_ARRAYS * record) * count,
                           .errors = live, .scales = live + 3 * count,
                           .weights = live + TRAIT_ARRAYS * count};
}

static bool is_alive(const hypothesis *h)
{
    return h->mode.probability > 0;
}

static double unclaimed(const particles *self)
{
    double rest = 1;
    for (size_t i = 0; i < SWARMS; i++)
        rest -= self->hypotheses[i].mode.probability;
    return fmax(rest, 0);
}

static void measure(const particles *self, size_t index, size_t step, const cm_pose_swarm *swarm,
                    cm_mode *mode)
{
    double mean[3];
    cm_dispatch(self->belief.map->context->isa, cm_pose_swarm_moments)(swarm, mean,
                                                                       mode->covariance);
    mode->mean = cm_pose_displace(moment_at(self, step)->centres[index], mean, 1);
}

static void scatter(particles *self, size_t index, size_t step, const cm_mode *mode,
                    cm_random *random)
{
    const cogmap_map *map = self->belief.map;
    const cm_pose_swarm swarm = swarm_at(self, index, step);
    double deviation[3];
    for (size_t axis = 0; axis < 3; axis++)
        deviation[axis] = sqrt(mode->covariance[axis][axis]);
    cm_dispatch(map->context->isa, cm_pose_swarm_scatter)(&swarm, deviation, random);
    moment_at(self, step)->centres[index] = mode->mean;
    self->hypotheses[index] = (hypothesis){*mode, 0};
}

static void assume(cm_belief *belief, size_t step, const cm_mode *mode, cm_random *random)
{
    particles *self = (particles *)belief;
    memset(self->hypotheses, 0, SWARMS * sizeof *self->hypotheses);
    scatter(self, 0, step, mode, random);
    moment_at(self, step)->leader = *mode;
}

// Carry the particles into the step's record, resampled if their weights have grown uneven.
static void inherit(particles *self, const cm_pose_swarm *last, const cm_pose_swarm *next,
                    cm_random *random)
{
    const cm_isa isa = self->belief.map->context->isa;
    const size_t count = next->count;
    const double squares = cm_dispatch(isa, cm_weighted_sum)(last->weights, last->weights, count);
    float *parents = next->offsets + PARENTS * count;
    if (squares * FEWEST_EFFECTIVE * (double)count <= 1) {
        memcpy(next->offsets, last->offsets, 3 * count * sizeof(float));
        for (int i = 0; i < (int)count; i++)
            parents[i] = (float)i;
        return;
    }
    cm_dispatch(isa, cm_resample)(last->weights, count, cm_random_uniform(random), self->ancestors);
    cm_inherit_kernel *copy = cm_dispatch(isa, cm_inherit);
    for (size_t axis = 0; axis < 3; axis++)
        copy(last->offsets + axis * count, self->ancestors, count, 1, next->offsets + axis * count);
    for (size_t trait = 0; trait < TRAIT_ARRAYS; trait++) {
        copy(last->errors + trait * count, self->ancestors, count, 1, self->spare);
        memcpy(next->errors + trait * count, self->spare, count * sizeof(float));
    }
    for (size_t i = 0; i < count; i++) {
        parents[i] = (float)self->ancestors[i];
        next->weights[i] = 1 / (float)count;
    }
}

// The centre follows the mean, so that the offsets stay small.
static void move(particles *self, size_t index, size_t step, const cm_motion *motion,
                 cm_random *random)
{
    const cogmap_map *map = self->belief.map;
    const cm_pose_swarm last = swarm_at(self, index, step - 1), next = swarm_at(self, index, step);
    cm_pose centre = self->hypotheses[index].mode.mean;
    centre.yaw = cm_wrap_angle(centre.yaw);
    moment_at(self, step)->centres[index] = centre;
    double shift[3];
    cm_pose_offset(&map->lattice, moment_at(self, step - 1)->centres[index], centre, shift);
    inherit(self, &last, &next, random);
    cm_dispatch(map->context->isa, cm_pose_swarm_move)(&next, shift, centre.yaw, motion, random);
    self->hypotheses[index].age++;
}

static double weigh(particles *self, size_t index, size_t step, const cm_evidence *evidence)
{
    const cogmap_map *map = self->belief.map;
    const cm_pose_swarm swarm = swarm_at(self, index, step);
    double offsets[CM_MOST_CANDIDATES * 3];
    for (size_t s = 0; s < evidence->count; s++)
        cm_pose_offset(&map->lattice, moment_at(self, step)->centres[index],
                       evidence->candidates[s].mode.mean, offsets + 3 * s);
    return cm_dispatch(map->context->isa, cm_pose_swarm_weigh)(&swarm, evidence, offsets);
}

// Being anywhere has a likelihood of 1.
static void weigh_all(particles *self, size_t step, const cm_evidence *evidence)
{
    double total = unclaimed(self) + evidence->hazard;
    for (size_t i = 0; i < SWARMS; i++) {
        hypothesis *h = &self->hypotheses[i];
        if (is_alive(h))
            total += h->mode.probability *= weigh(self, i, step, evidence);
    }
    for (size_t i = 0; i < SWARMS; i++) {
        double *probability = &self->hypotheses[i].mode.probability;
        *probability = *probability > FAINTEST_SWARM * total ? *probability / total : 0;
    }
}

static void merge_twins(particles *self)
{
    for (size_t i = 0; i < SWARMS; i++) {
        for (size_t j = 0; j < i && is_alive(&self->hypotheses[i]); j++) {
            cm_mode *a = &self->hypotheses[i].mode, *b = &self->hypotheses[j].mode;
            if (!(b->probability > 0) ||
                cm_mode_distance(&self->belief.map->lattice, a, b) > SAME_SWARM)
                continue;
            cm_mode *heavier = a->probability > b->probability ? a : b;
            heavier->probability = a->probability + b->probability;
            (heavier == a ? b : a)->probability = 0;
        }
    }
}

static double position_variance(const cm_mode *mode)
{
    return mode->covariance[0][0] + mode->covariance[1][1];
}

// A candidate that no swarm explains gets one, in place of the faintest. Its probability comes out
// of "anywhere", and out of swarms that cover it too thinly.
static void adopt(particles *self, size_t step, const cm_mode *candidate, double anywhere,
                  double independence, cm_random *random)
{
    const double trust = CM_TRUST_AT_FIRST_SIGHT * candidate->probability;
    double gifts[SWARMS] = {0};
    cm_mode fresh = *candidate;
    fresh.probability = trust * anywhere;
    size_t faintest = 0;
    for (size_t i = 0; i < SWARMS; i++) {
        const cm_mode *mode = &self->hypotheses[i].mode;
        if (mode->probability < self->hypotheses[faintest].mode.probability)
            faintest = i;
        if (!(mode->probability > 0))
            continue;
        const double distance = cm_mode_distance(&self->belief.map->lattice, mode, candidate);
        if (position_variance(mode) > BROAD_SWARM * position_variance(candidate))
            fresh.probability += gifts[i] =
                independence * trust * mode->probability * exp(-distance / 2);
        else if (distance < EXPLAINED)
            return;
    }
    if (fresh.probability <= fmax(self->hypotheses[faintest].mode.probability, FAINTEST_SWARM))
        return;
    for (size_t i = 0; i < SWARMS; i++)
        self->hypotheses[i].mode.probability -= gifts[i];
    scatter(self, faintest, step, &fresh, random);
}

static void advance(cm_belief *belief, size_t step, const cm_motion *motion,
                    const cm_evidence *evidence, cm_random *random)
{
    particles *self = (particles *)belief;
    for (size_t i = 0; i < SWARMS; i++)
        if (is_alive(&self->hypotheses[i]))
            move(self, i, step, motion, random);
    if (evidence)
        weigh_all(self, step, evidence);
    for (size_t i = 0; i < SWARMS; i++) {
        const cm_pose_swarm swarm = swarm_at(self, i, step);
        if (is_alive(&self->hypotheses[i]))
            measure(self, i, step, &swarm, &self->hypotheses[i].mode);
    }
    merge_twins(self);
    const double anywhere = unclaimed(self);
    for (size_t s = 0; evidence && evidence->independence > 0 && s < evidence->count; s++)
        adopt(self, step, &evidence->candidates[s].mode, anywhere, evidence->independence, random);

    cm_mode *leader = &moment_at(self, step)->leader;
    *leader = self->hypotheses[0].mode;
    for (size_t i = 1; i < SWARMS; i++)
        if (self->hypotheses[i].mode.probability > leader->probability)
            *leader = self->hypotheses[i].mode;
}

// A past particle weighs as much as its living descendants.
static void trace_back(particles *self, size_t index, size_t step, size_t lag, cm_mode *mode)
{
    const size_t count = self->belief.size;
    float *weights = swarm_at(self, index, step).weights;
    for (size_t back = 0; back < lag; back++) {
        const float *parents = swarm_at(self, index, step - back).offsets + PARENTS * count;
        float *earlier = self->spare + back % 2 * count;
        memset(earlier, 0, count * sizeof *earlier);
        for (size_t i = 0; i < count; i++)
            earlier[(int)CM_CLAMP(parents[i], 0, (float)(count - 1))] += weights[i];
        weights = earlier;
    }
    cm_pose_swarm past = swarm_at(self, index, step - lag);
    past.weights = weights;
    measure(self, index, step - lag, &past, mode);
}

static cm_modes recall(cm_belief *belief, size_t step, size_t lag)
{
    particles *self = (particles *)belief;
    cm_modes found = {0};
    cm_mode earlier = moment_at(self, step - lag)->leader;
    double younger = 0;
    for (size_t i = 0; i < SWARMS; i++) {
        const hypothesis *h = &self->hypotheses[i];
        if (!is_alive(h))
            continue;
        if (h->age < (double)lag) {
            younger += h->mode.probability;
            continue;
        }
        found.modes[found.count] = h->mode;
        if (lag > 0)
            trace_back(self, i, step, lag, &found.modes[found.count]);
        found.count++;
    }
    earlier.probability *= younger;
    if (younger > 0 && earlier.probability > 0)
        found.modes[found.count++] = earlier;
    return found;
}

const cm_belief_kind cm_particle_belief = {create, assume, advance, recall};
