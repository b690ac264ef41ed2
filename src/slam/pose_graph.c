// A pose is changed by a twist of the whole plane, (vx, vy, omega) about the origin. An edge then
// feels only the difference of its ends' twists, and the normal equations are a graph's Laplacian.
#include "slam/pose_graph.h"

#include <string.h>

#include "analysis/statistics.h"
#include "slam/laplacian.h"

#define WIDEST_LOSS 64. // in standard deviations
#define NARROWEST_LOSS 2.
#define GAIN_DEVIATION 0.05
#define LEAST_DAMPING 1e-12 // of a usual edge's stiffness; it also holds a free graph in place
#define SETTLED 1e-4        // the fall in the squared error of an edge
#define LEAST_REVISIT_FACTOR 0.25
#define SHARED_SHIFT 8 // successive revisits err alike, so this many weigh as one
#define SHARED_TURN 4

enum {
    MOST_ITERATIONS = 24
};

/** The squared errors of shift and turn, or their variances. */
typedef struct {
    double shift, turn;
} squares;

typedef struct {
    cm_pose_graph *graph;
    cm_laplacian *system;
    squares revisit_factor, usual;
    double width, damping;
    float *sample;

    cm_vector3 *gradient, *twists;
    cm_vector3 *gain_column, *gain_response; // the gain borders the Laplacian with one more unknown
    double gain_gradient, gain_stiffness;
} optimizer;

typedef struct {
    double x, y, turn;
    double true_turn;
} residual;

static residual residual_of(const cm_pose_graph *graph, const cm_edge *edge)
{
    const bool is_anchor = edge->from == CM_ORIGIN;
    const cm_pose to = graph->poses[edge->to];
    const cm_pose expected =
        cm_pose_compose(is_anchor ? (cm_pose){0} : graph->poses[edge->from], edge->step);
    const double excess = cm_wrap_angle(to.yaw - expected.yaw);
    const double true_turn = is_anchor ? 0 : edge->step.turn + excess;
    return (residual){to.x - expected.x, to.y - expected.y,
                      excess + (graph->turn_gain - 1) * true_turn, true_turn};
}

// The information in twists of a measurement of one pose.
static cm_matrix3 stiffness_at(cm_pose pose, double shift, double turn)
{
    const double x = shift * pose.x, y = shift * pose.y;
    return (cm_matrix3){{{shift, 0, -y}, {0, shift, x}, {-y, x, turn + x * pose.x + y * pose.y}}};
}

// From the medians of chi-squared with 2 degrees of freedom, and with 1.
static void calibrate_revisits(optimizer *self)
{
    const cm_pose_graph *graph = self->graph;
    const size_t count = graph->revisit_count;
    for (size_t i = 0; i < count; i++) {
        const cm_edge *edge = &graph->edges[graph->first_revisit + i];
        const residual off = residual_of(graph, edge);
        self->sample[i] = (float)((off.x * off.x + off.y * off.y) / edge->shift_variance);
        self->sample[count + i] = (float)(off.turn * off.turn / edge->turn_variance);
    }
    if (count > 0)
        self->revisit_factor = (squares){
            fmax(cm_quantile(self->sample, count, 0.5) / 1.386, LEAST_REVISIT_FACTOR) *
                SHARED_SHIFT,
            fmax(cm_quantile(self->sample + count, count, 0.5) / 0.455, LEAST_REVISIT_FACTOR) *
                SHARED_TURN};
}

static void add_edge(optimizer *self, size_t index)
{
    const cm_pose_graph *graph = self->graph;
    const cm_edge *edge = &graph->edges[index];
    const bool is_revisit = index - graph->first_revisit < graph->revisit_count;
    const squares factor = is_revisit ? self->revisit_factor : (squares){1, 1};
    const residual off = residual_of(graph, edge);
    double shift = 1 / (edge->shift_variance * factor.shift);
    double turn = 1 / (edge->turn_variance * factor.turn);

    // A shift is often misjudged where the turn is right, but seldom the other way round.
    const double turn_error = turn * off.turn * off.turn / (self->width * self->width);
    const double shift_error =
        shift * (off.x * off.x + off.y * off.y) / (self->width * self->width);
    if (edge->from != CM_ORIGIN) {
        turn /= 1 + turn_error;
        shift /= 1 + shift_error + (is_revisit ? turn_error : 0);
    }

    const cm_pose at = graph->poses[edge->to];
    const cm_vector3 force = {
        {shift * off.x, shift * off.y, turn * off.turn + shift * (at.x * off.y - at.y * off.x)}};
    self->system->couplings[index] = stiffness_at(at, shift, turn);
    cm_vector3_add(&self->gradient[edge->to], -1, force);
    if (edge->from == CM_ORIGIN)
        return;
    cm_vector3_add(&self->gradient[edge->from], 1, force);
    if (is_revisit) // a false one would have great leverage
        return;
    self->gain_column[edge->to].at[2] += turn * off.true_turn;
    self->gain_column[edge->from].at[2] -= turn * off.true_turn;
    self->gain_gradient -= turn * off.true_turn * off.turn;
    self->gain_stiffness += turn * off.true_turn * off.true_turn;
}

static cogmap_status linearize(optimizer *self, cogmap_error *error)
{
    const cm_pose_graph *graph = self->graph;
    memset(self->gradient, 0, graph->pose_count * sizeof *self->gradient);
    memset(self->gain_column, 0, graph->pose_count * sizeof *self->gain_column);
    self->gain_stiffness = 1 / (GAIN_DEVIATION * GAIN_DEVIATION);
    self->gain_gradient = (1 - graph->turn_gain) * self->gain_stiffness;
    for (size_t i = 0; i < graph->edge_count; i++)
        add_edge(self, i);
    for (;; self->damping *= 100) {
        for (size_t i = 0; i < graph->pose_count; i++)
            self->system->own[i] = stiffness_at(graph->poses[i], self->damping / self->usual.shift,
                                                self->damping / self->usual.turn);
        const cogmap_status status = cm_laplacian_prepare(self->system, error);
        if (status != COGMAP_ERROR_NUMERIC || self->damping > 1)
            return status;
    }
}

// Returns the fall in squared error that the step expects.
static double take_step(optimizer *self, bool frees_gain)
{
    cm_pose_graph *graph = self->graph;
    const size_t count = graph->pose_count;
    cm_laplacian_solve(self->system, self->gradient, self->twists);
    double gain_change = 0, fall = cm_vector3_dot(self->gradient, self->twists, count);
    if (frees_gain) {
        cm_laplacian_solve(self->system, self->gain_column, self->gain_response);
        const double pull =
            self->gain_gradient - cm_vector3_dot(self->gain_column, self->twists, count);
        gain_change = pull / (self->gain_stiffness -
                              cm_vector3_dot(self->gain_column, self->gain_response, count));
        fall += gain_change * pull;
    }
    graph->turn_gain += gain_change;
    for (size_t i = 0; i < count; i++) {
        cm_vector3_add(&self->twists[i], -gain_change, self->gain_response[i]);
        const double *twist = self->twists[i].at;
        const cm_pose at = graph->poses[i];
        graph->poses[i] = (cm_pose){at.x + twist[0] - twist[2] * at.y,
                                    at.y + twist[1] + twist[2] * at.x, at.yaw + twist[2]};
    }
    return fall;
}

static squares usual_variances(const cm_pose_graph *graph, float *sample)
{
    const size_t count = graph->first_revisit;
    for (size_t i = 0; i < count; i++) {
        sample[i] = (float)graph->edges[i].shift_variance;
        sample[count + i] = (float)graph->edges[i].turn_variance;
    }
    return (squares){cm_quantile(sample, count, 0.5), cm_quantile(sample + count, count, 0.5)};
}

cogmap_status cm_optimize_graph(const cogmap_context *context, cm_pose_graph *graph,
                                cogmap_error *error)
{
    CM_SCRATCH(arena);
    CM_OWNED cm_laplacian *system = NULL;
    CM_TRY(cm_laplacian_create(graph, &system, error));
    optimizer self = {.graph = graph,
                      .system = system,
                      .revisit_factor = {1, 1},
                      .width = WIDEST_LOSS,
                      .damping = LEAST_DAMPING,
                      .sample = CM_NEW(arena, float, 2 * graph->edge_count),
                      .gradient = CM_NEW(arena, cm_vector3, graph->pose_count),
                      .twists = CM_NEW(arena, cm_vector3, graph->pose_count),
                      .gain_column = CM_NEW(arena, cm_vector3, graph->pose_count),
                      .gain_response = CM_NEW(arena, cm_vector3, graph->pose_count)};
    CM_TRY(cm_arena_check(arena, error));
    self.usual = usual_variances(graph, self.sample);
    for (int iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
        CM_TRY(cm_check_cancelled(context, error));
        if (iteration > 1)
            calibrate_revisits(&self);
        CM_TRY(linearize(&self, error));
        const double fall = take_step(&self, iteration > 1);
        if (self.width == NARROWEST_LOSS && fall < SETTLED * (double)graph->edge_count)
            break;
        self.width = fmax(self.width / 2, NARROWEST_LOSS);
    }
    return COGMAP_OK;
}
