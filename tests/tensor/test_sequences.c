// Gradients are checked through the layers, in tests/nn.
#include "support/numbers.h"
#include "tensor/sequences.h"

enum {
    FRAMES = 9,
    STRIDE = 2 * CM_PADDING,
    COUNT = FRAMES * STRIDE
};

// The closed form: a mean over past frames of their evidence plus the moves since.
static double carried_mean(const cm_integration *run, size_t frame, size_t channel)
{
    double sum = 0, total = 0, moved = 0, left = 1;
    for (size_t lag = 0; lag <= frame; lag++) {
        const size_t at = (frame - lag) * STRIDE + channel;
        const double renewal = run->renewals[frame - lag];
        const double weight =
            left * renewal * (1 / (1 + exp(-(double)run->trust[at])) + CM_LEAST_TRUST);
        left *= 1 - renewal;
        sum += weight * (run->evidence[at] + moved);
        total += weight;
        moved += run->moves[at];
    }
    return sum / total;
}

TEST_EACH(integration_is_a_weighted_mean_of_carried_evidence, test_isa_count())
{
    cm_random random = cm_random_seeded(0, "integration", 0);
    const float renewals[FRAMES] = {1e-4F, 0.2F, 0.1F, 1e-4F, 0.5F, 1, 0.03F, 0.03F, 0.3F};
    cm_integration run = {FRAMES, STRIDE, .renewals = renewals};
    run.evidence = random_floats(&random, COUNT);
    run.trust = random_floats(&random, COUNT);
    run.moves = random_floats(&random, COUNT);
    run.states = random_floats(&random, COUNT);
    run.totals = random_floats(&random, COUNT);
    double expected[COUNT];
    for (size_t at = 0; at < COUNT; at++)
        expected[at] = carried_mean(&run, at / STRIDE, at % STRIDE);
    cm_dispatch(_i, cm_integrate)(&run, NULL);
    assert_close(run.states, expected, COUNT, 2e-6);
}

TEST_EACH(distances_are_matched_over_each_pair_once, test_isa_count())
{
    float rows[3][STRIDE] = {{0}, {[1] = 3}, {[STRIDE - 1] = 4}}, gradients[3][STRIDE];
    const float targets[3][3] = {{0}, {1}, {1, 1}};
    const double loss =
        cm_dispatch(_i, cm_match_distances)(*rows, 3, STRIDE, *targets, 1, *gradients);
    ck_assert_double_eq_tol(loss, 2 * 2 + 3 * 3 + 4 * 4, 0.01);
}

TEST_EACH(a_row_gets_unit_length_unless_it_is_zero, test_isa_count())
{
    float row[STRIDE] = {[0] = 30, [STRIDE - 1] = -40}, zero[STRIDE] = {0};
    const double expected[STRIDE] = {[0] = 0.6, [STRIDE - 1] = -0.8};
    const cm_frame_shape shape = {1, STRIDE, STRIDE};
    cm_dispatch(_i, cm_unit_length)(&shape, row, row);
    assert_close(row, expected, STRIDE, 1e-6);
    cm_dispatch(_i, cm_unit_length)(&shape, zero, row);
    ck_assert_mem_eq(row, zero, sizeof row);
}
