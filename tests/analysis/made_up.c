#include "made_up.h"

made_up blank_walk(size_t frames, size_t units)
{
    return (made_up){.frames = frames,
                     .units = units,
                     .columns = 3,
                     .latents = CM_NEW(&test_arena, float, frames *units),
                     .poses = CM_NEW(&test_arena, double, frames * 3)};
}

made_up scattered_walk(size_t frames, size_t units, uint64_t seed)
{
    const made_up walk = blank_walk(frames, units);
    cm_random random = cm_random_seeded(seed, "scattered", 0);
    for (size_t i = 0; i < frames; i++) {
        pose_of(&walk, i)[0] = cm_random_between(&random, 0, 40);
        pose_of(&walk, i)[1] = cm_random_between(&random, 0, 60);
        pose_of(&walk, i)[2] = cm_random_between(&random, -CM_PI, CM_PI);
    }
    return walk;
}

made_up place_cell_walk(size_t frames, size_t units, uint64_t seed)
{
    const made_up walk = blank_walk(frames, units), cells = scattered_walk(units, 1, 99);
    cm_random random = cm_random_seeded(seed, "path", 0);
    double x = 20, y = 30, yaw = 0;
    for (size_t i = 0; i < frames; i++) {
        yaw += 0.2 * cm_random_normal(&random);
        while (fabs(x + cos(yaw) - 20) > 20 || fabs(y + sin(yaw) - 30) > 30)
            yaw = cm_random_between(&random, -CM_PI, CM_PI);
        x += cos(yaw);
        y += sin(yaw);
        memcpy(pose_of(&walk, i), (double[]){x, y, yaw}, 3 * sizeof(double));
        for (size_t unit = 0; unit < units; unit++) {
            const double away = hypot(x - pose_of(&cells, unit)[0], y - pose_of(&cells, unit)[1]);
            latent_of(&walk, i)[unit] = (float)exp(-away * away / 128);
        }
    }
    return walk;
}

void drop_yaw(made_up *walk)
{
    for (size_t i = 0; i < walk->frames; i++)
        memmove(walk->poses + 2 * i, walk->poses + 3 * i, 2 * sizeof(double));
    walk->columns = 2;
}

void draw_spikes(const made_up *walk, double scale, uint64_t seed)
{
    cm_random random = cm_random_seeded(seed, "spikes", 0);
    for (size_t i = 0; i < walk->frames * walk->units; i++) {
        double left = scale * walk->latents[i];
        for (walk->latents[i] = -1; left >= 0; walk->latents[i]++)
            left += log(1 - cm_random_uniform(&random));
    }
}

cogmap_status try_analyzer(const made_up *walk, const char *settings, cogmap_analyzer **analyzer)
{
    return cogmap_analyzer_create(
        test_context(settings), test_config(settings), walk->latents, walk->frames, walk->units,
        walk->poses, walk->frames, walk->columns, walk->episodes, walk->episodes ? walk->frames : 0,
        walk->times, walk->times ? walk->frames : 0, analyzer, &test_error);
}

cogmap_analyzer *analyzer_of(const made_up *walk, const char *settings)
{
    cogmap_analyzer *analyzer;
    ASSERT_OK(try_analyzer(walk, settings, &analyzer));
    return release_later(analyzer);
}

cogmap_analyzer *trained_analyzer(const made_up *walk, const made_up *training,
                                  const char *settings)
{
    cogmap_analyzer *analyzer = analyzer_of(walk, settings);
    ASSERT_OK(cogmap_analyzer_set_training(analyzer, training->latents, training->frames,
                                           training->units, training->poses, training->frames,
                                           training->columns, NULL, 0, &test_error));
    return analyzer;
}

cogmap_result *analyze(analysis *run, const cogmap_analyzer *analyzer)
{
    cogmap_result *result;
    ASSERT_OK(run(analyzer, &result, &test_error));
    return release_later(result);
}

cogmap_result *measure(const cogmap_analyzer *analyzer, const char *name)
{
    cogmap_result *result;
    ASSERT_OK(cogmap_analyzer_measure(analyzer, name, &result, &test_error));
    return release_later(result);
}

const char *text_of(const cogmap_result *result, const char *name)
{
    const void *text;
    ASSERT_OK(cogmap_result_get(result, name, NULL, NULL, NULL, &text, &test_error));
    return text;
}
