// Resizing, importing, and reading and writing files. The rover rows need COGMAP_TEST_DATA.
#include <unistd.h>

#include "data/resize.h"
#include "io/file.h"
#include "timing.h"

enum {
    ROUNDS = 5
};

static cm_arena arena;

#define MEDIAN_SECONDS(median, work)                      \
    do {                                                  \
        double seconds[ROUNDS];                           \
        for (size_t round = 0; round < ROUNDS; round++) { \
            const double start = seconds_now();           \
            work;                                         \
            seconds[round] = seconds_now() - start;       \
        }                                                 \
        (median) = quantile(seconds, ROUNDS, 0.5);        \
    } while (0)

static void time_resize(size_t from_height, size_t from_width, size_t side)
{
    const size_t size = from_height * from_width * 3, repeats = 50000000 / size + 1;
    uint8_t *pixels = CM_NEW(&arena, uint8_t, size),
            *rgb = CM_NEW(&arena, uint8_t, side * side * 3);
    for (size_t i = 0; i < size; i++)
        pixels[i] = (uint8_t)(i * 7);
    const cm_frame frame = cm_rgb_frame(pixels, from_height, from_width);
    printf("| resize %zu x %zu to %zu x %zu |", from_width, from_height, side, side);
    for (cm_isa isa = CM_ISA_BASELINE; isa <= cm_best_isa(); isa++) {
        double median;
        MEDIAN_SECONDS(median, for (size_t i = 0; i < repeats; i++)
                                   cm_resize(isa, &frame, rgb, side, side));
        printf(" %.1f |", 1e6 * median / (double)repeats);
    }
    printf("\n");
}

static cogmap_context *make_context(const char *threads, const char *size, cogmap_config **config)
{
    cogmap_context *context;
    MUST(cogmap_config_create(config, &bench_error));
    MUST(cogmap_config_set(*config, "threads", threads, &bench_error));
    MUST(cogmap_config_set(*config, "camera.size", size, &bench_error));
    MUST(cogmap_context_create(*config, &context, &bench_error));
    return context;
}

static void time_import(const char *drive, const char *threads, const char *size)
{
    cogmap_config *config;
    cogmap_context *context = make_context(threads, size, &config);
    cogmap_dataset *dataset = NULL;
    double median;
    MEDIAN_SECONDS(median, cogmap_dataset_release(dataset);
                   MUST(cogmap_dataset_import(context, config, &drive, 1, &dataset, &bench_error)));
    printf("| import rover map-2 at %s x %s, threads=%s | %.0f frames/s |\n", size, size, threads,
           (double)cogmap_dataset_count(dataset) / median);
    cogmap_dataset_release(dataset);
    cogmap_context_release(context);
    cogmap_config_release(config);
}

static void time_saved_data_set(const char *path)
{
    enum {
        FRAMES = 10000,
        BYTES = FRAMES * 64 * 64 * 3
    };
    cogmap_config *config;
    cogmap_context *context = make_context("2", "64", &config);
    cogmap_dataset *dataset;
    MUST(cogmap_dataset_create(context, NULL, CM_NEW(&arena, uint8_t, BYTES), FRAMES, 64, 64,
                               COGMAP_PIXELS_RGB, NULL, NULL, NULL, NULL, NULL, 0, &dataset,
                               &bench_error));
    double saving, loading;
    MEDIAN_SECONDS(saving, MUST(cogmap_dataset_save(dataset, path, &bench_error)));
    MEDIAN_SECONDS(loading, cogmap_dataset_release(dataset);
                   MUST(cogmap_dataset_load(context, path, &dataset, &bench_error)));
    printf("| save a data set of %d MB, synced | %.0f MB/s |\n", BYTES / 1000000,
           BYTES / 1e6 / saving);
    printf("| load and check it, threads=2 | %.0f MB/s |\n", BYTES / 1e6 / loading);
    cogmap_dataset_release(dataset);
    cogmap_context_release(context);
    cogmap_config_release(config);
}

static void time_pose_table(const char *path)
{
    enum {
        ROWS = 200000
    };
    cm_arena own = {0};
    cm_text table = {.arena = &own};
    cm_text_printf(&table, "t,x,y,yaw\n");
    for (int i = 0; i < ROWS; i++)
        cm_text_printf(&table, "%.3f,%.4f,%.4f,%.5f\n", i / 30.0, 50 * sin(i * 0.001),
                       50 * cos(i * 0.0013), sin(i * 0.01));
    MUST(cm_file_write_text(path, &table, &bench_error));
    cogmap_result *poses;
    double median;
    MEDIAN_SECONDS(median, MUST(cogmap_file_read_poses(NULL, path, &poses, &bench_error));
                   cogmap_result_release(poses));
    printf("| read a pose table of t,x,y,yaw | %.2f million rows/s |\n", ROWS / 1e6 / median);
}

int main(void)
{
    printf("| microseconds | baseline | AVX2 | AVX-512 |\n|---|---|---|---|\n");
    time_resize(64, 64, 32);
    time_resize(160, 320, 32);
    time_resize(480, 640, 64);
    time_resize(1080, 1920, 64);

    printf("\n| job | median |\n|---|---|\n");
    if (getenv("COGMAP_TEST_DATA")) {
        char drive[PATH_MAX];
        cm_format(drive, sizeof drive, "%s/rover/map-2", getenv("COGMAP_TEST_DATA"));
        time_import(drive, "1", "64");
        time_import(drive, "2", "64");
        time_import(drive, "2", "32");
        printf("| peak memory of those | %.0f MB |\n", peak_megabytes());
    }
    char path[] = "/var/tmp/cogmap-bench-XXXXXX";
    close(mkstemp(path));
    time_pose_table(path);
    time_saved_data_set(path);
    unlink(path);
    cm_arena_free(&arena);
    return 0;
}
