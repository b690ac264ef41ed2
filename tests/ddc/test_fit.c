#include "ddc/fixtures.h"

static cogmap_status fit(const char *settings, const test_set *set, const int64_t *lengths,
                         cogmap_ddc **ddc)
{
    return cogmap_ddc_fit(test_context(""), test_config(settings), set->sequences, set->steps,
                          lengths, set->states, set->state_size, set->observations,
                          set->observation_size, set->controls, set->control_size, NULL, 0, ddc,
                          &test_error);
}

static double *copy_of(const double *values, size_t count)
{
    return cm_arena_copy(&test_arena, values, count, sizeof *values);
}

static const struct {
    size_t sequences, steps;
    double most;
} recordings[] = {{1, 30000, 1.03}, {2000, 15, 1.06}, {20, 100, 1.15}};

TEST_EACH(recordings_of_any_shape_are_learned_from, CM_COUNT(recordings))
{
    comparison c = comparison_of(test_context(""), "linear", 100, 3);
    const test_set set = test_samples(c.system, recordings[_i].sequences, recordings[_i].steps);
    cogmap_ddc *ddc;
    ASSERT_OK(fit("", &set, NULL, &ddc));
    ck_assert_double_le(ratios_of(release_later(ddc), &c.set, c.reference, 2).now,
                        recordings[_i].most);
    end_comparison(&c);
}

TEST(held_out_error_is_that_of_fresh_data)
{
    const cogmap_ddc *ddc = test_ddc("linear", QUICK "ddc.samples=60000");
    const test_set set = test_samples(test_system("linear"), 100, STEPS);
    const cogmap_result *beliefs = release_later(by_ddc(ddc, &set, false));
    cogmap_result *description;
    ASSERT_OK(cogmap_ddc_describe(ddc, &description, &test_error));
    const int64_t *lags = test_array(release_later(description), "held_out.lags", COGMAP_INT64, 11);
    const double *errors = test_array(description, "held_out.rmse", COGMAP_FLOAT64, 22);
    ck_assert(lags[0] == -2 && errors[0] > errors[2] && errors[2] > errors[4]);
    for (size_t i = 4; i < 22; i++)
        ck_assert_double_eq_tol(errors[i] / rmse_of(beliefs, &set, (size_t)lags[i / 2], i % 2), 1,
                                0.08);
}

TEST(large_coordinates_keep_millimetres)
{
    test_set set = test_samples(test_system("linear"), 80, STEPS), far = set;
    double *states = copy_of(set.states, 16000), *observations = copy_of(set.observations, 8000);
    for (size_t i = 0; i < 16000; i++)
        states[i] = 5400000 + states[i] / 1000;
    for (size_t i = 0; i < 8000; i++)
        observations[i] = observations[i] / 1000 - 5400000;
    far.states = states;
    far.observations = observations;
    cogmap_ddc *near_ddc, *far_ddc;
    ASSERT_OK(fit(QUICK, &set, NULL, &near_ddc));
    ASSERT_OK(fit(QUICK, &far, NULL, &far_ddc));
    ck_assert_double_eq_tol(
        1000 * rmse_of(release_later(by_ddc(release_later(far_ddc), &far, false)), &far, 0, 0),
        rmse_of(release_later(by_ddc(release_later(near_ddc), &set, false)), &set, 0, 0), 0.002);
}

TEST(padding_missing_steps_and_constant_columns_do_no_harm)
{
    const test_set set = test_samples(test_system("linear"), 200, STEPS);
    test_set odd = set;
    double *states = copy_of(set.states, 40000), *observations = CM_NEW(&test_arena, double, 40000);
    int64_t lengths[200];
    for (size_t step = 0; step < 20000; step++) {
        lengths[step / STEPS] = (int64_t)(step / STEPS % STEPS);
        const bool is_padding = (int64_t)(step % STEPS) >= lengths[step / STEPS];
        states[2 * step] = is_padding ? INFINITY : states[2 * step];
        states[2 * step + 1] = 3;
        observations[2 * step] = step % 31 ? 7 : NAN;
        observations[2 * step + 1] = step % 31 ? set.observations[step] : NAN;
    }
    odd.states = states;
    odd.observations = observations;
    odd.observation_size = 2;
    cogmap_ddc *ddc;
    ASSERT_OK(fit(QUICK, &odd, lengths, &ddc));
    const cogmap_result *beliefs = release_later(by_ddc(release_later(ddc), &odd, true));
    ck_assert_double_lt(rmse_of(beliefs, &set, 0, 0), 0.55); // the prior gives 1.03
    ck_assert_double_eq(array_of(beliefs, "mean")[1001], 3);
    ck_assert_double_lt(array_of(beliefs, "covariance")[4003], 1e-9);
}

TEST(unusable_data_is_an_error_that_says_why)
{
    const cogmap_status refused = COGMAP_ERROR_ARGUMENT;
    const test_set set = test_samples(test_system("linear"), 50, 20);
    test_set bad = set;
    cogmap_ddc *ddc = NULL;
    bad.sequences = 4;
    ASSERT_FAILS(fit("", &bad, NULL, &ddc), refused, "too little training data: 80 steps");
    bad.sequences = 0;
    ASSERT_FAILS(fit("", &bad, NULL, &ddc), refused, "too little");
    ASSERT_FAILS(fit("ddc.lags=20", &set, NULL, &ddc), refused, "longer than the 20 lags");
    ASSERT_FAILS(fit("", &set, (int64_t[50]){20, -1}, &ddc), refused, "length of sequence 1");

    double *flat = CM_NEW(&test_arena, double, 2000);
    bad = set;
    bad.states = flat;
    ASSERT_FAILS(fit("", &bad, NULL, &ddc), refused, "states are constant");
    flat[2 * 45 + 1] = INFINITY;
    ASSERT_FAILS(fit("", &bad, NULL, &ddc), refused, "sequence 2, step 5: element 1 of the state");
    bad = set;
    bad.observations = flat + 1000;
    ASSERT_FAILS(fit("", &bad, NULL, &ddc), refused, "observations are constant");
    bad.state_size = 0;
    ASSERT_FAILS(fit("", &bad, NULL, &ddc), refused, "at least one number");
    ck_assert_ptr_null(ddc);
}

TEST(an_observation_too_long_to_project_is_refused_with_a_cure_that_works)
{
    test_set set = test_samples(test_system("linear"), 2, STEPS);
    set.observation_size = 5000;
    double *observations = CM_NEW(&test_arena, double, 2 * STEPS * set.observation_size);
    for (size_t step = 0; step < 2 * STEPS; step++)
        observations[step * set.observation_size] = set.observations[step];
    set.observations = observations;
    cogmap_ddc *ddc;
    ASSERT_FAILS(fit(TINY, &set, NULL, &ddc), COGMAP_ERROR_ARGUMENT, "ddc.linear_terms=false");
    ASSERT_OK(fit(TINY "ddc.linear_terms=false", &set, NULL, &ddc));
    release_later(ddc);
}

TEST_EACH(contradictory_options_are_refused, 5)
{
    static const char *const cases[][2] = {
        {"ddc.update=formal ddc.state_features=tanh", "bumps for both"},
        {"ddc.pairs=9", "at most ddc.lags"},
        {"ddc.code_size=100", "needs ddc.memory=random"},
        {"ddc.memory=random ddc.code_size=5", "must hold the 18 features"},
        {"ddc.state_units=1000 ddc.observation_units=1000", "too large"},
    };
    cogmap_ddc *ddc;
    ASSERT_FAILS(
        cogmap_ddc_fit_system(test_system("linear"), test_config(cases[_i][0]), &ddc, &test_error),
        COGMAP_ERROR_OPTION, cases[_i][1]);
}

TEST_EACH(same_seed_and_threads_give_the_same_bytes, test_isa_count())
{
    const cogmap_system *system = release_later(system_of(test_isa_context(_i, 3), "growth"));
    cogmap_result *bytes[3];
    for (int i = 0; i < 3; i++)
        ASSERT_OK(cogmap_ddc_save_bytes(release_later(ddc_of(system, QUICK, i / 2)), &bytes[i],
                                        &test_error));
    const size_t size = side_of(release_later(bytes[0]), "bytes", 0);
    ck_assert_mem_eq(array_of(bytes[0], "bytes"), array_of(release_later(bytes[1]), "bytes"), size);
    ck_assert_mem_ne(array_of(bytes[0], "bytes"), array_of(release_later(bytes[2]), "bytes"), size);
}

TEST(sampling_fitting_and_inference_can_be_cancelled)
{
    cogmap_context *context = test_context("");
    const cogmap_system *system = release_later(system_of(context, "linear"));
    cogmap_ddc *ddc = release_later(ddc_of(system, TINY, 1));
    const double seen = 0;
    cogmap_result *beliefs;
    cogmap_context_cancel(context);
    const cogmap_status statuses[] = {
        cogmap_system_sample(system, 1, 1, 0, &beliefs, NULL),
        cogmap_ddc_infer(ddc, 1, 1, &seen, 1, NULL, 0, 0, &beliefs, NULL),
        cogmap_system_infer_exactly(system, 1, 1, &seen, 1, 0, &beliefs, NULL),
        cogmap_system_infer_by_particles(system, 1, 1, &seen, 1, NULL, 0, 0, 16, 0, &beliefs, NULL),
        cogmap_ddc_fit_system(system, test_config(TINY), &ddc, NULL)};
    for (size_t i = 0; i < CM_COUNT(statuses); i++)
        ck_assert_int_eq(statuses[i], COGMAP_ERROR_CANCELLED);
}

TEST(adaptation_needs_scores)
{
    cogmap_result *adapted;
    ASSERT_FAILS(cogmap_system_adapt(test_system("linear"), NULL, 1, 1, &(double){0}, 1, NULL, 0,
                                     &adapted, &test_error),
                 COGMAP_ERROR_ARGUMENT, "a function, the score, for each parameter");
}

typedef struct {
    const cogmap_system *system;
    const cogmap_config *config;
} attempt;

static cogmap_status fit_once(void *state)
{
    const attempt *a = state;
    cogmap_ddc *ddc = NULL;
    const cogmap_status status = cogmap_ddc_fit_system(a->system, a->config, &ddc, &test_error);
    cogmap_ddc_release(ddc);
    return status;
}

static cogmap_status adapt_once(void *state)
{
    const attempt *a = state;
    cogmap_result *adapted = NULL;
    const cogmap_status status = cogmap_system_adapt(a->system, a->config, 1, 4, (double[4]){1, 2},
                                                     1, NULL, 0, &adapted, &test_error);
    cogmap_result_release(adapted);
    return status;
}

TEST(fitting_survives_each_failed_allocation)
{
    fail_each_allocation(fit_once, &(attempt){test_system("growth"), test_config(TINY)});
}

TEST(adaptation_survives_each_failed_allocation)
{
    fail_each_allocation(adapt_once,
                         &(attempt){release_later(autoregression(test_context(""), 0.5, 1, 1)),
                                    test_config(TINY "ddc.adaptation_rounds=1 ddc.memory=random "
                                                     "ddc.training=delta")});
}
