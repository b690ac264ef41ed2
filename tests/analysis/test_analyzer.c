#include "core/result.h"
#include "made_up.h"
#include "support/allocations.h"

#define QUICK "analysis.neural=false analysis.shuffles=5 "

static cogmap_result *run_all(const made_up *walk, const char *settings)
{
    return analyze(cogmap_analyzer_run, analyzer_of(walk, settings));
}

static void assert_same_but(const cogmap_result *one, const cogmap_result *other,
                            const char *const exempt[2])
{
    ck_assert_uint_eq(one->count, other->count);
    for (size_t i = 0; i < one->count; i++) {
        const cm_entry *a = &one->entries[i], *b = &other->entries[i];
        if (!exempt || (!strstr(a->name, exempt[0]) && !strstr(a->name, exempt[1])))
            ck_assert_msg(a->count == b->count &&
                              memcmp(a->data, b->data, a->count * cm_type_size(a->type)) == 0,
                          "%s differs", a->name);
    }
}

TEST(missing_positions_are_counted_and_equal_masking_them)
{
    const made_up holed = place_cell_walk(1500, 20, 1);
    made_up masked = blank_walk(1500, 20);
    masked.frames = 0;
    for (size_t i = 0; i < holed.frames; i++) {
        if (i % 7 == 0 || (i > 600 && i < 640)) {
            pose_of(&holed, i)[i % 2] = latent_of(&holed, i)[3] = NAN;
            continue;
        }
        memcpy(pose_of(&masked, masked.frames), pose_of(&holed, i), 3 * sizeof(double));
        memcpy(latent_of(&masked, masked.frames++), latent_of(&holed, i), 20 * sizeof(float));
    }
    const cogmap_result *result = run_all(&holed, QUICK);
    ck_assert_double_eq(test_number(result, "missing_frames"), (double)(1500 - masked.frames));
    assert_same_but(result, run_all(&masked, QUICK), (const char *[]){"missing_frames", ".rows"});
}

TEST(the_number_of_threads_changes_no_byte)
{
    const made_up walk = place_cell_walk(2000, 70, 1);
    assert_same_but(run_all(&walk, QUICK "threads=1"), run_all(&walk, QUICK "threads=3"), NULL);
}

TEST_EACH(figures_hold_in_metres_in_millimetres_and_at_utm_coordinates, 3)
{
    static const double scales[] = {0.01, 10, 0.001}, offsets[] = {0, -3000, 5400000};
    static const struct {
        const char *name;
        int length_power;
    } figures[] = {{"linear.mean_error", 1},          {"nearest.mean_error", 1},
                   {"linear.share_within", 0},        {"navigation.distance_error", 1},
                   {"navigation.direction_error", 0}, {"distances.mutual_information", 0},
                   {"distances.pearson_r", 0},        {"fields.mean_area", 2},
                   {"place_units.count", 0},          {"mean_spatial_information", 0}};
    const made_up walk = place_cell_walk(3000, 30, 1);
    const cogmap_result *blocks = run_all(&walk, QUICK "analysis.reach=24.5 analysis.gap=9.5");
    ck_assert_double_eq(test_number(blocks, "block"), 1);
    for (size_t i = 0; i < walk.frames; i++)
        for (size_t axis = 0; axis < 2; axis++)
            pose_of(&walk, i)[axis] = pose_of(&walk, i)[axis] * scales[_i] + offsets[_i];
    const cogmap_result *scaled = run_all(&walk, QUICK "analysis.reach=24.5 analysis.gap=9.5");
    for (size_t i = 0; i < CM_COUNT(figures); i++) {
        const double expected =
            test_number(blocks, figures[i].name) * pow(scales[_i], figures[i].length_power);
        ASSERT_NEAR(scaled, figures[i].name, expected, 1e-3 * expected);
    }
}

static void assert_no_silent_nan(const cogmap_result *result)
{
    for (const cm_entry *entry = result->entries; entry < result->entries + result->count;
         entry++) {
        const bool is_map = strstr(entry->name, "_map") || strstr(entry->name, "curves");
        for (size_t i = 0; entry->type == COGMAP_FLOAT64 && i < entry->count; i++) {
            const double value = cm_entry_value(entry, i);
            if (isinf(value) || (isnan(value) && !is_map))
                ck_abort_msg("%s holds %g", entry->name, value);
        }
    }
}

TEST(degenerate_walks_give_named_outcomes_and_no_nan)
{
    made_up walk = place_cell_walk(400, 3, 1);
    drop_yaw(&walk);
    for (size_t i = 0; i < walk.frames; i++)
        pose_of(&walk, i)[0] = pose_of(&walk, i)[1] = 7;
    const cogmap_result *still = run_all(&walk, QUICK);
    assert_no_silent_nan(still);
    ck_assert(strstr(text_of(still, "skipped.distances"), "motionless"));
    ck_assert(strstr(text_of(still, "skipped.navigation"), "motionless"));
    ck_assert(strstr(text_of(still, "skipped.aliasing"), "analysis.aliased"));

    for (size_t i = 0; i < walk.frames; i++)
        pose_of(&walk, i)[0] = 0.1 * (double)i;
    const cogmap_result *straight = run_all(&walk, QUICK);
    assert_no_silent_nan(straight);
    ck_assert(strstr(text_of(straight, "skipped.heading"), "straight"));
    ck_assert(strstr(text_of(straight, "skipped.place_units"), "opposite directions"));
    ck_assert_double_eq(test_number(straight, "fields.flat_units"), 3);

    const made_up silent = scattered_walk(2000, 3, 1);
    const cogmap_result *constant = run_all(&silent, QUICK);
    assert_no_silent_nan(constant);
    ck_assert_double_eq(test_number(constant, "constant_units"), 3);
    ck_assert_double_eq(test_number(constant, "navigation.direction_error"), 90);
    ASSERT_NEAR(constant, "distances.mutual_information", 0, 1e-12);

    walk.frames = 20;
    ck_assert(strstr(text_of(run_all(&walk, QUICK), "skipped.linear"), "too few samples"));
}

TEST(bad_arrays_are_refused_with_their_cause)
{
    made_up walk = scattered_walk(100, 20, 1);
    cogmap_context *context = test_context("");
    cogmap_analyzer *analyzer;
    const int64_t numbers[100] = {0};
#define CREATE(units, rows, columns, episodes, episode_count, times, time_count)               \
    cogmap_analyzer_create(context, NULL, walk.latents, 100, units, walk.poses, rows, columns, \
                           episodes, episode_count, times, time_count, &analyzer, &test_error)
    const cogmap_status refused = COGMAP_ERROR_ARGUMENT;
    ASSERT_FAILS(CREATE(20, 99, 3, NULL, 0, NULL, 0), refused, "100 latents but 99 poses");
    ASSERT_FAILS(CREATE(20, 100, 3, numbers, 5, NULL, 0), refused, "but 5 episode numbers");
    ASSERT_FAILS(CREATE(20, 100, 3, NULL, 0, numbers, 7), refused, "but 7 times");
    ASSERT_FAILS(CREATE(20, 100, 3, NULL, 0, NULL, 100), refused, "times is NULL");
    ASSERT_FAILS(CREATE(20, 100, 4, NULL, 0, NULL, 0), refused, "4 columns");
    ASSERT_FAILS(CREATE(0, 100, 3, NULL, 0, NULL, 0), refused, "no units");

    const float poisons[] = {NAN, INFINITY, -INFINITY, 1e30F};
    for (size_t i = 0; i < CM_COUNT(poisons); i++) {
        latent_of(&walk, 61)[18] = poisons[i];
        ASSERT_FAILS(try_analyzer(&walk, "", &analyzer), refused, "frame 61, unit 18");
    }
    pose_of(&walk, 9)[1] = INFINITY;
    ASSERT_FAILS(try_analyzer(&walk, "", &analyzer), refused, "pose of frame 9");
    walk.frames = 5;
    ASSERT_FAILS(try_analyzer(&walk, "", &analyzer), refused, "too few samples: 5 of 5");
}

TEST(bad_options_are_refused_by_name)
{
    const made_up walk = scattered_walk(100, 1, 1);
    const char *const cases[][2] = {{"analysis.extent=[0,1,2]", "analysis.extent has 3 numbers"},
                                    {"analysis.extent=[0,0,40,60]", "x0, x1, y0, y1"},
                                    {"analysis.bins=[1,2,3]", "analysis.bins"},
                                    {"analysis.period=[1,2,3]", "analysis.period"},
                                    {"analysis.aliased=[0,1,0,1]", "it needs 8"}};
    cogmap_analyzer *analyzer;
    for (size_t i = 0; i < CM_COUNT(cases); i++)
        ASSERT_FAILS(try_analyzer(&walk, cases[i][0], &analyzer), COGMAP_ERROR_OPTION, cases[i][1]);
}

TEST(a_refused_training_walk_leaves_the_earlier_one)
{
    const made_up walk = place_cell_walk(300, 9, 1), training = place_cell_walk(300, 9, 2);
    cogmap_analyzer *analyzer = trained_analyzer(&walk, &training, "");
    const cogmap_result *before = analyze(cogmap_analyzer_linear_decoding, analyzer);
    walk.latents[10] = NAN;
    for (size_t units = 8; units <= 9; units++)
        ASSERT_FAILS(cogmap_analyzer_set_training(analyzer, walk.latents, 300, units, walk.poses,
                                                  300, 3, NULL, 0, &test_error),
                     COGMAP_ERROR_ARGUMENT, "the training walk");
    assert_same_but(before, analyze(cogmap_analyzer_linear_decoding, analyzer), NULL);
}

typedef struct {
    made_up walk;
    cogmap_context *context;
    cogmap_config *config;
} attempt;

static cogmap_status analyze_everything(void *state)
{
    const attempt *given = state;
    const made_up *walk = &given->walk;
    cogmap_analyzer *analyzer = NULL;
    cogmap_result *all = NULL, *stability = NULL;
    cogmap_status status = cogmap_analyzer_create(
        given->context, given->config, walk->latents, walk->frames, walk->units, walk->poses,
        walk->frames, 3, NULL, 0, walk->times, walk->frames, &analyzer, &test_error);
    if (status == COGMAP_OK)
        status = cogmap_analyzer_set_training(analyzer, walk->latents, walk->frames, walk->units,
                                              walk->poses, walk->frames, 3, NULL, 0, &test_error);
    if (status == COGMAP_OK)
        status = cogmap_analyzer_stability(analyzer, analyzer, &stability, &test_error);
    if (status == COGMAP_OK)
        status = cogmap_analyzer_run(analyzer, &all, &test_error);
    cogmap_analyzer_release(analyzer);
    cogmap_result_release(all);
    cogmap_result_release(stability);
    return status;
}

static attempt small_attempt(void)
{
    attempt given = {scattered_walk(200, 1, 1), test_context(""),
                     test_config(QUICK "analysis.bins=4 analysis.smoothing=1 analysis.pairs=100 "
                                       "analysis.place_bin=20 analysis.information_bins=2 "
                                       "analysis.aliased=[0,20,0,60,20,40,0,60]")};
    given.walk.times = CM_NEW(&test_arena, int64_t, 200);
    for (size_t i = 0; i < 200; i++)
        given.walk.latents[i] = (float)pose_of(&given.walk, i)[0];
    return given;
}

TEST(every_analysis_survives_failed_allocations)
{
    attempt given = small_attempt();
    fail_each_allocation(analyze_everything, &given);
}

TEST(analyses_can_be_cancelled)
{
    attempt given = small_attempt();
    cogmap_context_cancel(given.context);
    ASSERT_FAILS(analyze_everything(&given), COGMAP_ERROR_CANCELLED, "cancelled");
    cogmap_context_resume(given.context);
    ASSERT_OK(analyze_everything(&given));
}
