// What the tests of worlds share. Every handle is released when the test ends.
#pragma once

#include "data/dataset.h"
#include "support/harness.h"

static inline cogmap_environment *open_world_on(cogmap_context *context, const char *world,
                                                const char *settings)
{
    if (strchr(world, ':')) { // the YAML itself
        test_write_file("world.yaml", world, strlen(world));
        world = "world.yaml";
    }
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
