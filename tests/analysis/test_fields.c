#include <stdlib.h>

#include "made_up.h"

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

TEST_EACH(thresholds_are_the_ninetieth_percentile_of_any_unit, test_isa_count())
{
    enum {
        FRAMES = 5120,
        UNITS = 21
    };
    const made_up walk = scattered_walk(FRAMES, UNITS, 1);
    cm_random random = {1};
    for (size_t i = 0; i < FRAMES; i++)
        for (size_t unit = 0; unit < UNITS; unit++) {
            const double value = cm_random_normal(&random);
            // Smooth; mostly 0; full of ties; and high at the very frames that an even sample
            // takes.
            const double kinds[] = {value, fmax(value - 1.5, 0), round(value),
                                    value + 9 * !(i % 10)};
            latent_of(&walk, i)[unit] = (float)kinds[unit % 4];
        }
    const char *const settings[] = {"instruction_set=baseline", "instruction_set=avx2",
                                    "threads=2"};
    const double *thresholds =
        reals(analyze(cogmap_analyzer_place_fields, analyzer_of(&walk, settings[_i])), "thresholds",
              UNITS);
    for (size_t unit = 0; unit < UNITS; unit++) {
        float sorted[FRAMES];
        for (size_t i = 0; i < FRAMES; i++)
            sorted[i] = latent_of(&walk, i)[unit];
        qsort(sorted, FRAMES, sizeof *sorted, compare_floats);
        ck_assert_double_eq(thresholds[unit], sorted[9 * (FRAMES - 1) / 10]);
    }
}

// The top tenth of a bump is a disc of area 240, whose variance on each axis is 240 / (4 pi).
TEST_EACH(a_round_field_has_the_areas_of_its_disc, 2)
{
    const double center = _i ? 1 : 20;
    const made_up walk = scattered_walk(60000, 1, 1);
    for (size_t i = 0; i < walk.frames; i++)
        walk.latents[i] =
            (float)-hypot(remainder(pose_of(&walk, i)[0] - center, 40), pose_of(&walk, i)[1] - 35);
    const cogmap_result *fields = analyze(cogmap_analyzer_place_fields,
                                          analyzer_of(&walk, _i ? "analysis.period=[40,0]" : ""));
    ck_assert_double_eq_tol(reals(fields, "centers", 2)[0], center, 0.15);
    ck_assert_double_eq_tol(reals(fields, "centers", 2)[1], 35, 0.15);
    ck_assert_double_eq_tol(reals(fields, "covariances", 4)[3], 60 / CM_PI, 0.7);
    ASSERT_NEAR(fields, "mean_sigma_area", 60, 1.5);
    ASSERT_NEAR(fields, "mean_area", 120 * log(1 / (120 * 0.0005)), 6);
    ASSERT_NEAR(fields, "mean_active_units", 0.1, 1e-4);
    ck_assert_double_eq_tol(reals(fields, "active_units_histogram", 2)[0], 0.9, 1e-4);
}

TEST(each_degenerate_field_has_a_named_outcome)
{
    const made_up walk = scattered_walk(1000, 5, 1);
    for (size_t i = 0; i < walk.frames; i++) {
        const double *pose = pose_of(&walk, i);
        const float units[] = {3, i == 17, i == 17 || i == 400,
                               (float)(fabs(pose[0] - 20) * fabs(pose[1] - 30)),
                               pose[0] < 20 && pose[1] < 30};
        memcpy(latent_of(&walk, i), units, sizeof units);
    }
    const cogmap_result *fields = analyze(cogmap_analyzer_place_fields, analyzer_of(&walk, ""));
    const int64_t expected[] = {COGMAP_FIELD_SILENT, COGMAP_FIELD_FLAT, COGMAP_FIELD_FLAT,
                                COGMAP_FIELD_DIFFUSE, COGMAP_FIELD_FITTED};
    ck_assert_mem_eq(test_array(fields, "outcomes", COGMAP_INT64, 5), expected, sizeof expected);
    ASSERT_NEAR(fields, "mean_sigma_area", CM_PI * 20 * 30 / 12, 15);
}

// A checkerboard of the 4-block bins, as +-1.
static float checker(const double *pose)
{
    return ((int)(pose[0] / 4) + (int)(pose[1] / 4)) % 2 ? 1 : -1;
}

static made_up checkered_walk(size_t frames, uint64_t seed)
{
    const made_up walk = scattered_walk(frames, 6, seed);
    cm_random random = {seed};
    for (size_t i = 0; i < frames; i++) {
        const double *pose = pose_of(&walk, i), noise = cm_random_normal(&random);
        const float place = checker(pose);
        // A second map, which is added when facing north and taken away when facing south.
        const float facing = (sin(pose[2]) > 0) == (pose[1] < 28) ? 0.8F : -0.8F;
        const float units[] = {place,
                               (float)(place + noise / 2),
                               (float)(place + 2 * noise),
                               (float)noise,
                               place + facing,
                               7};
        memcpy(latent_of(&walk, i), units, sizeof units);
    }
    return walk;
}

TEST_EACH(place_units_need_held_out_variance_and_agreement_between_headings, 2)
{
    const made_up walk = checkered_walk(30000, 1), training = checkered_walk(20000, 2);
    const char *settings = "analysis.extent=[0,40,0,60]";
    const cogmap_result *result =
        analyze(cogmap_analyzer_place_units,
                _i ? trained_analyzer(&walk, &training, settings) : analyzer_of(&walk, settings));
    const double r2[] = {1, 1 / 1.25, 1 / 5.0, 0, 1 / 1.64, 0};
    for (size_t unit = 0; unit < 6; unit++)
        ck_assert_double_eq_tol(reals(result, "position_r2", 6)[unit], r2[unit], 0.02);
    ck_assert_double_lt(reals(result, "position_r2", 6)[3], 0);
    ck_assert_double_eq_tol(reals(result, "heading_correlation", 6)[4], 0.36 / 1.64, 0.02);
    ck_assert_mem_eq(test_array(result, "is_place_unit", COGMAP_UINT8, 6),
                     ((uint8_t[]){1, 1, 0, 0, 0, 0}), 6);
    ck_assert(test_number(result, "count") == 2 && test_number(result, "spatial_units") == 3);
}

// A frame in each bin of a 100 x 1 map. Unit 0 moves by `shift`, 1 stays, and 2 is silent.
static made_up shifted_fields(double shift)
{
    const made_up walk = blank_walk(100, 3);
    for (size_t i = 0; i < 100; i++) {
        const double x = pose_of(&walk, i)[0] = (double)i + 0.5;
        latent_of(&walk, i)[0] = (float)-fabs(x - 30 - shift);
        latent_of(&walk, i)[1] = (float)-fabs(x - 70);
    }
    return walk;
}

TEST(the_jaccard_index_is_the_overlap_of_fields)
{
    const char *settings = "analysis.bins=[100,1] analysis.extent=[0,100,-1,1]";
    const made_up before = shifted_fields(0), after = shifted_fields(4);
    const cogmap_analyzer *analyzer = analyzer_of(&before, settings);
    cogmap_result *result;
    ASSERT_OK(cogmap_analyzer_stability(analyzer, analyzer_of(&after, ""), &result, &test_error));
    release_later(result);
    const double *jaccard = reals(result, "jaccard", 3);
    ck_assert(jaccard[0] == 6.0 / 14 && jaccard[1] == 1 && jaccard[2] == 0);
    ASSERT_NEAR(result, "mean_jaccard", 10.0 / 14, 1e-12);
    ASSERT_NEAR(result, "mean_frame_jaccard", 10.0 / 14, 1e-12);
    ASSERT_NEAR(result, "compared_units", 2, 1e-12);

    const made_up narrow = blank_walk(100, 2), still = blank_walk(100, 3);
    ASSERT_FAILS(
        cogmap_analyzer_stability(analyzer, analyzer_of(&narrow, ""), &result, &test_error),
        COGMAP_ERROR_ARGUMENT, "3 units before the change but 2");
    ASSERT_FAILS(cogmap_analyzer_stability(analyzer, analyzer_of(&still, ""), &result, &test_error),
                 COGMAP_ERROR_ARGUMENT, "share 1 bins");
}

#ifdef __SSE__
#include <xmmintrin.h>

// Mostly 0, with a field above; and at a ceiling of 0 within its field.
TEST(a_host_that_flushes_to_zero_gets_the_same_fields)
{
    const made_up before = shifted_fields(0), after = shifted_fields(4);
    for (const made_up *walk = &before; walk; walk = walk == &before ? &after : NULL)
        for (size_t i = 0; i < 100; i++) {
            float *units = latent_of(walk, i);
            units[2] = fminf(0, units[0] + 10);
            units[0] = fmaxf(0, units[0] + 4);
        }
    const char *settings = "analysis.bins=[100,1] analysis.extent=[0,100,-1,1]";
    _mm_setcsr(_mm_getcsr() | 0x8040);
    cogmap_result *result;
    ASSERT_OK(cogmap_analyzer_stability(analyzer_of(&before, settings),
                                        analyzer_of(&after, settings), &result, &test_error));
    const double *jaccard = reals(release_later(result), "jaccard", 3);
    ck_assert(jaccard[0] == 4.0 / 12 && jaccard[2] == 16.0 / 24);
}
#endif
