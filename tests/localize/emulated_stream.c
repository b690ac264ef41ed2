// The stream's own tests train their models, which takes minutes under an emulator.
#include "site.h"

TEST(an_untrained_stream_equals_batch_encoding)
{
    enum {
        FRAMES = 12,
        UNITS = 32
    };
    const cogmap_dataset *drive = drive_from(1, FRAMES);
    cogmap_model *model;
    cogmap_stream *stream;
    float batch[FRAMES][UNITS], latent[UNITS];
    ASSERT_OK(cogmap_model_create(test_context(""), NULL, &model, &test_error));
    ASSERT_OK(cogmap_stream_create(release_later(model), &stream, &test_error));
    release_later(stream);
    ASSERT_OK(cogmap_model_encode(model, drive, *batch, FRAMES * UNITS, &test_error));
    for (size_t i = 0; i < FRAMES; i++) {
        ASSERT_OK(cogmap_stream_step(stream, cm_dataset_frame(drive, i), 32, 32, 96,
                                     COGMAP_PIXELS_RGB, NULL, latent, UNITS, &test_error));
        ck_assert_mem_eq(latent, batch[i], sizeof latent);
    }
    ck_assert_float_ne(batch[0][0], batch[FRAMES - 1][0]);
}
