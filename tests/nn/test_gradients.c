// Every layer's backward step against finite differences. Each case stands between a first layer
// and a loss, so the first layer's weights check its input gradient.
#include "nn/layers.h"
#include "nn/parameters.h"
#include "nn/pass.h"
#include "support/numbers.h"

#define CONVOLVE(input, ...) cm_add_convolution(g, input, (cm_convolution_spec){__VA_ARGS__})
#define CASE(name) static cm_value *name(cm_graph *g, cm_value *x)

enum {
    CHANNELS = 6,
    WINDOW = 3,
    FRAMES = 2 * WINDOW
};

// clang-format off
CASE(pointwise) { return CONVOLVE(x, "a", 20, .biased = true, .rectified = true); }
CASE(flat) { return CONVOLVE(x, "a", 20, .flat = true, .biased = true); }
CASE(same) { return CONVOLVE(x, "a", 20, .kernel = 3, .biased = true); }
CASE(down_1) { return CONVOLVE(x, "a", 5, .kernel = 1, .stride = 2); }
CASE(down_3) { return CONVOLVE(x, "a", 5, .kernel = 3, .stride = 2); }
CASE(down_4) { return CONVOLVE(x, "a", 5, .kernel = 4, .stride = 2); }
CASE(up_3) { return CONVOLVE(x, "a", 5, .kernel = 3, .stride = 2, .transposed = true); }
CASE(up_4) { return CONVOLVE(x, "a", 5, .kernel = 4, .stride = 2, .transposed = true); }
CASE(normed) { return CONVOLVE(x, "a", 5, .kernel = 3, .norm = "n", .rectified = true); }
CASE(pool_2) { return cm_add_max_pool(g, x, 2); }
CASE(pool_3) { return cm_add_max_pool(g, normed(g, x), 3); }
CASE(layer_norm) { return cm_add_layer_norm(g, normed(g, x)); }
CASE(joined) { return cm_add_concatenation(g, x, pointwise(g, x)); }
CASE(added_to_itself) { return CONVOLVE(x, "a", CHANNELS, .kernel = 3, .addend = x); }
CASE(residual) { return CONVOLVE(normed(g, x), "b", CHANNELS, .kernel = 3, .norm = "m", .addend = x, .rectified = true); }
CASE(normed_addend) { return CONVOLVE(x, "b", 5, .biased = true, .addend = CONVOLVE(x, "a", 5, .norm = "n"), .rectified = true); }
CASE(two_norms) { return CONVOLVE(x, "b", 5, .norm = "m", .addend = CONVOLVE(x, "a", 5, .norm = "n")); }
CASE(chained_addends) { return CONVOLVE(x, "c", CHANNELS, .addend = CONVOLVE(x, "b", CHANNELS, .addend = CONVOLVE(x, "a", .channels = CHANNELS))); }
// clang-format on

CASE(attention)
{
    cm_attention_spec spec = {.addend = x, .heads = 2, .position_code = true};
    spec.queries = CONVOLVE(x, "q", .channels = CHANNELS);
    spec.keys = CONVOLVE(x, "k", .channels = CHANNELS);
    spec.values = CONVOLVE(x, "v", .channels = CHANNELS);
    return cm_add_attention(g, spec);
}

CASE(unit_length)
{
    return cm_add_unit_length(g, pointwise(g, x));
}

CASE(integrator)
{
    cm_integrator_spec spec = {.evidence = flat(g, x), .stretches = 1};
    spec.renewal = cm_graph_plain_input(g, 1, 1, 1);
    spec.trust = CONVOLVE(x, "t", 20, .flat = true);
    spec.moves = CONVOLVE(x, "m", 20, .flat = true);
    return cm_add_integrator(g, spec);
}

CASE(displacement_loss)
{
    cm_value *row = CONVOLVE(x, "a", 2, .flat = true);
    cm_add_displacement_loss(
        g, (cm_pair_loss_spec){row, cm_graph_plain_input(g, 1, 1, 2), .weight = 0.5F});
    return row;
}

CASE(distance_loss)
{
    cm_value *row = unit_length(g, CONVOLVE(x, "b", 20, .flat = true));
    cm_add_distance_loss(
        g, (cm_pair_loss_spec){row, cm_graph_plain_input(g, 1, 1, 2), 2, .width = 0.3F});
    return row;
}

CASE(contrastive_loss)
{
    cm_value *row =
        cm_add_running_mean(g, unit_length(g, CONVOLVE(x, "b", 20, .flat = true)), 2, 1);
    cm_add_contrastive_loss(g, row, 0.5F);
    return row;
}

static cm_value *(*const cases[])(cm_graph *, cm_value *) = {
    pointwise,     flat,
    same,          down_1,
    down_3,        down_4,
    up_3,          up_4,
    normed,        pool_2,
    pool_3,        layer_norm,
    joined,        added_to_itself,
    residual,      normed_addend,
    two_norms,     chained_addends,
    attention,     unit_length,

    integrator,    displacement_loss,
    distance_loss, contrastive_loss,
};

static double loss_of(cm_pass *pass)
{
    pass->loss = 0;
    cm_pass_learn(pass);
    return pass->loss;
}

// Along the gradient itself, which shows a wrong size, and along a random direction, which shows a
// part that is missing.
static void check_parameter(cm_pass *pass, float *weights, const float *gradients,
                            const cm_parameter *p, cm_random *random)
{
    const size_t count = cm_parameter_elements(p);
    float *start = random_floats(random, count), *moved = random_floats(random, count),
          *gradient = random_floats(random, count);
    cm_parameter_export(p, weights, start);
    cm_parameter_export(p, gradients, gradient);
    for (int trial = 0; trial < 2; trial++) {
        const float *direction = trial ? random_floats(random, count) : gradient;
        double length = 0, size = 0, slope = 0, losses[2];
        for (size_t i = 0; i < count; i++) {
            length = hypot(length, direction[i]);
            size = hypot(size, gradient[i]);
            slope += direction[i] * gradient[i];
        }
        ck_assert_msg(size > 0, "%s has no gradient", p->name);
        const double step = 2e-3;
        for (int side = 0; side < 2; side++) {
            for (size_t i = 0; i < count; i++)
                moved[i] = start[i] + (float)((side ? step : -step) * direction[i] / length);
            cm_parameter_import(p, moved, weights);
            losses[side] = loss_of(pass);
        }
        const double measured = (losses[1] - losses[0]) / (2 * step);
        ck_assert_msg(fabs(measured - slope / length) < 0.02 * size + 5e-5,
                      "%s: %g by differences, %g by the gradient", p->name, measured,
                      slope / length);
    }
    cm_parameter_import(p, start, weights);
}

static void fill_targets(const cm_pass *pass, const cm_value *target, cm_random *random)
{
    float *values = cm_pass_data(pass, target);
    for (size_t pixel = 0; pixel < FRAMES * target->height * target->width; pixel++)
        values[pixel * target->channels + cm_random_below(random, 2)] = 1;
}

TEST_EACH(gradients_agree_with_finite_differences, CM_COUNT(cases) * test_isa_count())
{
    const size_t which = _i % CM_COUNT(cases);
    cm_graph graph = {.arena = &test_arena}, *g = &graph;
    cm_value *image = cm_graph_plain_input(g, 12, 20, 3);
    cm_value *x = cases[which](
        g, CONVOLVE(image, "first", CHANNELS, .kernel = which % 4 ? 7 : 4, .stride = 2));
    cm_value *target = cm_graph_plain_input(g, x->height, x->width, 3);
    CONVOLVE(x, "last", 3, .biased = true, .loss = _i % 2 ? CM_CROSS_ENTROPY : CM_SQUARED_ERROR,
             .target = target);

    cogmap_context *context = test_isa_context(_i / (int)CM_COUNT(cases), 1 + _i % 3);
    float *weights = CM_NEW(&test_arena, float, g->weight_count);
    cm_graph_initialize(g, which, weights);
    cm_pass pass = {g,
                    context,
                    context->isa,
                    FRAMES,
                    WINDOW,
                    .weights = weights,
                    .gradients = CM_NEW(&test_arena, float, g->weight_count),
                    .frames = FRAMES,
                    .loss_weight = 1};
    ASSERT_OK(cm_pass_plan(&pass, &test_arena, &test_error));
    cm_random random = cm_random_seeded(which, "gradients", 3);
    for (size_t i = 0; i < FRAMES * cm_value_size(image); i++)
        cm_pass_data(&pass, image)[i] = 3 * (float)cm_random_normal(&random);
    for (cm_value **input = g->values + 1; *input != target; input++) // tracks and renewals
        for (size_t i = 0; i < FRAMES * cm_value_size(*input) && !(*input)->producer; i++)
            cm_pass_data(&pass, *input)[i] = (float)cm_random_between(&random, 0.1, 0.9);
    fill_targets(&pass, target, &random);

    loss_of(&pass);
    const float *gradients =
        cm_arena_copy(&test_arena, pass.gradients, g->weight_count, sizeof(float));
    for (size_t i = 0; i < g->parameter_count; i++)
        if (!g->parameters[i].is_statistic)
            check_parameter(&pass, weights, gradients, &g->parameters[i], &random);
}
