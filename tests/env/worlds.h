// What the tests of worlds share. Every handle is released when the test ends.
#pragma once

#include "data/dataset.h"
#include "support/harness.h"

// Pockets with concave corners, and a diagonal wall whose blocks touch only at their edges.
static const char maze[] = "extent: [0, 16, 0, 16]\n"
                           "shapes:\n"
                           "- {box: stone, x: [0, 1], y: [4, 5], repeat: 12, step: [1, 1, 0]}\n"
                           "- {box: stone, x: [6, 14], y: [3, 4]}\n"
                           "- {box: stone, x: [13, 14], y: [3, 12]}\n"
                           "- {box: water, x: [8, 10], y: [4, 7], z: [-1, 0]}\n";

static inline bool is_in_maze_wall(double x, double y)
{
    return floor(y) - floor(x) >= 4 || (x >= 6 && x < 14 && floor(y) == 3) ||
           (floor(x) == 13 && y >= 3 && y < 12) || (x >= 8 && x < 10 && y >= 4 && y < 7) || x < 0 ||
           y < 0 || x >= 16 || y >= 16;
}

static inline cogmap_environment *open_world_on(cogmap_context *context, const char *world,
                                                const char *settings)
{
    cogmap_environment *environment;
    ASSERT_OK(cogmap_environment_create(context, world, test_config(settings), &environment,
                                        &test_error));
    return release_later(environment);
}

static inline cogmap_environment *open_world(const char *world, const char *settings)
{
    return open_world_on(test_context(""), world, settings);
}

static inline cogmap_result *describe(const cogmap_environment *environment)
{
    cogmap_result *description;
    ASSERT_OK(cogmap_environment_describe(environment, &description, &test_error));
    return release_later(description);
}

static inline uint8_t *render(const cogmap_environment *environment, double x, double y, double yaw,
                              size_t height, size_t width)
{
    uint8_t *pixels = CM_NEW(&test_arena, uint8_t, height * width * 3);
    ASSERT_OK(cogmap_environment_render(environment, (double[]){x, y, yaw}, 1, height, width,
                                        pixels, height * width * 3, &test_error));
    return pixels;
}

static inline cogmap_dataset *walk(const cogmap_environment *environment, const char *settings)
{
    cogmap_dataset *dataset;
    ASSERT_OK(cogmap_environment_walk(environment, test_config(settings), &dataset, &test_error));
    return release_later(dataset);
}

static inline double mean_difference(const uint8_t *a, const uint8_t *b, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += fabs((double)a[i] - b[i]);
    return sum / (double)count;
}

#define ASSERT_VALUES(actual, ...)                                  \
    do {                                                            \
        const double *values = actual, expected[] = {__VA_ARGS__};  \
        for (size_t index = 0; index < CM_COUNT(expected); index++) \
            ck_assert_double_eq(values[index], expected[index]);    \
    } while (0)
