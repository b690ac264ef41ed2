#include "report/plot.h"

#include "report/marks.h"

// Pixels.
enum {
    USUAL_WIDTH = 384, // three to a line
    USUAL_HEIGHT = 280,
    MAP_HEIGHT = 400,
    TOP = 8,
    BELOW = 42,
    AXIS_TITLE = 20,
    BAR_GAP = 12,
    BAR_WIDTH = 10,
    ROW = 22,
};

void cm_plot_add(cm_plot *plot, cm_mark mark)
{
    if (plot->mark_count < CM_MOST_MARKS)
        plot->marks[plot->mark_count++] = mark;
}

static void write_text(cm_page *page, double x, double y, const char *anchor, const char *text)
{
    CM_MARKUP(page, "<text x=\"%.1f\" y=\"%.1f\" text-anchor=\"%s\">", x, y, anchor);
    cm_page_escape(page, text);
    CM_MARKUP(page, "</text>");
}

static void write_upright(cm_page *page, double x, double y, const char *text)
{
    CM_MARKUP(page, "<g transform=\"rotate(-90)\">");
    write_text(page, -y, x, "middle", text);
    CM_MARKUP(page, "</g>");
}

static void begin_drawing(cm_page *page, double width, double height, const char *title)
{
    CM_MARKUP(page, "<svg width=\"%.0f\" height=\"%.0f\" viewBox=\"0 0 %.0f %.0f\" ", width, height,
              width, height);
    CM_MARKUP(page, "role=\"img\" aria-label=\"");
    cm_page_escape(page, title);
    CM_MARKUP(page, "\">\n");
}

static void draw_x_axis(cm_page *page, const cm_scale *x, double top, double bottom,
                        const char *label)
{
    const cm_ticks ticks =
        cm_scale_ticks(x, fmax(48, 1.25 * cm_scale_ticks(x, 48).label_width + 12));
    for (size_t i = 0; i < ticks.count; i++) {
        const double at = cm_scale_pixel(x, ticks.values[i]);
        CM_MARKUP(page, "<path stroke=\"#e8ebef\" d=\"M%.1f %.1fV%.1f\"/>", at, top, bottom);
        CM_MARKUP(page, "<path stroke=\"#9aa3b0\" d=\"M%.1f %.1fv4\"/>", at, bottom);
        write_text(page, at, bottom + 17, "middle", ticks.labels[i].text);
    }
    write_text(page, (x->start + x->end) / 2, bottom + 35, "middle", label);
}

static cm_ticks upright_ticks(cm_scale scale, double height)
{
    scale.start = 0;
    scale.end = height;
    return cm_scale_ticks(&scale, 38);
}

static void draw_y_axis(cm_page *page, const cm_scales *scales, const char *label)
{
    const cm_scale *y = &scales->y;
    const double left = scales->x.start, right = scales->x.end;
    const cm_ticks ticks = upright_ticks(*y, y->start - y->end);
    for (size_t i = 0; i < ticks.count; i++) {
        const double at = cm_scale_pixel(y, ticks.values[i]);
        CM_MARKUP(page, "<path stroke=\"#e8ebef\" d=\"M%.1f %.1fH%.1f\"/>", left, at, right);
        CM_MARKUP(page, "<path stroke=\"#9aa3b0\" d=\"M%.1f %.1fh-4\"/>", left, at);
        write_text(page, left - 7, at + 4, "end", ticks.labels[i].text);
    }
    write_upright(page, 12, (y->start + y->end) / 2, label);
}

static void draw_colour_bar(cm_page *page, const cm_scales *scales, const char *label)
{
    const cm_scale bar = {scales->shade.span, false, scales->y.start, scales->y.end};
    const double left = scales->x.end + BAR_GAP, right = left + BAR_WIDTH;
    CM_MARKUP(page,
              "<image x=\"%.1f\" y=\"%.1f\" width=\"%d\" height=\"%.1f\" "
              "preserveAspectRatio=\"none\" href=\"",
              left, bar.end, BAR_WIDTH, bar.start - bar.end);
    cm_page_image_url(page, cm_colour_bar(page, true));
    CM_MARKUP(page, "\"/>");
    const cm_ticks ticks = upright_ticks(bar, bar.start - bar.end);
    for (size_t i = 0; i < ticks.count; i++)
        write_text(page, right + 4, cm_scale_pixel(&bar, ticks.values[i]) + 4, "start",
                   ticks.labels[i].text);
    write_upright(page, right + ticks.label_width + AXIS_TITLE, (bar.start + bar.end) / 2, label);
}

static bool has_mark(const cm_plot *plot, cm_mark_kind kind)
{
    for (size_t i = 0; i < plot->mark_count; i++)
        if (plot->marks[i].kind == kind)
            return true;
    return false;
}

static bool has_shades(const cm_plot *plot)
{
    for (size_t i = 0; i < plot->mark_count; i++)
        if (plot->marks[i].shades.count)
            return true;
    return false;
}

static cm_scales cover_marks(const cm_plot *plot)
{
    cm_scales scales = {{CM_EMPTY_SPAN, .logarithmic = plot->x.logarithmic},
                        {CM_EMPTY_SPAN, .logarithmic = plot->y.logarithmic},
                        {CM_EMPTY_SPAN, .end = 1}};
    for (size_t i = 0; i < plot->mark_count; i++)
        cm_mark_cover(&plot->marks[i], &scales);
    return scales;
}

// Histograms are binned on the way, as their heights depend on the x axis.
static cm_scales choose_spans(cm_page *page, cm_plot *plot)
{
    const double spare = has_mark(plot, CM_HEAT_MAP) || has_mark(plot, CM_IMAGE) ? 0 : 0.04;
    const bool binned = has_mark(plot, CM_HISTOGRAM);
    const cm_span x = cm_scale_span(&plot->x, cover_marks(plot).x.span, binned ? 0 : spare);
    for (size_t i = 0; i < plot->mark_count; i++)
        plot->marks[i] = cm_mark_binned(page, plot->marks[i], x);
    plot->y.from_zero |= binned;
    plot->shade.logarithmic = false;

    cm_scales scales = cover_marks(plot);
    scales.x.span = x;
    scales.y.span = cm_scale_span(&plot->y, scales.y.span, spare);
    scales.shade.span = cm_scale_span(&plot->shade, scales.shade.span, 0);
    return scales;
}

// Shrink one side of a map's frame to fit its data. A sliver gets a wider span instead.
static void equalise(cm_scales *scales, double *width, double *height)
{
    cm_span *spans[] = {&scales->x.span, &scales->y.span};
    double *sides[] = {width, height};
    const double units_a_pixel =
        fmax((spans[0]->high - spans[0]->low) / *width, (spans[1]->high - spans[1]->low) / *height);
    for (size_t i = 0; i < 2; i++) {
        const double needed = (spans[i]->high - spans[i]->low) / units_a_pixel;
        *sides[i] = fmax(needed, 120);
        const double extra = (*sides[i] - needed) * units_a_pixel / 2;
        *spans[i] = (cm_span){spans[i]->low - extra, spans[i]->high + extra};
    }
}

// Place the frame, and return the width of the whole drawing.
static double lay_out(const cm_plot *plot, cm_scales *scales)
{
    const double usual_height = plot->equal_scales ? MAP_HEIGHT : USUAL_HEIGHT;
    double height = (plot->height > 0 ? plot->height : usual_height) - TOP - BELOW;
    const double left = AXIS_TITLE + fmax(upright_ticks(scales->y, height).label_width, 20) + 8;
    const double right = has_shades(plot) ? BAR_GAP + BAR_WIDTH + AXIS_TITLE + 12 +
                                                upright_ticks(scales->shade, height).label_width
                                          : 20;
    double width = (plot->width > 0 ? plot->width : USUAL_WIDTH) - left - right;
    if (plot->equal_scales)
        equalise(scales, &width, &height);
    scales->x.start = left;
    scales->x.end = left + width;
    scales->y.start = TOP + height;
    scales->y.end = TOP;
    return left + width + right;
}

// An inner drawing clips the marks to the frame.
static void draw_marks(cm_page *page, const cm_plot *plot, const cm_scales *scales)
{
    const double left = scales->x.start, width = scales->x.end - left;
    const double height = scales->y.start - TOP;
    const char *box = cm_page_format(page, "x=\"%.1f\" y=\"%d\" width=\"%.1f\" height=\"%.1f\"",
                                     left, TOP, width, height);
    CM_MARKUP(page,
              "\n<svg %s viewBox=\"%.1f %d %.1f %.1f\" fill=\"none\" stroke-linecap=\"round\" "
              "stroke-linejoin=\"round\">\n",
              box, left, TOP, width, height);
    for (size_t i = 0; i < plot->mark_count; i++)
        cm_mark_draw(page, &plot->marks[i], scales);
    CM_MARKUP(page, "</svg><rect %s fill=\"none\" stroke=\"#9aa3b0\"/>", box);
}

static void draw_legend(cm_page *page, const cm_plot *plot)
{
    CM_MARKUP(page, "<div class=\"legend\">");
    for (size_t i = 0; i < plot->mark_count; i++) {
        const cm_mark *mark = &plot->marks[i];
        if (mark->label && (mark->x.count || mark->y.count))
            cm_mark_key(page, mark);
    }
    CM_MARKUP(page, "</div>");
}

void cm_page_plot(cm_page *page, const cm_plot *plot)
{
    cm_plot shown = *plot;
    cm_scales scales = choose_spans(page, &shown);
    const double width = lay_out(&shown, &scales);

    cm_page_figure(page, fmax(width, fmin(plot->width > 0 ? plot->width : USUAL_WIDTH, 280)),
                   plot->title);
    begin_drawing(page, width, scales.y.start + BELOW, plot->title);
    draw_x_axis(page, &scales.x, TOP, scales.y.start, plot->x.label);
    draw_y_axis(page, &scales, plot->y.label);
    draw_marks(page, &shown, &scales);
    if (has_shades(plot))
        draw_colour_bar(page, &scales, plot->shade.label);
    CM_MARKUP(page, "</svg>");
    draw_legend(page, &shown);
    cm_page_figure_end(page, plot->caption);
}

void cm_page_bars(cm_page *page, const cm_plot *plot, const cm_bar *bars, size_t count)
{
    const double width = plot->width > 0 ? plot->width : USUAL_WIDTH;
    const double bottom = TOP + ROW * (double)count;
    cm_span values = CM_EMPTY_SPAN;
    double label_width = 0;
    for (size_t i = 0; i < count; i++) {
        cm_span_include(&values, bars[i].value);
        label_width = fmax(label_width, 0.9 * cm_text_width(bars[i].label));
    }
    const cm_scale x = {cm_scale_span(&(cm_axis){.from_zero = true}, values, 0), false,
                        fmin(label_width + 10, width / 2), width - 44};

    cm_page_figure(page, width, plot->title);
    begin_drawing(page, width, bottom + BELOW, plot->title);
    draw_x_axis(page, &x, TOP, bottom, plot->x.label);
    for (size_t i = 0; i < count; i++) {
        const double top = TOP + ROW * (double)i;
        const double end = fmax(cm_scale_pixel(&x, bars[i].value), x.start);
        write_text(page, x.start - 6, top + 15, "end", bars[i].label);
        CM_MARKUP(page, "<path fill=\"%s\" d=\"M%.1f %.1fH%.1fv14H%.1fz\"/>",
                  cm_colour_code(bars[i].colour), x.start, top + 4, end, x.start);
        write_text(page, end + 4, top + 15, "start", cm_brief(bars[i].value).text);
    }
    CM_MARKUP(page, "</svg>");
    cm_page_figure_end(page, plot->caption);
}
