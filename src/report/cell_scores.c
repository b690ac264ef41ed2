// Grid, border and speed scores, each against its shuffles.
#include "report/sections.h"
#include "report/units.h"

enum {
    CURVES = 4
};

static cm_ranking rank_active(cm_group own, cm_values scores)
{
    return cm_rank_units(own.page, scores, CM_VALUES(own, "is_active"), true);
}

static void draw_against_shuffles(cm_group own, const char *title, const char *name,
                                  const char *caption, cm_colour colour)
{
    cm_page *page = own.page;
    cm_draw_unit_histogram(
        page, title, "Score", caption,
        (cm_mark){CM_HISTOGRAM, cm_of_active_units(own, cm_page_format(page, "%s_scores", name)),
                  .label = "Units", .colour = colour},
        (cm_mark){CM_HISTOGRAM,
                  cm_of_active_units(own, cm_page_format(page, "shuffled_%s_scores", name)),
                  .label = "Shuffled", .colour = CM_GREY});
}

static const char *label_grid(cm_group own, size_t unit)
{
    const bool is_grid = cm_group_at(own, "is_grid_cell", unit) == 1;
    const char *lattice = cm_page_format(own.page, "; %s at %.0f°",
                                         cm_brief(cm_group_at(own, "grid_spacings", unit)).text,
                                         cm_group_at(own, "grid_orientations", unit));
    return cm_page_format(own.page, "%s%s: %.2f%s", cm_unit_name(own, unit), is_grid ? "★" : "",
                          cm_group_at(own, "grid_scores", unit),
                          is_grid && cm_group_at(own, "grid_spacings", unit) > 0 ? lattice : "");
}

static const char *label_border(cm_group own, size_t unit)
{
    return cm_page_format(own.page, "%s%s: %.2f", cm_unit_name(own, unit),
                          cm_group_at(own, "is_border_cell", unit) == 1 ? "★" : "",
                          cm_group_at(own, "border_scores", unit));
}

static void draw_open_field(cm_group own, const cm_subject *subject)
{
    cm_page *page = own.page;
    const cm_gallery grids = {
        "Highest grid scores",
        "Each smoothed map above its autocorrelogram, with the unit's number and score. A star "
        "marks a grid cell, with its spacing and orientation.",
        "smoothed_maps",
        "autocorrelograms",
        subject->label ? 1 : 2,
        label_grid};
    const cm_gallery borders = {"Highest border scores",
                                "A star marks a border cell.",
                                "smoothed_maps",
                                NULL,
                                1,
                                label_border};
    cm_draw_gallery(own, &grids, rank_active(own, CM_VALUES(own, "grid_scores")));
    cm_draw_gallery(own, &borders, rank_active(own, CM_VALUES(own, "border_scores")));
    draw_against_shuffles(own, "Grid scores", "grid",
                          cm_page_format(page, "Grid cells: %s.", CM_BRIEF(own, "grid_cells")),
                          subject->colour);
    draw_against_shuffles(own, "Border scores", "border",
                          cm_page_format(page, "Border cells: %s.", CM_BRIEF(own, "border_cells")),
                          subject->colour);
}

// Each curve is divided by its own peak, so that fast and slow units share a figure.
static void draw_speed_curves(cm_group own)
{
    cm_page *page = own.page;
    const cm_ranking ranking = rank_active(own, CM_VALUES(own, "speed_scores"));
    cm_plot plot = cm_small_plot("Highest speed scores",
                                 cm_page_format(page, "Speed (%s a second)", cm_page_unit(page)),
                                 "Rate, as a share of its peak", NULL);
    plot.width = 384;
    plot.y.from_zero = true;
    for (size_t i = 0; i < CM_MIN(ranking.count, CURVES); i++) {
        const size_t unit = ranking.units[i];
        const cm_values curve = cm_values_row(cm_group_entry(own, "speed_curves"), unit);
        cm_span span = {0, 0};
        cm_span_cover(&span, curve);
        double *shares = CM_NEW(page->arena, double, curve.count);
        for (size_t bin = 0; shares && bin < curve.count; bin++)
            shares[bin] = cm_values_at(curve, bin) / fmax(span.high, -span.low);
        cm_plot_add(&plot,
                    (cm_mark){CM_LINE, cm_bin_centres(page, CM_VALUES(own, "speed_edges")),
                              cm_values_from(shares, curve.count),
                              .label = cm_page_format(page, "%s: %.2f", cm_unit_name(own, unit),
                                                      cm_group_at(own, "speed_scores", unit)),
                              .colour = cm_nth_colour(i)});
    }
    if (ranking.count > 0)
        cm_page_plot(page, &plot);
}

static void draw_scores(cm_page *page, const cm_subject *subject)
{
    const cm_group own = {page, subject->prefix};
    if (subject->label)
        cm_page_fold(page,
                     cm_page_format(page, "%s grid cells and %s border cells",
                                    CM_BRIEF(own, "grid_cells"), CM_BRIEF(own, "border_cells")));
    if (CM_NUMBER(own, "is_open_field") == 1)
        draw_open_field(own, subject);
    else if (cm_group_entry(own, "smoothed_maps"))
        cm_page_paragraph(page, "The walk does not fill an open arena with walls, so no unit is "
                                "taken for a grid or a border cell.");
    draw_against_shuffles(own, "Speed scores", "speed", "The correlation of rate with speed.",
                          subject->colour);
    draw_speed_curves(own);
    if (subject->label)
        cm_page_fold_end(page);
}

void cm_draw_cell_scores(cm_page *page)
{
    static const cm_topic topic = {
        "Grid, border and speed scores",
        "A grid cell scores over 0.4, and a border cell over 0.5. Either must also beat 95 % of "
        "the shuffles, which shift a unit's activity in time against the path.",
        {{"", "smoothed_maps"}, {"", "speed_scores"}},
        draw_scores};
    cm_page_topic(page, &topic);
}
