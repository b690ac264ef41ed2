// Spike times in, and the decoders for spikes.
#include <stdio.h>

#include "core/object.h"
#include "made_up.h"
#include "support/allocations.h"

enum {
    SAMPLES = 301 // of the tracking: x = 2 (t - 100), from 100 to 110 s
};

typedef struct {
    const double *times, *epochs;
    const int64_t *units, *ids;
    size_t count, epoch_count, id_count;
} spikes;

static cogmap_status try_spikes(spikes given, const char *settings, cogmap_analyzer **analyzer)
{
    double positions[SAMPLES];
    int64_t times[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) { // uneven, and newest first
        const double time = (double)i / 30 + (i % 300 ? 0.01 * sin((double)i) : 0);
        positions[SAMPLES - 1 - i] = 2 * time;
        times[SAMPLES - 1 - i] = llround((100 + time) * 1e9);
    }
    return cogmap_analyzer_from_spikes(test_context(""), test_config(settings), given.times,
                                       given.units, given.count, given.ids, given.id_count,
                                       positions, SAMPLES, 1, times, SAMPLES, given.epochs,
                                       given.epoch_count, analyzer, &test_error);
}

static const cogmap_result *binned(spikes given, const char *settings)
{
    cogmap_analyzer *analyzer;
    ASSERT_OK(try_spikes(given, settings, &analyzer));
    return measure(release_later(analyzer), "frames");
}

static const double unsorted[] = {109.7, 100.2, 104.5, 99, 100.4, 111, 104.6};
static const int64_t owners[] = {7, 4, 7, 4, 4, 5, 5};

TEST(spikes_in_any_order_are_counted_where_the_tracking_was)
{
    const cogmap_result *frames =
        binned((spikes){unsorted, .units = owners, .count = 7}, "spikes.bin=0.5");
    ck_assert(!memcmp(test_array(frames, "unit_ids", COGMAP_INT64, 4), ((int64_t[]){4, 5, 6, 7}),
                      4 * sizeof(int64_t)));
    const float expected[20][4] = {[0] = {4}, [9] = {0, 2, 0, 2}, [19] = {0, 0, 0, 2}};
    ck_assert_mem_eq(test_array(frames, "latents", COGMAP_FLOAT32, 80), expected, sizeof expected);
    for (size_t i = 0; i < 20; i++) {
        ck_assert_double_eq_tol(reals(frames, "positions", 40)[2 * i], (double)i + 0.5, 1e-6);
        ck_assert_double_eq_tol(reals(frames, "seconds", 20)[i], 100.25 + 0.5 * (double)i, 1e-6);
    }
}

TEST(epochs_and_a_list_of_units_choose_among_the_spikes)
{
    const double epochs[] = {109, 200, 104, 105, 104.5, 106, 0, 101.2};
    const cogmap_result *frames = binned(
        (spikes){unsorted, epochs, owners, (int64_t[]){7, 1000, 4}, 7, 4, 3}, "spikes.bin=0.5");
    const float expected[8][3] = {[0] = {0, 0, 4}, [3] = {2}, [7] = {2}};
    const float *rates = test_array(frames, "latents", COGMAP_FLOAT32, 24);
    for (size_t i = 0; i < 24; i++)
        ck_assert(rates[i] == expected[i / 3][i % 3]);
    ck_assert(!memcmp(test_array(frames, "episodes", COGMAP_INT64, 8),
                      ((int64_t[]){0, 0, 1, 1, 1, 1, 2, 2}), 8 * sizeof(int64_t)));
}

TEST(tracking_from_before_the_recording_began_is_left_out)
{
    double times[5000];
    for (size_t i = 0; i < CM_COUNT(times); i++)
        times[i] = 105 + 0.001 * (double)i;
    const cogmap_result *frames =
        binned((spikes){times, .count = CM_COUNT(times)}, "spikes.bin=0.5");
    ck_assert_double_eq_tol(reals(frames, "seconds", 10)[0], 105.25, 1e-6);
}

TEST(clocks_that_do_not_agree_are_refused_with_a_cure_that_works)
{
    cogmap_analyzer *analyzer;
    const double late[] = {1100.2, 1109.7}, samples[] = {30, 100.2 * 30000, 109.7 * 30000};
    ASSERT_FAILS(
        try_spikes((spikes){late, .count = 2}, "", &analyzer), COGMAP_ERROR_ARGUMENT,
        "from 1100.2 to 1109.7 s but the tracking from 100 to 110 s, so their clocks do not");
    ASSERT_FAILS(try_spikes((spikes){samples, .count = 3}, "", &analyzer), COGMAP_ERROR_ARGUMENT,
                 "spikes.sample_rate");
    const float expected[10] = {1, [9] = 1};
    const cogmap_result *cured[] = {
        binned((spikes){late, .count = 2}, "spikes.bin=1 spikes.offset=-1000"),
        binned((spikes){samples, .count = 3}, "spikes.bin=1 spikes.sample_rate=30000")};
    for (size_t i = 0; i < 2; i++)
        ck_assert_mem_eq(test_array(cured[i], "latents", COGMAP_FLOAT32, 10), expected,
                         sizeof expected);
}

TEST(bad_spikes_and_epochs_are_refused_with_their_cause)
{
    const struct {
        spikes given;
        const char *words;
    } cases[] = {{{unsorted, .count = 0}, "no spikes"},
                 {{(double[]){101, NAN}, .count = 2}, "spike 1 is nan"},
                 {{unsorted, (double[]){105, 103}, .count = 7, 1}, "epoch 0 runs from 105 to 103"},
                 {{unsorted, (double[]){5, 30}, .count = 7, 1}, "only 0 bins"},
                 {{unsorted, .ids = (int64_t[]){3, 3}, 7, .id_count = 2}, "a unit twice"}};
    cogmap_analyzer *analyzer;
    for (size_t i = 0; i < CM_COUNT(cases); i++)
        ASSERT_FAILS(try_spikes(cases[i].given, "", &analyzer), COGMAP_ERROR_ARGUMENT,
                     cases[i].words);
}

// Two places, visited 3 : 1, where one unit expects 1 and 3 spikes.
TEST_EACH(the_poisson_decoder_gives_the_posterior_mean, test_isa_count())
{
    const made_up training = blank_walk(400, 1), walk = blank_walk(8, 1);
    for (size_t i = 0; i < training.frames; i++) {
        pose_of(&training, i)[0] = i % 4 ? 0.5 : 31.5;
        training.latents[i] = i % 4 ? 10 : 30;
    }
    for (size_t i = 0; i < walk.frames; i++)
        walk.latents[i] = 10 * (float)i;
    char settings[160];
    snprintf(settings, sizeof settings, "analysis.extent=[0,32,-0.5,0.5] %s",
             (const char *[]){"instruction_set=baseline", "instruction_set=avx2", ""}[_i]);
    const double *decoded = reals(measure(trained_analyzer(&walk, &training, settings), "poisson"),
                                  "decoded_positions", 16);
    for (size_t spikes_seen = 0; spikes_seen < 8; spikes_seen++) {
        const double odds = pow(3.015 / 1.015, (double)spikes_seen) * exp(-2) / 3; // with the floor
        ck_assert_double_eq_tol(decoded[2 * spikes_seen], 0.5 + 31 * odds / (1 + odds), 1e-3);
    }
}

static made_up sparse_spikes(size_t frames)
{
    const made_up walk = place_cell_walk(frames, 30, 1);
    draw_spikes(&walk, 0.5, 1);
    return walk;
}

TEST(a_prior_on_motion_helps_and_shuffled_spikes_stay_at_chance)
{
    made_up walk = sparse_spikes(5000);
    const cogmap_analyzer *analyzer = analyzer_of(&walk, "threads=2");
    const cogmap_result *alone = measure(analyzer, "poisson"),
                        *filter = measure(analyzer, "poisson_filter");
    ck_assert_double_lt(test_number(alone, "mean_error"), 0.7 * test_number(alone, "chance_error"));
    ck_assert_double_lt(test_number(filter, "mean_error"), 0.6 * test_number(alone, "mean_error"));

    walk.poses = place_cell_walk(5000, 1, 2).poses;
    const cogmap_result *lost = measure(analyzer_of(&walk, ""), "poisson_filter");
    ck_assert_double_gt(test_number(lost, "mean_error"), 0.95 * test_number(lost, "chance_error"));
}

TEST(the_ddc_decodes_spikes_and_does_better_after_a_lag)
{
    const made_up walk = place_cell_walk(1500, 30, 2), training = sparse_spikes(8000);
    draw_spikes(&walk, 0.5, 2);
    const cogmap_analyzer *analyzer =
        trained_analyzer(&walk, &training, "ddc.lags=5 ddc.samples=30000");
    const cogmap_result *ddc = measure(analyzer, "ddc");
    const double *errors = reals(ddc, "lag_errors", 6);
    ASSERT_NEAR(ddc, "mean_error", errors[0], 1e-9);
    ck_assert_double_lt(errors[0], 0.7 * test_number(measure(analyzer, "poisson"), "mean_error"));
    ck_assert_double_lt(errors[5], 0.9 * errors[0]);
}

TEST(rates_from_bins_of_uneven_length_are_known_for_spikes)
{
    made_up walk = sparse_spikes(1000);
    walk.times = CM_NEW(&test_arena, int64_t, walk.frames);
    double count = 0;
    for (size_t i = 0; i < walk.frames; i++) {
        const double length = i == 500 ? 0.08 : 0.04 + 0.0008 * sin((double)i);
        walk.times[i] = i ? walk.times[i - 1] + llround(length * 1e9) : 0;
        count += latent_of(&walk, i)[0];
        for (size_t unit = 0; unit < walk.units; unit++)
            latent_of(&walk, i)[unit] /= (float)length;
    }
    const cogmap_result *cells = measure(analyzer_of(&walk, "analysis.shuffles=0"), "cells");
    ck_assert_str_eq(text_of(cells, "rate_unit"), "Hz");
    ck_assert_double_eq_tol(reals(cells, "spike_counts", 30)[0], count, 2);
}

TEST(a_unit_with_few_spikes_is_no_place_cell)
{
    const made_up walk = sparse_spikes(3000);
    for (size_t i = 0; i < walk.frames; i++)
        latent_of(&walk, i)[0] = i == 1000;
    const cogmap_result *cells = measure(analyzer_of(&walk, "analysis.bins=[8,12]"), "cells");
    ck_assert(reals(cells, "spike_counts", 30)[0] == 1 && test_number(cells, "active_units") >= 25);
    ck_assert(!*(const uint8_t *)test_array(cells, "is_active", COGMAP_UINT8, 30));
    ck_assert(!*(const uint8_t *)test_array(cells, "is_place_cell", COGMAP_UINT8, 30));
}

typedef struct {
    cogmap_context *context;
    cogmap_config *config;
    double times[200], poses[200][2];
    int64_t units[200], stamps[200];
} session;

static cogmap_status analyze_session(void *state)
{
    const session *given = state;
    CM_OWNED cogmap_analyzer *analyzer = NULL;
    CM_OWNED cogmap_result *remapping = NULL;
    CM_TRY(cogmap_analyzer_from_spikes(given->context, given->config, given->times, given->units,
                                       200, NULL, 0, given->poses[0], 200, 2, given->stamps, 200,
                                       NULL, 0, &analyzer, &test_error));
    const char *const names[] = {"frames", "cells", "speed", "poisson", "poisson_filter"};
    for (size_t i = 0; i < CM_COUNT(names); i++) {
        CM_OWNED cogmap_result *result = NULL;
        CM_TRY(cogmap_analyzer_measure(analyzer, names[i], &result, &test_error));
    }
    return cogmap_analyzer_stability(analyzer, analyzer, &remapping, &test_error);
}

TEST(the_analyses_of_spikes_survive_failed_allocations)
{
    session given = {.context = test_context(""),
                     test_config("analysis.bins=9 analysis.shuffles=2")};
    const made_up walk = scattered_walk(200, 1, 1);
    for (size_t i = 0; i < 200; i++) {
        given.times[i] = 0.05 * (double)i;
        given.units[i] = (int64_t)i % 3;
        given.stamps[i] = 50000000 * (int64_t)i;
        given.poses[i][0] = 1.5 * pose_of(&walk, i)[0], given.poses[i][1] = pose_of(&walk, i)[1];
    }
    fail_each_allocation(analyze_session, &given);
}
