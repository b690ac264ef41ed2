#include "report/marks.h"

// More than these would add to the page's size, and nothing to the picture.
enum {
    MOST_VERTICES = 6000,
    MOST_POINTS = 2500,
    MOST_BINS = 40
};

static double x_at(const cm_mark *mark, size_t index)
{
    return mark->x.count ? cm_values_at(mark->x, index) : (double)index;
}

static void cover(cm_scale *scale, cm_values values)
{
    for (size_t i = 0; i < values.count; i++) {
        const double value = cm_values_at(values, i);
        if (!scale->logarithmic || value > 0)
            cm_span_include(&scale->span, value);
    }
}

void cm_mark_cover(const cm_mark *mark, cm_scales *scales)
{
    cover(&scales->x, mark->x);
    cover(&scales->x, mark->x2);
    cover(&scales->y, mark->y);
    cover(&scales->y, mark->y2);
    cover(&scales->shade, mark->shades);
    if (mark->kind == CM_HEAT_MAP || mark->kind == CM_IMAGE) {
        cover(&scales->x, cm_values_from(mark->extent, 2));
        cover(&scales->y, cm_values_from(mark->extent + 2, 2));
    } else if (mark->kind != CM_HORIZONTAL && !mark->x.count && mark->y.count) {
        cover(&scales->x, cm_values_from((double[]){0, (double)mark->y.count - 1}, 2));
    }
}

cm_mark cm_mark_binned(cm_page *page, cm_mark mark, cm_span span)
{
    if (mark.kind != CM_HISTOGRAM)
        return mark;
    const size_t bins = mark.x.count > 500 ? MOST_BINS : MOST_BINS / 2;
    size_t counts[MOST_BINS] = {0}, total = 0;
    for (size_t i = 0; i < mark.x.count; i++) {
        const double share = (cm_values_at(mark.x, i) - span.low) / (span.high - span.low);
        total += isfinite(share);
        if (share >= 0 && share <= 1)
            counts[CM_MIN((size_t)(share * (double)bins), bins - 1)]++;
    }
    // Two corners at each edge: the height of the bin before it, then that of the bin after.
    const size_t corners = 2 * (bins + 1);
    double *x = CM_NEW(page->arena, double, corners), *y = CM_NEW(page->arena, double, corners);
    for (size_t i = 0; x && y && total && i < corners; i++) {
        const size_t edge = i / 2, bin = (i - 1) / 2;
        x[i] = span.low + (span.high - span.low) * (double)edge / (double)bins;
        y[i] = i > 0 && i < corners - 1 ? (double)counts[bin] / (double)total : 0;
    }
    mark.x = cm_values_from(x, total ? corners : 0);
    mark.y = cm_values_from(y, total ? corners : 0);
    return mark;
}

// Returns whether the point can be shown, and so whether the next may join it.
static bool add_vertex(cm_page *page, const cm_scales *scales, bool joined, double x, double y)
{
    const double across = cm_scale_pixel(&scales->x, x), down = cm_scale_pixel(&scales->y, y);
    if (isnan(across) || isnan(down))
        return false;
    CM_MARKUP(page, "%c%.1f %.1f", joined ? 'L' : 'M', across, down);
    return true;
}

static void trace_line(cm_page *page, const cm_mark *mark, const cm_scales *scales)
{
    const size_t step = cm_divide_up(mark->y.count, MOST_VERTICES);
    bool joined = false;
    for (size_t i = 0; i < mark->y.count; i++) {
        const double x = x_at(mark, i), y = cm_values_at(mark->y, i);
        if (!joined || i % step == 0 || i + 1 == mark->y.count || !isfinite(x + y))
            joined = add_vertex(page, scales, joined, x, y);
    }
}

static void trace_segments(cm_page *page, const cm_mark *mark, const cm_scales *scales)
{
    for (size_t i = 0; i < mark->y.count; i += cm_divide_up(mark->y.count, MOST_POINTS))
        if (add_vertex(page, scales, false, x_at(mark, i), cm_values_at(mark->y, i)))
            add_vertex(page, scales, true, cm_values_at(mark->x2, i), cm_values_at(mark->y2, i));
}

static void trace_rules(cm_page *page, const cm_mark *mark, const cm_scales *scales)
{
    const cm_span across = scales->x.span, up = scales->y.span;
    const bool vertical = mark->kind == CM_VERTICAL;
    const cm_values places = vertical ? mark->x : mark->y;
    for (size_t i = 0; i < CM_MIN(places.count, MOST_POINTS); i++) {
        const double at = cm_values_at(places, i);
        if (add_vertex(page, scales, false, vertical ? at : across.low, vertical ? up.low : at))
            add_vertex(page, scales, true, vertical ? at : across.high, vertical ? up.high : at);
    }
}

// A point is a stroke of no length with round ends.
static void trace_point(cm_page *page, const cm_mark *mark, const cm_scales *scales, size_t index)
{
    if (add_vertex(page, scales, false, x_at(mark, index), cm_values_at(mark->y, index)))
        CM_MARKUP(page, "h0");
}

static void trace_points(cm_page *page, const cm_mark *mark, const cm_scales *scales)
{
    for (size_t i = 0; i < mark->y.count; i += cm_divide_up(mark->y.count, MOST_POINTS))
        trace_point(page, mark, scales, i);
}

static double stroke_width(const cm_mark *mark)
{
    if (mark->size > 0)
        return mark->size;
    if (mark->kind == CM_POINTS)
        return mark->y.count > 200 ? 3 : 6;
    return mark->kind == CM_LINE ? 1.7 : 1.2;
}

static void draw_shaded_points(cm_page *page, const cm_mark *mark, const cm_scales *scales)
{
    CM_MARKUP(page, "<g stroke-width=\"%g\">", stroke_width(mark));
    for (size_t i = 0; i < mark->y.count; i += cm_divide_up(mark->y.count, MOST_POINTS)) {
        uint8_t rgb[3];
        cm_shade(cm_scale_pixel(&scales->shade, cm_values_at(mark->shades, i)), rgb);
        CM_MARKUP(page, "<path stroke=\"#%02x%02x%02x\" d=\"", rgb[0], rgb[1], rgb[2]);
        trace_point(page, mark, scales, i);
        CM_MARKUP(page, "\"/>");
    }
    CM_MARKUP(page, "</g>");
}

static void draw_image(cm_page *page, cm_image image, const double *extent, const cm_scales *scales)
{
    const double left = cm_scale_pixel(&scales->x, extent[0]);
    const double top = cm_scale_pixel(&scales->y, extent[3]);
    const double width = cm_scale_pixel(&scales->x, extent[1]) - left;
    const double height = cm_scale_pixel(&scales->y, extent[2]) - top;
    if (!image.pixels || !(width > 0 && height > 0))
        return;
    // Pixels smaller than the screen's look better blended; larger ones are bins, and stay sharp.
    CM_MARKUP(page,
              "<image x=\"%.1f\" y=\"%.1f\" width=\"%.1f\" height=\"%.1f\" "
              "preserveAspectRatio=\"none\"%s href=\"",
              left, top, width, height,
              width < 1.5 * (double)image.width && height < 1.5 * (double)image.height
                  ? " style=\"image-rendering:auto\""
                  : "");
    cm_page_image_url(page, image);
    CM_MARKUP(page, "\"/>");
}

// Leaves the path's outline open for the caller to write.
static void begin_path(cm_page *page, const cm_mark *mark)
{
    const char *colour = cm_colour_code(mark->colour);
    CM_MARKUP(page, "<path");
    if (mark->kind == CM_HISTOGRAM)
        CM_MARKUP(page, " fill=\"%s\" fill-opacity=\".2\"", colour);
    CM_MARKUP(page, " stroke=\"%s\" stroke-width=\"%g\"", colour, stroke_width(mark));
    if (mark->kind == CM_POINTS && mark->y.count > 200)
        CM_MARKUP(page, " stroke-opacity=\".6\"");
    CM_MARKUP(page, "%s d=\"", mark->dashed ? " stroke-dasharray=\"5 4\"" : "");
}

void cm_mark_draw(cm_page *page, const cm_mark *mark, const cm_scales *scales)
{
    static void (*const tracers[])(cm_page *, const cm_mark *, const cm_scales *) = {
        [CM_LINE] = trace_line,      [CM_POINTS] = trace_points,  [CM_SEGMENTS] = trace_segments,
        [CM_HISTOGRAM] = trace_line, [CM_VERTICAL] = trace_rules, [CM_HORIZONTAL] = trace_rules};
    if (mark->kind == CM_IMAGE) {
        draw_image(page, mark->image, mark->extent, scales);
    } else if (mark->kind == CM_HEAT_MAP) {
        draw_image(page, cm_heat_image(page, mark->shades, mark->x_bins, scales->shade.span),
                   mark->extent, scales);
    } else if (mark->kind == CM_POINTS && mark->shades.count) {
        draw_shaded_points(page, mark, scales);
    } else {
        begin_path(page, mark);
        tracers[mark->kind](page, mark, scales);
        CM_MARKUP(page, "\"/>");
    }
    CM_MARKUP(page, "\n");
}

void cm_mark_key(cm_page *page, const cm_mark *mark)
{
    const bool dot = mark->kind == CM_POINTS;
    const bool area = mark->kind == CM_HISTOGRAM;
    const cm_mark sample = {mark->kind, .colour = mark->colour, .dashed = mark->dashed,
                            .size = dot || area ? 0 : 2};
    CM_MARKUP(page, "<span><svg width=\"18\" height=\"10\"%s>",
              dot ? " stroke-linecap=\"round\"" : "");
    begin_path(page, &sample);
    CM_MARKUP(page, "%s\"/></svg>", dot ? "M9 5h0" : area ? "M1 1h16v8H1z" : "M0 5h18");
    cm_page_escape(page, mark->label);
    CM_MARKUP(page, "</span>");
}
