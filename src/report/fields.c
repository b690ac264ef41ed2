// Rate maps, place fields, and how they hold when the world changes.
#include <stdlib.h>

#include "report/sections.h"
#include "report/subjects.h"

enum {
    GALLERY_ROWS = 2,
    TILE_GAP = 8,
    QUARTER = 280, // of the page, in pixels
};

typedef struct {
    size_t unit;
    double score;
} ranked_unit;

static int by_falling_score(const void *first, const void *second)
{
    const ranked_unit *a = first, *b = second;
    if (a->score != b->score)
        return a->score < b->score ? 1 : -1;
    return a->unit < b->unit ? -1 : 1;
}

static ranked_unit *rank_units(cm_page *page, cm_values scores, size_t units)
{
    ranked_unit *ranking = CM_NEW(page->arena, ranked_unit, units);
    if (!ranking)
        return NULL;
    for (size_t i = 0; i < units; i++)
        ranking[i] = (ranked_unit){i, fmax(cm_values_at(scores, i), -INFINITY)}; // NaN goes last
    qsort(ranking, units, sizeof *ranking, by_falling_score);
    return ranking;
}

static void draw_gallery(cm_page *page, const cm_subject *subject)
{
    const cm_group own = {page, subject->prefix};
    const cm_entry *maps = cm_group_entry(own, "rate_maps");
    const cm_values bits = CM_VALUES(own, "spatial_information");
    const cm_values placed = CM_VALUES(own, "place_units.is_place_unit");
    const cm_values extent = CM_VALUES(own, "extent");
    const size_t units = cm_entry_side(maps, 0);
    const ranked_unit *ranking = units ? rank_units(page, bits, units) : NULL;
    if (!ranking)
        return;

    const double shape = (cm_values_at(extent, 1) - cm_values_at(extent, 0)) /
                         (cm_values_at(extent, 3) - cm_values_at(extent, 2));
    const double aspect = fmin(fmax(shape, 0.4), 6);
    const double across = aspect < 0.8 ? 16 : aspect < 2.5 ? 12 : 6;
    const double width = floor((CM_PAGE_WIDTH + TILE_GAP) / across - TILE_GAP);
    const size_t shown = CM_MIN(units, (size_t)across * (subject->label ? GALLERY_ROWS : 4));

    cm_page_gallery(page, CM_PAGE_WIDTH, "Rate maps");
    for (size_t i = 0; i < shown; i++) {
        const size_t unit = ranking[i].unit;
        const cm_values map = cm_values_row(maps, unit);
        cm_span span = CM_EMPTY_SPAN;
        cm_span_cover(&span, map);
        const cm_image image = cm_heat_image(page, map, cm_entry_side(maps, 1), span);
        cm_page_tile(page, &image, 1, width, width / aspect,
                     cm_page_format(page, "%zu%s: %.2f", unit,
                                    cm_values_at(placed, unit) == 1 ? "★" : "",
                                    cm_values_at(bits, unit)));
    }
    cm_page_gallery_end(
        page, "A unit's lowest", "its highest; grey was not visited",
        cm_page_format(page,
                       "The %zu of %zu units with the most spatial information, each with its "
                       "number and bits a spike. A star marks a place unit.",
                       shown, units));
}

static void draw_unit_histogram(cm_page *page, const char *title, const char *label,
                                const char *caption, cm_mark units, cm_mark reference)
{
    if (!units.x.count)
        return;
    cm_plot plot = {.title = title,
                    .caption = caption,
                    .x = {.label = label},
                    .y = {.label = "Share of units"},
                    .width = QUARTER,
                    .height = 240};
    cm_plot_add(&plot, reference);
    cm_plot_add(&plot, units);
    cm_page_plot(page, &plot);
}

static void draw_information(cm_page *page, const cm_subject *subject)
{
    const cm_group own = {page, subject->prefix};
    draw_unit_histogram(page, "Spatial information", "Skaggs information (bits a spike)",
                        cm_page_format(page, "Mean %s.", CM_BRIEF(own, "mean_spatial_information")),
                        (cm_mark){CM_HISTOGRAM, CM_VALUES(own, "spatial_information"),
                                  .label = "Units", .colour = subject->colour},
                        (cm_mark){CM_HISTOGRAM, CM_VALUES(own, "shuffled_information"),
                                  .label = "Shuffled", .colour = CM_GREY});
}

static void draw_areas(cm_page *page, cm_group group, cm_colour colour)
{
    draw_unit_histogram(
        page, "Field areas", cm_page_format(page, "Area (square %s)", cm_page_unit(page)),
        cm_page_format(page,
                       "Of a Gaussian fitted above each unit's 90th percentile. Means %s and %s.",
                       CM_BRIEF(group, "mean_sigma_area"), CM_BRIEF(group, "mean_area")),
        (cm_mark){CM_HISTOGRAM, CM_VALUES(group, "areas"), .label = "Above the density",
                  .colour = colour},
        (cm_mark){CM_HISTOGRAM, CM_VALUES(group, "sigma_areas"), .label = "One sigma",
                  .colour = CM_GREY});
}

static void draw_place_units(cm_page *page, cm_group group, cm_colour colour)
{
    const double half = 0.5;
    cm_plot plot = {.title = "Place units",
                    .caption = cm_page_format(page, "Those above and right of the lines: %s.",
                                              CM_BRIEF(group, "count")),
                    .x = {.label = "Held-out R² of position", {-0.25, 1.03}},
                    .y = {.label = "Opposite headings' correlation", {-1.05, 1.05}},
                    .width = QUARTER,
                    .height = 240};
    const cm_values threshold = cm_values_from(&half, 1);
    cm_plot_add(&plot, (cm_mark){CM_VERTICAL, .x = threshold, .colour = CM_GREY, .dashed = true});
    cm_plot_add(&plot, (cm_mark){CM_HORIZONTAL, .y = threshold, .colour = CM_GREY, .dashed = true});
    cm_plot_add(&plot,
                (cm_mark){CM_POINTS, CM_VALUES(group, "position_r2"),
                          CM_VALUES(group, "heading_correlation"), .colour = colour, .size = 4});
    cm_page_plot(page, &plot);
}

static void draw_heading_tuning(cm_page *page, cm_group group, cm_colour colour)
{
    cm_plot plot = {.title = "Heading tuning",
                    .caption = "Length 0 means no tuning.",
                    .x = {.label = "Preferred heading (radians)", {-3.3, 3.3}},
                    .y = {.label = "Mean vector length", .from_zero = true},
                    .width = QUARTER,
                    .height = 240};
    cm_plot_add(&plot, (cm_mark){CM_POINTS, CM_VALUES(group, "preferred_heading"),
                                 CM_VALUES(group, "vector_length"), .colour = colour, .size = 4});
    cm_page_plot(page, &plot);
}

static void draw_map(cm_page *page, cm_group group, const char *name, const char *title,
                     const char *label)
{
    const cm_entry *map = cm_group_entry(group, name);
    if (!map)
        return;
    const cm_values extent = CM_VALUES(group, "extent");
    cm_plot plot = cm_map_plot(page, title, extent);
    plot.shade = (cm_axis){label, .from_zero = true};
    cm_plot_add(&plot, cm_heat_mark(map, extent));
    cm_page_plot(page, &plot);
}

static void draw_fields(cm_page *page, const cm_subject *subject)
{
    const cm_group fields = cm_subject_group(page, subject, "fields", "areas");
    const cm_group places = cm_subject_group(page, subject, "place_units", "position_r2");
    const cm_group heading = cm_subject_group(page, subject, "heading", "vector_length");
    draw_gallery(page, subject);
    draw_information(page, subject);
    if (places.prefix)
        draw_place_units(page, places, subject->colour);
    if (fields.prefix)
        draw_areas(page, fields, subject->colour);
    if (heading.prefix)
        draw_heading_tuning(page, heading, subject->colour);

    if (subject->label)
        cm_page_fold(page, "Occupancy and active units");
    draw_map(page, (cm_group){page, subject->prefix}, "occupancy", "Occupancy", "Frames");
    if (fields.prefix)
        draw_map(page, fields, "active_units_map", "Active units at each place", "Mean number");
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
    cm_page_topic(page, &topic);
}

static void draw_stability(cm_page *page, const cm_subject *subject)
{
    const cm_group group = cm_subject_group(page, subject, "stability", "jaccard");
    draw_unit_histogram(page, NULL, "Jaccard index of the field",
                        cm_page_format(page, "Mean %s.", CM_BRIEF(group, "mean_jaccard")),
                        (cm_mark){CM_HISTOGRAM, CM_VALUES(group, "jaccard"), .label = "Units",
                                  .colour = subject->colour},
                        (cm_mark){CM_VERTICAL, CM_VALUES(group, "chance_jaccard"),
                                  .label = "Chance", .colour = CM_BLACK, .dashed = true});
}

void cm_draw_stability(cm_page *page)
{
    static const cm_topic topic = {
        "Stability",
        "How far each unit's field stays put when the world changes. In an experiment, the trees "
        "are scattered afresh and the held-out walk is taken again.",
        {{"stability", "jaccard"}},
        draw_stability};
    cm_page_topic(page, &topic);
}
