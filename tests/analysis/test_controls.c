#include "data/dataset.h"
#include "made_up.h"
#include "support/allocations.h"

static const float *features_of(cogmap_result *result, size_t count)
{
    return test_array(release_later(result), "features", COGMAP_FLOAT32, count);
}

// Two 8 x 8 frames. The left half has stripes two pixels wide, which are fainter in the second.
static cogmap_dataset *striped_frames(void)
{
    cogmap_dataset *dataset;
    const cm_dataset_layout layout = {.count = 2, .height = 8, .width = 8, .episode_count = 1};
    ASSERT_OK(cm_dataset_create(&layout, &dataset, &test_error));
    for (size_t i = 0; i < 2 * 64; i++)
        memset(dataset->frames + 3 * i, i % 8 >= 2 ? 51 : i < 64 ? 255 : 60, 3);
    return release_later(dataset);
}

TEST(pixels_are_resized_and_patches_ignore_brightness)
{
    cogmap_context *context = test_context("threads=2");
    const cogmap_dataset *dataset = striped_frames();
    cogmap_result *result;
    ASSERT_OK(cogmap_control_pixels(context, dataset, 2, &result, &test_error));
    const float *pixels = features_of(result, 2 * 12);
    ck_assert_float_eq_tol(pixels[0], 0.6F, 1e-6F);
    ck_assert_float_eq_tol(pixels[5], 0.2F, 1e-6F);

    ASSERT_OK(cogmap_control_patches(context, dataset, 4, 2, &result, &test_error));
    const float *patches = features_of(result, 2 * 16), row[] = {1, -1, 0, 0};
    for (size_t i = 0; i < 32; i++)
        ck_assert_float_eq_tol(patches[i], row[i % 4], 1e-6F);

    ASSERT_FAILS(cogmap_control_pixels(context, dataset, 0, &result, &test_error),
                 COGMAP_ERROR_ARGUMENT, "side is 0");
    ASSERT_FAILS(cogmap_control_patches(context, dataset, 4, 5, &result, &test_error),
                 COGMAP_ERROR_ARGUMENT, "patch is 5");
}

TEST(a_stack_never_reaches_into_another_episode)
{
    const float latents[] = {1, 2, 3, 4, 5};
    const int64_t episodes[] = {7, 7, 7, 2, 2};
    const float expected[5][3] = {{1, 1, 1}, {2, 1, 1}, {3, 2, 1}, {4, 4, 4}, {5, 4, 4}};
    cogmap_result *result;
    ASSERT_OK(cogmap_control_stack(latents, 5, 1, episodes, 5, 3, &result, &test_error));
    const float *stacked = features_of(result, 15);
    for (size_t i = 0; i < 15; i++)
        ck_assert_float_eq(stacked[i], expected[i / 3][i % 3]);
    ASSERT_FAILS(cogmap_control_stack(latents, 5, 1, NULL, 0, 0, &result, &test_error),
                 COGMAP_ERROR_ARGUMENT, "depth is 0");
}

TEST(shuffled_latents_are_at_chance)
{
    made_up walk = place_cell_walk(4000, 30, 1);
    const char *settings = "analysis.neural=false analysis.shuffles=0";
    const cogmap_result *real = analyze(cogmap_analyzer_run, analyzer_of(&walk, settings));
    cogmap_result *shuffled;
    ASSERT_OK(cogmap_control_shuffle(NULL, walk.latents, 4000, 30, &shuffled, &test_error));
    memcpy(walk.latents, features_of(shuffled, 4000 * 30), 4000 * 30 * sizeof(float));
    const cogmap_result *chance = analyze(cogmap_analyzer_run, analyzer_of(&walk, settings));
    ck_assert(test_number(real, "place_units.count") == 30);
    ck_assert(test_number(chance, "place_units.count") == 0);
    ASSERT_NEAR(chance, "distances.mutual_information", 0, 0.005);
    ASSERT_NEAR(chance, "linear.mean_error", test_number(real, "linear.chance_error"), 0.5);
}

static cogmap_status make_controls(void *context_and_dataset)
{
    void *const *given = context_and_dataset;
    const float latents[4] = {0};
    cogmap_result *results[3] = {NULL};
    cogmap_status status = cogmap_control_pixels(given[0], given[1], 4, &results[0], &test_error);
    if (status == COGMAP_OK)
        status = cogmap_control_stack(latents, 2, 2, NULL, 0, 2, &results[1], &test_error);
    if (status == COGMAP_OK)
        status = cogmap_control_shuffle(NULL, latents, 2, 2, &results[2], &test_error);
    for (size_t i = 0; i < CM_COUNT(results); i++)
        cogmap_result_release(results[i]);
    return status;
}

TEST(controls_survive_failed_allocations)
{
    fail_each_allocation(make_controls, (void *[]){test_context(""), striped_frames()});
}
