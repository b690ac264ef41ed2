#include <png.h>

#include "report/scale.h"
#include "support/harness.h"

static cm_page blank_page(void)
{
    return (cm_page){
        .arena = &test_arena, .body = {.arena = &test_arena}, .contents = {.arena = &test_arena}};
}

static const char *tick_labels(cm_span span, bool logarithmic)
{
    const cm_ticks ticks = cm_scale_ticks(&(cm_scale){span, logarithmic, 0, 300}, 50);
    cm_text labels = {.arena = &test_arena};
    for (size_t i = 0; i < ticks.count; i++)
        cm_text_printf(&labels, "%s%s", i ? " " : "", ticks.labels[i].text);
    return labels.data;
}

TEST(ticks_are_round)
{
    ck_assert_str_eq(tick_labels((cm_span){-0.03, 1.07}, false), "0 0.2 0.4 0.6 0.8 1");
    ck_assert_str_eq(tick_labels((cm_span){-30, 35}, false), "-30 -20 -10 0 10 20 30");
    ck_assert_str_eq(tick_labels((cm_span){5400000.01, 5400000.3}, false),
                     "5400000.05 5400000.1 5400000.15 5400000.2 5400000.25 5400000.3");
    ck_assert_str_eq(tick_labels((cm_span){0.08, 1.2}, true), "0.1 0.2 0.5 1");
    ck_assert_str_eq(tick_labels((cm_span){5e-4, 20}, true), "0.001 0.01 0.1 1 10");
}

TEST(numbers_are_brief)
{
    ck_assert_str_eq(cm_brief(2.4999).text, "2.50");
    ck_assert_str_eq(cm_brief(0.07149).text, "0.071");
    ck_assert_str_eq(cm_brief(59539).text, "59539");
    ck_assert_str_eq(cm_brief(99.97).text, "100");
    ck_assert_str_eq(cm_brief(-0.0).text, "0");
    ck_assert_str_eq(cm_brief(NAN).text, "–");
}

TEST(a_line_lands_on_its_axes_and_breaks_at_a_gap)
{
    cm_page page = blank_page();
    const double x[] = {0, 5, NAN, 5, 10}, y[] = {0, 1, 1, 2, 4};
    cm_plot plot = {
        .x = {.label = "x", {0, 10}}, .y = {.label = "y", {0, 4}}, .width = 268, .height = 250};
    cm_plot_add(&plot, (cm_mark){CM_LINE, cm_values_from(x, 5), .y = cm_values_from(y, 5)});
    cm_page_plot(&page, &plot);
    ck_assert(strstr(page.body.data, "<rect x=\"48.0\" y=\"8\" width=\"200.0\" height=\"200.0\""));
    ck_assert(strstr(page.body.data, "d=\"M48.0 208.0L148.0 158.0M148.0 108.0L248.0 8.0\""));
}

TEST(a_histogram_shows_shares_of_the_finite_samples)
{
    cm_page page = blank_page();
    const double samples[] = {0, 0.5, 0.9, 40, NAN};
    cm_plot plot = {.x = {.label = "x"}, .y = {.label = "y", {0, 1}}, .width = 268, .height = 250};
    cm_plot_add(&plot, (cm_mark){CM_HISTOGRAM, .x = cm_values_from(samples, 5)});
    cm_page_plot(&page, &plot);
    const double left = 20 + 3 * 6.8 + 8; // beside the label "0.2"
    ck_assert(strstr(page.body.data, cm_page_format(&page, "M%.1f 208.0L%.1f 58.0L", left, left)));
    ck_assert(strstr(page.body.data, "L248.0 158.0L248.0 208.0\""));
}

static size_t decode_base64(const char *text, uint8_t *bytes)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    ck_assert_uint_eq(strlen(text) % 4, 0);
    const size_t bits = 6 * strcspn(text, "=");
    for (size_t bit = 0; bit < bits; bit++)
        if ((strchr(digits, text[bit / 6]) - digits) >> (5 - bit % 6) & 1)
            bytes[bit / 8] |= 0x80 >> bit % 8;
    return bits / 8;
}

TEST(a_heat_map_has_x_across_and_y_up_and_shows_nan_apart)
{
    cm_page page = blank_page();
    const double map[3][2] = {{0, 10}, {NAN, 0}, {0, 5}};
    cm_page_image_url(&page, cm_heat_image(&page, cm_values_from(*map, 6), 3, (cm_span){0, 10}));

    uint8_t file[1024] = {0}, pixels[2][3][3];
    const size_t size = decode_base64(strchr(page.body.data, ',') + 1, file);
    png_image image = {.version = PNG_IMAGE_VERSION};
    ck_assert(png_image_begin_read_from_memory(&image, file, size));
    ck_assert(image.width == 3 && image.height == 2);
    image.format = PNG_FORMAT_RGB;
    ck_assert(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    ck_assert_mem_eq(pixels[0][0], "\xfd\xe7\x25", 3); // viridis at 1
    ck_assert_mem_eq(pixels[0][2], "\x21\x91\x8c", 3); // at 0.5
    ck_assert_mem_eq(pixels[1][0], "\x44\x01\x54", 3); // at 0
    ck_assert_mem_eq(pixels[1][1], "\xe2\xe5\xea", 3);
}

static const double awkward[][3] = {{NAN, NAN, NAN},
                                    {7, 7, 7},
                                    {0, 0, 0},
                                    {-1.7e308, 1.7e308, 0},
                                    {INFINITY, -1, 1e-320},
                                    {5.4e6, 5.4e6 + 1e-9, 5.4e6}};

TEST_EACH(awkward_values_give_finite_coordinates, CM_COUNT(awkward) * 4)
{
    cm_page page = blank_page();
    const cm_values values = cm_values_from(awkward[_i / 4], 3);
    for (cm_mark_kind kind = CM_LINE; kind <= CM_IMAGE; kind++) {
        cm_plot plot = {.y = {.logarithmic = _i % 4 == 1}, .equal_scales = _i % 4 == 2};
        cm_plot_add(&plot, (cm_mark){kind, values, values, values, values,
                                     _i % 4 == 3 ? values : (cm_values){0}, "label", .x_bins = 3,
                                     .extent = {0, awkward[_i / 4][0], 0, awkward[_i / 4][1]}});
        cm_page_plot(&page, &plot);
    }
    cm_page_bars(&page, &(cm_plot){0}, &(cm_bar){"bar", awkward[_i / 4][1], CM_RED}, 1);
    ck_assert(!test_arena.failed);
    for (const char *const *word = (const char *[]){"nan ", "nan\"", "inf ", "inf\"", "inf<", NULL};
         *word; word++)
        ck_assert_msg(!strstr(page.body.data, *word), "%.80s", strstr(page.body.data, *word) - 40);
}

TEST(a_long_series_keeps_the_page_small)
{
    cm_page page = blank_page();
    const size_t count = 1000000;
    const cm_values zeros = cm_values_from(CM_NEW(&test_arena, double, count), count);
    cm_plot plot = {0};
    for (cm_mark_kind kind = CM_LINE; kind <= CM_SEGMENTS; kind++)
        cm_plot_add(&plot, (cm_mark){kind, .y = zeros, .x2 = zeros, .y2 = zeros});
    cm_page_plot(&page, &plot);
    ck_assert_uint_lt(page.body.length, 400000);
}
