// A localiser's tracks: where it thought it was, how far out it was, and what else it considered.
#include "localize/modes.h"
#include "report/sections.h"
#include "report/subjects.h"

#define RIVAL_PROBABILITY 0.05

enum {
    MOST_MOMENTS = 3,
    MOMENTS_APART = 20, // frames
    HYPOTHESIS_SIZE = 4
};

static void draw_scores(cm_page *page, const cm_subjects *tracks)
{
    static const struct {
        const char *title, *entry;
        double scale;
    } columns[] = {
        {"Tracking (%)", "fix.tracking", 100},
        {"Ambiguous (%)", "fix.ambiguous", 100},
        {"Lost (%)", "fix.lost", 100},
        {"Median error", "score.moving.median_error", 1},
        {"Revised", "score.moving.revised_median_error", 1},
        {"Near the truth (%)", "score.moving.share_within", 100},
        {"In the 95 % region (%)", "score.moving.coverage", 100},
    };
    cm_page_table(page);
    cm_page_row(page, CM_ROW_HEADER, "");
    cm_page_cell(page, "Odometry");
    for (size_t i = 0; i < CM_COUNT(columns); i++)
        cm_page_cell(page, columns[i].title);
    for (const cm_subject *track = tracks->items; track < tracks->items + tracks->count; track++) {
        cm_page_row(page, CM_ROW_PLAIN, track->label ? track->label : "This recording");
        cm_page_cell(page,
                     CM_PAGE_NUMBER(page, "%sused_odometry", track->prefix) > 0 ? "yes" : "no");
        for (size_t i = 0; i < CM_COUNT(columns); i++)
            cm_page_number_cell(page, columns[i].scale * CM_PAGE_NUMBER(page, "%s%s", track->prefix,
                                                                        columns[i].entry));
    }
    cm_page_table_end(page);
    const double within = CM_PAGE_NUMBER(page, "%sscore.within", tracks->items->prefix);
    if (!isnan(within))
        cm_page_paragraph(page, "Errors are of moving frames, and near means within %s.",
                          cm_brief(within).text);
}

static cm_plot site_plot(cm_page *page, const char *prefix, const char *title)
{
    cm_plot plot = cm_map_plot(page, title, (cm_values){0});
    cm_mark places =
        cm_positions_mark(CM_POINTS, cm_page_entry(page, "%splaces", prefix), NULL, CM_GREY);
    places.size = 1.5;
    cm_plot_add(&plot, places);
    return plot;
}

// One coordinate of the poses that had a given fix.
static cm_values where_fixed(cm_page *page, const char *prefix, size_t axis, cogmap_fix fix)
{
    const cm_values fixes = CM_PAGE_VALUES(page, "%sfixes", prefix);
    const cm_values all = cm_values_column(cm_page_entry(page, "%sposes", prefix), axis);
    double *chosen = CM_NEW(page->arena, double, fixes.count);
    size_t count = 0;
    for (size_t i = 0; chosen && i < fixes.count; i++)
        if (cm_values_at(fixes, i) == fix)
            chosen[count++] = cm_values_at(all, i);
    return cm_values_from(chosen, count);
}

static void draw_track(cm_page *page, const char *prefix)
{
    static const cm_colour colours[] = {[COGMAP_FIX_LOST] = CM_RED,
                                        [COGMAP_FIX_AMBIGUOUS] = CM_ORANGE,
                                        [COGMAP_FIX_TRACKING] = CM_BLUE};
    cm_plot plot = site_plot(page, prefix, "The track");
    const cm_entry *truth = cm_page_entry(page, "%strue_poses", prefix);
    if (truth) {
        cm_mark line = cm_positions_mark(CM_LINE, truth, "true", CM_BLACK);
        line.size = 0.6;
        cm_plot_add(&plot, line);
    }
    for (cogmap_fix fix = COGMAP_FIX_TRACKING; fix >= COGMAP_FIX_LOST; fix--)
        cm_plot_add(&plot,
                    (cm_mark){CM_POINTS, where_fixed(page, prefix, 0, fix),
                              where_fixed(page, prefix, 1, fix), .label = cogmap_fix_name(fix),
                              .colour = colours[fix], .size = 2.5});
    plot.caption = "Live poses, over the map's places in grey.";
    cm_page_plot(page, &plot);
}

// The longer half axis of each frame's 95 % ellipse.
static cm_values stated_radii(cm_page *page, const cm_entry *covariances)
{
    const size_t frames = cm_entry_side(covariances, 0);
    double *radii = CM_NEW(page->arena, double, frames);
    for (size_t i = 0; radii && i < frames; i++) {
        const cm_values c = cm_values_row(covariances, i);
        const double xx = cm_values_at(c, 0), xy = cm_values_at(c, 1), yy = cm_values_at(c, 4);
        radii[i] = sqrt(CM_REGION_95 * ((xx + yy) / 2 + hypot((xx - yy) / 2, xy)));
    }
    return cm_values_from(radii, radii ? frames : 0);
}

static void draw_errors(cm_page *page, const char *prefix)
{
    const cm_values errors = CM_PAGE_VALUES(page, "%serrors", prefix);
    cm_plot plot = {.title = errors.count ? "Error over time" : "Uncertainty over time",
                    .x = {.label = "Frame"},
                    .y = {cm_length_label(page, "Distance"), .logarithmic = true},
                    .width = 0.62 * CM_PAGE_WIDTH};
    cm_plot_add(&plot,
                (cm_mark){CM_LINE,
                          .y = stated_radii(page, cm_page_entry(page, "%scovariances", prefix)),
                          .label = "Stated 95 % radius", .colour = CM_GREY, .size = 1});
    if (errors.count) {
        cm_plot_add(&plot, (cm_mark){CM_LINE, .y = errors, .label = "Live error", .colour = CM_BLUE,
                                     .size = 1});
        cm_plot_add(&plot, (cm_mark){CM_LINE, .y = CM_PAGE_VALUES(page, "%srevised_errors", prefix),
                                     .label = "Revised error", .colour = CM_GREEN, .size = 1});
    }
    cm_page_plot(page, &plot);
}

static cm_values field_of(cm_values frame, size_t field, size_t count)
{
    return cm_values_slice(frame, field, count, HYPOTHESIS_SIZE);
}

static void draw_moment(cm_page *page, const char *prefix, cm_values hypotheses, size_t frame)
{
    cm_plot plot = site_plot(page, prefix, cm_page_format(page, "The belief at frame %zu", frame));
    size_t count = 0;
    while (cm_values_at(hypotheses, count * HYPOTHESIS_SIZE + 3) >= RIVAL_PROBABILITY / 5)
        count++;
    plot.shade = (cm_axis){"Probability", {0, 1}, .from_zero = true};
    cm_plot_add(&plot,
                (cm_mark){CM_POINTS, field_of(hypotheses, 0, count), field_of(hypotheses, 1, count),
                          .shades = field_of(hypotheses, 3, count), .size = 12});
    const cm_values truth = cm_values_row(cm_page_entry(page, "%strue_poses", prefix), frame);
    if (truth.count)
        cm_plot_add(&plot, (cm_mark){CM_POINTS, cm_values_slice(truth, 0, 1, 1),
                                     cm_values_slice(truth, 1, 1, 1), .label = "true",
                                     .colour = CM_RED, .size = 5});
    cm_page_plot(page, &plot);
}

// The frames, some way apart, at which the second hypothesis was strongest.
static void draw_ambiguous_moments(cm_page *page, const char *prefix)
{
    const cm_entry *hypotheses = cm_page_entry(page, "%shypotheses", prefix);
    size_t chosen[MOST_MOMENTS];
    for (size_t moment = 0; moment < MOST_MOMENTS; moment++) {
        double strongest = RIVAL_PROBABILITY;
        chosen[moment] = SIZE_MAX;
        for (size_t i = 0; i < cm_entry_side(hypotheses, 0); i++) {
            const double rival = cm_values_at(cm_values_row(hypotheses, i), HYPOTHESIS_SIZE + 3);
            bool is_new = rival > strongest;
            for (size_t earlier = 0; earlier < moment; earlier++)
                is_new &= CM_MAX(i, chosen[earlier]) - CM_MIN(i, chosen[earlier]) > MOMENTS_APART;
            if (is_new) {
                strongest = rival;
                chosen[moment] = i;
            }
        }
        if (chosen[moment] == SIZE_MAX)
            return;
        draw_moment(page, prefix, cm_values_row(hypotheses, chosen[moment]), chosen[moment]);
    }
}

void cm_draw_localization(cm_page *page)
{
    cm_subjects tracks = cm_page_family(page, "tracks.");
    if (tracks.items && cm_page_entry(page, "fixes") && cm_page_entry(page, "hypotheses"))
        tracks.items[tracks.count++] = (cm_subject){.prefix = ""};
    if (!tracks.count)
        return;
    cm_page_section(page, "Localisation");
    cm_page_paragraph(page, "The localiser starts with no idea where it is. True poses, if there "
                            "are any, are used only to score it.");
    draw_scores(page, &tracks);
    for (const cm_subject *track = tracks.items; track < tracks.items + tracks.count; track++) {
        if (track->label)
            cm_page_heading(page, track->label);
        draw_track(page, track->prefix);
        draw_errors(page, track->prefix);
        draw_ambiguous_moments(page, track->prefix);
    }
}
