// A revisit's evidence is its own fit, and that of its neighbours along both tracks which imply the
// same transform. It must outweigh the freedom that the graph so far leaves, as a wide gate lets
// more in by chance. The safest are accepted first, and narrow the gates of the rest.
#include "slam/verification.h"

#include "core/elimination.h"
#include "slam/spanning_tree.h"

// Deviations. Shifts are in strides.
#define MATCH_SHIFT 0.8 // between two accounts of one pose that agree
#define MATCH_TURN (4 * CM_DEGREE)
#define DRIFT_SHIFT 0.05 // added to each step's, for errors that do not average out
#define DRIFT_TURN (0.7 * CM_DEGREE)
#define DRIFT_GAIN 0.05
#define UNAIDED 3.     // times the drift, with no odometry
#define BIAS_STEPS 100 // over a longer way, a bias outgrows the noise

// Squared Mahalanobis distances.
#define AGREES 9
#define PLAUSIBLE 16
#define IMPOSSIBLE 50.

// Evidence and freedom, as logarithms of odds.
#define PERFECT_MATCH 3.5
#define CONVINCING 6.
#define MOST_EVIDENCE 16.
#define NARROW_GATE 3.
#define ROUND_STEP 1.5

enum {
    WINDOW = 12, // keyframes either way
    TIE_REACH = 2,
    LAST_ROUNDS = 3
};

typedef struct {
    double distance; // squared, Mahalanobis
    double freedom;  // the log of the gate's volume, in matches
    double mismatch; // the same distance, for no uncertainty but a match's own
} gate;

typedef struct {
    const cm_revisit *revisit;
    double evidence;
    gate gate; // as of this round
    bool is_accepted;
} candidate;

/** What is known of a keyframe. */
typedef struct {
    double repeats_at; // the least mismatch of a place that looks like it, or like a neighbour
    bool is_lookalike; // in this round
    bool is_tied;      // by an accepted revisit, its own or a close neighbour's
} keyframe_state;

typedef struct {
    const cm_chain *chain;
    const cm_revisit *revisits;
    candidate *candidates;
    size_t count;
    cm_spanning_tree tree;
    cm_edge *loose; // the graph's edges, with variances that allow for drift
    size_t edge_count, accepted, lookalikes;
    keyframe_state *states;
    double anywhere; // the freedom of a gate that rules nothing out
} verifier;

static double mismatch(const cm_chain *chain, cm_pose a, cm_pose b)
{
    return (cm_square(a.x - b.x) + cm_square(a.y - b.y)) /
               cm_square(MATCH_SHIFT * chain->sensors.stride) +
           cm_square(cm_wrap_angle(a.yaw - b.yaw) / MATCH_TURN);
}

static bool are_near(const cm_chain *chain, size_t a, size_t b, size_t reach)
{
    return CM_MAX(a, b) - CM_MIN(a, b) <= reach &&
           chain->keyframes[a].episode == chain->keyframes[b].episode;
}

static cm_range window_of(const cm_chain *chain, size_t keyframe, size_t reach)
{
    return (cm_range){keyframe - CM_MIN(keyframe, reach),
                      CM_MIN(keyframe + reach + 1, chain->count)};
}

// Dead reckoning relates places along one track; the tree relates any that it has tied together.
static cm_pose pose_of(const verifier *self, size_t keyframe, bool by_tree)
{
    return by_tree ? self->tree.nodes[keyframe].pose : self->chain->keyframes[keyframe].reckoned;
}

static double weigh(const verifier *self, const cm_edge *edge, bool by_tree)
{
    const cm_chain *chain = self->chain;
    const cm_keyframe *keyframes = chain->keyframes;
    const cm_tree_node *nodes = self->tree.nodes;
    const cm_pose claimed = cm_pose_compose(pose_of(self, edge->from, by_tree), edge->step);
    const cm_range window = window_of(chain, edge->to, WINDOW);
    double evidence = 0;
    for (size_t i = window.begin * CM_MOST_REVISITS; i < window.end * CM_MOST_REVISITS; i++) {
        const cm_edge *other = &self->revisits[i].edge;
        if (self->revisits[i].fit == 0 || !are_near(chain, other->to, edge->to, WINDOW) ||
            !(by_tree ? nodes[other->from].root == nodes[edge->from].root
                      : are_near(chain, other->from, edge->from, 2 * WINDOW)))
            continue;
        const cm_pose implied = cm_pose_compose(
            cm_pose_compose(pose_of(self, other->from, by_tree), other->step),
            cm_pose_between(keyframes[other->to].reckoned, keyframes[edge->to].reckoned));
        if (mismatch(chain, claimed, implied) < AGREES)
            evidence += PERFECT_MATCH * fmin((self->revisits[i].fit - CM_CHANCE_FIT) /
                                                 (chain->sensors.good_fit - CM_CHANCE_FIT),
                                             1);
    }
    return fmin(evidence, MOST_EVIDENCE);
}

static cm_edge loosen(const cm_chain *chain, cm_edge edge, double drift)
{
    edge.shift_variance += cm_square(drift * DRIFT_SHIFT * chain->sensors.stride);
    edge.turn_variance += cm_square(drift * DRIFT_TURN) + cm_square(DRIFT_GAIN * edge.step.turn);
    return edge;
}

static double determinant(const cm_matrix3 *matrix)
{
    const double(*m)[3] = matrix->at;
    double sum = 0;
    for (int i = 0; i < 3; i++)
        sum += m[0][i] *
               (m[1][(i + 1) % 3] * m[2][(i + 2) % 3] - m[1][(i + 2) % 3] * m[2][(i + 1) % 3]);
    return sum;
}

// The logarithm of the motion. Errors of heading bend a track along arcs, so its drift is Gaussian
// in these coordinates, and not in x and y.
static cm_vector3 arc_between(cm_pose from, cm_pose to)
{
    const double x = to.x - from.x, y = to.y - from.y, half = cm_wrap_angle(to.yaw - from.yaw) / 2;
    const double along = half == 0 ? 1 : half / tan(half);
    return (cm_vector3){{along * x + half * y, along * y - half * x, 2 * half}};
}

static gate gate_of(const verifier *self, const cm_edge *edge)
{
    const cm_tree_node *from = &self->tree.nodes[edge->from], *to = &self->tree.nodes[edge->to];
    if (from->root != to->root)
        return (gate){0, self->anywhere, INFINITY};
    size_t steps;
    const cm_matrix3 drift = cm_tree_covariance(&self->tree, edge->from, edge->to, &steps);
    const double shift = cm_square(MATCH_SHIFT * self->chain->sensors.stride),
                 turn = cm_square(MATCH_TURN);
    const double own_shift = shift + edge->shift_variance, own_turn = turn + edge->turn_variance;
    cm_matrix3 spread = {{{own_shift, 0, 0}, {0, own_shift, 0}, {0, 0, own_turn}}};
    cm_matrix3_add(&spread, 1 + (double)steps / BIAS_STEPS, &drift);
    const double freedom = log(determinant(&spread) / (own_shift * own_shift * own_turn)) / 2;
    cm_invert_small(3, spread.at);
    const cm_pose claimed = cm_pose_compose(from->pose, edge->step);
    const cm_vector3 gap = arc_between(to->pose, claimed);
    const cm_vector3 weighted = cm_matrix3_apply(&spread, gap);
    return (gate){cm_vector3_dot(&gap, &weighted, 1), fmin(freedom, self->anywhere),
                  mismatch(self->chain, claimed, to->pose)};
}

static void mark_lookalike(verifier *self, size_t keyframe, double mismatch)
{
    const cm_range window = window_of(self->chain, keyframe, WINDOW);
    self->lookalikes += !self->states[keyframe].is_lookalike;
    self->states[keyframe].is_lookalike = true;
    for (size_t i = window.begin; i < window.end; i++)
        if (are_near(self->chain, i, keyframe, WINDOW))
            self->states[i].repeats_at = fmin(self->states[i].repeats_at, mismatch);
}

// Two convincing matches of one keyframe claim to be one place, and a way between them that is
// shorter than either loop may already rule that out.
static void compare_rivals(verifier *self, const candidate *a, const candidate *b)
{
    const cm_edge *first = &a->revisit->edge, *second = &b->revisit->edge;
    if (a->is_accepted || fmin(a->evidence, b->evidence) <= CONVINCING)
        return;
    const gate between =
        gate_of(self, &(cm_edge){first->from, second->from,
                                 cm_step_compose(first->step, cm_step_invert(second->step)),
                                 first->shift_variance + second->shift_variance,
                                 first->turn_variance + second->turn_variance});
    if (between.distance > IMPOSSIBLE) {
        mark_lookalike(self, first->from, between.mismatch);
        mark_lookalike(self, second->from, between.mismatch);
    }
}

static void examine(verifier *self, bool weighs_again)
{
    self->lookalikes = 0;
    for (size_t i = 0; i < self->chain->count; i++)
        self->states[i].is_lookalike = false;
    for (candidate *at = self->candidates; at < self->candidates + self->count; at++) {
        if (at->is_accepted)
            continue;
        const cm_edge *edge = &at->revisit->edge;
        if (weighs_again)
            at->evidence = fmax(at->evidence, weigh(self, edge, true));
        at->gate = gate_of(self, edge);
        if (at->gate.distance > IMPOSSIBLE && at->evidence > CONVINCING) {
            mark_lookalike(self, edge->from, at->gate.mismatch);
            mark_lookalike(self, edge->to, at->gate.mismatch);
        }
        for (const candidate *rival = at;
             rival > self->candidates && rival[-1].revisit->edge.to == edge->to;)
            compare_rivals(self, --rival, at);
    }
}

// A view that is known to occur in two places may only move the graph towards the nearer. Otherwise
// the laps of an endless corridor would be closed, once enough drift allowed it. But a stretch that
// is still loose when the rest has closed has more likely strayed than found a twin.
static bool is_safe(const verifier *self, const candidate *at, double margin, bool seeks_strays)
{
    const keyframe_state *from = &self->states[at->revisit->edge.from];
    const keyframe_state *to = &self->states[at->revisit->edge.to];
    const double repeats_at = fmin(from->repeats_at, to->repeats_at);
    const bool is_stray = seeks_strays && !(from->is_tied && to->is_tied);
    if (at->gate.mismatch < AGREES && at->gate.freedom < NARROW_GATE)
        return true;
    if (isfinite(repeats_at) &&
        (at->gate.freedom == self->anywhere || (at->gate.mismatch > repeats_at / 4 && !is_stray)))
        return false;
    return at->gate.distance < PLAUSIBLE && at->evidence - at->gate.freedom > margin;
}

static void mark_tied(verifier *self, size_t keyframe)
{
    const cm_range window = window_of(self->chain, keyframe, TIE_REACH);
    for (size_t i = window.begin; i < window.end; i++)
        self->states[i].is_tied = true;
}

static void accept_safest(verifier *self, double margin, bool seeks_strays)
{
    const size_t before = self->edge_count;
    for (candidate *at = self->candidates; at < self->candidates + self->count; at++)
        if (!at->is_accepted && is_safe(self, at, margin, seeks_strays)) {
            at->is_accepted = true;
            self->loose[self->edge_count++] = loosen(self->chain, at->revisit->edge, UNAIDED);
        }
    for (size_t i = before; i < self->edge_count; i++)
        mark_tied(self, self->loose[i].from), mark_tied(self, self->loose[i].to);
    self->accepted += self->edge_count - before;
    if (self->edge_count > before)
        cm_tree_span(&self->tree, self->loose, self->edge_count);
}

static cogmap_status write_verdict(const verifier *self, cm_arena *arena, cm_verdict *verdict,
                                   cogmap_error *error)
{
    const cm_chain *chain = self->chain;
    *verdict = (cm_verdict){{.poses = CM_NEW(arena, cm_pose, chain->count),
                             .pose_count = chain->count,
                             .edges = CM_NEW(arena, cm_edge, self->edge_count + chain->count),
                             .turn_gain = 1},
                            .components = CM_NEW(arena, size_t, chain->count),
                            .candidates = self->count,
                            .lookalikes = self->lookalikes};
    CM_TRY(cm_arena_check(arena, error));
    cm_pose_graph *graph = &verdict->graph;
    for (size_t i = 0; i < chain->count; i++) {
        graph->poses[i] = self->tree.nodes[i].pose;
        verdict->components[i] = self->tree.nodes[i].root;
        if (chain->keyframes[i].follows)
            graph->edges[graph->edge_count++] = chain->keyframes[i].arrival;
    }
    graph->first_revisit = graph->edge_count;
    for (size_t i = 0; i < self->count; i++)
        if (self->candidates[i].is_accepted)
            graph->edges[graph->edge_count++] = self->candidates[i].revisit->edge;
    graph->revisit_count = graph->edge_count - graph->first_revisit;
    return COGMAP_OK;
}

cogmap_status cm_verify_revisits(const cogmap_context *context, const cm_chain *chain,
                                 const cm_revisit *revisits, cm_arena *arena, cm_verdict *verdict,
                                 cogmap_error *error)
{
    CM_SCRATCH(scratch);
    const size_t slots = revisits ? CM_MOST_REVISITS * chain->count : 0;
    verifier self = {
        chain,
        revisits,
        CM_NEW(scratch, candidate, slots),
        .tree = cm_tree_create(scratch, chain->count, chain->count + slots, chain->sensors.stride),
        .loose = CM_NEW(scratch, cm_edge, chain->count + slots),
        .states = CM_NEW(scratch, keyframe_state, chain->count),
        .anywhere = log((double)chain->count) + 2};
    CM_TRY(cm_arena_check(scratch, error));
    for (size_t i = 0; i < chain->count; i++)
        self.states[i].repeats_at = INFINITY;
    for (size_t i = 0; i < slots; i++)
        if (revisits[i].fit > 0)
            self.candidates[self.count++] =
                (candidate){&revisits[i], .evidence = weigh(&self, &revisits[i].edge, false)};
    for (const cm_keyframe *at = chain->keyframes; at < chain->keyframes + chain->count; at++)
        if (at->follows)
            self.loose[self.edge_count++] =
                loosen(chain, at->arrival, at->has_odometry ? 1 : UNAIDED);
    cm_tree_span(&self.tree, self.loose, self.edge_count);

    for (int round = (int)(MOST_EVIDENCE / ROUND_STEP); round > -2 * LAST_ROUNDS; round--) {
        CM_TRY(cm_check_cancelled(context, error));
        examine(&self, round <= 0);
        accept_safest(&self, CM_MAX(round, 0) * ROUND_STEP,
                      round <= -LAST_ROUNDS && self.accepted >= 2 * self.lookalikes);
    }
    return write_verdict(&self, arena, verdict, error);
}
