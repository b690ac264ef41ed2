// A whole localiser step on a 320 x 160 frame, on a small map and on one with nearly the most
// keyframes of the defaults; and the memory of a process that does only that.
#include <sys/wait.h>
#include <unistd.h>

#include "shorthand.h"

enum {
    HEIGHT = 160,
    WIDTH = 320,
    FRAMES = 50,
    STEPS = 5000
};

static cogmap_dataset *walk_forest(cogmap_context *context, const cogmap_config *config)
{
    cogmap_environment *forest;
    cogmap_dataset *walk;
    MUST(cogmap_environment_create(context, "forest", NULL, &forest, &bench_error));
    MUST(cogmap_environment_walk(forest, config, &walk, &bench_error));
    cogmap_environment_release(forest);
    return walk;
}

// In a process of its own, so that its memory does not count.
static void make_map(cogmap_context *context, const char *frames, const char *path)
{
    if (fork() == 0) {
        cogmap_config *config = CONFIG("walk.frames", frames, "map.frames", "60000");
        cogmap_map *map;
        MUST(cogmap_map_create(context, walk_forest(context, config), NULL, config, &map,
                               &bench_error));
        MUST(cogmap_map_save(map, path, &bench_error));
        _exit(EXIT_SUCCESS);
    }
    wait(NULL);
}

// The walk repeats, so the localiser is also kidnapped each FRAMES steps.
static void time_steps(const char *path, const char *instruction_set, const char *belief,
                       const uint8_t *frames, const double *odometry)
{
    static double seconds[STEPS];
    cogmap_context *context;
    cogmap_map *map;
    cogmap_result *facts;
    cogmap_localizer *localizer;
    MUST(cogmap_context_create(instruction_set ? CONFIG("instruction_set", instruction_set) : NULL,
                               &context, &bench_error));
    MUST(cogmap_map_load(context, path, &map, &bench_error));
    MUST(cogmap_map_describe(map, &facts, &bench_error));
    cogmap_config *config = CONFIG("localize.belief", belief);
    MUST(cogmap_localizer_create(map, config, &localizer, &bench_error));
    for (size_t step = 0; step < STEPS; step++) {
        const size_t i = step % FRAMES;
        double pose[3], covariance[9];
        const double began = seconds_now();
        MUST(cogmap_localizer_step(localizer, frames + i * HEIGHT * WIDTH * 3, HEIGHT, WIDTH,
                                   WIDTH * 3, COGMAP_PIXELS_RGB, odometry ? odometry + 3 * i : NULL,
                                   &bench_error));
        MUST(cogmap_localizer_pose(localizer, 0, pose, covariance, &bench_error));
        seconds[step] = seconds_now() - began;
    }
    const double began = seconds_now();
    for (size_t i = 0; i < FRAMES; i++)
        MUST(cogmap_localizer_pose(localizer, 10, (double[3]){0}, NULL, &bench_error));
    const double revising = (seconds_now() - began) / FRAMES;
    const size_t tenth = STEPS / 10;
    const double growth =
        quantile(seconds + STEPS - tenth, tenth, 0.5) / quantile(seconds, tenth, 0.5);
    printf("| %.0f | %s | %s | %s | %.2f | %.2f | %.2f | %.3f | %.0f |\n",
           number_of(facts, "keyframe_count"), belief, odometry ? "yes" : "no",
           cogmap_context_instruction_set(context), 1e3 * quantile(seconds, STEPS, 0.5),
           1e3 * quantile(seconds, STEPS, 0.999), growth, 1e3 * revising, peak_megabytes());
    cogmap_localizer_release(localizer);
    cogmap_config_release(config);
    cogmap_result_release(facts);
    cogmap_map_release(map);
    cogmap_context_release(context);
}

int main(void)
{
    char path[64];
    snprintf(path, sizeof path, P_tmpdir "/bench_localize-%d", getpid());
    cogmap_context *context;
    cogmap_result *arrays;
    MUST(cogmap_context_create(NULL, &context, &bench_error));
    MUST(cogmap_dataset_arrays(
        walk_forest(context, CONFIG("seed", "1", "walk.frames", "50", "camera.size", "[160, 320]")),
        &arrays, &bench_error));
    const uint8_t *frames = array_of(arrays, "frames");
    const double *odometry = array_of(arrays, "odometry");
    puts("| keyframes | belief | odometry | instructions | median step (ms) | 99.9th percentile "
         "(ms) | last tenth over first | pose at lag 10 (ms) | peak memory (MB) |\n"
         "|---|---|---|---|---|---|---|---|---|");
    for (int is_large = 0; is_large < 2; is_large++) {
        make_map(context, is_large ? "10000" : "1000", path);
        time_steps(path, NULL, "particles", frames, odometry);
        time_steps(path, NULL, "particles", frames, NULL);
    }
    time_steps(path, NULL, "ddc", frames, odometry);
    time_steps(path, "baseline", "particles", frames, odometry);
    remove(path);
}
