// The rate maps and place fields of latents.
#include "report/sections.h"
#include "report/units.h"

static const char *label_information(cm_group own, size_t unit)
{
    const bool is_placed = cm_group_at(own, "place_units.is_place_unit", unit) == 1;
    return cm_page_format(own.page, "%zu%s: %.2f", unit, is_placed ? "★" : "",
                          cm_group_at(own, "spatial_information", unit));
}

static void draw_information(cm_group own, const cm_subject *subject)
{
    cm_page *page = own.page;
    const cm_values bits = CM_VALUES(own, "spatial_information");
    const cm_gallery gallery = {
        "Rate maps",
        "By spatial information, each with its number and bits a spike. A star marks a place unit.",
        "rate_maps",
        NULL,
        subject->label ? 2 : 4,
        label_information};
    const size_t units = cm_entry_side(cm_group_entry(own, "rate_maps"), 0);
    const cm_values scores =
        bits.count ? bits : cm_values_from(CM_NEW(page->arena, double, units), units);
    cm_draw_gallery(own, &gallery, cm_rank_units(page, scores, (cm_values){0}, true));
    cm_draw_unit_histogram(
        page, "Spatial information", "Skaggs information (bits a spike)",
        cm_page_format(page, "Mean %s.", CM_BRIEF(own, "mean_spatial_information")),
        (cm_mark){CM_HISTOGRAM, bits, .label = "Units", .colour = subject->colour},
        (cm_mark){CM_HISTOGRAM, CM_VALUES(own, "shuffled_information"), .label = "Shuffled",
                  .colour = CM_GREY});
}

// An area at the ceiling says only that the field is broad, so it is counted and not drawn.
static void draw_areas(cm_group fields, cm_colour colour)
{
    cm_page *page = fields.page;
    const cm_values all = CM_VALUES(fields, "areas"), saturated = CM_VALUES(fields, "is_saturated");
    double *areas = CM_NEW(page->arena, double, all.count);
    for (size_t i = 0; areas && i < all.count; i++)
        areas[i] = cm_values_at(saturated, i) == 1 ? NAN : cm_values_at(all, i);
    const char *by_density =
        CM_NUMBER(fields, "saturated_units") > 0
            ? cm_page_format(page,
                             "The area by density cannot pass %s; the %s fields that reach that "
                             "ceiling are left out.",
                             CM_BRIEF(fields, "area_ceiling"), CM_BRIEF(fields, "saturated_units"))
            : cm_page_format(page, "By density it is %s.", CM_BRIEF(fields, "mean_area"));
    cm_draw_unit_histogram(
        page, "Gaussian fields", cm_page_format(page, "Area (square %s)", cm_page_unit(page)),
        cm_page_format(page,
                       "Fitted above each unit's 90th percentile. The mean at one sigma is %s. %s",
                       CM_BRIEF(fields, "mean_sigma_area"), by_density),
        (cm_mark){CM_HISTOGRAM, cm_values_from(areas, all.count), .label = "By density",
                  .colour = colour},
        (cm_mark){CM_HISTOGRAM, CM_VALUES(fields, "sigma_areas"), .label = "One sigma",
                  .colour = CM_GREY});
}

static void draw_place_units(cm_group places, cm_colour colour)
{
    if (!places.prefix)
        return;
    const double half = 0.5;
    cm_plot plot = cm_small_plot(
        "Place units", "Held-out R² of position", "Opposite headings' correlation",
        cm_page_format(places.page,
                       "Those above and right of the lines: %s, and %s more that score as grid or "
                       "border cells.",
                       CM_BRIEF(places, "count"), CM_BRIEF(places, "grid_or_border_units")));
    plot.x.span = (cm_span){-0.25, 1.03};
    plot.y.span = (cm_span){-1.05, 1.05};
    const cm_values threshold = cm_values_from(&half, 1);
    cm_plot_add(&plot, (cm_mark){CM_VERTICAL, .x = threshold, .colour = CM_GREY, .dashed = true});
    cm_plot_add(&plot, (cm_mark){CM_HORIZONTAL, .y = threshold, .colour = CM_GREY, .dashed = true});
    cm_plot_add(&plot,
                (cm_mark){CM_POINTS, CM_VALUES(places, "position_r2"),
                          CM_VALUES(places, "heading_correlation"), .colour = colour, .size = 4});
    cm_page_plot(places.page, &plot);
}

static void draw_fields(cm_page *page, const cm_subject *subject)
{
    const cm_group own = {page, subject->prefix},
                   fields = cm_subject_group(page, subject, "fields", "areas");
    draw_information(own, subject);
    draw_place_units(cm_subject_group(page, subject, "place_units", "position_r2"),
                     subject->colour);
    draw_areas(fields, subject->colour);
    cm_draw_heading_tuning(cm_subject_group(page, subject, "heading", "vector_length"),
                           subject->colour);

    if (subject->label)
        cm_page_fold(page, "Occupancy and active units");
    cm_draw_group_map(own, "occupancy", "Occupancy", (cm_axis){"Frames", .from_zero = true});
    cm_draw_group_map(fields, "active_units_map", "Active units at each place",
                      (cm_axis){"Mean number", .from_zero = true});
    if (subject->label)
        cm_page_fold_end(page);
}

void cm_draw_fields(cm_page *page)
{
    static const cm_topic topic = {
        "Place fields",
        "A rate map is a unit's mean activity at each place. A place unit's map explains over half "
        "of its held-out variance, and is alike whichever way the agent faces.",
        {{"", "rate_maps"},
         {"fields", "areas"},
         {"place_units", "position_r2"},
         {"heading", "vector_length"}},
        draw_fields};
    if (!cm_page_has_spikes(page))
        cm_page_topic(page, &topic);
}
