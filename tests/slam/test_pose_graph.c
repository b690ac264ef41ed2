#include "core/random.h"
#include "slam/similarity.h"
#include "slam/spanning_tree.h"
#include "support/harness.h"

#define SHIFT_NOISE 0.05
#define TURN_NOISE 0.01

enum {
    LAP = 100
};

typedef struct {
    cm_pose *truth;
    cm_pose_graph graph;
} laps;

static cm_edge measure(const cm_pose *truth, size_t from, size_t to, double gain, cm_random *random)
{
    cm_step step = cm_pose_between(truth[from], truth[to]);
    step.ahead += SHIFT_NOISE * cm_random_normal(random);
    step.left += SHIFT_NOISE * cm_random_normal(random);
    step.turn = gain * step.turn + TURN_NOISE * cm_random_normal(random);
    return (cm_edge){from, to, step, SHIFT_NOISE * SHIFT_NOISE, TURN_NOISE * TURN_NOISE};
}

// Round a circle, with each pose tied to two earlier laps at random; a tenth of those ties are
// false.
static laps go_round(size_t count, double gain)
{
    cm_random random = cm_random_seeded(count, "laps", 0);
    cm_pose *truth = CM_NEW(&test_arena, cm_pose, count);
    cm_pose_graph graph = {CM_NEW(&test_arena, cm_pose, count), count,
                           CM_NEW(&test_arena, cm_edge, 3 * count), .turn_gain = 1};
    for (size_t i = 1; i < count; i++) {
        truth[i] = cm_pose_compose(truth[i - 1], (cm_step){1, 0, 2 * CM_PI / LAP});
        graph.edges[graph.edge_count++] = measure(truth, i - 1, i, gain, &random);
        graph.poses[i] = i < LAP ? cm_pose_compose(graph.poses[i - 1], graph.edges[i - 1].step)
                                 : graph.poses[i - LAP];
    }
    graph.first_revisit = graph.edge_count;
    for (size_t i = 2 * LAP; i < 2 * count; i++) {
        const size_t to = i / 2, from = to - LAP * (1 + cm_random_below(&random, to / LAP));
        cm_edge edge = measure(truth, from, to, gain, &random);
        edge.from = cm_random_below(&random, 10) ? from : cm_random_below(&random, to);
        graph.edges[graph.edge_count++] = edge;
    }
    graph.revisit_count = graph.edge_count - graph.first_revisit;
    return (laps){truth, graph};
}

static double error_of(const laps *run)
{
    const size_t count = run->graph.pose_count;
    const cm_similarity fit = cm_fit_similarity(run->graph.poses, run->truth, count, 1, 0);
    return cm_similarity_error(&fit, run->graph.poses, run->truth, count);
}

// The larger graph is too dense to factorise, and so is solved through merged nodes.
TEST_EACH(false_revisits_and_a_wrong_field_of_view_are_overcome, 2)
{
    laps run = go_round(_i ? 5000 : 400, 1.06);
    ck_assert_double_gt(error_of(&run), 0.6);
    ASSERT_OK(cm_optimize_graph(test_context(""), &run.graph, &test_error));
    ck_assert_double_lt(error_of(&run), 0.3);
    ck_assert_double_eq_tol(run.graph.turn_gain, 1.06, 0.02);
}

TEST(the_tree_has_the_covariance_of_a_random_walk)
{
    enum {
        STEPS = 40
    };
    cm_edge edges[STEPS];
    for (size_t i = 0; i < STEPS; i++)
        edges[i] = (cm_edge){i, i + 1, {1, 0, 0}, 0.01, 0.002};
    cm_spanning_tree tree = cm_tree_create(&test_arena, STEPS + 1, STEPS, 1);
    cm_tree_span(&tree, edges, STEPS);
    size_t steps;
    const cm_matrix3 spread = cm_tree_covariance(&tree, 7, 37, &steps);
    const double n = 30;
    ck_assert_uint_eq(steps, 30);
    ck_assert_double_eq_tol(spread.at[0][0], n * 0.01, 1e-9);
    ck_assert_double_eq_tol(spread.at[1][1], n * 0.01 + 0.002 * (n - 1) * n * (2 * n - 1) / 6,
                            1e-9);
    ck_assert_double_eq_tol(spread.at[1][2], 0.002 * (n - 1) * n / 2, 1e-9);
    ck_assert_double_eq_tol(spread.at[2][2], n * 0.002, 1e-9);
}

TEST(a_similarity_is_recovered_from_the_rows_that_are_known)
{
    const cm_similarity truth = {{5.4e6, -3, 2.5}, .scale = 0.25};
    const cm_pose from[] = {{0, 0, 0}, {4, 1, 1}, {9, 9, 2}, {-2, 7, 3}};
    cm_pose to[CM_COUNT(from)];
    for (size_t i = 0; i < CM_COUNT(from); i++)
        to[i] = i == 2 ? (cm_pose){NAN, NAN, NAN} : cm_similarity_apply(&truth, from[i]);
    const cm_similarity fits[] = {cm_fit_similarity(from, to, CM_COUNT(from), 0, 0),
                                  cm_fit_similarity(from + 1, to + 1, 1, truth.scale, 1)};
    for (size_t i = 0; i < CM_COUNT(fits); i++)
        ck_assert_double_lt(cm_similarity_error(&fits[i], from, to, CM_COUNT(from)), 1e-6);
}
