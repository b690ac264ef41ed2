// Small files for the tests of readers and importers.
#pragma once

#include "data/dataset.h"
#include "io/file.h"
#include "io/image.h"
#include "support/harness.h"

static inline void write_text(const char *path, const char *text)
{
    ASSERT_OK(cm_file_write(path, text, strlen(text), &test_error));
}

/** A 2 x 2 PNG whose every value is `shade`. */
static inline void write_image(const char *path, int shade)
{
    uint8_t rgb[12];
    cm_bytes png;
    memset(rgb, shade, sizeof rgb);
    ASSERT_OK(cm_png_encode(rgb, 2, 2, &test_arena, &png, &test_error));
    ASSERT_OK(cm_file_write(path, png.data, png.size, &test_error));
}

static inline cogmap_status try_import(const char *settings, const char *path,
                                       cogmap_dataset **dataset)
{
    return cogmap_dataset_import(test_context("threads=2"), test_config(settings), &path, 1,
                                 dataset, &test_error);
}

static inline cogmap_dataset *import(const char *settings, const char *path)
{
    cogmap_dataset *dataset;
    ASSERT_OK(try_import(settings, path, &dataset));
    return release_later(dataset);
}

static inline void assert_near(const double *values, const double *expected, size_t count)
{
    ck_assert_ptr_nonnull(values);
    for (size_t i = 0; i < count; i++)
        ck_assert_msg(isnan(expected[i]) ? isnan(values[i]) : fabs(values[i] - expected[i]) < 1e-6,
                      "value %zu is %.9g, not %.9g", i, values[i], expected[i]);
}
#define ASSERT_NEAR(values, ...) \
    assert_near(values, (double[]){__VA_ARGS__}, CM_COUNT(((double[]){__VA_ARGS__})))

/** Each frame's first value. */
#define ASSERT_SHADES(dataset, ...)                                     \
    do {                                                                \
        const int shades[] = {__VA_ARGS__};                             \
        ck_assert_uint_eq((dataset)->count, CM_COUNT(shades));          \
        for (size_t i = 0; i < CM_COUNT(shades); i++)                   \
            ck_assert_int_eq(*cm_dataset_frame(dataset, i), shades[i]); \
    } while (0)
