#include "ddc/fixtures.h"

// For what holds however well a DDC has learned.
#define UNTAUGHT QUICK "ddc.samples=400 "

#define SHORT QUICK "ddc.samples=3000 ddc.lags=3 ddc.ahead=0 "

static const char *const updates[] = {
    UNTAUGHT, "ddc.samples=400 ddc.update=divisive ddc.order=1 ddc.temper=1"};

TEST_EACH(rejected_step_leaves_belief_unchanged, CM_COUNT(updates))
{
    const cogmap_ddc *ddc = test_ddc("growth", updates[_i]);
    cogmap_filter *clean = release_later(filter_of(ddc)),
                  *disturbed = release_later(filter_of(ddc));
    const double good[] = {0.25, -1}, bad[] = {NAN, INFINITY, -1e256};
    const cogmap_status refused = COGMAP_ERROR_ARGUMENT;
    ASSERT_OK(cogmap_filter_step_controlled(disturbed, good, 1, good, 1, &test_error));
    for (size_t i = 0; i < CM_COUNT(bad); i++) {
        ASSERT_FAILS(cogmap_filter_step_controlled(disturbed, bad + i, 1, good, 1, &test_error),
                     refused, "of the observation");
        ASSERT_FAILS(cogmap_filter_step_controlled(disturbed, good, 1, bad + i, 1, &test_error),
                     refused, "of the control");
    }
    ASSERT_FAILS(cogmap_filter_step_controlled(disturbed, good, 2, good, 1, &test_error), refused,
                 "observation has size 2, but must have size 1");
    ASSERT_FAILS(cogmap_filter_step_controlled(disturbed, NULL, 1, good, 1, &test_error), refused,
                 "is NULL");
    ASSERT_FAILS(cogmap_filter_step(disturbed, good, 1, &test_error), refused,
                 "control has size 0");
    ASSERT_OK(cogmap_filter_step_controlled(clean, good, 1, good, 1, &test_error));
    assert_same_beliefs(clean, disturbed);
}

TEST(steps_and_read_outs_allocate_nothing)
{
    cogmap_filter *filter = release_later(filter_of(test_ddc("tones", UNTAUGHT "ddc.noise=0.1")));
    const test_set set = test_samples(test_system("tones"), 1, 10000);
    const size_t before = allocation_count();
    double values[4];
    cogmap_status failures = 0;
    for (int64_t t = 0; t < 10000; t++) {
        const bool is_seen = t % 7 > 0;
        failures |= cogmap_filter_step(filter, is_seen ? set.observations + 3 * t : NULL,
                                       is_seen ? 3 : 0, NULL);
        failures |= cogmap_filter_mean(filter, t % 11 - 2, values, 2, NULL);
        failures |= cogmap_filter_functions(filter, t % 11 - 2, values, 3, NULL);
        failures |= cogmap_filter_covariance(filter, t % 11 - 2, values, 4, NULL);
    }
    const int64_t steps = cogmap_filter_steps(filter);
    cogmap_filter_reset(filter);
    ck_assert_uint_eq(allocation_count(), before);
    ck_assert(failures == 0 && steps == 10000);
}

TEST(filters_that_take_turns_change_neither)
{
    const cogmap_ddc *ddc =
        test_ddc("linear", UNTAUGHT "ddc.noise=0.1"); // so that steps draw numbers
    cogmap_filter *alone = release_later(filter_of(ddc)), *first = release_later(filter_of(ddc));
    cogmap_filter *second = release_later(filter_of(ddc));
    for (int t = 0; t < 20; t++)
        ASSERT_OK(cogmap_filter_step(alone, &(double){sin(t)}, 1, &test_error));
    for (int t = 0; t < 20; t++) {
        ASSERT_OK(cogmap_filter_step(second, &(double){cos(t)}, 1, &test_error));
        ASSERT_OK(cogmap_filter_step(first, &(double){sin(t)}, 1, &test_error));
    }
    assert_same_beliefs(alone, first);
}

TEST(bulk_inference_equals_stepping_after_a_reset)
{
    const cogmap_ddc *ddc = release_later(
        ddc_of(release_later(system_of(test_context("threads=2"), "growth")), UNTAUGHT, 1));
    const test_set set = test_samples(test_system("growth"), 3, 12);
    const cogmap_result *beliefs = release_later(by_ddc(ddc, &set, true));
    cogmap_filter *filter = release_later(filter_of(ddc));
    for (size_t slot = 0; slot < 3 * 12 * (LAGS + 1); slot++) {
        const size_t step = slot / (LAGS + 1), lag = slot % (LAGS + 1);
        double mean, variance;
        if (lag == 0 && step % 12 == 0)
            cogmap_filter_reset(filter);
        if (lag == 0)
            ASSERT_OK(cogmap_filter_step_controlled(filter, set.observations + step, 1,
                                                    set.controls + step, 1, &test_error));
        ASSERT_OK(cogmap_filter_mean(filter, (int64_t)lag, &mean, 1, &test_error));
        ASSERT_OK(cogmap_filter_covariance(filter, (int64_t)lag, &variance, 1, &test_error));
        ck_assert_double_eq(mean, array_of(beliefs, "mean")[slot]);
        ck_assert_double_eq(variance, array_of(beliefs, "covariance")[slot]);
    }
}

TEST_EACH(early_lags_give_the_prior_and_then_the_first_step, 2)
{
    const char *settings[] = {QUICK "ddc.lags=3 ddc.ahead=1",
                              "ddc.samples=8000 ddc.update=surprise"};
    cogmap_filter *filter = release_later(filter_of(test_ddc("linear", settings[_i])));
    const double stationary = 0.25 * 0.25 / (1 - 0.97 * 0.97);
    double first[2], earlier[2], covariance[4];
    ASSERT_OK(cogmap_filter_mean(filter, 3, first, 2, &test_error));
    ASSERT_OK(cogmap_filter_covariance(filter, -1, covariance, 4, &test_error));
    ck_assert_double_eq_tol(first[0], 0, 0.1);
    ck_assert_double_eq_tol(covariance[0], stationary, 0.25);

    ASSERT_OK(cogmap_filter_step(filter, &(double){1.5}, 1, &test_error));
    ASSERT_OK(cogmap_filter_mean(filter, 0, first, 2, &test_error));
    ASSERT_OK(cogmap_filter_mean(filter, 3, earlier, 2, &test_error));
    ck_assert_double_eq_tol(first[0], 1.5 * stationary / (stationary + 0.7 * 0.7), 0.3);
    ck_assert_mem_eq(first, earlier, sizeof first);
}

TEST(bad_questions_are_refused)
{
    cogmap_filter *filter = release_later(filter_of(test_ddc("linear", TINY)));
    const cogmap_status refused = COGMAP_ERROR_ARGUMENT;
    double values[4];
    ASSERT_FAILS(cogmap_filter_mean(filter, 2, values, 2, &test_error), refused, "ddc.lags");
    ASSERT_FAILS(cogmap_filter_mean(filter, -1, values, 2, &test_error), refused, "ddc.ahead");
    ASSERT_FAILS(cogmap_filter_mean(filter, 0, values, 3, &test_error), refused, "size 2");
    ASSERT_FAILS(cogmap_filter_covariance(filter, 0, values, 2, &test_error), refused, "size 4");
    ASSERT_FAILS(cogmap_filter_functions(filter, 0, values, 1, &test_error), refused, "size 0");
    ASSERT_FAILS(cogmap_filter_code(filter, values, 4, &test_error), refused, "size 6");
    ASSERT_FAILS(cogmap_filter_density(filter, 0, 2, 0, 1, values, 4, &test_error), refused,
                 "no dimension 2");
    ASSERT_FAILS(cogmap_filter_density(filter, 0, 0, 1, 1, values, 4, &test_error), refused,
                 "low below high");
    ASSERT_FAILS(cogmap_filter_step(NULL, values, 1, &test_error), refused, "filter is NULL");
}

// The belief is the expectation of the code, so its errors average out and are smaller than the
// code.
TEST_EACH(belief_estimates_the_encoded_states, 3)
{
    const char *settings[] = {SHORT, SHORT "ddc.memory=random", SHORT "ddc.pairs=2"};
    const cogmap_ddc *ddc = test_ddc("linear", settings[_i]);
    const test_set set = test_samples(test_system("linear"), 1, 2000);
    cogmap_result *description;
    ASSERT_OK(cogmap_ddc_describe(ddc, &description, &test_error));
    const size_t size = (size_t)test_number(release_later(description), "code_size");
    double *codes = CM_NEW(&test_arena, double, 2000 * size), belief[100], errors = 0, squares = 0;
    ASSERT_OK(
        cogmap_ddc_encode(ddc, 2000, set.states, 2, NULL, 0, codes, 2000 * size, &test_error));
    cogmap_filter *filter = release_later(filter_of(ddc));
    for (size_t t = 0; t < 2000; t++) {
        ASSERT_OK(cogmap_filter_step(filter, set.observations + t, 1, &test_error));
        ASSERT_OK(cogmap_filter_code(filter, belief, size, &test_error));
        for (size_t i = 0; i < size; i++) {
            errors += pow(belief[i] - codes[t * size + i], 2);
            squares += pow(codes[t * size + i], 2);
        }
    }
    ck_assert_double_lt(errors, 0.4 * squares);
}

TEST(delay_line_holds_past_states_and_random_memory_fades)
{
    const double states[] = {2, -1, 0.5, 0.25, 0, 0}, other[] = {-2, 1, 0.5, 0.25, 0, 0};
    double codes[3][6], others[3][6];
    ASSERT_OK(cogmap_ddc_encode(test_ddc("linear", TINY), 3, states, 2, NULL, 0, codes[0], 18,
                                &test_error));
    ck_assert_mem_eq(codes[1] + 4, codes[0], 2 * sizeof(double));
    ck_assert_mem_eq(codes[2] + 4, codes[1], 2 * sizeof(double));

    const cogmap_ddc *mixing = test_ddc("linear", TINY "ddc.memory=random ddc.code_size=6");
    ASSERT_OK(cogmap_ddc_encode(mixing, 3, states, 2, NULL, 0, codes[0], 18, &test_error));
    ASSERT_OK(cogmap_ddc_encode(mixing, 3, other, 2, NULL, 0, others[0], 18, &test_error));
    double distances[3] = {0};
    for (size_t i = 0; i < 18; i++)
        distances[i / 6] += pow(codes[i / 6][i % 6] - others[i / 6][i % 6], 2);
    ck_assert(distances[0] > distances[1] && distances[1] > distances[2] && distances[2] > 0);
}

TEST(filter_outlives_its_ddc_system_and_context)
{
    cogmap_context *context = context_of("");
    cogmap_system *system = system_of(context, "linear");
    cogmap_context_release(context);
    cogmap_ddc *ddc = ddc_of(system, TINY, 1);
    cogmap_system_release(system);
    cogmap_filter *filter = release_later(filter_of(ddc));
    cogmap_ddc_release(ddc);
    ASSERT_OK(cogmap_filter_step(filter, &(double){1}, 1, &test_error));
}

static cogmap_status use_ddc(void *ddc)
{
    const double seen[] = {1, NAN};
    double values[6];
    cogmap_filter *filter = NULL;
    cogmap_result *beliefs = NULL, *description = NULL;
    cogmap_status status = cogmap_filter_create(ddc, &filter, &test_error);
    if (status == COGMAP_OK)
        status = cogmap_filter_density(filter, 0, 0, -1, 1, values, 4, &test_error);
    if (status == COGMAP_OK)
        status = cogmap_ddc_infer(ddc, 1, 2, seen, 1, NULL, 0, 1, &beliefs, &test_error);
    if (status == COGMAP_OK)
        status = cogmap_ddc_describe(ddc, &description, &test_error);
    if (status == COGMAP_OK)
        status = cogmap_ddc_encode(ddc, 1, values, 2, NULL, 0, values, 6, &test_error);
    cogmap_result_release(description);
    cogmap_result_release(beliefs);
    cogmap_filter_release(filter);
    return status;
}

TEST(using_a_ddc_survives_each_failed_allocation)
{
    fail_each_allocation(use_ddc, test_ddc("linear", TINY));
}
