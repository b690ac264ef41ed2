// Frames a second of whole walks: planning, rendering and logging.
#include "timing.h"

enum {
    REPEATS = 5
};

typedef struct {
    const char *world, *size, *frames, *threads, *instruction_set;
} scenario;

static const scenario scenarios[] = {
    {"forest", "64", "2000", "1", "auto"},       {"forest", "64", "4000", "2", "auto"},
    {"forest", "64", "1000", "1", "avx2"},       {"forest", "64", "1000", "1", "baseline"},
    {"forest", "32", "4000", "1", "auto"},       {"forest", "[48, 80]", "2000", "1", "auto"},
    {"forest", "[480, 640]", "40", "1", "auto"}, {"corridor", "64", "2000", "1", "auto"},
    {"arena", "64", "2000", "1", "auto"},
};

static void time_walks(const scenario *test, cogmap_context *context, const cogmap_config *config)
{
    cogmap_environment *environment;
    const double began = seconds_now();
    MUST(cogmap_environment_create(context, test->world, config, &environment, &bench_error));
    const double building = seconds_now() - began;

    double rates[REPEATS];
    for (int i = 0; i < REPEATS; i++) {
        cogmap_dataset *walk;
        const double start = seconds_now();
        MUST(cogmap_environment_walk(environment, config, &walk, &bench_error));
        rates[i] = (double)cogmap_dataset_count(walk) / (seconds_now() - start);
        cogmap_dataset_release(walk);
    }
    printf("| %s | %s | %s | %s | %.0f | %.0f | %.0f |\n", test->world, test->size, test->threads,
           cogmap_context_instruction_set(context), quantile(rates, REPEATS, 0.5), 1e3 * building,
           peak_megabytes());
    cogmap_environment_release(environment);
}

int main(void)
{
    puts("| world | frame | threads | vectors | frames a second | ms to build | peak MB |");
    puts("|---|---|---|---|---|---|---|");
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++) {
        const scenario *test = &scenarios[i];
        cogmap_config *config;
        MUST(cogmap_config_create(&config, &bench_error));
        MUST(cogmap_config_set(config, "camera.size", test->size, &bench_error));
        MUST(cogmap_config_set(config, "walk.frames", test->frames, &bench_error));
        MUST(cogmap_config_set(config, "threads", test->threads, &bench_error));
        MUST(cogmap_config_set(config, "instruction_set", test->instruction_set, &bench_error));
        cogmap_context *context;
        // A processor that lacks the instruction set has no such row.
        if (cogmap_context_create(config, &context, NULL) == COGMAP_OK) {
            time_walks(test, context, config);
            cogmap_context_release(context);
        }
        cogmap_config_release(config);
    }
    return EXIT_SUCCESS;
}
