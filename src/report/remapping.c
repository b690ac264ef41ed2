// How the units' maps hold when the world changes.
#include "report/sections.h"
#include "report/units.h"

static void draw_rotation(cm_group group, cm_colour colour)
{
    cm_page *page = group.page;
    const cm_values curve = CM_VALUES(group, "rotation_correlations");
    if (curve.count == 0)
        return;
    cm_span shuffled = CM_EMPTY_SPAN;
    cm_span_cover(&shuffled, CM_VALUES(group, "shuffled_rotation_correlations"));
    cm_plot plot =
        cm_small_plot("Rotation", "Turn, counter-clockwise (degrees)", "Mean correlation of maps",
                      cm_page_format(page, "Best at %.0f°, where r = %s and p = %s.",
                                     fmod(round(CM_NUMBER(group, "best_rotation")) + 360, 360),
                                     CM_BRIEF(group, "rotated_correlation"),
                                     CM_BRIEF(group, "rotation_p_value")));
    plot.x.span = (cm_span){0, 360};
    cm_plot_add(&plot, (cm_mark){CM_HORIZONTAL,
                                 .y = cm_values_from(&shuffled.high, isfinite(shuffled.high)),
                                 .label = "Best shuffle", .colour = CM_GREY, .dashed = true});
    cm_plot_add(&plot,
                (cm_mark){CM_LINE, CM_VALUES(group, "rotation_angles"), curve, .colour = colour});
    cm_page_plot(page, &plot);
}

static void draw_population_vectors(cm_group group, const char *title, cm_colour colour)
{
    const cm_values map = CM_VALUES(group, "population_vector_map");
    if (map.count == 0)
        return;
    cm_plot plot = cm_small_plot(
        title, "Correlation", "Share of bins",
        cm_page_format(group.page, "Mean %s, and p = %s against units paired at random.",
                       CM_BRIEF(group, "population_vector_correlation"),
                       CM_BRIEF(group, "population_vector_p_value")));
    plot.x.span = (cm_span){-1, 1};
    cm_plot_add(&plot,
                (cm_mark){CM_HISTOGRAM, CM_VALUES(group, "shuffled_population_vector_correlations"),
                          .label = "Shuffles' means", .colour = CM_GREY});
    cm_plot_add(&plot, (cm_mark){CM_HISTOGRAM, map, .label = "Bins", .colour = colour});
    cm_page_plot(group.page, &plot);
}

static void draw_stability(cm_page *page, const cm_subject *subject)
{
    const cm_group group = cm_subject_group(page, subject, "stability", "jaccard");
    cm_draw_unit_histogram(page, "Overlap of fields", "Jaccard index",
                           cm_page_format(page, "Mean %s.", CM_BRIEF(group, "mean_jaccard")),
                           (cm_mark){CM_HISTOGRAM, CM_VALUES(group, "jaccard"), .label = "Units",
                                     .colour = subject->colour},
                           (cm_mark){CM_VERTICAL, CM_VALUES(group, "chance_jaccard"),
                                     .label = "Chance", .colour = CM_BLACK, .dashed = true});
    draw_rotation(group, subject->colour);
    draw_population_vectors(group, "Population vectors", subject->colour);
    draw_population_vectors(cm_subgroup(group, "scaled"), "With each unit as z-scores",
                            subject->colour);
    if (!subject->label)
        cm_draw_group_map(cm_subgroup(group, "scaled"), "population_vector_map", "Where those hold",
                          (cm_axis){"Correlation", .span = {-1, 1}});
}

void cm_draw_stability(cm_page *page)
{
    static const cm_topic topic = {
        "Stability",
        "How far the units' fields stay put, or turn together, when the world changes. In an "
        "experiment, the trees are scattered afresh and the held-out walk is taken again.",
        {{"stability", "jaccard"}},
        draw_stability};
    cm_page_topic(page, &topic);
}
