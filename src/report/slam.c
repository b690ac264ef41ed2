// Poses from frames: dead reckoning, the revisits that were found along it, and the closed track.
#include "report/sections.h"
#include "report/subjects.h"

enum {
    MOST_DRAWN = 400 // revisits; more would hide the track
};

// One coordinate of a track, with a break before each episode.
static cm_values broken_column(cm_group slam, const char *name, size_t axis)
{
    const cm_values values = cm_values_column(cm_group_entry(slam, name), axis);
    const cm_values starts = CM_VALUES(slam, "episode_starts");
    double *line = CM_NEW(slam.page->arena, double, values.count + starts.count);
    size_t count = 0;
    for (size_t i = 0, episode = 1; line && i < values.count; i++) {
        if (cm_values_at(starts, episode) == (double)i)
            line[count++] = NAN, episode++;
        line[count++] = cm_values_at(values, i);
    }
    return cm_values_from(line, count);
}

static cm_mark track_mark(cm_group slam, const char *name, const char *label, cm_colour colour)
{
    return (cm_mark){CM_LINE,
                     broken_column(slam, name, 0),
                     broken_column(slam, name, 1),
                     .label = label,
                     .colour = colour,
                     .size = 0.6};
}

// One coordinate of one end of the revisits, where dead reckoning has it.
static cm_values revisit_ends(cm_group slam, size_t end, size_t axis)
{
    const cm_values frames = cm_values_column(cm_group_entry(slam, "revisits"), end);
    const cm_values track = cm_values_column(cm_group_entry(slam, "dead_reckoning"), axis);
    const size_t count = CM_MIN(frames.count, MOST_DRAWN);
    double *ends = CM_NEW(slam.page->arena, double, count);
    for (size_t i = 0; ends && i < count; i++)
        ends[i] = cm_values_at(track, (size_t)cm_values_at(frames, i * frames.count / count));
    return cm_values_from(ends, ends ? count : 0);
}

// Of the closed track and the true one together.
static cm_values shared_extent(cm_group slam)
{
    double *extent = CM_NEW(slam.page->arena, double, 4);
    for (size_t axis = 0; extent && axis < 2; axis++) {
        cm_span span = CM_EMPTY_SPAN;
        cm_span_cover(&span, cm_values_column(cm_group_entry(slam, "poses"), axis));
        cm_span_cover(&span, cm_values_column(cm_group_entry(slam, "true_poses"), axis));
        const double margin = (span.high - span.low) / 30;
        extent[2 * axis] = span.low - margin, extent[2 * axis + 1] = span.high + margin;
    }
    return cm_values_from(extent, extent && cm_group_entry(slam, "true_poses") ? 4 : 0);
}

static cm_plot ground_plot(cm_group slam, const char *title, cm_values extent)
{
    cm_plot plot = cm_map_plot(slam.page, title, extent);
    if (CM_NUMBER(slam, "has_unit") == 0 && !cm_group_entry(slam, "true_poses"))
        plot.x.label = "x (no unit)", plot.y.label = "y (no unit)";
    return plot;
}

static const char *error_caption(cm_group slam, const char *entry)
{
    return cm_group_entry(slam, entry)
               ? cm_page_format(slam.page, "Mean error %s %s, after the best shift%s.",
                                CM_BRIEF(slam, entry), cm_page_unit(slam.page),
                                CM_NUMBER(slam, "has_unit") > 0
                                    ? " and rotation"
                                    : " and rotation, at the scale that best fits the closed track")
               : NULL;
}

static void draw_tracks(cm_group slam)
{
    cm_page_paragraph(slam.page, "%s The camera's field of view was found to be %.0f degrees.",
                      cm_entry_text(cm_group_entry(slam, "summary")),
                      CM_NUMBER(slam, "field_of_view"));
    cm_plot plot = ground_plot(slam, "Dead reckoning and revisits", (cm_values){0});
    cm_plot_add(&plot, (cm_mark){CM_SEGMENTS, revisit_ends(slam, 0, 0), revisit_ends(slam, 0, 1),
                                 revisit_ends(slam, 1, 0), revisit_ends(slam, 1, 1),
                                 .label = "The same place", .colour = CM_ORANGE, .size = 0.4});
    cm_plot_add(&plot, track_mark(slam, "dead_reckoning", "Dead reckoning", CM_GREY));
    plot.caption = error_caption(slam, "dead_reckoning_error");
    cm_page_plot(slam.page, &plot);

    plot = ground_plot(slam, "With loops closed", shared_extent(slam));
    cm_plot_add(&plot, track_mark(slam, "poses", NULL, CM_BLUE));
    plot.caption = error_caption(slam, "error");
    cm_page_plot(slam.page, &plot);

    if (!cm_group_entry(slam, "true_poses"))
        return;
    plot = ground_plot(slam, "The true track", shared_extent(slam));
    cm_plot_add(&plot, track_mark(slam, "true_poses", NULL, CM_BLACK));
    plot.caption = "Used only to score the others.";
    cm_page_plot(slam.page, &plot);
}

void cm_draw_slam(cm_page *page)
{
    cm_subjects runs = cm_page_family(page, "slam.");
    if (runs.items && cm_page_entry(page, "dead_reckoning") && CM_PAGE_TEXT(page, "summary"))
        runs.items[runs.count++] = (cm_subject){.prefix = ""};
    if (runs.count > 0)
        cm_page_section(page, "A map with no poses given");
    for (const cm_subject *run = runs.items; run < runs.items + runs.count; run++) {
        if (run->label)
            cm_page_heading(page, run->label);
        if (CM_PAGE_TEXT(page, "%ssummary", run->prefix))
            draw_tracks((cm_group){page, run->prefix});
    }
}
