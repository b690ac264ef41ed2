// Our side of bench_networks.py: model_driver train|encode|stream MODEL_FILE KEY=VALUE...
//
// It saves its model for the peers. Then, for each number on standard input, it works for that many
// seconds and prints its frames a second and its peak memory in MB.
#include <string.h>

#include "core/random.h"
#include "timing.h"

enum {
    FRAMES = 2048
};

typedef struct {
    cogmap_model *model;
    cogmap_dataset *dataset;
    cogmap_trainer *trainer;
    cogmap_stream *stream;
    size_t height, width, units, next;
    uint8_t *pixels;
    float *latents;
} subject;

// Each of these does a little work, and returns the number of frames in it.

static double train(subject *s)
{
    int64_t before, after;
    cogmap_trainer_progress(s->trainer, &before, NULL, NULL);
    MUST(cogmap_trainer_step(s->trainer, &bench_error));
    cogmap_trainer_progress(s->trainer, &after, NULL, NULL);
    return (double)(after - before);
}

static double encode(subject *s)
{
    MUST(cogmap_model_encode(s->model, s->dataset, s->latents, FRAMES * s->units, &bench_error));
    return FRAMES;
}

static double stream(subject *s)
{
    const uint8_t *frame = s->pixels + s->next++ % FRAMES * s->height * s->width * 3;
    MUST(cogmap_stream_step(s->stream, frame, s->height, s->width, s->width * 3, COGMAP_PIXELS_RGB,
                            (double[]){1, 0, 0}, s->latents, s->units, &bench_error));
    return 1;
}

static size_t described(cogmap_model *model, const char *name)
{
    cogmap_result *description;
    double value;
    MUST(cogmap_model_describe(model, &description, &bench_error));
    MUST(cogmap_result_number(description, name, &value, &bench_error));
    cogmap_result_release(description);
    return (size_t)value;
}

static subject make_subject(cogmap_context *context, const cogmap_config *config)
{
    subject s = {0};
    MUST(cogmap_model_create(context, config, &s.model, &bench_error));
    s.height = described(s.model, "frame_height");
    s.width = described(s.model, "frame_width");
    s.units = cogmap_model_units(s.model);
    s.pixels = malloc(FRAMES * s.height * s.width * 3);
    s.latents = malloc(FRAMES * s.units * sizeof *s.latents);
    cm_random random = cm_random_seeded(0, "benchmark", 0);
    for (size_t i = 0; i < FRAMES * s.height * s.width * 3; i++)
        s.pixels[i] = (uint8_t)cm_random_bits(&random);
    static double odometry[FRAMES * 3], compass[FRAMES];
    for (size_t i = 1; i < FRAMES; i++) {
        odometry[3 * i] = 1;
        compass[i] = compass[i - 1] + (odometry[3 * i + 2] = cm_random_between(&random, -0.5, 0.5));
    }
    MUST(cogmap_dataset_create(context, NULL, s.pixels, FRAMES, s.height, s.width,
                               COGMAP_PIXELS_RGB, NULL, odometry, compass, NULL, NULL, 0,
                               &s.dataset, &bench_error));
    return s;
}

int main(int count, char **arguments)
{
    if (count < 3)
        return EXIT_FAILURE;
    cogmap_config *config;
    cogmap_context *context;
    MUST(cogmap_config_create(&config, &bench_error));
    MUST(cogmap_config_set(config, "train.frames", "1e9", &bench_error));
    for (int i = 3; i < count; i++) {
        const char *key = strsep(&arguments[i], "=");
        MUST(cogmap_config_set(config, key, arguments[i], &bench_error));
    }
    MUST(cogmap_context_create(config, &context, &bench_error));
    static subject s;
    s = make_subject(context, config);
    MUST(cogmap_model_save(s.model, arguments[2], &bench_error));

    double (*work)(subject *) = encode;
    if (strcmp(arguments[1], "train") == 0) {
        MUST(cogmap_trainer_create(s.model, s.dataset, NULL, config, &s.trainer, &bench_error));
        work = train;
    } else if (strcmp(arguments[1], "stream") == 0) {
        MUST(cogmap_stream_create(s.model, &s.stream, &bench_error));
        work = stream;
    }
    for (char line[64]; fgets(line, sizeof line, stdin); fflush(stdout)) {
        const double start = seconds_now(), seconds = strtod(line, NULL);
        double frames = 0;
        do
            frames += work(&s);
        while (seconds_now() - start < seconds);
        printf("%.1f %.0f\n", frames / (seconds_now() - start), peak_megabytes());
    }
    return EXIT_SUCCESS;
}
