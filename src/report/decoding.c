// Decoded against true positions.
#include "report/sections.h"
#include "report/units.h"

enum {
    SHOWN_FRAMES = 250,     // of the walk, beside their decoded positions
    FOLLOWED_FRAMES = 1500, // one after another
    NARROW = 256,           // pixels; two of each fill a line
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

static void draw_track(cm_page *page, cm_group group, const char *decoder)
{
    const cm_entry *truth = cm_group_entry(group, "true_positions");
    const cm_entry *decoded = cm_group_entry(group, "decoded_positions");
    const size_t frames = cm_entry_side(truth, 0);
    const size_t step = CM_MAX(frames / SHOWN_FRAMES, 1);
    cm_values columns[4];
    for (size_t i = 0; i < 4; i++)
        columns[i] =
            cm_values_slice(cm_values_column(i < 2 ? truth : decoded, i % 2), 0, SIZE_MAX, step);

    cm_plot plot = arena_plot(page, decoder, CM_VALUES(group, "extent"), NARROW);
    plot.caption = cm_page_format(page, "Mean error %s, median %s and 80th percentile %s.",
                                  CM_BRIEF(group, "mean_error"), CM_BRIEF(group, "median_error"),
                                  CM_BRIEF(group, "p80_error"));
    cm_plot_add(&plot, (cm_mark){CM_SEGMENTS, columns[0], columns[1], columns[2], columns[3],
                                 .colour = CM_GREY, .size = 0.8});
    cm_plot_add(&plot, (cm_mark){CM_POINTS, columns[0], columns[1], .label = "True",
                                 .colour = CM_BLACK, .size = 3});
    cm_plot_add(&plot, (cm_mark){CM_POINTS, columns[2], columns[3], .label = "Decoded",
                                 .colour = CM_RED, .size = 4});
    cm_page_plot(page, &plot);
}

static void draw_error_map(cm_page *page, cm_group group)
{
    const cm_values extent = CM_VALUES(group, "extent");
    cm_plot plot = arena_plot(page, "Where it errs", extent, BROAD);
    plot.shade = (cm_axis){cm_length_label(page, "Mean error"), .from_zero = true};
    plot.caption = "Grey places were not visited.";
    cm_plot_add(&plot, cm_heat_mark(cm_group_entry(group, "error_map"), extent));
    cm_page_plot(page, &plot);
}

static void draw_error_distribution(cm_page *page, cm_group group, cm_colour colour)
{
    const cm_values x = cm_bin_centres(page, CM_VALUES(group, "error_edges"));
    cm_plot plot = {.title = "Errors",
                    .caption = cm_page_format(page, "Always answering the centre errs by %s.",
                                              CM_BRIEF(group, "chance_error")),
                    .x = {.label = cm_length_label(page, "Error"), .from_zero = true},
                    .y = {.label = "Share of frames", .from_zero = true},
                    .width = NARROW};
    cm_plot_add(&plot, (cm_mark){CM_LINE, x, CM_VALUES(group, "shuffle_histogram"),
                                 .label = "Shuffled", .colour = CM_GREY});
    cm_plot_add(&plot, (cm_mark){CM_LINE, x, CM_VALUES(group, "noise_histogram"),
                                 .label = "Gaussian noise", .colour = CM_BLACK, .dashed = true,
                                 .size = 1});
    cm_plot_add(&plot, (cm_mark){CM_LINE, x, CM_VALUES(group, "error_histogram"),
                                 .label = "Decoded", .colour = colour});
    cm_page_plot(page, &plot);
}

static size_t longer_axis(cm_values extent)
{
    return cm_values_at(extent, 3) - cm_values_at(extent, 2) >
           cm_values_at(extent, 1) - cm_values_at(extent, 0);
}

// Each frame goes where the read-out puts it, in the colour of where it truly was.
static void draw_redrawn_arena(cm_page *page, cm_group group)
{
    const cm_entry *truth = cm_group_entry(group, "true_positions");
    const cm_values extent = CM_VALUES(group, "extent");
    const size_t axis = longer_axis(extent);
    cm_plot plot = arena_plot(page, "The arena, redrawn", extent, BROAD);
    plot.shade.label = cm_length_label(page, axis ? "True y" : "True x");
    plot.caption = cm_page_format(
        page,
        "Each frame where the linear read-out puts it; mean error %s. A metric map keeps "
        "the arena's shape, in even bands of colour.",
        CM_BRIEF(group, "mean_error"));
    cm_mark points =
        cm_positions_mark(CM_POINTS, cm_group_entry(group, "decoded_positions"), NULL, 0);
    points.shades = cm_values_column(truth, axis);
    cm_plot_add(&plot, points);
    cm_page_plot(page, &plot);
}

// In a world that wraps, look-alike rooms show as blocks off the diagonal.
static void draw_around(cm_page *page, const cm_subject *subject, cm_group group)
{
    const double accuracy = CM_NUMBER(group, "alias_accuracy");
    const size_t axis = CM_NUMBER(group, "period") == 0; // y, if x does not wrap
    cm_plot plot = {.title = "Around the loop",
                    .caption = cm_page_format(
                        page, "Circular error %s.%s", CM_BRIEF(group, "circular_error"),
                        isnan(accuracy)
                            ? ""
                            : cm_page_format(page,
                                             " The look-alike rooms are told apart in %.1f %% "
                                             "of frames; chance is 50 %%.",
                                             100 * accuracy)),
                    .x = {.label = cm_length_label(page, axis ? "True y" : "True x")},
                    .y = {.label = cm_length_label(page, axis ? "Decoded y" : "Decoded x")}};
    cm_page_agreement(page, &plot, cm_values_column(cm_group_entry(group, "true_positions"), axis),
                      cm_values_column(cm_group_entry(group, "decoded_positions"), axis),
                      subject->colour);
}

static void draw_lags(cm_group ddc)
{
    const cm_values errors = CM_VALUES(ddc, "lag_errors");
    if (errors.count == 0)
        return;
    cm_plot plot = cm_small_plot(
        "The DDC revises the past", "Lag (frames)", cm_length_label(ddc.page, "Mean error"),
        cm_page_format(ddc.page, "From %s at once to %s after %s more frames.",
                       CM_BRIEF(ddc, "mean_error"), CM_BRIEF(ddc, "revised_mean_error"),
                       CM_BRIEF(ddc, "lags")));
    cm_plot_add(&plot, (cm_mark){CM_LINE, .y = errors, .colour = CM_BLUE});
    cm_page_plot(ddc.page, &plot);
}

static void draw_subject(cm_page *page, const cm_subject *subject)
{
    const cm_group neural = cm_subject_group(page, subject, "neural", "decoded_positions");
    const cm_group linear = cm_subject_group(page, subject, "linear", "decoded_positions");
    const cm_group group = neural.prefix ? neural : linear;
    const bool alone = neural.prefix == linear.prefix; // one decoder's result, with no name
    if (cm_group_entry(group, "circular_error"))
        draw_around(page, subject, group);
    else
        draw_track(page, group,
                   alone           ? "Decoder"
                   : neural.prefix ? "Neural decoder"
                                   : "Linear read-out");
    draw_error_map(page, group);
    draw_error_distribution(page, group, subject->colour);
    if (cm_group_entry(linear, "ridge_strength"))
        draw_redrawn_arena(page, linear);
    draw_lags(cm_subject_group(page, subject, "ddc", "lag_errors"));
}

static void draw_decoder_table(cm_group own)
{
    static const struct {
        const char *group, *name;
    } decoders[] = {{"poisson", "Poisson, without a prior on motion"},
                    {"poisson_filter", "Poisson, with a prior on motion"},
                    {"ddc", "Temporal DDC"},
                    {"linear", "Linear read-out"},
                    {"neural", "Neural decoder"}};
    cm_page *page = own.page;
    cm_page_table(page);
    cm_page_row(page, CM_ROW_HEADER, "");
    cm_page_cell(page, cm_length_label(page, "Mean error"));
    cm_page_cell(page, "Median");
    cm_page_cell(page, "Shuffled");
    for (size_t i = 0; i < CM_COUNT(decoders); i++) {
        const cm_group group = cm_subgroup(own, decoders[i].group);
        if (!cm_group_entry(group, "mean_error"))
            continue;
        cm_page_row(page, CM_ROW_PLAIN, decoders[i].name);
        cm_page_cell(page, CM_BRIEF(group, "mean_error"));
        cm_page_cell(page, CM_BRIEF(group, "median_error"));
        cm_page_cell(page, CM_BRIEF(group, "shuffle_error"));
    }
    cm_page_table_end(page);
}

// A stretch from the middle of the walk, along the arena's longer side.
static void draw_over_time(cm_group group)
{
    cm_page *page = group.page;
    const cm_entry *truth = cm_group_entry(group, "true_positions");
    const size_t frames = cm_entry_side(truth, 0),
                 first = (frames - CM_MIN(frames, FOLLOWED_FRAMES)) / 4;
    const size_t axis = longer_axis(CM_VALUES(group, "extent"));
    cm_plot plot = {.title = "The Poisson filter over time",
                    .x = {.label = cm_page_format(page, "Bins of time, from bin %zu", first)},
                    .y = {.label = cm_length_label(page, axis ? "y" : "x")},
                    .width = CM_PAGE_WIDTH,
                    .height = 240};
    const cm_values decoded = cm_values_column(cm_group_entry(group, "decoded_positions"), axis);
    cm_plot_add(&plot,
                (cm_mark){CM_POINTS, .y = cm_values_slice(decoded, first, FOLLOWED_FRAMES, 1),
                          .label = "Decoded", .colour = CM_RED});
    cm_plot_add(&plot, (cm_mark){CM_LINE,
                                 .y = cm_values_slice(cm_values_column(truth, axis), first,
                                                      FOLLOWED_FRAMES, 1),
                                 .label = "True", .colour = CM_BLACK, .size = 1.2});
    cm_page_plot(page, &plot);
}

static void draw_spike_decoders(cm_page *page, const cm_subject *subject)
{
    const cm_group filter = cm_subject_group(page, subject, "poisson_filter", "decoded_positions");
    draw_decoder_table((cm_group){page, subject->prefix});
    draw_over_time(filter);
    draw_error_map(page, filter);
    draw_error_distribution(page, filter, subject->colour);
    draw_lags(cm_subject_group(page, subject, "ddc", "lag_errors"));
}

void cm_draw_decoding(cm_page *page)
{
    static const cm_topic topic = {
        "Position",
        "Where the latents say that the agent is, on frames that no decoder was fitted to. A "
        "neural decoder shows that the position is in there; a linear read-out that it is laid "
        "out as a map.",
        {{"neural", "decoded_positions"}, {"linear", "decoded_positions"}},
        draw_subject};
    static const cm_topic of_spikes = {"Position",
                                       "Where the spikes say that the animal is, in stretches of "
                                       "time that no decoder was fitted to.",
                                       {{"poisson_filter", "decoded_positions"}},
                                       draw_spike_decoders};
    cm_page_topic(page, cm_page_has_spikes(page) ? &of_spikes : &topic);
}
