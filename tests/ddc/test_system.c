#include "ddc/fixtures.h"

// The limits are NumPy's, from the Riccati equation of the state stacked with its last 8 values.
TEST(kalman_errors_match_its_covariance_and_the_riccati_limit)
{
    comparison c = comparison_of(test_context("threads=2"), "linear", 400, 1);
    const double *first = array_of(c.reference, "covariance");
    const double *last = first + (STEPS - 1) * (LAGS + 1) * 4;
    ck_assert_double_eq_tol(sqrt(last[0]), 0.411601, 1e-6);
    ck_assert_double_eq_tol(sqrt(last[LAGS * 4]), 0.330821, 1e-6);
    for (size_t lag = 0; lag <= LAGS; lag++) {
        double variance = 0;
        for (size_t t = lag; t < STEPS; t++)
            variance += first[(t * (LAGS + 1) + lag) * 4 + 3] / (double)(STEPS - lag);
        ck_assert_double_eq_tol(rmse_of(c.reference, &c.set, lag, 1), sqrt(variance), 0.01);
    }
    end_comparison(&c);
}

TEST_EACH(particles_agree_with_the_exact_smoothers, 2 * test_isa_count())
{
    cogmap_context *context = test_isa_context(_i / 2, 2);
    const cogmap_system *system =
        release_later(_i % 2 ? system_of(context, "tones") : random_linear_system(context, 9));
    test_set set = test_samples(system, 3, 20);
    double *gappy = cm_arena_copy(&test_arena, set.observations, 60 * set.observation_size, 8);
    for (size_t i = 0; i < set.observation_size; i++)
        gappy[5 * set.observation_size + i] = NAN;
    set.observations = gappy;
    const double *exact = array_of(release_later(exactly(system, &set)), "mean");
    const double *sampled =
        array_of(release_later(by_particles(system, &set, LAGS, 30000)), "mean");
    for (size_t i = 0; i < set.state_size; i++) {
        double differences = 0, squares = 0;
        for (size_t at = i; at < 60 * (LAGS + 1) * set.state_size; at += set.state_size) {
            differences += pow(sampled[at] - exact[at], 2);
            squares += pow(exact[at], 2);
        }
        ck_assert_double_lt(differences, 0.01 * squares);
    }
}

TEST(exact_tones_give_the_worked_values)
{
    for (size_t i = 0; i < CM_COUNT(tone_stimuli); i++) {
        double heard[TONE_STEPS * 3];
        const test_set sound = tone_stimulus(i, heard);
        const cogmap_result *beliefs = release_later(exactly(test_system("tones"), &sound));
        ck_assert_double_eq_tol(belief_in_tone(beliefs, i, 7), tone_stimuli[i].at_step_7, 0.011);
        ck_assert_double_eq_tol(belief_in_tone(beliefs, i, 10), tone_stimuli[i].at_step_10, 0.011);
    }
}

typedef struct {
    double count, sum, squares, fourths;
} moments;

static void include(moments *m, double standardized)
{
    *m = (moments){m->count + 1, m->sum + standardized, m->squares + pow(standardized, 2),
                   m->fourths + pow(standardized, 4)};
}

static void assert_normal(moments m)
{
    ck_assert_double_eq_tol(m.sum / m.count, 0, 0.03);
    ck_assert_double_eq_tol(m.squares / m.count, 1, 0.04);
    ck_assert_double_eq_tol(m.fourths / m.count, 3, 0.25);
}

// What is left of each sample after the model's equations must be its noise.
TEST_EACH(samples_follow_their_equations, test_isa_count())
{
    cogmap_context *context = test_isa_context(_i, 1);
    const test_set growth = test_samples(release_later(system_of(context, "growth")), 200, STEPS);
    const test_set track = test_samples(release_later(system_of(context, "tracking")), 200, STEPS);
    const test_set flash = test_samples(release_later(system_of(context, "flash-lag")), 200, STEPS);
    moments noises[8] = {{0}};
    double flips = 0;
    for (size_t step = 1; step < 200 * STEPS; step += 1 + (step % STEPS == STEPS - 1)) {
        const double z = growth.states[step - 1], t = (double)(step % STEPS + 1);
        include(&noises[0],
                (growth.states[step] - z / 2 - 25 * z / (1 + z * z) - 8 * cos(1.2 * t)) / sqrt(10));
        include(&noises[1], growth.observations[step] - pow(growth.states[step], 2) / 20);

        const size_t pixel = step % 29;
        const double place = 4.0 * (double)pixel / 29 - 2, *y = track.states + 3 * step;
        const double radius = 1 / (1 + exp(-4 * (hypot(y[-3], y[-2]) - 0.3)));
        const double angle = atan2(y[-2], y[-3]) - CM_PI / 8;
        include(&noises[2], (y[0] - radius * cos(angle)) / 0.3);
        include(&noises[3], (y[1] - radius * sin(angle)) / 0.3);
        include(&noises[4], (track.observations[30 * step + pixel] -
                             fmax(exp(-pow(y[0] - place, 2) / 0.32), y[2])) /
                                0.1);
        flips += y[2] != y[-1];

        const double *s = flash.states + 2 * step, ahead = s[-2] + s[-1];
        const double rate = 0.1 + 3 * exp(-pow(s[0] - place, 2) / 0.08);
        include(&noises[5], (s[0] - CM_CLAMP(ahead, -1, 1)) / 0.01);
        include(&noises[6], (s[1] - (fabs(ahead) > 1 ? -s[-1] : s[-1])) / 0.002);
        include(&noises[7], (flash.observations[30 * step + pixel] - rate) / sqrt(rate));
    }
    for (size_t i = 0; i < 7; i++)
        assert_normal(noises[i]);
    ck_assert_double_eq_tol(noises[7].sum / noises[7].count, 0, 0.03);
    ck_assert_double_eq_tol(noises[7].squares / noises[7].count, 1, 0.08);
    ck_assert_double_eq_tol(flips / noises[0].count, 0.1, 0.01);
}

TEST(particles_follow_the_flash)
{
    const cogmap_system *system = test_system("flash-lag");
    const test_set set = test_samples(system, 10, STEPS);
    // One frame alone places the target to 0.067.
    ck_assert_double_lt(rmse_of(release_later(by_particles(system, &set, 0, 500)), &set, 0, 0),
                        0.045);
}

static int32_t fail_to_sample(void *code, const double *parameters, uint64_t seed, size_t sequences,
                              size_t steps, double *states, double *observations, double *controls,
                              double *functions)
{
    ck_assert(!parameters && !controls && !functions && seed <= INT32_MAX);
    states[0] = observations[sequences * steps - 1] = NAN;
    return *(int32_t *)code;
}

TEST(sampler_that_fails_or_gives_nan_fails_the_fit)
{
    int32_t code = 7;
    cogmap_system *system;
    cogmap_ddc *ddc;
    ASSERT_OK(cogmap_system_create_custom(test_context(""), fail_to_sample, &code, 1, 1, 0, 0, NULL,
                                          0, &system, &test_error));
    ASSERT_FAILS(cogmap_ddc_fit_system(release_later(system), NULL, &ddc, &test_error),
                 COGMAP_ERROR_ARGUMENT, "the sampler failed, returning 7");
    code = 0;
    ASSERT_FAILS(cogmap_ddc_fit_system(system, NULL, &ddc, &test_error), COGMAP_ERROR_ARGUMENT,
                 "sequence 0, step 0");
}

TEST(bad_systems_and_requests_are_refused)
{
    const cogmap_status refused = COGMAP_ERROR_ARGUMENT;
    const double one = 1, half = 0.5, zero = 0, negative = -1;
    cogmap_context *context = test_context("");
    cogmap_system *system;
    cogmap_result *result;
    ASSERT_FAILS(cogmap_system_create(context, "traking", &system, &test_error), refused,
                 "did you mean \"tracking\"");
    ASSERT_FAILS(
        cogmap_system_create_linear(context, 1, 1, &one, &one, &one, &one, &system, &test_error),
        refused, "not stable");
    ASSERT_FAILS(cogmap_system_create_linear(context, 1, 1, &half, &negative, &one, &one, &system,
                                             &test_error),
                 refused, "state_noise must be");
    ASSERT_FAILS(
        cogmap_system_create_linear(context, 1, 1, &half, &one, &one, &zero, &system, &test_error),
        refused, "observation_noise must be");
    ASSERT_FAILS(
        cogmap_system_infer_exactly(test_system("growth"), 1, 1, &one, 1, 0, &result, &test_error),
        refused, "use particles");
    ASSERT_FAILS(cogmap_system_infer_by_particles(test_system("growth"), 1, 1, &one, 1, NULL, 0, 0,
                                                  16, 0, &result, &test_error),
                 refused, "control has size 0");
    ASSERT_FAILS(cogmap_system_sample(test_system("tones"), SIZE_MAX, 2, 0, &result, &test_error),
                 refused, "too much");
}

static cogmap_status use_system(void *context)
{
    const double seen[] = {1, 2};
    cogmap_system *system = NULL;
    cogmap_result *results[4] = {NULL};
    cogmap_status status = cogmap_system_create(context, "linear", &system, &test_error);
    if (status == COGMAP_OK)
        status = cogmap_system_describe(system, &results[0], &test_error);
    if (status == COGMAP_OK)
        status = cogmap_system_sample(system, 1, 2, 0, &results[1], &test_error);
    if (status == COGMAP_OK)
        status = cogmap_system_infer_exactly(system, 1, 2, seen, 1, 1, &results[2], &test_error);
    if (status == COGMAP_OK)
        status = cogmap_system_infer_by_particles(system, 1, 2, seen, 1, NULL, 0, 1, 16, 0,
                                                  &results[3], &test_error);
    for (size_t i = 0; i < CM_COUNT(results); i++)
        cogmap_result_release(results[i]);
    cogmap_system_release(system);
    return status;
}

TEST(systems_survive_each_failed_allocation)
{
    fail_each_allocation(use_system, test_context(""));
}
