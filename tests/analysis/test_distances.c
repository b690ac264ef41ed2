#include "made_up.h"

static cogmap_result *distances(const made_up *walk, const char *settings)
{
    return analyze(cogmap_analyzer_distances, analyzer_of(walk, settings));
}

// Along x, with three times x as the latent.
static made_up straight_walk(size_t frames, double step)
{
    const made_up walk = blank_walk(frames, 1);
    for (size_t i = 0; i < frames; i++)
        walk.latents[i] = (float)(3 * (pose_of(&walk, i)[0] = step * (double)i));
    return walk;
}

TEST(a_metric_code_has_all_the_information_of_ten_bins)
{
    const made_up walk = straight_walk(8000, 0.25);
    const cogmap_result *result = distances(&walk, "analysis.block=1");
    ASSERT_NEAR(result, "pairs", 8000 * 100 - 100 * 101 / 2.0, 0.5);
    ASSERT_NEAR(result, "mutual_information", log2(10), 1e-3);
    ASSERT_NEAR(result, "time_information", log2(10), 1e-3);
    ASSERT_NEAR(result, "linear_r", 1, 1e-9);
    ASSERT_NEAR(result, "random.linear_r", 1, 1e-9);

    // The distance between two even points on a line is triangular: bin i holds (19 - 2 i) %.
    double entropy = 0;
    for (int i = 0; i < 10; i++)
        entropy -= (19 - 2 * i) / 100.0 * log2((19 - 2 * i) / 100.0);
    ASSERT_NEAR(result, "random.mutual_information", entropy, 0.02);
}

TEST(pairs_stay_within_an_episode_and_are_sampled_evenly)
{
    made_up walk = straight_walk(3000, 1);
    walk.episodes = CM_NEW(&test_arena, int64_t, walk.frames);
    for (size_t i = 0; i < walk.frames; i++)
        walk.episodes[i] = (int64_t)(i / 1000 % 2);
    ASSERT_NEAR(distances(&walk, "analysis.block=1"), "pairs", 3 * (25000 - 325), 0.5);
    const cogmap_result *all = distances(&walk, "analysis.steps=100");
    const cogmap_result *some = distances(&walk, "analysis.steps=100 analysis.pairs=20000");
    ASSERT_NEAR(all, "pairs", 3 * (100000 - 5050), 0.5);
    ASSERT_NEAR(some, "pairs", 20000, 0.5);
    ASSERT_NEAR(some, "mutual_information", test_number(all, "mutual_information"), 0.01);

    cogmap_result *none;
    ASSERT_FAILS(
        cogmap_analyzer_distances(analyzer_of(&walk, "analysis.reach=0"), &none, &test_error),
        COGMAP_ERROR_ARGUMENT, "analysis.reach");
}

// Episodes of two frames, whose latents are 2 ln(distance) + 20 apart, plus noise.
static made_up logarithmic_pairs(bool is_gaussian)
{
    made_up walk = blank_walk(80000, 1);
    walk.episodes = CM_NEW(&test_arena, int64_t, walk.frames);
    cm_random random = {1};
    for (size_t i = 1; i < walk.frames; i += 2) {
        const double distance = pose_of(&walk, i)[1] = exp(cm_random_between(&random, 0, 3));
        const double noise = cm_random_normal(&random);
        walk.latents[i] =
            (float)(2 * log(distance) + 20 + (is_gaussian ? noise : copysign(1, noise)));
        walk.episodes[i - 1] = walk.episodes[i] = (int64_t)i;
    }
    return walk;
}

TEST_EACH(the_logarithmic_fit_recovers_its_model, test_isa_count())
{
    const char *const settings[] = {"instruction_set=baseline analysis.block=1",
                                    "instruction_set=avx2 analysis.block=2", "analysis.block=5"};
    const made_up walk = logarithmic_pairs(true), two_valued = logarithmic_pairs(false);
    const cogmap_result *result = distances(&walk, settings[_i]);
    ASSERT_NEAR(result, "slope", 2, 0.02);
    ASSERT_NEAR(result, "intercept", 20, 0.03);
    ASSERT_NEAR(result, "noise_sigma", 1, 0.02);
    ASSERT_NEAR(result, "pearson_r", sqrt(3.0 / 4), 0.005); // the signal's variance is 3
    ASSERT_NEAR(result, "kl_divergence", 0, 0.005);
    ck_assert_double_gt(test_number(distances(&two_valued, settings[_i]), "kl_divergence"), 0.3);
}

TEST(elapsed_time_scores_on_near_pairs_but_not_on_random_ones)
{
    const made_up walk = place_cell_walk(20000, 1, 1);
    for (size_t i = 0; i < walk.frames; i++)
        walk.latents[i] = (float)i;
    const cogmap_result *result = distances(&walk, "");
    ck_assert_double_gt(test_number(result, "mutual_information"), 0.7);
    ASSERT_NEAR(result, "time_information", test_number(result, "mutual_information"), 1e-12);
    ASSERT_NEAR(result, "random.mutual_information", 0, 0.01);
}

// Unit u is active over 10 frames from u, so frames k apart differ in 2 min(k, 10) bits.
TEST(hamming_information_is_that_of_overlapping_fields)
{
    const made_up walk = blank_walk(3000, 150);
    for (size_t i = 0; i < walk.frames; i++) {
        pose_of(&walk, i)[0] = (double)i;
        for (size_t age = 0; age < 10; age++)
            latent_of(&walk, i)[(i + age) % 150] = 0.5F + (float)age;
    }
    const cogmap_result *result = distances(&walk, "analysis.steps=10 analysis.block=1");
    ASSERT_NEAR(result, "hamming_information", log2(10), 1e-3);
    const double *edges = reals(result, "hamming.latent_edges", 51);
    ck_assert(edges[0] == 2 && edges[50] == 20);
    ck_assert_double_eq_tol(reals(result, "hamming.joint_density", 2500)[0], 0.1, 1e-3);
}

TEST(a_block_too_small_to_count_distances_in_is_refused)
{
    const made_up walk = place_cell_walk(200, 3, 1);
    cogmap_result *result;
    ASSERT_FAILS(
        cogmap_analyzer_distances(analyzer_of(&walk, "analysis.block=1e-40 analysis.steps=5"),
                                  &result, &test_error),
        COGMAP_ERROR_ARGUMENT, "raise analysis.block");
}
