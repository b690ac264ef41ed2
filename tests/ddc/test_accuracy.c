// Cheap versions of what bench_ddc_accuracy measures in full. Each bound is one that any seed
// meets, which setting COGMAP_TEST_SEED to other numbers checks.
#include "ddc/coverage.h"
#include "ddc/fixtures.h"
#include "ddc/unscented.h"

static const struct {
    const char *system, *settings;
    size_t sequences;
    ratios most;
} comparisons[] = {
    {"linear", "", 200, {1.02, 1.05}},
    {"linear", "ddc.update=bilinear", 200, {1.02, 1.05}},
    {"tracking", "", 60, {1.03, 1.08}},
    {"growth", "", 100, {1.06, 1.50}},
    {"linear", "ddc.memory=random ddc.state_units=6 ddc.samples=60000", 100, {1.03, 1.20}},
    {"linear", "ddc.update=linear", 200, {1.03, 1.05}},
    {"linear", "ddc.update=hybrid", 200, {1.03, 1.05}},
    {"linear", "ddc.training=delta", 200, {1.02, 1.05}},
    {"linear", "ddc.update=formal ddc.state_units=30 ddc.samples=30000", 100, {1.10, 1.80}},
    {"linear",
     "ddc.preset=paper ddc.code_size=80 ddc.state_units=16 ddc.observation_units=16 "
     "ddc.samples=40000",
     100,
     {1.10, 1.35}},
};

TEST_EACH(error_is_near_the_reference, CM_COUNT(comparisons))
{
    comparison c = comparison_of(test_context(""), comparisons[_i].system,
                                 comparisons[_i].sequences, test_seed());
    const ratios found = ratios_with(&c, comparisons[_i].settings, test_seed());
    ck_assert_double_le(found.now, comparisons[_i].most.now);
    ck_assert_double_le(found.past, comparisons[_i].most.past);
    ck_assert_double_gt(fmin(found.now, found.past), 0.85); // or the reference is at fault
    end_comparison(&c);
}

// Forty dimensions take too long, and are left to the benchmark.
TEST_EACH(default_matches_the_unscented_filter_and_is_calibrated, CM_COUNT(problems))
{
    const problem *p = &problems[_i];
    if (p->n == MOST_SIZE)
        return;
    const cogmap_system *system = release_later(system_for(test_context(""), p));
    const cogmap_ddc *ddc = release_later(ddc_of(system, "", test_seed()));
    const test_set set = test_set_for(system, p, 120000 / (p->n * p->steps), p->steps, test_seed());
    const ratios found = ratios_to_unscented(ddc, p, &set);
    ck_assert_double_le(fmax(found.now, found.past), p->sense == sense_bearings ? 1.3 : 1.1);
    ck_assert_double_gt(fmin(found.now, found.past), 0.95); // or the reference is at fault

    // The benchmark has the sequences for narrower bounds.
    const test_set gapped = test_set_for(system, p, 1000 / p->n, GAP_STEPS, test_seed() + 1);
    const coverage covered = coverage_of(ddc, &gapped, p->n);
    const interval range =
        widened(with_gaps((interval){covered.now, covered.now}, &covered), covered.past);
    ck_assert_msg(range.low > 0.88 && range.high < 0.995, "coverage is %g to %g", range.low,
                  range.high);
    release_later(set.samples);
    release_later(gapped.samples);
}

TEST(unscented_filter_is_kalmans_on_a_linear_problem)
{
    const problem *p = &problems[CM_COUNT(problems) - 1];
    const double along = 0.98 * cos(0.2), across = 0.98 * sin(0.2);
    const double transition[] = {along, -across, across, along},
                 emission[] = {1, 0, 0, 1, 0.7, 0.7, 0.7, -0.7};
    const double state_noise[] = {0.04, 0, 0, 0.04},
                 sensor_noise[16] = {[0] = 0.25, [5] = 0.25, [10] = 0.25, [15] = 0.25};
    cogmap_system *system;
    ASSERT_OK(cogmap_system_create_linear(test_context(""), 2, 4, transition, state_noise, emission,
                                          sensor_noise, &system, &test_error));
    const test_set set = test_samples(release_later(system), 1, STEPS);
    const double *exact =
        array_of(release_later(exactly(system, &set)), "mean") + (STEPS - 1) * (LAGS + 1) * 2;
    unscented *u = unscented_for(p, &set, true);
    double revised[MOST_SIZE];
    for (size_t t = 0; t < STEPS; t++)
        unscented_step(u, set.observations + 4 * t);
    unscented_revise(u, revised);
    for (size_t i = 0; i < 2; i++) {
        ck_assert_double_eq_tol(u->belief.mean[i], exact[i], 1e-9);
        ck_assert_double_eq_tol(revised[i], exact[2 * LAGS + i], 1e-9);
    }
    free(u);
}

TEST(random_linear_system_in_any_units_is_near_kalman)
{
    const ratios found = random_linear_ratios(test_context(""), "", 200, test_seed());
    ck_assert_double_le(found.now, 1.02);
    ck_assert_double_le(found.past, 1.05);
}

TEST(illusion_appears_where_the_exact_smoother_says)
{
    comparison c = comparison_of(test_context(""), "tones", 50, test_seed());
    const cogmap_ddc *ddc = release_later(ddc_of(c.system, "", test_seed()));
    ck_assert_double_le(tone_variation(ddc, &c), 0.04);
    for (size_t i = 0; i < CM_COUNT(tone_stimuli); i++) {
        double heard[TONE_STEPS * 3];
        const test_set sound = tone_stimulus(i, heard);
        const cogmap_result *beliefs = release_later(by_ddc(ddc, &sound, false));
        ck_assert_double_eq_tol(belief_in_tone(beliefs, i, 7), tone_stimuli[i].at_step_7, 0.2);
        ck_assert_double_eq_tol(belief_in_tone(beliefs, i, 10), tone_stimuli[i].at_step_10, 0.2);
        const double revision = tone_stimuli[i].at_step_10 - tone_stimuli[i].at_step_7;
        const double learned = belief_in_tone(beliefs, i, 10) - belief_in_tone(beliefs, i, 7);
        ck_assert_double_ge(learned * revision, 0.25 * revision * revision);
    }
    end_comparison(&c);
}

TEST(percept_overshoots_unless_it_waits)
{
    const test_set flashes = flash_stimulus(test_seed());
    const cogmap_result *beliefs =
        release_later(by_ddc(test_ddc("flash-lag", "ddc.update=bilinear"), &flashes, false));
    ck_assert_double_lt(flash_peak(beliefs, 5), 0.72); // the target turns at 0.75
    ck_assert_double_gt(flash_peak(beliefs, 0), flash_peak(beliefs, 5) + 0.05);
}

TEST_EACH(adaptation_recovers_an_autoregression, 2)
{
    const char *settings =
        _i ? "ddc.samples=10000 ddc.lags=4 ddc.update=surprise"
           : "ddc.samples=30000 ddc.state_units=4 ddc.observation_units=8 ddc.lags=4";
    ck_assert_double_le(adaptation_error(test_context(""), settings, 200, test_seed()), 0.06);
}

// Under a constant observation, the estimate varies only by the neural noise.
static double jitter_of(int units, int seed)
{
    char settings[300];
    (void)snprintf(
        settings, sizeof settings,
        "ddc.samples=10000 ddc.update=linear ddc.observation_features=tanh ddc.noise=0.2 "
        "ddc.linear_terms=false ddc.memory=random ddc.lags=0 ddc.state_scale=1 ddc.ridge=1 "
        "ddc.state_units=%d ddc.observation_units=%d",
        units, units);
    cogmap_filter *filter =
        release_later(filter_of(release_later(ddc_of(test_system("linear"), settings, seed))));
    double sum = 0, squares = 0, mean[2];
    for (int t = 0; t < 4000; t++) {
        ASSERT_OK(cogmap_filter_step(filter, &(double){1}, 1, &test_error));
        ASSERT_OK(cogmap_filter_mean(filter, 0, mean, 2, &test_error));
        sum += mean[0] / 4000;
        squares += mean[0] * mean[0] / 4000;
    }
    return sqrt(squares - sum * sum);
}

TEST(noise_averages_out_in_a_larger_population)
{
    double small = 0; // a few units may happen to be well placed, so this is a mean
    for (int i = 0; i < 8; i++)
        small += jitter_of(4, test_seed() + i) / 8;
    const double large = jitter_of(64, test_seed());
    ck_assert(large > 0.01 && large < 0.8 * small);
}

TEST_EACH(belief_survives_outliers_and_a_stuck_sensor, 3)
{
    const char *name = (const char *[]){"linear", "tracking", "growth"}[_i];
    const fault_response found = respond_to_faults(
        test_system(name), test_ddc(name, "ddc.samples=20000"), 100000, test_seed());
    ck_assert_double_le(found.largest, _i == 0 ? 1e20 : 1.2); // linear dynamics follow the sensor
    ck_assert_double_eq_tol(found.recovery, 1, 0.02);
}

TEST(covariance_is_near_kalmans)
{
    const cogmap_system *system = test_system("linear");
    const test_set set = test_samples(system, 20, STEPS);
    const double *exact = array_of(release_later(exactly(system, &set)), "covariance");
    const double *learned =
        array_of(release_later(by_ddc(test_ddc("linear", ""), &set, true)), "covariance");
    for (size_t entry = 0; entry < (LAGS + 1) * 4; entry++) {
        double sums[2] = {0};
        for (size_t step = 0; step < 20 * STEPS; step++) {
            sums[0] += exact[step * (LAGS + 1) * 4 + entry] / (20 * STEPS);
            sums[1] += learned[step * (LAGS + 1) * 4 + entry] / (20 * STEPS);
        }
        ck_assert_double_eq_tol(sums[1], sums[0], 0.1 * fabs(sums[0]) + 0.015);
    }
}

TEST(variance_is_calibrated_whether_the_target_is_hidden_or_not)
{
    const test_set set = test_samples(test_system("tracking"), 100, STEPS);
    const cogmap_ddc *ddc = test_ddc("tracking", "");
    const cogmap_result *beliefs = release_later(by_ddc(ddc, &set, true));
    const double *means = array_of(beliefs, "mean"), *covariances = array_of(beliefs, "covariance");
    for (size_t lag = 0; lag <= LAGS; lag += LAGS) {
        double squares[2] = {0}, variances[2] = {0};
        for (size_t step = LAGS; step < 100 * STEPS; step++) {
            const size_t slot = step * (LAGS + 1) + lag;
            const double *state = set.states + (step - lag) * 3, *c = covariances + slot * 9;
            ck_assert(c[0] > 0 && c[1] == c[3] && c[1] * c[1] < c[0] * c[4]);
            if (step % STEPS >= lag) {
                squares[state[2] > 0] += pow(means[slot * 3] - state[0], 2);
                variances[state[2] > 0] += c[0];
            }
        }
        ck_assert_double_eq_tol(variances[0] / squares[0], 1, 0.35);
        ck_assert_double_eq_tol(variances[1] / squares[1], 1, 0.35);
    }
    ck_assert_double_le(tracking_surprise(ddc, &set, 0, 67), 1.75);
}

TEST(gaps_and_predictions_are_near_kalman)
{
    const cogmap_system *system = test_system("linear");
    test_set set = test_samples(system, 200, STEPS);
    double *gappy = cm_arena_copy(&test_arena, set.observations, 200 * STEPS, sizeof *gappy);
    for (size_t step = 0; step < 200 * STEPS; step++)
        gappy[step] = step % 20 >= 18 ? NAN : gappy[step];
    set.observations = gappy;
    const cogmap_ddc *ddc = test_ddc("linear", "");
    const cogmap_result *exact = release_later(exactly(system, &set));
    const ratios found = ratios_of(ddc, &set, exact, 2);
    ck_assert_double_le(found.now, 1.02);
    ck_assert_double_le(found.past, 1.05);

    // Kalman's belief after two missing steps is its prediction two steps ahead.
    cogmap_filter *filter = release_later(filter_of(ddc));
    double predicted[2];
    for (size_t t = 0; t < 18; t++)
        ASSERT_OK(cogmap_filter_step(filter, gappy + t, 1, &test_error));
    ASSERT_OK(cogmap_filter_mean(filter, -2, predicted, 2, &test_error));
    for (size_t i = 0; i < 2; i++)
        ck_assert_double_eq_tol(predicted[i], array_of(exact, "mean")[19 * (LAGS + 1) * 2 + i],
                                0.15);
}
