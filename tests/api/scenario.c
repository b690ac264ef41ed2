/*
 * One seeded scenario, which every binding repeats call for call.
 *
 * Each line of input, "FRAMES [VIDEO]", runs it on a walk of that many frames, a multiple of 100.
 * The answer is lines of "name value" and then an empty one. Those named "seconds.CALL" are
 * timings, and a binding must match every other value exactly. Indices count from 0.
 */
#include <stdarg.h>
#include <string.h>

#include "../bench/shorthand.h"

enum {
    SIDE = 32,
    FRAME_BYTES = SIDE * SIDE * 3,
    SPIKES_A_FRAME = 50,
    NEURONS = 40,
    STEPS = 100,
    LAG = 3,
    MOST_STATES = 32
};

static cogmap_context *context;

static void print(const char *name, double value)
{
    printf("%s %.17g\n", name, value);
}

#define TIMED(name, repeats, ...)                                             \
    do {                                                                      \
        const double start = seconds_now();                                   \
        __VA_ARGS__;                                                          \
        printf("seconds.%s %g\n", name, (seconds_now() - start) / (repeats)); \
    } while (0)

// Settings are "key=value", with spaces between. They last until the next call.
__attribute__((format(printf, 1, 2))) static const cogmap_config *options(const char *format, ...)
{
    static cogmap_config *config;
    char text[256], *rest;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    cogmap_config_release(config);
    MUST(cogmap_config_create(&config, &bench_error));
    for (char *key = strtok_r(text, "=", &rest); key; key = strtok_r(NULL, "=", &rest))
        MUST(cogmap_config_set(config, key, strtok_r(NULL, " ", &rest), &bench_error));
    return config;
}

static void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);
    if (!memory)
        exit(EXIT_FAILURE);
    return memory;
}

static double real_at(const cogmap_result *result, const char *name, size_t index)
{
    return ((const double *)array_of(result, name))[index];
}

static void import(const char *video)
{
    cogmap_dataset *dataset;
    TIMED("import", 1,
          MUST(cogmap_dataset_import(context, options("camera.size=%d", SIDE), &video, 1, &dataset,
                                     &bench_error)));
    print("import.frames", cogmap_dataset_count(dataset));
    cogmap_dataset_release(dataset);
}

static cogmap_dataset *walk(size_t frames)
{
    cogmap_environment *forest;
    cogmap_dataset *dataset;
    MUST(cogmap_environment_create(context, "forest", NULL, &forest, &bench_error));
    const cogmap_config *config = options("walk.frames=%zu camera.size=%d seed=1", frames, SIDE);
    TIMED("walk", 1, MUST(cogmap_environment_walk(forest, config, &dataset, &bench_error)));
    cogmap_environment_release(forest);
    return dataset;
}

static cogmap_model *train(cogmap_dataset *dataset, size_t frames)
{
    const cogmap_config *config =
        options("model.preset=contrastive camera.size=%d train.frames=%zu seed=2", SIDE, frames);
    cogmap_model *model;
    cogmap_trainer *trainer;
    MUST(cogmap_model_create(context, config, &model, &bench_error));
    TIMED("train", 1,
          MUST(cogmap_trainer_create(model, dataset, NULL, config, &trainer, &bench_error));
          MUST(cogmap_trainer_run(trainer, &bench_error)));
    double loss;
    cogmap_trainer_progress(trainer, NULL, NULL, &loss);
    print("train.loss", loss);
    cogmap_trainer_release(trainer);
    return model;
}

static void analyze(const float *latents, size_t frames, size_t units, const double *poses)
{
    cogmap_analyzer *analyzer;
    cogmap_result *decoding, *maps;
    const cogmap_config *config = options("analysis.bins=[8,6] analysis.shuffles=0");
    TIMED("analyze", 1,
          MUST(cogmap_analyzer_create(context, config, latents, frames, units, poses, frames, 3,
                                      NULL, 0, NULL, 0, &analyzer, &bench_error));
          MUST(cogmap_analyzer_linear_decoding(analyzer, &decoding, &bench_error));
          MUST(cogmap_analyzer_rate_maps(analyzer, &maps, &bench_error)));
    print("analyze.mean_error", number_of(decoding, "mean_error"));
    print("analyze.occupancy", real_at(maps, "occupancy", 5 * 6 + 4)); // x bin 5, y bin 4
    cogmap_result_release(maps);
    cogmap_result_release(decoding);
    cogmap_analyzer_release(analyzer);
}

static void learn(cogmap_dataset *dataset, size_t frames, const uint8_t *pixels,
                  const double *poses)
{
    cogmap_model *model = train(dataset, frames);
    const size_t units = cogmap_model_units(model);
    float *latents = allocate(frames * units, sizeof *latents);
    TIMED("encode", 1,
          MUST(cogmap_model_encode(model, dataset, latents, frames * units, &bench_error)));
    print("encode.latent", latents[11 * units + 2]); // frame 11, unit 2
    analyze(latents, frames, units, poses);

    cogmap_stream *stream;
    MUST(cogmap_stream_create(model, &stream, &bench_error));
    TIMED("stream_step", frames,
          for (size_t i = 0; i < frames; i++)
              MUST(cogmap_stream_step(stream, pixels + i * FRAME_BYTES, SIDE, SIDE, SIDE * 3,
                                      COGMAP_PIXELS_RGB, NULL, latents, units, &bench_error)));
    print("stream.latent", latents[2]);
    cogmap_stream_release(stream);
    free(latents);
    cogmap_model_release(model);
}

static void slam(cogmap_dataset *unposed, size_t frames)
{
    cogmap_slam *job;
    cogmap_result *found;
    const cogmap_config *config = options("slam.frames=%zu", frames);
    TIMED("slam", 1, MUST(cogmap_slam_create(context, unposed, config, &job, &bench_error));
          MUST(cogmap_slam_result(job, &found, &bench_error)));
    print("slam.last_y", real_at(found, "poses", (frames - 1) * 3 + 1));
    cogmap_result_release(found);
    cogmap_slam_release(job);
}

static void map_and_localize(cogmap_dataset *unposed, size_t frames, const uint8_t *pixels)
{
    cogmap_map *map;
    const cogmap_config *config = options("slam.frames=%zu map.frames=%zu", frames, frames);
    TIMED("map", 1, MUST(cogmap_map_create(context, unposed, NULL, config, &map, &bench_error)));

    cogmap_result *track;
    TIMED("localize", 1,
          MUST(cogmap_map_localize(map, unposed, NULL, 0, NULL, &track, &bench_error)));
    print("localize.last_y", real_at(track, "poses", (frames - 1) * 3 + 1));

    cogmap_localizer *localizer;
    double pose[3] = {0};
    MUST(cogmap_localizer_create(map, NULL, &localizer, &bench_error));
    TIMED(
        "localizer_step", STEPS, for (size_t i = 0; i < STEPS; i++) {
            MUST(cogmap_localizer_step(localizer, pixels + i * FRAME_BYTES, SIDE, SIDE, SIDE * 3,
                                       COGMAP_PIXELS_RGB, NULL, &bench_error));
            MUST(cogmap_localizer_pose(localizer, 0, pose, NULL, &bench_error));
        });
    print("localizer.y", pose[1]);
    cogmap_localizer_release(localizer);
    cogmap_result_release(track);
    cogmap_map_release(map);
}

static void measure(const cogmap_analyzer *analyzer, const char *name, const char *entry)
{
    cogmap_result *result;
    TIMED(name, 1, MUST(cogmap_analyzer_measure(analyzer, name, &result, &bench_error)));
    print(name, real_at(result, entry, 2));
    cogmap_result_release(result);
}

// The spikes are evenly spaced over the walk, and their units follow no short cycle.
static void analyze_spikes(size_t frames, const double *poses, const int64_t *times)
{
    const size_t count = frames * SPIKES_A_FRAME;
    double *spikes = allocate(count, sizeof *spikes);
    int64_t *units = allocate(count, sizeof *units);
    for (size_t i = 0; i < count; i++) {
        spikes[i] = (double)i / (10 * SPIKES_A_FRAME);
        units[i] = i * i % 10007 % NEURONS;
    }
    cogmap_analyzer *analyzer;
    const cogmap_config *config = options("analysis.shuffles=0");
    TIMED("spikes", 1,
          MUST(cogmap_analyzer_from_spikes(context, config, spikes, units, count, NULL, 0, poses,
                                           frames, 3, times, frames, NULL, 0, &analyzer,
                                           &bench_error)));
    measure(analyzer, "cells", "mean_rates");
    measure(analyzer, "poisson", "errors");
    cogmap_analyzer_release(analyzer);
    free(units);
    free(spikes);
}

static const char *named(const char *form, const char *call)
{
    static char name[64];
    snprintf(name, sizeof name, "%s_%s", form, call);
    return name;
}

// The filter takes every sequence's observations, with no reset between them.
static void fit_and_filter(const char *form, size_t sequences)
{
    cogmap_system *system;
    cogmap_result *sizes, *samples, *beliefs;
    MUST(cogmap_system_create(context, "linear", &system, &bench_error));
    MUST(cogmap_system_describe(system, &sizes, &bench_error));
    MUST(cogmap_system_sample(system, sequences, STEPS, 4, &samples, &bench_error));
    const size_t hidden = (size_t)number_of(sizes, "state_size");
    const size_t seen = (size_t)number_of(sizes, "observation_size"), steps = sequences * STEPS;
    const double *observations = array_of(samples, "observations");

    cogmap_ddc *ddc;
    const cogmap_config *config = options("ddc.update=%s ddc.lags=4 ddc.samples=%zu", form, steps);
    TIMED(named(form, "fit"), 1,
          MUST(cogmap_ddc_fit(context, config, sequences, STEPS, NULL, array_of(samples, "states"),
                              hidden, observations, seen, NULL, 0, NULL, 0, &ddc, &bench_error)));
    TIMED(named(form, "infer"), 1,
          MUST(cogmap_ddc_infer(ddc, sequences, STEPS, observations, seen, NULL, 0, 0, &beliefs,
                                &bench_error)));
    print(named(form, "belief"), real_at(beliefs, "mean", (7 * 5 + LAG) * hidden)); // at step 7

    cogmap_filter *filter;
    double mean[MOST_STATES];
    MUST(cogmap_filter_create(ddc, &filter, &bench_error));
    TIMED(named(form, "step"), steps,
          for (size_t i = 0; i < steps; i++)
              MUST(cogmap_filter_step(filter, observations + i * seen, seen, &bench_error)));
    MUST(cogmap_filter_mean(filter, LAG, mean, hidden, &bench_error));
    print(named(form, "mean"), mean[0]);

    cogmap_filter_release(filter);
    cogmap_result_release(beliefs);
    cogmap_ddc_release(ddc);
    cogmap_result_release(samples);
    cogmap_result_release(sizes);
    cogmap_system_release(system);
}

static void run(size_t frames)
{
    cogmap_dataset *walked = walk(frames), *unposed;
    cogmap_result *arrays;
    MUST(cogmap_dataset_arrays(walked, &arrays, &bench_error));
    const uint8_t *pixels = array_of(arrays, "frames");
    const double *poses = array_of(arrays, "poses"), *odometry = array_of(arrays, "odometry");
    print("walk.pixel", pixels[7 * FRAME_BYTES + (20 * SIDE + 5) * 3 + 1]); // row 20, column 5
    TIMED("dataset", 1,
          MUST(cogmap_dataset_create(context, NULL, pixels, frames, SIDE, SIDE, COGMAP_PIXELS_RGB,
                                     NULL, odometry, NULL, NULL, NULL, 0, &unposed, &bench_error)));
    learn(unposed, frames, pixels, poses);
    slam(unposed, frames);
    map_and_localize(unposed, frames, pixels);
    analyze_spikes(frames, poses, array_of(arrays, "times"));
    fit_and_filter("surprise", frames / 10);
    fit_and_filter("divisive", frames / 10);
    cogmap_dataset_release(unposed);
    cogmap_result_release(arrays);
    cogmap_dataset_release(walked);
}

int main(void)
{
    MUST(cogmap_context_create(options("threads=2"), &context, &bench_error));
    char line[4096], *rest;
    while (fgets(line, sizeof line, stdin)) {
        run(strtoul(line, &rest, 10));
        const char *video = strtok_r(rest, "\n", &rest);
        if (video)
            import(video + 1);
        puts("");
        fflush(stdout);
    }
    cogmap_context_release(context);
    return EXIT_SUCCESS;
}
