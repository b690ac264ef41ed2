#include "model/position_decoder.h"
#include "support/numbers.h"

// Latents that no linear read-out can decode: each pixel and channel is a bump somewhere in the
// square.
static cm_latent_grids bumps(cm_random *random, size_t frames, size_t side, double *positions)
{
    const size_t channels = 36 / (side * side);
    float *values = CM_NEW(&test_arena, float, frames * 36);
    for (size_t frame = 0; frame < frames; frame++) {
        const double x = cm_random_between(random, 0, 5), y = cm_random_between(random, 0, 5);
        positions[2 * frame] = 5400000 + x;
        positions[2 * frame + 1] = y;
        for (int row = 0, unit = 0; row < 6; row++)
            for (int column = 0; column < 6; column++)
                values[frame * 36 + unit++] =
                    (float)exp(-2 * (pow(x - column, 2) + pow(y - row, 2)));
    }
    return (cm_latent_grids){values, frames, side, side, channels};
}

TEST_EACH(the_position_decoder_finds_unseen_positions, 2)
{
    cm_random random = cm_random_seeded(0, "decoder", 0);
    double fitted[2 * 1000], truth[2 * 150], predicted[2 * 150];
    const cm_latent_grids training = bumps(&random, 1000, 1 + _i, fitted),
                          test = bumps(&random, 150, 1 + _i, truth);
    ASSERT_OK(cm_decode_positions(test_context("threads=2"),
                                  test_config("decoder.epochs=8 decoder.batch=32"), &training,
                                  fitted, 2, &test, predicted, &test_error));
    double error = 0;
    for (size_t i = 0; i < 150; i++)
        error +=
            hypot(predicted[2 * i] - truth[2 * i], predicted[2 * i + 1] - truth[2 * i + 1]) / 150;
    ck_assert_double_lt(error, 0.1); // guessing the centre errs by 1.9
}
