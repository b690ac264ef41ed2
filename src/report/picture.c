#include "report/picture.h"

#include "io/image.h"

enum {
    BAR_STEPS = 64
};

const char *cm_colour_code(cm_colour colour)
{
    static const char *const codes[] = {
        [CM_BLUE] = "#0072b2",   [CM_RED] = "#d55e00",    [CM_GREEN] = "#009e73",
        [CM_ORANGE] = "#e69f00", [CM_PURPLE] = "#cc79a7", [CM_SKY] = "#56b4e9",
        [CM_BLACK] = "#1d2430",  [CM_GREY] = "#a3abb7",   [CM_WHITE] = "#ffffff"};
    return codes[colour];
}

cm_colour cm_nth_colour(size_t index)
{
    return (cm_colour)(index % CM_GREY);
}

void cm_shade(double share, uint8_t rgb[3])
{
    // Nine even samples of viridis, by van der Walt and Smith (CC0).
    static const uint8_t stops[][3] = {{68, 1, 84},    {71, 45, 123},  {59, 82, 139},
                                       {44, 114, 142}, {33, 145, 140}, {40, 174, 128},
                                       {94, 201, 98},  {173, 220, 48}, {253, 231, 37}};
    static const uint8_t missing[3] = {226, 229, 234};
    const size_t last = CM_COUNT(stops) - 1;
    const double place = isnan(share) ? 0 : CM_CLAMP(share, 0, 1) * (double)last;
    const size_t stop = CM_MIN((size_t)place, last - 1);
    for (size_t i = 0; i < 3; i++) {
        const double from = stops[stop][i], to = stops[stop + 1][i];
        rgb[i] = isnan(share) ? missing[i]
                              : (uint8_t)lround(from + (to - from) * (place - (double)stop));
    }
}

cm_image cm_image_of(const cm_entry *entry, size_t index)
{
    if (!entry || entry->type != COGMAP_UINT8 || entry->rank < 3 ||
        entry->shape[entry->rank - 1] != 3)
        return (cm_image){0};
    const size_t height = entry->shape[entry->rank - 3], width = entry->shape[entry->rank - 2];
    const size_t size = height * width * 3;
    if (size == 0 || index >= entry->count / size)
        return (cm_image){0};
    return (cm_image){(const uint8_t *)entry->data + index * size, height, width};
}

cm_image cm_heat_image(cm_page *page, cm_values shades, size_t x_bins, cm_span span)
{
    const size_t y_bins = x_bins ? shades.count / x_bins : 0;
    uint8_t *pixels = y_bins ? CM_NEW(page->arena, uint8_t, 3 * x_bins * y_bins) : NULL;
    const double width = span.high > span.low ? span.high - span.low : 1;
    for (size_t x = 0; pixels && x < x_bins; x++)
        for (size_t y = 0; y < y_bins; y++)
            cm_shade((cm_values_at(shades, x * y_bins + y) - span.low) / width,
                     pixels + 3 * ((y_bins - 1 - y) * x_bins + x));
    return (cm_image){pixels, y_bins, x_bins};
}

cm_image cm_colour_bar(cm_page *page, bool upright)
{
    double shades[BAR_STEPS];
    for (size_t i = 0; i < BAR_STEPS; i++)
        shades[i] = (double)i;
    return cm_heat_image(page, cm_values_from(shades, BAR_STEPS), upright ? 1 : BAR_STEPS,
                         (cm_span){0, BAR_STEPS - 1});
}

static void append_base64(cm_text *text, const uint8_t *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        const size_t count = CM_MIN(size - at, 3);
        uint32_t bits = 0;
        char group[4] = {'=', '=', '=', '='};
        for (size_t i = 0; i < count; i++)
            bits |= (uint32_t)bytes[at + i] << (16 - 8 * i);
        for (size_t i = 0; i <= count; i++)
            group[i] = digits[bits >> (18 - 6 * i) & 63];
        cm_text_append(text, group, sizeof group);
    }
}

void cm_page_image_url(cm_page *page, cm_image image)
{
    CM_MARKUP(page, "data:image/png;base64,");
    cm_bytes png;
    if (image.pixels && cm_png_encode(image.pixels, image.height, image.width, page->arena, &png,
                                      NULL) == COGMAP_OK)
        append_base64(&page->body, png.data, png.size);
    else
        page->arena->failed = true;
}

static void write_image(cm_page *page, cm_image image, double width, double height)
{
    CM_MARKUP(page, "<img alt=\"\" width=\"%.0f\" height=\"%.0f\" src=\"", width, height);
    cm_page_image_url(page, image);
    CM_MARKUP(page, "\">");
}

void cm_page_gallery(cm_page *page, double width, const char *title)
{
    cm_page_figure(page, width, title);
    CM_MARKUP(page, "<div class=\"tiles\">\n");
}

void cm_page_tile(cm_page *page, const cm_image *images, size_t count, double width, double height,
                  const char *label)
{
    CM_MARKUP(page, "<div style=\"width:%.0fpx\">", width);
    for (size_t i = 0; i < count; i++)
        if (images[i].pixels)
            write_image(page, images[i], width,
                        i ? width * (double)images[i].height / (double)images[i].width : height);
    cm_page_escape(page, label);
    CM_MARKUP(page, "</div>\n");
}

void cm_page_gallery_end(cm_page *page, const char *low, const char *high, const char *caption)
{
    CM_MARKUP(page, "</div>");
    if (low && high) {
        CM_MARKUP(page, "<div class=\"tiles\" style=\"margin-top:8px;align-items:center\">");
        cm_page_escape(page, low);
        write_image(page, cm_colour_bar(page, false), 160, 10);
        cm_page_escape(page, high);
        CM_MARKUP(page, "</div>");
    }
    cm_page_figure_end(page, caption);
}
