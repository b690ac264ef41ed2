// Decoded against true positions.
#include "report/sections.h"
#include "report/subjects.h"

enum {
    SHOWN_FRAMES = 250, // of the walk, beside their decoded positions
    NARROW = 256,       // pixels; two of each fill a line
    BROAD = 308,
};

static cm_plot arena_plot(cm_page *page, const char *title, cm_values extent, double width)
{
    cm_plot plot = cm_map_plot(page, title, extent);
    const bool is_long =
        plot.x.span.high - plot.x.span.low > 2 * (plot.y.span.high - plot.y.span.low);
    plot.width = is_long ? 500 : width;
    return plot;
}

static void draw_track(cm_page *page, const char *group, const char *decoder)
{
    const cm_entry *truth = cm_page_entry(page, "%strue_positions", group);
    const cm_entry *decoded = cm_page_entry(page, "%sdecoded_positions", group);
    const size_t frames = cm_entry_side(truth, 0);
    const size_t step = CM_MAX(frames / SHOWN_FRAMES, 1);
    cm_values columns[4];
    for (size_t i = 0; i < 4; i++)
        columns[i] =
            cm_values_slice(cm_values_column(i < 2 ? truth : decoded, i % 2), 0, SIZE_MAX, step);

    cm_plot plot = arena_plot(page, decoder, CM_PAGE_VALUES(page, "%sextent", group), NARROW);
    plot.caption = cm_page_format(page, "Mean error %s, median %s and 80th percentile %s.",
                                  cm_brief(CM_PAGE_NUMBER(page, "%smean_error", group)).text,
                                  cm_brief(CM_PAGE_NUMBER(page, "%smedian_error", group)).text,
                                  cm_brief(CM_PAGE_NUMBER(page, "%sp80_error", group)).text);
    cm_plot_add(&plot, (cm_mark){CM_SEGMENTS, columns[0], columns[1], columns[2], columns[3],
                                 .colour = CM_GREY, .size = 0.8});
    cm_plot_add(&plot, (cm_mark){CM_POINTS, columns[0], columns[1], .label = "True",
                                 .colour = CM_BLACK, .size = 3});
    cm_plot_add(&plot, (cm_mark){CM_POINTS, columns[2], columns[3], .label = "Decoded",
                                 .colour = CM_RED, .size = 4});
    cm_page_plot(page, &plot);
}

static void draw_error_map(cm_page *page, const char *group)
{
    const cm_values extent = CM_PAGE_VALUES(page, "%sextent", group);
    cm_plot plot = arena_plot(page, "Where it errs", extent, BROAD);
    plot.shade = (cm_axis){cm_length_label(page, "Mean error"), .from_zero = true};
    plot.caption = "Grey places were not visited.";
    cm_plot_add(&plot, cm_heat_mark(cm_page_entry(page, "%serror_map", group), extent));
    cm_page_plot(page, &plot);
}

static void draw_error_distribution(cm_page *page, const char *group, cm_colour colour)
{
    const cm_values edges = CM_PAGE_VALUES(page, "%serror_edges", group);
    double *centres = CM_NEW(page->arena, double, edges.count);
    for (size_t i = 0; centres && i < edges.count; i++)
        centres[i] = (cm_values_at(edges, i) + cm_values_at(edges, i + 1)) / 2;
    const cm_values x = cm_values_from(centres, edges.count);

    cm_plot plot = {
        .title = "Errors",
        .caption = cm_page_format(page, "Always answering the centre errs by %s.",
                                  cm_brief(CM_PAGE_NUMBER(page, "%schance_error", group)).text),
        .x = {.label = cm_length_label(page, "Error"), .from_zero = true},
        .y = {.label = "Share of frames", .from_zero = true},
        .width = NARROW};
    cm_plot_add(&plot, (cm_mark){CM_LINE, x, CM_PAGE_VALUES(page, "%sshuffle_histogram", group),
                                 .label = "Shuffled", .colour = CM_GREY});
    cm_plot_add(&plot, (cm_mark){CM_LINE, x, CM_PAGE_VALUES(page, "%snoise_histogram", group),
                                 .label = "Gaussian noise", .colour = CM_BLACK, .dashed = true,
                                 .size = 1});
    cm_plot_add(&plot, (cm_mark){CM_LINE, x, CM_PAGE_VALUES(page, "%serror_histogram", group),
                                 .label = "Decoded", .colour = colour});
    cm_page_plot(page, &plot);
}

// Each frame goes where the read-out puts it, in the colour of where it truly was.
static void draw_redrawn_arena(cm_page *page, const char *group)
{
    const cm_entry *truth = cm_page_entry(page, "%strue_positions", group);
    const cm_values extent = CM_PAGE_VALUES(page, "%sextent", group);
    const size_t axis = cm_values_at(extent, 3) - cm_values_at(extent, 2) >
                        cm_values_at(extent, 1) - cm_values_at(extent, 0);
    cm_plot plot = arena_plot(page, "The arena, redrawn", extent, BROAD);
    plot.shade.label = cm_length_label(page, axis ? "True y" : "True x");
    plot.caption = cm_page_format(
        page,
        "Each frame where the linear read-out puts it; mean error %s. A metric map keeps "
        "the arena's shape, in even bands of colour.",
        cm_brief(CM_PAGE_NUMBER(page, "%smean_error", group)).text);
    cm_mark points =
        cm_positions_mark(CM_POINTS, cm_page_entry(page, "%sdecoded_positions", group), NULL, 0);
    points.shades = cm_values_column(truth, axis);
    cm_plot_add(&plot, points);
    cm_page_plot(page, &plot);
}

// In a world that wraps, look-alike rooms show as blocks off the diagonal.
static void draw_around(cm_page *page, const cm_subject *subject, const char *group)
{
    const double accuracy = CM_PAGE_NUMBER(page, "%salias_accuracy", group);
    const size_t axis = CM_PAGE_NUMBER(page, "%speriod", group) == 0; // y, if x does not wrap
    cm_plot plot = {.title = "Around the loop",
                    .caption = cm_page_format(
                        page, "Circular error %s.%s",
                        cm_brief(CM_PAGE_NUMBER(page, "%scircular_error", group)).text,
                        isnan(accuracy)
                            ? ""
                            : cm_page_format(page,
                                             " The look-alike rooms are told apart in %.1f %% "
                                             "of frames; chance is 50 %%.",
                                             100 * accuracy)),
                    .x = {.label = cm_length_label(page, axis ? "True y" : "True x")},
                    .y = {.label = cm_length_label(page, axis ? "Decoded y" : "Decoded x")}};
    cm_page_agreement(
        page, &plot, cm_values_column(cm_page_entry(page, "%strue_positions", group), axis),
        cm_values_column(cm_page_entry(page, "%sdecoded_positions", group), axis), subject->colour);
}

static void draw_subject(cm_page *page, const cm_subject *subject)
{
    const char *neural = cm_subject_group(page, subject, "neural", "decoded_positions");
    const char *linear = cm_subject_group(page, subject, "linear", "decoded_positions");
    const char *group = neural ? neural : linear;
    const bool alone = neural == linear; // one decoder's result, which does not say whose
    if (cm_page_entry(page, "%scircular_error", group))
        draw_around(page, subject, group);
    else
        draw_track(page, group, alone ? "Decoder" : neural ? "Neural decoder" : "Linear read-out");
    draw_error_map(page, group);
    draw_error_distribution(page, group, subject->colour);
    if (linear && cm_page_entry(page, "%sridge_strength", linear))
        draw_redrawn_arena(page, linear);
}

void cm_draw_decoding(cm_page *page)
{
    static const cm_topic topic = {
        "Position",
        "Where the latents say that the agent is, on frames that no decoder was fitted to. A "
        "neural "
        "decoder shows that the position is in there; a linear read-out that it is laid out as a "
        "map.",
        {{"neural", "decoded_positions"}, {"linear", "decoded_positions"}},
        draw_subject};
    cm_page_topic(page, &topic);
}
