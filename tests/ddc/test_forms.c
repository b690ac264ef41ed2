// What every form promises, whichever a fit chooses.
#include "core/pose.h"
#include "ddc/fixtures.h"
#include "ddc/whitening.h"

static const char *const forms[] = {
    "ddc.update=surprise",
    "ddc.update=surprise ddc.order=2",
    "ddc.update=surprise ddc.sensors=decoded ddc.order=1",
    "ddc.update=divisive ddc.order=1",
    "ddc.update=bilinear ddc.state_scale=1 ddc.ridge=100 ddc.observation_units=6",
};

enum {
    SEQUENCES = 40,
    TOTAL = SEQUENCES * STEPS
};

// z' = 0.9 z + 0.3 u + N(0, 0.3^2), seen twice with sd 0.3 and 0.6. The function is z^2. One state
// in fifty is unknown, and one observation in twenty lacks its second sensor.
typedef struct {
    double states[TOTAL], known[TOTAL], observations[2 * TOTAL], controls[TOTAL], squares[TOTAL];
} recording;

static const recording *record(int seed)
{
    recording *r = CM_NEW(&test_arena, recording, 1);
    cm_random random = cm_random_seeded((uint64_t)seed, "recording", 0);
    double z = 0;
    for (size_t t = 0; t < TOTAL; t++) {
        r->controls[t] = cm_random_normal(&random);
        r->states[t] = z = 0.9 * z + 0.3 * r->controls[t] + 0.3 * cm_random_normal(&random);
        r->known[t] = t % 50 == 17 ? NAN : z;
        r->squares[t] = z * z;
        r->observations[2 * t] = z + 0.3 * cm_random_normal(&random);
        r->observations[2 * t + 1] = t % 20 == 3 ? NAN : z + 0.6 * cm_random_normal(&random);
    }
    return r;
}

static cogmap_status fit_to(cogmap_context *context, const cogmap_config *config,
                            const recording *r, size_t sequences, cogmap_ddc **ddc)
{
    return cogmap_ddc_fit(context, config, sequences, STEPS, NULL, r->known, 1, r->observations, 2,
                          r->controls, 1, r->squares, 1, ddc, &test_error);
}

static cogmap_ddc *fit_form(size_t form)
{
    cogmap_ddc *ddc;
    ASSERT_OK(fit_to(test_context(""), release_later(config_of(forms[form], test_seed())),
                     record(test_seed()), SEQUENCES, &ddc));
    return release_later(ddc);
}

static void take_steps(cogmap_filter *filter, const recording *r, size_t begin, size_t end)
{
    for (size_t t = begin; t < end; t++)
        ASSERT_OK(cogmap_filter_step_controlled(filter, r->observations + 2 * t, 2, r->controls + t,
                                                1, &test_error));
}

static double mean_at(cogmap_filter *filter, int64_t lag)
{
    double mean;
    ASSERT_OK(cogmap_filter_mean(filter, lag, &mean, 1, &test_error));
    return mean;
}

static double variance_at(cogmap_filter *filter, int64_t lag)
{
    double variance;
    ASSERT_OK(cogmap_filter_covariance(filter, lag, &variance, 1, &test_error));
    return variance;
}

// The gap brings in the calibration, to which each thread adds readings of its own.
TEST(divisive_fit_on_three_threads_gives_the_same_filter)
{
    cogmap_ddc *threaded;
    ASSERT_OK(fit_to(test_context("threads=3"), release_later(config_of(forms[3], test_seed())),
                     record(test_seed()), SEQUENCES, &threaded));
    cogmap_filter *one = release_later(filter_of(fit_form(3))),
                  *three = release_later(filter_of(release_later(threaded)));
    for (size_t t = 0; t < 40; t++) {
        const double seen[] = {t < 10 ? 0.5 : NAN, t < 10 ? 0.4 : NAN}, control = 0;
        ASSERT_OK(cogmap_filter_step_controlled(one, seen, 2, &control, 1, &test_error));
        ASSERT_OK(cogmap_filter_step_controlled(three, seen, 2, &control, 1, &test_error));
        ck_assert_double_eq_tol(mean_at(one, 0), mean_at(three, 0), 1e-9);
        ck_assert_double_eq_tol(variance_at(one, 0), variance_at(three, 0), 1e-9);
    }
}

// Kalman's errors are 0.209 now, 0.190 revised and 0.464 a step ahead; the prior's is 0.97.
TEST_EACH(form_filters_revises_predicts_and_knows_its_error, CM_COUNT(forms))
{
    const recording *r = record(test_seed() + 1000);
    cogmap_filter *filter = release_later(filter_of(fit_form(_i)));
    const int64_t lags[] = {0, 3, -1};
    const double most[] = {0.25, 0.24, 0.54}, count = TOTAL - 10;
    double squares[3] = {0}, variances[3] = {0}, surprise = 0, function_squares = 0, expected;
    take_steps(filter, r, 0, 9);
    for (size_t t = 9; t + 1 < TOTAL; t++) {
        take_steps(filter, r, t, t + 1);
        for (size_t i = 0; i < 3; i++) {
            squares[i] += pow(mean_at(filter, lags[i]) - r->states[t - (size_t)lags[i]], 2) / count;
            variances[i] += variance_at(filter, lags[i]) / count;
        }
        ASSERT_OK(cogmap_filter_functions(filter, 3, &expected, 1, &test_error));
        function_squares += pow(expected - r->squares[t - 3], 2) / count;
        surprise += cogmap_filter_surprise(filter) / count;
    }
    for (size_t i = 0; i < 3; i++) {
        ck_assert_double_le(sqrt(squares[i]), most[i]);
        const double ratio =
            variances[i] / squares[i]; // the direct form is wary of a missing sensor
        ck_assert(ratio > 0.6 && ratio < (_i == 4 ? 3.5 : 1.8));
    }
    ck_assert_double_le(sqrt(function_squares), 0.6); // the prior's is 1.34
    ck_assert_double_eq_tol(surprise, 1, 0.25);
}

TEST_EACH(form_grows_to_the_prior_in_a_gap_and_admits_a_wild_observation, CM_COUNT(forms))
{
    const recording *r = record(test_seed() + 1000);
    cogmap_filter *filter = release_later(filter_of(fit_form(_i)));
    take_steps(filter, r, 0, 30);
    const double before = variance_at(filter, 0), control = 0;
    ck_assert(!cogmap_filter_out_of_range(filter));
    for (int t = 0; t < 1000; t++)
        ASSERT_OK(cogmap_filter_step_controlled(filter, NULL, 0, &control, 1, &test_error));
    ck_assert(isnan(cogmap_filter_surprise(filter)));
    ck_assert(variance_at(filter, 0) > 3 * before && variance_at(filter, 0) < 2);

    ASSERT_OK(
        cogmap_filter_step_controlled(filter, (double[]){50, 50}, 2, &control, 1, &test_error));
    ck_assert_double_gt(cogmap_filter_surprise(filter), 5);
    ck_assert_double_le(fabs(mean_at(filter, 0) - 50), 3 * sqrt(variance_at(filter, 0)));
    ck_assert(_i < 2 || cogmap_filter_out_of_range(filter)); // the first two extrapolate
    take_steps(filter, r, 30, 90);
    ck_assert_double_eq_tol(mean_at(filter, 0), r->states[89], 1);
    ck_assert_double_lt(variance_at(filter, 0), 0.3);
}

TEST_EACH(density_and_code_agree_with_the_mean, CM_COUNT(forms))
{
    const recording *r = record(test_seed() + 1000);
    const cogmap_ddc *ddc = fit_form(_i);
    cogmap_filter *filter = release_later(filter_of(ddc));
    enum {
        TAKEN = 200,
        CODE = 2 + 16 + 2 * LAGS
    };
    static double codes[TAKEN][CODE];
    double belief[CODE], bins[80], total = 0, mean = 0, errors = 0, squares = 0;
    ASSERT_OK(cogmap_ddc_encode(ddc, TAKEN, r->states, 1, r->squares, 1, codes[0], TAKEN * CODE,
                                &test_error));
    for (size_t t = 0; t < TAKEN; t++) {
        take_steps(filter, r, t, t + 1);
        ASSERT_OK(cogmap_filter_code(filter, belief, CODE, &test_error));
        for (size_t i = 0; i < CODE; i++) {
            errors += pow(belief[i] - codes[t][i], 2);
            squares += pow(codes[t][i], 2);
        }
    }
    ck_assert_double_lt(errors, 0.2 * squares);
    ASSERT_OK(cogmap_filter_density(filter, 2, 0, -4, 4, bins, 80, &test_error));
    for (size_t bin = 0; bin < 80; bin++) {
        total += bins[bin];
        mean += bins[bin] * (0.1 * (double)bin - 3.95);
    }
    ck_assert_double_eq_tol(total, 1, 1e-6);
    ck_assert_double_eq_tol(mean, mean_at(filter, 2), 0.1);
}

TEST_EACH(form_is_saved_whole_and_allocates_nothing, CM_COUNT(forms))
{
    const recording *r = record(test_seed() + 1000);
    const cogmap_ddc *ddc = fit_form(_i);
    cogmap_ddc *loaded;
    cogmap_result *state;
    ASSERT_OK(cogmap_ddc_save(ddc, "ddc", &test_error));
    ASSERT_OK(cogmap_ddc_load(test_context(""), "ddc", &loaded, &test_error));
    cogmap_filter *filters[] = {release_later(filter_of(ddc)),
                                release_later(filter_of(release_later(loaded)))};
    take_steps(filters[0], r, 0, 24);
    take_steps(filters[1], r, 50, 55);
    mean_at(filters[1], 4); // so that it has something to forget
    ASSERT_OK(cogmap_filter_save_state(filters[0], &state, &test_error));
    ASSERT_OK(cogmap_filter_restore_state(filters[1], array_of(release_later(state), "bytes"),
                                          side_of(state, "bytes", 0), &test_error));

    double read[2][40][5] = {{{0}}}, code[2 + 16 + 2 * LAGS];
    cogmap_status failures = 0;
    const size_t before = allocation_count();
    for (size_t k = 0; k < 2; k++)
        for (size_t t = 24; t < 64; t++) {
            const int64_t lag = (int64_t)(t % 11) - 2;
            double *values = read[k][t - 24];
            failures |= cogmap_filter_mean(filters[k], lag, values, 1, NULL);
            failures |= cogmap_filter_covariance(filters[k], lag, values + 1, 1, NULL);
            failures |= cogmap_filter_functions(filters[k], lag, values + 2, 1, NULL);
            failures |= cogmap_filter_code(filters[k], code, CM_COUNT(code), NULL);
            values[3] = code[5];
            values[4] = cogmap_filter_surprise(filters[k]);
            failures |= cogmap_filter_step_controlled(filters[k], r->observations + 2 * t, 2,
                                                      r->controls + t, 1, NULL);
        }
    ck_assert_uint_eq(allocation_count(), before);
    ck_assert_int_eq(failures, 0);
    ck_assert_mem_eq(read[0], read[1], sizeof read[0]);
}

typedef struct {
    cogmap_context *context;
    const cogmap_config *config;
    const recording *recording;
} attempt;

static cogmap_status fit_briefly(void *state)
{
    const attempt *a = state;
    cogmap_ddc *ddc = NULL;
    const cogmap_status status = fit_to(a->context, a->config, a->recording, 2, &ddc);
    cogmap_ddc_release(ddc);
    return status;
}

TEST(divisive_fit_survives_each_failed_allocation)
{
    fail_each_allocation(
        fit_briefly,
        &(attempt){test_context(""),
                   test_config("ddc.update=divisive ddc.lags=1 ddc.order=2 ddc.temper=1"),
                   record(1)});
}

// A heading that turns at random, seen by eight cells that fire for their own directions.
TEST(angle_is_decoded_from_counts_in_any_unit)
{
    static double headings[TOTAL], counts[8 * TOTAL], rates[8 * TOTAL];
    cm_random random = cm_random_seeded((uint64_t)test_seed(), "heading", 0);
    for (size_t t = 0; t < TOTAL; t++) {
        headings[t] = (t ? headings[t - 1] : 0) + 0.3 * cm_random_normal(&random);
        for (size_t at = 8 * t; at < 8 * t + 8; at++) {
            counts[at] =
                draw_poisson(exp(3 * cos(headings[t] - CM_PI / 4 * (double)at) - 2), &random);
            rates[at] = 12.5 * counts[at];
        }
    }
    double errors[2] = {0};
    for (size_t k = 0; k < 2; k++) {
        const test_set set = {.sequences = 1,
                              .steps = TOTAL,
                              .observation_size = 8,
                              .observations = k ? rates : counts};
        cogmap_ddc *ddc;
        ASSERT_OK(cogmap_ddc_fit(
            test_context(""), test_config("ddc.update=divisive ddc.state_angles=[0] ddc.lags=0"), 1,
            TOTAL, NULL, headings, 1, set.observations, 8, NULL, 0, NULL, 0, &ddc, &test_error));
        const double *means =
            array_of(release_later(by_ddc(release_later(ddc), &set, false)), "mean");
        for (size_t t = 0; t < TOTAL; t++)
            errors[k] += pow(cm_wrap_angle(means[t] - headings[t]), 2) / TOTAL;
    }
    ck_assert_double_le(sqrt(errors[0]), 0.27); // the Cramer-Rao bound for one step is 0.28
    ck_assert_double_eq_tol(errors[1], errors[0], 1e-4);
}

TEST_EACH(angles_that_cannot_be_honoured_are_refused, 3)
{
    static const char *const cases[][2] = {
        {"ddc.state_angles=[1]", "elements are 0 to 0"},
        {"ddc.state_angles=[0] ddc.update=bilinear", "angles need ddc.update=auto"},
        {"ddc.observation_angles=[1] ddc.update=divisive", "no ddc.observation_angles"},
    };
    cogmap_ddc *ddc;
    ASSERT_FAILS(fit_to(test_context(""), test_config(cases[_i][0]), record(1), 4, &ddc),
                 COGMAP_ERROR_OPTION, cases[_i][1]);
}

// With the first and last of three known, the closed form is that of a 2 x 2 inverse.
TEST(missing_sensor_is_its_conditional_mean)
{
    double variances[] = {4, 9, 1}, correlations[] = {1, 0.6, 0.5, 0.6, 1, 0.4, 0.5, 0.4, 1};
    double values[] = {2, NAN, -1};
    const cm_noise noise = {3, 3, variances, correlations};
    cm_whitener whitener = cm_whitener_create(&noise, &test_arena);
    ck_assert_double_eq_tol(cm_whitener_complete(&whitener, values), 4, 1e-12);
    ck_assert_double_eq_tol(values[1], 3 * (0.6 * 2 - 0.4 * 2), 1e-12);
}
