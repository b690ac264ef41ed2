// Each vector kernel against plain C, on every instruction set.
#include "ddc/features.h"
#include "ddc/fixtures.h"
#include "ddc/resampling.h"

static float *random_floats(cm_random *random, size_t count)
{
    float *values = cm_new_vector(&test_arena, count);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)cm_random_normal(random);
    return values;
}

TEST_EACH(runs_times_a_matrix_equal_a_plain_loop, test_isa_count())
{
    cm_random random = cm_random_seeded(1, "segments", 0);
    for (size_t width = 16; width <= 144; width += 16) {
        cm_segment segments[5];
        for (size_t i = 0; i < 5; i++)
            segments[i] =
                (cm_segment){random_floats(&random, 40), cm_random_below(&random, 40), i - 2.F};
        const float *matrix = random_floats(&random, 200 * width);
        float joined[216], product[144];
        cm_dispatch(_i, cm_join_segments)(segments, 5, joined);
        cm_dispatch(_i, cm_apply_segments)(matrix, width, segments, 5, product);
        for (size_t column = 0; column < width; column++) {
            double sum = 0;
            for (size_t i = 0, row = 0; i < 5; i++)
                for (size_t j = 0; j < segments[i].count; j++, row++)
                    sum += segments[i].gain * segments[i].values[j] * matrix[row * width + column];
            ck_assert_double_eq_tol(product[column], sum, 1e-4);
        }
        for (size_t i = 0, row = 0; i < 5; row += segments[i++].count)
            for (size_t j = 0; j < segments[i].count; j++)
                ck_assert(joined[row + j] == segments[i].gain * segments[i].values[j]);
    }
}

TEST_EACH(units_are_placed_on_the_clusters, test_isa_count())
{
    // Three clusters a distance of 2 apart, so the bumps' width is 2 over the scale.
    const float points[] = {-2, 0, 2, -2, 0, 2}, input = 0.5F;
    float weights[2 * CM_PADDING] = {0}, output[CM_PADDING];
    cm_features features = {CM_FEATURES_BUMPS, 1, 3, weights};
    const cm_random random = cm_random_seeded(2, "units", 0);
    ASSERT_OK(cm_features_place(test_context(""), &features, (cm_points){points, 6, 1}, 2, false,
                                random, &test_error));
    cm_dispatch(_i, cm_features_apply)(&features, &input, output);
    double total = 0;
    for (size_t k = 0; k < 3; k++)
        total += exp(-pow(input - points[k], 2) / 2);
    for (size_t k = 0; k < 3; k++)
        ck_assert_double_eq_tol(output[k], exp(-pow(input - weights[k], 2) / 2) / total, 0.005);

    features.kind = CM_FEATURES_TANH;
    ASSERT_OK(cm_features_place(test_context(""), &features, (cm_points){points, 6, 1}, 1, false,
                                random, &test_error));
    cm_dispatch(_i, cm_features_apply)(&features, &input, output);
    ck_assert_double_eq_tol(fabsf(output[0] * output[1] * output[2]),
                            tanh(2.5) * tanh(0.5) * tanh(1.5), 1e-5);
}

TEST_EACH(resampling_gives_each_particle_its_share_of_children, test_isa_count())
{
    enum {
        COUNT = 208
    };
    cm_random random = cm_random_seeded(3, "weights", 0);
    float *logs = random_floats(&random, COUNT), weights[COUNT];
    double exact[COUNT], children[COUNT] = {0}, total = 0, squares = 0;
    logs[0] = logs[COUNT - 1] = -INFINITY;
    for (size_t i = 0; i < COUNT; i++)
        total += exact[i] = exp((double)logs[i]);
    const float effective = cm_dispatch(_i, cm_normalize_weights)(logs, COUNT, weights);
    uint32_t ancestors[COUNT + 1];
    cm_dispatch(_i, cm_resample)(weights, COUNT, 0.4, ancestors);
    for (size_t i = 0; i < COUNT; i++)
        children[ancestors[i]]++;
    for (size_t i = 0; i < COUNT; i++) {
        ck_assert_double_lt(fabs(children[i] - COUNT * exact[i] / total), 1);
        squares += pow(exact[i] / total, 2);
    }
    ck_assert_double_eq_tol(effective, 1 / squares, 1e-3);
}
