#include "made_up.h"
#include "support/allocations.h"

// Polar coordinates about the middle, which no linear map turns into x and y.
static made_up polar_walk(size_t frames, uint64_t seed)
{
    const made_up walk = scattered_walk(frames, 2, seed);
    for (size_t i = 0; i < frames; i++) {
        const double x = pose_of(&walk, i)[0] - 20, y = pose_of(&walk, i)[1] - 30;
        latent_of(&walk, i)[0] = (float)hypot(x, y);
        latent_of(&walk, i)[1] = (float)atan2(y, x);
    }
    return walk;
}

TEST(the_neural_decoder_reads_a_code_that_the_linear_one_cannot)
{
    const made_up walk = polar_walk(1500, 1);
    const cogmap_result *all =
        analyze(cogmap_analyzer_run, analyzer_of(&walk, "decoder.epochs=20 decoder.batch=32"));
    ck_assert_double_lt(test_number(all, "neural.mean_error"), 1.5);
    ck_assert_double_gt(test_number(all, "linear.mean_error"), 10);
}

// A grid of 1 x 2 whose cells are opposite, so that their mean, the latent, is silent.
static float *opposed_grids(const made_up *walk)
{
    float *grids = CM_NEW(&test_arena, float, 4 * walk->frames);
    for (size_t i = 0; i < walk->frames; i++)
        for (size_t axis = 0; axis < 2; axis++) {
            grids[4 * i + axis] = (float)pose_of(walk, i)[axis];
            grids[4 * i + 2 + axis] = -grids[4 * i + axis];
        }
    return grids;
}

TEST(whole_grids_are_decoded_around_missing_positions)
{
    const made_up walk = scattered_walk(200, 2, 1), training = scattered_walk(1000, 2, 2);
    pose_of(&walk, 3)[0] = NAN;
    float *grids = opposed_grids(&walk), *training_grids = opposed_grids(&training);
    const cogmap_analyzer *analyzer =
        trained_analyzer(&walk, &training, "decoder.epochs=10 decoder.batch=32");
    cogmap_result *scores;
#define DECODE(analyzer, count, training_grids)                                                \
    cogmap_analyzer_grid_decoding(analyzer, grids, count, training_grids, 4000, 1, 2, &scores, \
                                  &test_error)
    ASSERT_OK(DECODE(analyzer, 800, training_grids));
    ck_assert_double_lt(test_number(release_later(scores), "mean_error"), 1);

    ASSERT_FAILS(DECODE(analyzer, 799, training_grids), COGMAP_ERROR_ARGUMENT,
                 "200 frames of 1 x 2");
    ASSERT_FAILS(DECODE(analyzer, 800, NULL), COGMAP_ERROR_ARGUMENT, "training_grids is NULL");
    ASSERT_FAILS(DECODE(analyzer_of(&walk, ""), 800, training_grids), COGMAP_ERROR_ARGUMENT,
                 "no training walk");
    training_grids[41] = INFINITY;
    ASSERT_FAILS(DECODE(analyzer, 800, training_grids), COGMAP_ERROR_ARGUMENT,
                 "frame 10 of training_grids");
}

static cogmap_status decode(void *analyzer)
{
    cogmap_result *scores = NULL;
    const cogmap_status status = cogmap_analyzer_neural_decoding(analyzer, &scores, &test_error);
    cogmap_result_release(scores);
    return status;
}

TEST(neural_decoding_survives_failed_allocations)
{
    const made_up walk = polar_walk(20, 1);
    fail_each_allocation(decode, trained_analyzer(&walk, &walk, "decoder.epochs=1"));
}
