// A distributed distributional code over pose, r = E[gamma(z)], in the divisive form
//     r_t ~ (r_{t-1} A_u) * (B sigma(x_t)),
// with a backward pass that revises the past. The bumps gamma are those of a lattice twice as fine
// as the map's. Only the units that are active are kept, and A_u is computed rather than counted,
// since a drive shows few of the motions that another will make.
#include "localize/belief.h"

#define FINENESS 2
#define FAINTEST_UNIT 1e-9F
#define MODE_REACH 3
#define LONGEST_WAIT 1     // pitches of motion or of its deviation
#define LONGEST_MEMORY 0.5 // the most persistence that counts, as motion waits only a few steps
#define SIGMA_POINT 1.7320508075688772 // deviations: six such points have the same variance

enum {
    SIGMA_POINTS = 6,
    GROWTH = 8, // the most by which a step multiplies the active units, before they are pruned
    SEED_POINTS = 27,
    OCTAVES = 128
};

typedef struct {
    double is_due; // 1 or 0
    cm_step mean;
    double covariance[3][3];
} gathered_motion;

// Each use of A_u blurs the code by up to half a pitch, so small motions are gathered first. The
// pose at a step is its code's, moved by the motion that is still waiting.
typedef struct {
    double units;                  // that are active
    double anywhere;               // the probability that the code leaves over
    gathered_motion waiting, made; // not yet applied, and applied in this step
} moment;

typedef struct {
    cm_belief belief;
    cm_lattice lattice;
    cm_node_set next, later; // scratch
    float *revised;
} code;

static cm_belief *create(const cogmap_map *map, size_t records, size_t size, cm_arena *arena)
{
    code *self = CM_NEW(arena, code, 1);
    if (!self)
        return NULL;
    cm_belief *belief = &self->belief;
    *belief = (cm_belief){&cm_ddc_belief,
                          map,
                          records,
                          size,
                          .double_count = records * sizeof(moment) / sizeof(double),
                          .float_count = records * size * sizeof(cm_node) / sizeof(float)};
    belief->doubles = CM_NEW(arena, double, belief->double_count);
    belief->floats = CM_NEW(arena, float, belief->float_count);
    self->lattice =
        cm_lattice_of(map->lattice.origin, map->lattice.spacing, FINENESS,
                      map->params.period.values, FINENESS * (size_t)map->params.headings);
    self->next = cm_node_set_create(arena, GROWTH * size);
    self->later = cm_node_set_create(arena, size);
    self->revised = CM_NEW(arena, float, size);
    return belief;
}

static moment *moment_at(const code *self, size_t step)
{
    return (moment *)self->belief.doubles + step % self->belief.records;
}

typedef struct {
    cm_node *nodes;
    size_t count;
} units;

static units units_at(const code *self, size_t step)
{
    const size_t size = self->belief.size;
    return (units){(cm_node *)self->belief.floats + step % self->belief.records * size,
                   (size_t)CM_CLAMP(moment_at(self, step)->units, 0, (double)size)};
}

static void add_bumps(code *self, cm_pose pose, double weight)
{
    cm_node_set_add_pose(&self->next, &self->lattice, pose, (float)weight, FAINTEST_UNIT);
}

// By the three-point Gauss-Hermite rule along each axis.
static void add_gaussian(code *self, const cm_mode *mode, double weight)
{
    for (size_t point = 0; point < SEED_POINTS; point++) {
        double offset[3], share = weight;
        for (size_t axis = 0, digits = point; axis < 3; axis++, digits /= 3) {
            const double side = (double)(digits % 3) - 1;
            offset[axis] = side * SIGMA_POINT * sqrt(mode->covariance[axis][axis]);
            share *= side == 0 ? 2. / 3 : 1. / 6;
        }
        add_bumps(self, cm_pose_displace(mode->mean, offset, 1), share);
    }
}

static size_t octave_of(float weight)
{
    return weight > FAINTEST_UNIT ? (size_t)CM_CLAMP(-4 * log2f(weight), 0, OCTAVES - 1) : OCTAVES;
}

// Keep the strongest units of `next`, by quarter octaves, as the step's code. The others' weight
// goes to "anywhere", so that a code that has spread too thinly can start afresh.
static void keep_strongest(code *self, size_t step, double anywhere)
{
    const cm_node_set *next = &self->next;
    double total = anywhere, kept_total = 0;
    for (size_t i = 0; i < next->count; i++)
        total += next->nodes[i].weight;
    size_t counts[OCTAVES + 1] = {0}, limit = 0, count = 0;
    for (size_t i = 0; i < next->count; i++)
        counts[octave_of(next->nodes[i].weight /= (float)total)]++;
    size_t room = self->belief.size;
    while (limit + 1 < OCTAVES && counts[limit] <= room)
        room -= counts[limit++];

    cm_node *kept = units_at(self, step).nodes;
    for (size_t i = 0; i < next->count; i++) {
        const size_t octave = octave_of(next->nodes[i].weight);
        if (octave > limit || (octave == limit && room == 0))
            continue;
        room -= octave == limit;
        kept_total += next->nodes[i].weight;
        kept[count++] = next->nodes[i];
    }
    moment_at(self, step)->units = (double)count;
    moment_at(self, step)->anywhere = fmax(1 - kept_total, anywhere / total);
}

static void assume(cm_belief *belief, size_t step, const cm_mode *mode, cm_random *random)
{
    (void)random;
    code *self = (code *)belief;
    cm_node_set_clear(&self->next);
    add_gaussian(self, mode, mode->probability);
    *moment_at(self, step) = (moment){0};
    keep_strongest(self, step, 1 - mode->probability);
}

// Errors that persist add up faster than independent ones.
static void gather_motion(gathered_motion *waiting, const cm_motion *motion)
{
    const double lengths[] = {motion->mean.ahead, motion->mean.left, 0};
    for (size_t axis = 0; axis < 3; axis++) {
        const double deviation =
            hypot(motion->deviation[axis], motion->scale_deviation * lengths[axis]);
        const double slip = axis == CM_YAW ? 0 : motion->slip, kept = motion->persistence[axis];
        waiting->covariance[axis][axis] +=
            deviation * deviation * (1 + kept) / (1 - kept * LONGEST_MEMORY) + slip * slip;
    }
    waiting->mean = cm_step_compose(waiting->mean, motion->mean);
}

static bool is_due(const code *self, const gathered_motion *waiting)
{
    double mean[3];
    cm_step_store(waiting->mean, mean);
    for (size_t axis = 0; axis < 3; axis++)
        if (fmax(fabs(mean[axis]), 2 * sqrt(waiting->covariance[axis][axis])) >=
            LONGEST_WAIT * self->lattice.pitch[axis])
            return true;
    return false;
}

// Where one of a motion's sigma points takes a unit.
static cm_pose carry(const code *self, const cm_node *unit, const gathered_motion *motion,
                     size_t point)
{
    const size_t axis = point / 2;
    double step[3];
    cm_step_store(motion->mean, step);
    step[axis] += (point % 2 ? SIGMA_POINT : -SIGMA_POINT) * sqrt(motion->covariance[axis][axis]);
    return cm_pose_compose(cm_node_pose(&self->lattice, unit), cm_step_from(step));
}

// next = r A_u, where a motion that is not due is none.
static void predict(code *self, units last, const gathered_motion *motion)
{
    cm_node_set_clear(&self->next);
    for (const cm_node *unit = last.nodes; unit < last.nodes + last.count; unit++) {
        if (motion->is_due == 0)
            cm_node_set_add(&self->next, *unit);
        for (size_t point = 0; point < SIGMA_POINTS && motion->is_due != 0; point++)
            add_bumps(self, carry(self, unit, motion, point), unit->weight / SIGMA_POINTS);
    }
}

static double likelihood(const code *self, const cm_evidence *evidence, cm_pose pose)
{
    double sum = evidence->floor, offset[3];
    for (const cm_candidate *s = evidence->candidates; s < evidence->candidates + evidence->count;
         s++) {
        cm_pose_offset(&self->lattice, s->mode.mean, pose, offset);
        const double square = fabs(cm_quadratic_form((const double *)s->precision, offset));
        const double root = CM_CANDIDATE_FREEDOM / (CM_CANDIDATE_FREEDOM + square);
        sum += s->gain * (root * root) * (root * root);
    }
    return sum;
}

// Returns what is left for "anywhere" once the candidates have had their share of it.
static double observe(code *self, const cm_evidence *evidence, const gathered_motion *waiting,
                      double anywhere)
{
    for (cm_node *unit = self->next.nodes; unit < self->next.nodes + self->next.count; unit++) {
        const cm_pose pose = cm_pose_compose(cm_node_pose(&self->lattice, unit), waiting->mean);
        unit->weight *=
            powf((float)likelihood(self, evidence, pose), (float)evidence->independence);
    }
    double left = anywhere += evidence->hazard;
    const cm_step back = cm_step_invert(waiting->mean);
    for (size_t s = 0; s < evidence->count; s++) {
        cm_mode seed = evidence->candidates[s].mode;
        const double share =
            anywhere * evidence->independence * CM_TRUST_AT_FIRST_SIGHT * seed.probability;
        seed.mean = cm_pose_compose(seed.mean, back);
        add_gaussian(self, &seed, share);
        left -= share;
    }
    return left;
}

static void advance(cm_belief *belief, size_t step, const cm_motion *motion,
                    const cm_evidence *evidence, cm_random *random)
{
    (void)random;
    code *self = (code *)belief;
    const units last = units_at(self, step - 1);
    double anywhere = last.count ? moment_at(self, step - 1)->anywhere : 1;
    moment *now = moment_at(self, step);
    *now = (moment){.waiting = moment_at(self, step - 1)->waiting};
    if (last.count)
        gather_motion(&now->waiting, motion);
    if (is_due(self, &now->waiting)) {
        *now = (moment){.made = now->waiting};
        now->made.is_due = 1;
    }
    predict(self, last, &now->made);
    if (evidence)
        anywhere = observe(self, evidence, &now->waiting, anywhere);
    keep_strongest(self, step, anywhere);
}

// The revised probability of a unit at the later step over its predicted one.
static double revision(const code *self, const cm_node *unit)
{
    const cm_node *revised = cm_node_set_find(&self->later, unit);
    const cm_node *predicted = revised ? cm_node_set_find(&self->next, unit) : NULL;
    return predicted && predicted->weight > 0 ? revised->weight / predicted->weight : 0;
}

static double mean_revision(const code *self, const cm_node *unit, const gathered_motion *motion)
{
    if (motion->is_due == 0)
        return revision(self, unit);
    double sum = 0;
    for (size_t point = 0; point < SIGMA_POINTS; point++) {
        cm_node corners[CM_CORNERS];
        cm_lattice_corners(&self->lattice, carry(self, unit, motion, point), corners);
        for (size_t c = 0; c < CM_CORNERS; c++)
            sum += corners[c].weight * revision(self, &corners[c]);
    }
    return sum / SIGMA_POINTS;
}

// s_{t-1} = r_{t-1} * A_u (s_t / r_{t-1} A_u), from and into `later`. What came from no unit says
// nothing of the past, and is shared out as it was believed then.
static void revise(code *self, size_t step)
{
    const units last = units_at(self, step - 1);
    const gathered_motion *motion = &moment_at(self, step)->made;
    double untraced = 0;
    for (size_t i = 0; i < self->later.count; i++)
        untraced += self->later.nodes[i].weight;
    predict(self, last, motion);
    for (size_t i = 0; i < last.count; i++)
        untraced -= self->revised[i] =
            (float)(last.nodes[i].weight * mean_revision(self, &last.nodes[i], motion));
    cm_node_set_clear(&self->later);
    for (size_t i = 0; i < last.count; i++) {
        cm_node unit = last.nodes[i];
        unit.weight = self->revised[i] + (float)fmax(untraced, 0) * unit.weight;
        cm_node_set_add(&self->later, unit);
    }
}

static cm_modes recall(cm_belief *belief, size_t step, size_t lag)
{
    code *self = (code *)belief;
    const units now = units_at(self, step);
    cm_node_set_clear(&self->later);
    for (size_t i = 0; i < now.count; i++)
        cm_node_set_add(&self->later, now.nodes[i]);
    for (size_t back = 0; back < lag; back++)
        revise(self, step - back);
    cm_modes found =
        cm_modes_of_code(&self->lattice, self->later.nodes, self->later.count, MODE_REACH);
    const gathered_motion *waiting = &moment_at(self, step - lag)->waiting;
    for (cm_mode *mode = found.modes; mode < found.modes + found.count; mode++) {
        mode->mean = cm_pose_compose(mode->mean, waiting->mean);
        cm_mode_widen(mode, sqrt((waiting->covariance[0][0] + waiting->covariance[1][1]) / 2),
                      sqrt(waiting->covariance[CM_YAW][CM_YAW]));
    }
    return found;
}

const cm_belief_kind cm_ddc_belief = {create, assume, advance, recall};
