// What an experiment learned from and was scored on.
#include "report/sections.h"
#include "report/subjects.h"

static void draw_tracks(cm_page *page, const char *title, const char *part, cm_colour colour)
{
    const cm_entry *track = cm_page_entry(page, "data.%s.track", part);
    if (!track)
        return;
    const cm_values extent = CM_PAGE_VALUES(page, "world.view.extent");
    cm_plot plot = cm_map_plot(page, title, extent);
    const double frames = CM_PAGE_NUMBER(page, "data.%s.frames", part);
    const double shown = (double)cm_entry_side(track, 0);
    plot.caption = shown < frames
                       ? cm_page_format(page, "The first %.0f of %.0f frames.", shown, frames)
                       : cm_page_format(page, "%.0f frames.", frames);
    plot.height = 460;
    cm_plot_world(page, &plot);
    cm_mark line = cm_positions_mark(CM_LINE, track, NULL, extent.count ? CM_WHITE : colour);
    line.size = extent.count ? 0.8 : 1.3;
    cm_plot_add(&plot, line);
    cm_page_plot(page, &plot);
}

static void draw_views(cm_page *page)
{
    const cm_entry *views = cm_page_entry(page, "data.test.views");
    const cm_image first = cm_image_of(views, 0);
    if (!first.pixels)
        return;
    const double width = 112, height = width * (double)first.height / (double)first.width;
    cm_page_gallery(page, 3 * width + 16, "What the camera sees");
    for (size_t i = 0; i < cm_entry_side(views, 0); i++) {
        const cm_image image = cm_image_of(views, i);
        cm_page_tile(page, &image, 1, width, height, NULL);
    }
    cm_page_gallery_end(
        page, NULL, NULL,
        cm_page_format(page, "Held-out frames, of %zu × %zu pixels.", first.height, first.width));
}

void cm_draw_world(cm_page *page)
{
    if (!cm_page_entry(page, "data.test.frames"))
        return;
    cm_page_section(page, cm_page_entry(page, "world.name") ? "The world" : "The recordings");
    const char *method = CM_PAGE_TEXT(page, "data.method");
    if (method)
        cm_page_paragraph(page, "%s", method);
    draw_tracks(page, "Training", "training", CM_BLUE);
    draw_tracks(page, "Held out", "test", CM_RED);
    draw_views(page);
}

static void draw_scores(cm_page *page, const cm_subjects *tests, const cm_subject *subject,
                        const char *decoder, const char *name)
{
    if (!cm_page_entry(page, "%s%s%s.mean_error", tests->items[0].prefix, subject->prefix, decoder))
        return;
    cm_page_row(page, subject->is_control ? CM_ROW_PLAIN : CM_ROW_STRONG,
                cm_page_format(page, "%s: %s", cm_subject_name(page, subject), name));
    for (size_t i = 0; i < tests->count; i++) {
        const char *group =
            cm_page_format(page, "%s%s%s.", tests->items[i].prefix, subject->prefix, decoder);
        cm_page_number_cell(page, CM_PAGE_NUMBER(page, "%smean_error", group));
        cm_page_number_cell(page, CM_PAGE_NUMBER(page, "%smedian_error", group));
        cm_page_number_cell(page, round(100 * CM_PAGE_NUMBER(page, "%sshare_within", group)));
    }
}

static void draw_chance(cm_page *page, const cm_subjects *tests, const cm_subject *subject)
{
    cm_page_row(page, CM_ROW_PLAIN, "chance: always the centre");
    for (size_t i = 0; i < tests->count; i++) {
        const char *group =
            cm_page_format(page, "%s%slinear.", tests->items[i].prefix, subject->prefix);
        cm_page_number_cell(page, CM_PAGE_NUMBER(page, "%schance_error", group));
        cm_page_number_cell(page, NAN);
        cm_page_number_cell(page,
                            round(100 * CM_PAGE_NUMBER(page, "%schance_share_within", group)));
    }
}

void cm_draw_recordings(cm_page *page)
{
    const cm_subjects tests = cm_page_family(page, "tests."), subjects = cm_page_subjects(page);
    if (tests.count == 0 || subjects.count == 0)
        return;
    const char *unit = cm_page_unit(page);
    const double within = CM_PAGE_NUMBER(page, "%slinear.within", subjects.items[0].prefix);
    cm_page_section(page, "Each held-out recording");
    cm_page_paragraph(page, "Position error by decoder. “Nearest frame” answers with the position "
                            "of the most similar training frame.");
    cm_page_table(page);
    cm_page_row(page, CM_ROW_HEADER, "");
    for (size_t i = 0; i < tests.count; i++) {
        cm_page_cell(page, cm_page_format(page, "%s: mean (%s)", tests.items[i].label, unit));
        cm_page_cell(page, cm_length_label(page, "median"));
        cm_page_cell(page, cm_page_format(page, "within %s %s (%%)", cm_brief(within).text, unit));
    }
    for (size_t i = 0; i < subjects.count; i++) {
        draw_scores(page, &tests, &subjects.items[i], "neural", "neural decoder");
        draw_scores(page, &tests, &subjects.items[i], "nearest", "nearest frame");
    }
    draw_chance(page, &tests, &subjects.items[0]);
    cm_page_table_end(page);
}
