// Frames a second of whole walks: planning, rendering and logging.
#include "timing.h"

enum {
    REPEATS = 5
};

typedef struct {
    const char *world, *size, *frames;
} scenario;

static const scenario scenarios[] = {
    {"forest", "32", "10000"},  {"forest", "64", "4000"}, {"forest", "[480, 640]", "100"},
    {"corridor", "64", "4000"}, {"arena", "64", "4000"},
};

static double frames_a_second(const scenario *test, const char *threads)
{
    cogmap_config *config;
    cogmap_context *context;
    cogmap_environment *world;
    MUST(cogmap_config_create(&config, &bench_error));
    MUST(cogmap_config_set(config, "camera.size", test->size, &bench_error));
    MUST(cogmap_config_set(config, "walk.frames", test->frames, &bench_error));
    MUST(cogmap_config_set(config, "threads", threads, &bench_error));
    MUST(cogmap_context_create(config, &context, &bench_error));
    MUST(cogmap_environment_create(context, test->world, config, &world, &bench_error));
    double rates[REPEATS];
    for (int i = 0; i < REPEATS; i++) {
        cogmap_dataset *walk;
        const double start = seconds_now();
        MUST(cogmap_environment_walk(world, config, &walk, &bench_error));
        rates[i] = (double)cogmap_dataset_count(walk) / (seconds_now() - start);
        cogmap_dataset_release(walk);
    }
    cogmap_environment_release(world);
    cogmap_context_release(context);
    cogmap_config_release(config);
    return quantile(rates, REPEATS, 0.5);
}

int main(void)
{
    puts("| world | frame size | frames a second, 1 thread | 2 threads | 2 threads over 1 |");
    puts("|---|---|---|---|---|");
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++) {
        const scenario *test = &scenarios[i];
        const double one = frames_a_second(test, "1"), two = frames_a_second(test, "2");
        printf("| %s | %s | %.0f | %.0f | %.2f |\n", test->world, test->size, one, two, two / one);
    }
    return EXIT_SUCCESS;
}
