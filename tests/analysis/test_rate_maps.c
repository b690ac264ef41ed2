#include "made_up.h"

static cogmap_result *rate_maps(const made_up *walk, const char *settings)
{
    return analyze(cogmap_analyzer_rate_maps, analyzer_of(walk, settings));
}

// Goes round the bins x = 0.5, 1.5, 2.5, 3.5 at y = 0.5.
static made_up four_bins(size_t units)
{
    const made_up walk = blank_walk(40, units);
    for (size_t i = 0; i < walk.frames; i++) {
        pose_of(&walk, i)[0] = (double)(i % 4) + 0.5;
        pose_of(&walk, i)[1] = 0.5;
    }
    return walk;
}

TEST(skaggs_information_and_sparsity_have_their_closed_forms)
{
    const made_up walk = four_bins(5);
    for (size_t i = 0; i < walk.frames; i++) {
        const float here = i % 4 == 2;
        memcpy(latent_of(&walk, i), (float[]){7 * here, 1 + 4 * here, here - 3, 5, 0},
               5 * sizeof(float));
    }
    const cogmap_result *maps = rate_maps(&walk, "analysis.bins=[4,1] analysis.extent=[0,4,0,1]");
    // Rates 1, 1, 5, 1 have a mean of 2, and three negative terms.
    const double bits[] = {2, 0.75 * 0.5 * log2(0.5) + 0.25 * 2.5 * log2(2.5), 2, 0, 0};
    const double sparsity[] = {0.25, 4.0 / 7, 0.25, 1, 1};
    for (size_t unit = 0; unit < 5; unit++) {
        ck_assert_double_eq_tol(reals(maps, "spatial_information", 5)[unit], bits[unit], 1e-12);
        ck_assert_double_eq_tol(reals(maps, "sparsity", 5)[unit], sparsity[unit], 1e-12);
    }
    ck_assert_double_eq(test_number(maps, "shifted_units"), 1);
    ck_assert_double_eq(test_number(maps, "constant_units"), 2);
    ck_assert_double_eq(reals(maps, "rate_maps", 20)[2 * 4], -3);
}

TEST(an_unvisited_bin_is_nan_and_a_silent_one_is_zero)
{
    made_up walk = four_bins(1);
    walk.times = CM_NEW(&test_arena, int64_t, walk.frames);
    for (size_t i = 0; i < walk.frames; i++) {
        latent_of(&walk, i)[0] = i % 4 == 1 ? 3 : 0;
        walk.times[i] = 1700000000000000000 + (int64_t)(i + (i > 20) * 1000) * 250000000;
    }
    const cogmap_result *maps = rate_maps(&walk, "analysis.bins=[3,2] analysis.extent=[0,3,0,2]");
    const double *map = reals(maps, "rate_maps", 6);
    ck_assert(map[0] == 0 && map[2] == 3 && map[4] == 0);
    ck_assert(isnan(map[1]) && isnan(map[3]) && isnan(map[5]));
    ck_assert_double_eq(reals(maps, "occupancy", 6)[2], 10);
    ck_assert_double_eq(reals(maps, "occupancy_seconds", 6)[2], 2.5);
    ck_assert_double_eq(test_number(maps, "outside_frames"), 10);
}

TEST(bins_come_from_the_extent_and_include_its_upper_edge)
{
    const double points[8][2] = {{10, -4}, {20, 4}, {12, -4},    {11.999, 3},
                                 {20, 0},  {10, 4}, {20.001, 0}, {15, -4.001}};
    const made_up walk = blank_walk(8, 1);
    for (size_t i = 0; i < 8; i++)
        memcpy(pose_of(&walk, i), points[i], sizeof points[i]);
    const cogmap_result *maps =
        rate_maps(&walk, "analysis.bins=[5,2] analysis.extent=[10,20,-4,4]");
    const double expected[5][2] = {{1, 2}, {1, 0}, {0, 0}, {0, 0}, {0, 2}};
    ck_assert_mem_eq(reals(maps, "occupancy", 10), expected, sizeof expected);
    ck_assert_mem_eq(reals(maps, "y_edges", 3), ((double[]){-4, 0, 4}), 3 * sizeof(double));

    cogmap_result *none;
    ASSERT_FAILS(cogmap_analyzer_rate_maps(analyzer_of(&walk, "analysis.extent=[0,1,0,1]"), &none,
                                           &test_error),
                 COGMAP_ERROR_ARGUMENT, "no position lies within analysis.extent");
}

TEST(smoothing_leaves_a_constant_unit_constant)
{
    const made_up walk = scattered_walk(300, 1, 1);
    for (size_t i = 0; i < walk.frames; i++)
        walk.latents[i] = 2.5F;
    const cogmap_result *maps = rate_maps(&walk, "analysis.bins=[20,30] analysis.smoothing=1.5");
    const double *map = reals(maps, "rate_maps", 600), *visits = reals(maps, "occupancy", 600);
    for (size_t bin = 0; bin < 600; bin++)
        ck_assert(visits[bin] > 0 ? fabs(map[bin] - 2.5) < 1e-12 : isnan(map[bin]));
}

TEST(smoothing_is_gaussian_and_goes_round_a_wrapping_axis)
{
    const made_up walk = blank_walk(60, 1);
    for (size_t i = 0; i < walk.frames; i++) {
        pose_of(&walk, i)[0] = (double)i - 29.5;
        walk.latents[i] = i % 30 == 0;
    }
    const double *map =
        reals(rate_maps(&walk, "analysis.bins=[30,1] analysis.period=[30,0] analysis.smoothing=2"),
              "rate_maps", 30);
    for (int away = -4; away <= 4; away++)
        ck_assert_double_eq_tol(map[(away + 30) % 30], exp(-away * away / 8.0) / sqrt(8 * CM_PI),
                                1e-4);
}

TEST_EACH(the_shuffle_test_passes_place_cells_but_not_slow_noise, test_isa_count())
{
    enum {
        UNITS = 44,
        CELLS = 4
    };
    const made_up walk = place_cell_walk(4000, UNITS, 1);
    cm_random random = {5};
    for (size_t unit = CELLS; unit < UNITS; unit++) {
        double drift = 0;
        for (size_t i = 0; i < walk.frames; i++) {
            drift = 0.95 * drift + cm_random_normal(&random);
            latent_of(&walk, i)[unit] = (float)drift;
        }
    }
    const char *const settings[] = {"instruction_set=baseline", "instruction_set=avx2", ""};
    const cogmap_result *maps = rate_maps(&walk, settings[_i]);
    const double *p = reals(maps, "information_p_value", UNITS);
    double noise_p = 0, ratio = 0;
    for (size_t unit = 0; unit < UNITS; unit++) {
        if (unit < CELLS) {
            ck_assert_double_eq_tol(p[unit], 1.0 / 101, 1e-12);
            continue;
        }
        noise_p += p[unit] / (UNITS - CELLS);
        ratio += reals(maps, "shuffled_information", UNITS)[unit] /
                 reals(maps, "spatial_information", UNITS)[unit] / (UNITS - CELLS);
    }
    ck_assert_double_eq_tol(noise_p, 0.5, 0.15);
    ck_assert_double_eq_tol(ratio, 1, 0.05);
    ASSERT_NEAR(maps, "significant_units", CELLS + 2, 4.5);
}

TEST(heading_tuning_finds_a_cosine_with_yaw_or_from_travel)
{
    made_up walk = place_cell_walk(6000, 2, 2);
    for (size_t i = 0; i < walk.frames; i++) {
        latent_of(&walk, i)[0] = (float)(1 + cos(pose_of(&walk, i)[2] - 2));
        latent_of(&walk, i)[1] = 4;
    }
    for (int has_yaw = 1; has_yaw >= 0; has_yaw--) {
        if (!has_yaw)
            drop_yaw(&walk);
        const cogmap_result *tuning =
            analyze(cogmap_analyzer_heading_tuning, analyzer_of(&walk, ""));
        ck_assert_str_eq(text_of(tuning, "heading_source"), has_yaw ? "yaw" : "travel");
        ck_assert_double_eq_tol(reals(tuning, "preferred_heading", 2)[0], 2, 0.01);
        ck_assert_double_eq_tol(reals(tuning, "vector_length", 2)[0], 0.5, 0.01);
        ck_assert_double_eq(reals(tuning, "vector_length", 2)[1], 0);
    }
}
