// Files of format 1 must keep their meaning. The expected latents are the PyTorch twins'.
#include "model/fixtures.h"
#include "support/numbers.h"

enum {
    FRAMES = 12
};

// What the stored files were trained on.
static cogmap_dataset *their_data(void)
{
    uint8_t pixels[FRAMES * 8 * 8 * 3];
    double odometry[FRAMES][3], compass[FRAMES];
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)(i * i % 251);
    for (size_t frame = 0; frame < FRAMES; frame++) {
        memcpy(odometry[frame], (double[]){1, 0.5, 0.25}, sizeof *odometry);
        compass[frame] = 0.25 * (double)frame;
    }
    cogmap_dataset *dataset;
    ASSERT_OK(cogmap_dataset_create(test_context(""), NULL, pixels, FRAMES, 8, 8, COGMAP_PIXELS_RGB,
                                    NULL, *odometry, compass, NULL, NULL, 0, &dataset,
                                    &test_error));
    return release_later(dataset);
}

static void assert_last_latent(const char *path, const double *expected, size_t units)
{
    cogmap_model *model;
    ASSERT_OK(cogmap_model_load(test_context(""), path, &model, &test_error));
    ck_assert_uint_eq(cogmap_model_units(release_later(model)), units);
    assert_close(latents_of(model, their_data()) + (FRAMES - 1) * units, expected, units, 1e-4);
}

TEST(a_stored_checkpoint_encodes_and_resumes)
{
    const char *path = SOURCE_ROOT "/tests/stored/checkpoint.safetensors";
    const double expected[] = {1.552258, -0.7487378, -0.9963314, 0.1928114};
    assert_last_latent(path, expected, CM_COUNT(expected));

    cogmap_trainer *trainer;
    int64_t frames, total;
    ASSERT_OK(
        cogmap_trainer_load(test_context(""), path, their_data(), NULL, &trainer, &test_error));
    cogmap_trainer_progress(release_later(trainer), &frames, &total, NULL);
    ck_assert(frames == 40 && total == 80);
    ASSERT_OK(cogmap_trainer_run(trainer, &test_error));
}

TEST(a_stored_mapper_encodes_as_it_did)
{
    const double expected[] = {0.5526548, 0, 0, 0, 0.7047758, 0.3718752, 0.2440731, 0};
    assert_last_latent(SOURCE_ROOT "/tests/stored/mapper.safetensors", expected,
                       CM_COUNT(expected));
}
