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

/** The options that the last error advises, as settings for test_config. */
static inline const char *advice(void)
{
    const char *start = strstr(test_error.message, ". Set ");
    ck_assert_msg(start, "no advice in: %s", test_error.message);
    return cm_arena_printf(&test_arena, "%.*s", (int)strcspn(start + 6, ";"), start + 6);
}

/** An import that is refused for `cause`, and then made as the error advises. */
static inline cogmap_dataset *import_as_advised(const char *path, const char *cause)
{
    cogmap_dataset *dataset;
    ASSERT_FAILS(try_import("", path, &dataset), COGMAP_ERROR_FORMAT, cause);
    return import(advice(), path);
}

static inline cogmap_status try_poses(const char *settings, const char *text, cogmap_result **poses)
{
    test_write_file("p.csv", text, strlen(text));
    CM_TRY(cogmap_file_read_poses(test_config(settings), "p.csv", poses, &test_error));
    release_later(*poses);
    return COGMAP_OK;
}

static inline const double *poses_of(const char *settings, const char *text, size_t rows)
{
    cogmap_result *poses;
    ck_assert_msg(try_poses(settings, text, &poses) == COGMAP_OK, "%s\n%.200s", test_error.message,
                  text);
    return test_array(poses, "poses", COGMAP_FLOAT64, 3 * rows);
}

/** Append a line for each i from 0 to count - 1. */
#define FOR_ROWS(text, count, ...)         \
    for (int i = 0; i < (int)(count); i++) \
    cm_text_printf(text, __VA_ARGS__)

static inline cm_text *new_text(const char *start)
{
    cm_text *text = CM_NEW(&test_arena, cm_text, 1);
    text->arena = &test_arena;
    cm_text_printf(text, "%s", start);
    return text;
}

/** Images whose shade is the number in their names, from `first` up to `end`. */
static inline void write_images(const char *before, int first, int end, const char *after)
{
    for (int i = first; i < end; i++)
        write_image(cm_arena_printf(&test_arena, "%s%d%s", before, i, after), i);
}
