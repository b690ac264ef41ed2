// A whole localiser step on a 320 x 160 frame, and the memory of a process that does only that.
// `bench_localize MAP` keeps the map in that file, and makes it only if it is not there.
#include <sys/wait.h>
#include <unistd.h>

#include "shorthand.h"

enum {
    HEIGHT = 160,
    WIDTH = 320,
    FRAMES = 50,
    STEPS = 10000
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

// A map with the most keyframes of the defaults, made in a process of its own so that its memory
// does not count.
static void make_map(cogmap_context *context, const char *path)
{
    if (fork() == 0) {
        cogmap_config *config = CONFIG("walk.frames", "10000", "map.frames", "60000");
        cogmap_map *map;
        MUST(cogmap_map_create(context, walk_forest(context, config), NULL, config, &map,
                               &bench_error));
        MUST(cogmap_map_save(map, path, &bench_error));
        _exit(EXIT_SUCCESS);
    }
    wait(NULL);
}

// The walk repeats, so the localiser is also kidnapped each FRAMES steps.
static void time_steps(const cogmap_map *map, const char *belief, const uint8_t *frames,
                       const double *odometry, const char *instruction_set)
{
    static double seconds[STEPS];
    cogmap_localizer *localizer;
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
    printf("| %s | %s | %s | %.3f | %.3f | %.2f | %.3f | %.0f |\n", belief, odometry ? "yes" : "no",
           instruction_set, 1e3 * quantile(seconds, STEPS, 0.5),
           1e3 * quantile(seconds, STEPS, 0.999), growth, 1e3 * revising, peak_megabytes());
    cogmap_localizer_release(localizer);
    cogmap_config_release(config);
}

static cogmap_map *load_map(const char *path, const char *instruction_set, const char **chosen)
{
    cogmap_context *context;
    cogmap_map *map;
    MUST(cogmap_context_create(instruction_set ? CONFIG("instruction_set", instruction_set) : NULL,
                               &context, &bench_error));
    MUST(cogmap_map_load(context, path, &map, &bench_error));
    *chosen = cogmap_context_instruction_set(context);
    cogmap_context_release(context);
    return map;
}

int main(int count, char **arguments)
{
    char own_path[64];
    snprintf(own_path, sizeof own_path, P_tmpdir "/bench_localize-%d", getpid());
    const char *path = count > 1 ? arguments[1] : own_path, *best, *plainest;
    cogmap_context *context;
    MUST(cogmap_context_create(NULL, &context, &bench_error));
    if (access(path, F_OK) != 0)
        make_map(context, path);
    cogmap_map *map = load_map(path, NULL, &best), *plain = load_map(path, "baseline", &plainest);
    remove(own_path);

    cogmap_result *arrays;
    MUST(cogmap_dataset_arrays(
        walk_forest(context, CONFIG("seed", "1", "walk.frames", "50", "camera.size", "[160, 320]")),
        &arrays, &bench_error));
    cogmap_result *facts;
    MUST(cogmap_map_describe(map, &facts, &bench_error));
    printf("%.0f keyframes and %zu places\n\n", number_of(facts, "keyframe_count"),
           cogmap_map_places(map));
    const uint8_t *frames = array_of(arrays, "frames");
    const double *odometry = array_of(arrays, "odometry");
    puts("| belief | odometry | instructions | median step (ms) | 99.9th percentile (ms) | last "
         "tenth over first | pose at lag 10 (ms) | peak memory (MB) "
         "|\n|---|---|---|---|---|---|---|---|");
    time_steps(map, "particles", frames, odometry, best);
    time_steps(map, "particles", frames, NULL, best);
    time_steps(map, "ddc", frames, odometry, best);
    time_steps(plain, "particles", frames, odometry, plainest);
}
