// Configs and arrays in one line each.
#pragma once

#include "timing.h"

/** A config from keys and values in turn. */
#define CONFIG(...) config_of((const char *const[]){__VA_ARGS__, NULL})

static inline cogmap_config *config_of(const char *const *settings)
{
    cogmap_config *config;
    MUST(cogmap_config_create(&config, &bench_error));
    for (; *settings; settings += 2)
        MUST(cogmap_config_set(config, settings[0], settings[1], &bench_error));
    return config;
}

static inline const void *array_of(const cogmap_result *result, const char *name)
{
    const void *data;
    MUST(cogmap_result_get(result, name, NULL, NULL, NULL, &data, &bench_error));
    return data;
}

static inline double number_of(const cogmap_result *result, const char *name)
{
    double value;
    MUST(cogmap_result_number(result, name, &value, &bench_error));
    return value;
}
