/*
 * One seeded scenario, which every binding repeats: walk, train, encode, analyse and filter.
 *
 * Usage: scenario [SCALE]. It prints lines of "name value". Those named "seconds.STAGE" are
 * timings, for which a SCALE of 10 or so makes the work long enough; a binding must match every
 * other value exactly. Indices count from 0.
 */
#include <string.h>

#include "../bench/timing.h"

enum {
    WALK_FRAMES = 400,
    TRAINING_FRAMES = 800,
    SEQUENCES = 40,
    STEPS = 100,
    LAG = 3,
    MOST_STATES = 32
};

static void print(const char *name, double value)
{
    printf("%s %.17g\n", name, value);
}

// Settings are "key=value", with spaces between. A %zu among them stands for `number`.
static cogmap_config *configure(const char *settings, size_t number)
{
    char text[256], *rest;
    snprintf(text, sizeof text, settings, number);
    cogmap_config *config;
    MUST(cogmap_config_create(&config, &bench_error));
    for (char *key = strtok_r(text, "=", &rest); key; key = strtok_r(NULL, "=", &rest))
        MUST(cogmap_config_set(config, key, strtok_r(NULL, " ", &rest), &bench_error));
    return config;
}

static const void *array(const cogmap_result *result, const char *name)
{
    const void *data;
    MUST(cogmap_result_get(result, name, NULL, NULL, NULL, &data, &bench_error));
    return data;
}

static double number(const cogmap_result *result, const char *name)
{
    double value;
    MUST(cogmap_result_number(result, name, &value, &bench_error));
    return value;
}

static cogmap_dataset *walk(cogmap_context *context, size_t frames)
{
    cogmap_environment *forest;
    MUST(cogmap_environment_create(context, "forest", NULL, &forest, &bench_error));
    cogmap_config *config = configure("walk.frames=%zu camera.size=32 seed=1", frames);
    cogmap_dataset *dataset;
    const double start = seconds_now();
    MUST(cogmap_environment_walk(forest, config, &dataset, &bench_error));
    print("seconds.walk", seconds_now() - start);

    cogmap_result *arrays;
    MUST(cogmap_dataset_arrays(dataset, &arrays, &bench_error));
    const uint8_t *pixels = array(arrays, "frames");
    const double *poses = array(arrays, "poses");
    print("walk.pixel", pixels[((7 * 32 + 20) * 32 + 5) * 3 + 1]); // frame 7, row 20, column 5
    print("walk.last_y", poses[(frames - 1) * 3 + 1]);
    cogmap_result_release(arrays);
    cogmap_config_release(config);
    cogmap_environment_release(forest);
    return dataset;
}

static cogmap_model *train(cogmap_context *context, cogmap_dataset *dataset, size_t frames)
{
    cogmap_config *config =
        configure("model.preset=small camera.size=32 train.frames=%zu seed=2", frames);
    cogmap_model *model;
    cogmap_trainer *trainer;
    MUST(cogmap_model_create(context, config, &model, &bench_error));
    MUST(cogmap_trainer_create(model, dataset, NULL, config, &trainer, &bench_error));
    const double start = seconds_now();
    MUST(cogmap_trainer_run(trainer, &bench_error));
    print("seconds.train", seconds_now() - start);

    double loss;
    cogmap_trainer_progress(trainer, NULL, NULL, &loss);
    print("train.loss", loss);
    cogmap_trainer_release(trainer);
    cogmap_config_release(config);
    return model;
}

static float *encode(cogmap_model *model, const cogmap_dataset *dataset)
{
    const size_t units = cogmap_model_units(model), count = cogmap_dataset_count(dataset) * units;
    const double start = seconds_now();
    float *latents = malloc(count * sizeof *latents);
    if (!latents)
        exit(EXIT_FAILURE);
    MUST(cogmap_model_encode(model, dataset, latents, count, &bench_error));
    print("seconds.encode", seconds_now() - start);
    print("encode.latent", latents[11 * units + 2]); // frame 11, unit 2
    return latents;
}

static void analyze(cogmap_context *context, const cogmap_dataset *dataset, const float *latents,
                    size_t units)
{
    cogmap_config *config = configure("analysis.bins=[8,6] seed=%zu", 3);
    const size_t frames = cogmap_dataset_count(dataset);
    cogmap_result *arrays, *decoding, *maps;
    MUST(cogmap_dataset_arrays(dataset, &arrays, &bench_error));
    cogmap_analyzer *analyzer;
    const double start = seconds_now();
    MUST(cogmap_analyzer_create(context, config, latents, frames, units, array(arrays, "poses"),
                                frames, 3, NULL, 0, NULL, 0, &analyzer, &bench_error));
    MUST(cogmap_analyzer_linear_decoding(analyzer, &decoding, &bench_error));
    MUST(cogmap_analyzer_rate_maps(analyzer, &maps, &bench_error));
    print("seconds.analyze", seconds_now() - start);

    const double *occupancy = array(maps, "occupancy");
    print("analyze.mean_error", number(decoding, "mean_error"));
    print("analyze.mean_spatial_information", number(maps, "mean_spatial_information"));
    print("analyze.occupancy", occupancy[4 * 6 + 2]); // x bin 4, y bin 2
    cogmap_result_release(maps);
    cogmap_result_release(decoding);
    cogmap_result_release(arrays);
    cogmap_analyzer_release(analyzer);
    cogmap_config_release(config);
}

// One filter takes every sequence's observations, with no reset between them.
static void filter(const cogmap_ddc *ddc, const double *observations, size_t steps,
                   size_t observation_size, size_t state_size)
{
    cogmap_filter *belief;
    MUST(cogmap_filter_create(ddc, &belief, &bench_error));
    const double start = seconds_now();
    for (size_t step = 0; step < steps; step++)
        MUST(cogmap_filter_step(belief, observations + step * observation_size, observation_size,
                                &bench_error));
    print("seconds.filter_step", (seconds_now() - start) / (double)steps);

    double mean[MOST_STATES];
    MUST(cogmap_filter_mean(belief, LAG, mean, state_size, &bench_error));
    print("filter.mean", mean[0]);
    cogmap_filter_release(belief);
}

static void fit_and_filter(cogmap_context *context, size_t sequences)
{
    cogmap_system *system;
    cogmap_result *sizes, *samples;
    MUST(cogmap_system_create(context, "linear", &system, &bench_error));
    MUST(cogmap_system_describe(system, &sizes, &bench_error));
    MUST(cogmap_system_sample(system, sequences, STEPS, 4, &samples, &bench_error));
    const size_t state_size = (size_t)number(sizes, "state_size");
    const size_t observation_size = (size_t)number(sizes, "observation_size");
    const double *observations = array(samples, "observations");

    cogmap_config *config = configure("ddc.lags=4 ddc.samples=%zu seed=5", sequences * STEPS);
    cogmap_ddc *ddc;
    const double start = seconds_now();
    MUST(cogmap_ddc_fit(context, config, sequences, STEPS, NULL, array(samples, "states"),
                        state_size, observations, observation_size, NULL, 0, NULL, 0, &ddc,
                        &bench_error));
    print("seconds.fit", seconds_now() - start);

    filter(ddc, observations, sequences * STEPS, observation_size, state_size);
    cogmap_ddc_release(ddc);
    cogmap_config_release(config);
    cogmap_result_release(samples);
    cogmap_result_release(sizes);
    cogmap_system_release(system);
}

int main(int count, char **arguments)
{
    const size_t scale = count > 1 ? strtoul(arguments[1], NULL, 10) : 1;
    cogmap_config *config = configure("threads=%zu", 2);
    cogmap_context *context;
    MUST(cogmap_context_create(config, &context, &bench_error));

    cogmap_dataset *dataset = walk(context, scale * WALK_FRAMES);
    cogmap_model *model = train(context, dataset, scale * TRAINING_FRAMES);
    float *latents = encode(model, dataset);
    analyze(context, dataset, latents, cogmap_model_units(model));
    fit_and_filter(context, scale * SEQUENCES);

    free(latents);
    cogmap_model_release(model);
    cogmap_dataset_release(dataset);
    cogmap_context_release(context);
    cogmap_config_release(config);
    return EXIT_SUCCESS;
}
