#include "model/fixtures.h"

#include "model/model.h"

cogmap_dataset *drifting_stripes(const size_t *lengths)
{
    enum {
        HEIGHT = 16,
        WIDTH = 24,
        SIZE = HEIGHT * WIDTH * 3
    };
    int64_t starts[16];
    size_t episodes = 0, frames = 0;
    for (; lengths[episodes]; frames += lengths[episodes++])
        starts[episodes] = (int64_t)frames;
    uint8_t *pixels = CM_NEW(&test_arena, uint8_t, frames * SIZE);
    for (size_t at = 0; at < frames * SIZE; at++) {
        const size_t colour = at % 3, x = at / 3 % WIDTH, y = at / 3 / WIDTH % HEIGHT,
                     frame = at / SIZE;
        pixels[at] =
            (uint8_t)(128 + 100 * sin(0.7 * (double)(x + frame) + 0.2 * (double)(y * colour)));
    }
    double *odometry = CM_NEW(&test_arena, double, 3 * frames),
           *compass = CM_NEW(&test_arena, double, frames);
    for (size_t frame = 0; frame < frames; frame++) {
        odometry[3 * frame] = 1;
        odometry[3 * frame + 1] = sin((double)frame);
        compass[frame] = 0.2 * (double)frame;
    }
    cogmap_dataset *dataset;
    ASSERT_OK(cogmap_dataset_create(test_context(""), NULL, pixels, frames, HEIGHT, WIDTH,
                                    COGMAP_PIXELS_RGB, NULL, odometry, compass, NULL, starts,
                                    episodes, &dataset, &test_error));
    return release_later(dataset);
}

// A little lighter, or it would be the same footage half a period on.
cogmap_dataset *negative_of(const cogmap_dataset *dataset)
{
    cogmap_dataset *negative;
    ASSERT_OK(cm_dataset_join_records(&dataset, 1, NULL, dataset->height, dataset->width, &negative,
                                      &test_error));
    for (size_t at = 0; at < dataset->count * cm_dataset_frame_size(dataset); at++)
        negative->frames[at] = (uint8_t)(259 - dataset->frames[at]);
    return release_later(negative);
}

cogmap_config *tiny_config(const char *settings)
{
    char all[512];
    cm_format(all, sizeof all, "camera.size=[16,24] train.sequence_length=4 %s %s",
              strstr(settings, "mapper") || strstr(settings, "contrastive")
                  ? "model.width=3"
                  : "model.width=6 model.heads=3",
              settings);
    return test_config(all);
}

cogmap_model *tiny_model(const char *settings)
{
    const cogmap_config *config = tiny_config(settings);
    cogmap_context *context;
    cogmap_model *model;
    ASSERT_OK(cogmap_context_create(config, &context, &test_error));
    ASSERT_OK(cogmap_model_create(release_later(context), config, &model, &test_error));
    return release_later(model);
}

cogmap_trainer *tiny_trainer(cogmap_dataset *dataset, const char *settings)
{
    cogmap_trainer *trainer;
    ASSERT_OK(cogmap_trainer_create(tiny_model(settings), dataset, negative_of(dataset),
                                    tiny_config(settings), &trainer, &test_error));
    return release_later(trainer);
}

float *latents_of(cogmap_model *model, const cogmap_dataset *dataset)
{
    const size_t count = dataset->count * cogmap_model_units(model);
    float *latents = CM_NEW(&test_arena, float, count);
    ASSERT_OK(cogmap_model_encode(model, dataset, latents, count, &test_error));
    return latents;
}

bool same_weights(const cogmap_model *a, const cogmap_model *b)
{
    return memcmp(a->weights, b->weights, a->network.graph.weight_count * sizeof(float)) == 0;
}
