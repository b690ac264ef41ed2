// What a report on spikes leads with: the session, its place cells, and a row for each unit.
#include "report/sections.h"
#include "report/units.h"

enum {
    GALLERY_ROWS = 6,
    OPEN_ROWS = 40, // a longer table is folded
    MOST_ROWS = 1000
};

typedef struct {
    const char *title, *entry;
} column;

static const char *rate_unit(cm_group own)
{
    const char *unit = cm_entry_text(cm_group_entry(own, "rate_unit"));
    return unit ? unit : "";
}

static void draw_header(cm_group own, const char *name, const column *columns, size_t count)
{
    cm_page_table(own.page);
    cm_page_row(own.page, CM_ROW_HEADER, name);
    for (size_t i = 0; i < count; i++)
        if (cm_group_entry(own, columns[i].entry))
            cm_page_cell(own.page, columns[i].title);
}

static void draw_cells(cm_group own, const column *columns, size_t count, size_t unit)
{
    for (size_t i = 0; i < count; i++)
        if (cm_group_entry(own, columns[i].entry))
            cm_page_number_cell(own.page, cm_group_at(own, columns[i].entry, unit));
}

static void draw_headlines(cm_group own)
{
    cm_page *page = own.page;
    const bool is_open = CM_NUMBER(own, "is_open_field") == 1;
    const column columns[] = {
        {"Units", "units"},
        {"With enough spikes", "active_units"},
        {"Place cells", "place_cells"},
        {"Grid cells", is_open ? "grid_cells" : "-"},
        {"Border cells", is_open ? "border_cells" : "-"},
        {"Time (s)", "seconds"},
        {cm_length_label(page, "Decoding error, Poisson filter"), "poisson_filter.mean_error"},
        {cm_length_label(page, "By chance"), "poisson_filter.chance_error"}};
    draw_header(own, "", columns, CM_COUNT(columns));
    cm_page_row(page, CM_ROW_STRONG, "This recording");
    draw_cells(own, columns, CM_COUNT(columns), 0);
    cm_page_table_end(page);
}

static const char *label_rates(cm_group own, size_t unit)
{
    const double bits = cm_group_at(own, "spatial_information", unit);
    return cm_page_format(own.page, "%s: %.1f %s%s", cm_unit_name(own, unit),
                          cm_group_at(own, "peak_rates", unit), rate_unit(own),
                          isnan(bits) ? "" : cm_page_format(own.page, ", %.2f bits", bits));
}

// On a linear track: a row for each place cell, in the order of their peaks.
static void draw_sequence(cm_group own, cm_ranking cells)
{
    cm_page *page = own.page;
    const cm_entry *maps = cm_group_entry(own, "smoothed_maps");
    const size_t bins = cm_entry_side(maps, 1);
    double *peaks = CM_NEW(page->arena, double, cells.count);
    double *shades = CM_NEW(page->arena, double, bins *cells.count);
    if (cm_entry_side(maps, 2) != 1 || cells.count < 2 || !peaks || !shades)
        return;
    for (size_t i = 0; i < cells.count; i++)
        for (size_t bin = 0; bin < bins; bin++)
            if (cm_values_at(cm_values_row(maps, cells.units[i]), bin) ==
                cm_group_at(own, "peak_rates", cells.units[i]))
                peaks[i] = (double)bin;
    const cm_ranking order =
        cm_rank_units(page, cm_values_from(peaks, cells.count), (cm_values){0}, true);
    for (size_t row = 0; row < order.count; row++) {
        const size_t unit = cells.units[order.units[row]];
        for (size_t bin = 0; bin < bins; bin++)
            shades[bin * cells.count + row] =
                cm_values_at(cm_values_row(maps, unit), bin) / cm_group_at(own, "peak_rates", unit);
    }
    cm_plot plot = {"Place cells along the track",
                    "In the order of their peaks.",
                    {.label = cm_length_label(page, "Position")},
                    {.label = "Cells"},
                    {"Share of the peak", .span = {0, 1}},
                    .width = 560,
                    .height = 340};
    cm_plot_add(&plot,
                (cm_mark){CM_HEAT_MAP, .shades = cm_values_from(shades, bins * cells.count),
                          .x_bins = bins,
                          .extent = {cm_group_at(own, "extent", 0), cm_group_at(own, "extent", 1),
                                     0, (double)cells.count}});
    cm_page_plot(page, &plot);
}

static void draw_galleries(cm_group own)
{
    cm_page *page = own.page;
    const cm_values bits = CM_VALUES(
        own, cm_group_entry(own, "spatial_information") ? "spatial_information" : "peak_rates");
    const cm_ranking cells = cm_rank_units(page, bits, CM_VALUES(own, "is_place_cell"), true);
    cm_ranking others = cm_rank_units(page, bits, CM_VALUES(own, "is_place_cell"), false);
    const size_t count = others.count;
    others.count = 0;
    for (size_t i = 0; i < count; i++)
        if (cm_group_at(own, "is_active", others.units[i]) == 1)
            others.units[others.count++] = others.units[i];
    cm_gallery gallery = {
        "Place cells",   "Smoothed rate maps, each with its unit, peak rate and bits a spike.",
        "smoothed_maps", NULL,
        GALLERY_ROWS,    label_rates};
    draw_sequence(own, cells);
    cm_draw_gallery(own, &gallery, cells);
    gallery.title = "Other units with enough spikes";
    cm_draw_gallery(own, &gallery, others);
}

static void draw_occupancy(cm_group own)
{
    const cm_entry *seconds = cm_group_entry(own, "occupancy_seconds");
    const cm_entry *map = seconds ? seconds : cm_group_entry(own, "occupancy");
    cm_mark heat = cm_heat_mark(map, CM_VALUES(own, "extent"));
    double *shades = CM_NEW(own.page->arena, double, heat.shades.count);
    for (size_t i = 0; shades && i < heat.shades.count; i++)
        shades[i] = cm_values_at(heat.shades, i) > 0 ? log10(cm_values_at(heat.shades, i)) : NAN;
    heat.shades = cm_values_from(shades, heat.shades.count);
    cm_plot plot = cm_map_plot(own.page, "Occupancy", CM_VALUES(own, "extent"));
    plot.shade.label = seconds ? "log₁₀ of seconds" : "log₁₀ of frames";
    cm_plot_add(&plot, heat);
    if (map)
        cm_page_plot(own.page, &plot);
}

static void draw_information(cm_group own)
{
    cm_page *page = own.page;
    cm_plot plot = cm_small_plot(
        "Spatial information", cm_page_format(page, "Mean rate (%s)", rate_unit(own)),
        "Bits a spike",
        "Few spikes score high by chance, so each unit is held against its own shuffles.");
    plot.width = 384;
    plot.x.logarithmic = plot.y.from_zero = true;
    const cm_values x = cm_of_active_units(own, "mean_rates"),
                    bits = cm_of_active_units(own, "spatial_information");
    const cm_values chance = cm_of_active_units(own, "shuffled_information");
    cm_plot_add(&plot, (cm_mark){CM_SEGMENTS, x, chance, x, bits, .colour = CM_GREY, .size = 0.8});
    cm_plot_add(&plot,
                (cm_mark){CM_POINTS, x, chance, .label = "Shuffled", .colour = CM_GREY, .size = 4});
    cm_plot_add(&plot, (cm_mark){CM_POINTS, x, bits, .label = "Units", .colour = CM_BLUE});
    if (bits.count > 0)
        cm_page_plot(page, &plot);
}

static void draw_field_sizes(cm_group own)
{
    cm_page *page = own.page;
    cm_plot sizes =
        cm_small_plot("Field sizes",
                      cm_page_format(page,
                                     cm_entry_side(cm_group_entry(own, "smoothed_maps"), 2) > 1
                                         ? "Area (square %s)"
                                         : "Length (%s)",
                                     cm_page_unit(page)),
                      "Share of place cells' fields", NULL);
    const cm_values areas = CM_VALUES(own, "field_areas");
    double *kept = CM_NEW(page->arena, double, areas.count);
    for (size_t i = 0; kept && i < areas.count; i++)
        kept[i] = cm_group_at(own, "is_place_cell",
                              (size_t)fmin(fmax(cm_group_at(own, "field_units", i), 0), 1e9)) == 1
                      ? cm_values_at(areas, i)
                      : NAN;
    sizes.x.from_zero = true;
    cm_plot_add(&sizes,
                (cm_mark){CM_HISTOGRAM, cm_values_from(kept, areas.count), .colour = CM_BLUE});
    cm_page_plot(page, &sizes);
}

static const char *type_of(cm_group own, size_t unit)
{
    return cm_group_at(own, "is_active", unit) == 0        ? "too few spikes"
           : cm_group_at(own, "is_place_cell", unit) == 1  ? "place"
           : cm_group_at(own, "is_grid_cell", unit) == 1   ? "grid"
           : cm_group_at(own, "is_border_cell", unit) == 1 ? "border"
                                                           : "–";
}

static void draw_table(cm_group own)
{
    cm_page *page = own.page;
    const bool is_open = CM_NUMBER(own, "is_open_field") == 1;
    const column columns[] = {
        {"Spikes", "spike_counts"},
        {cm_page_format(page, "Mean rate (%s)", rate_unit(own)), "mean_rates"},
        {cm_page_format(page, "Peak rate (%s)", rate_unit(own)), "peak_rates"},
        {"Bits a spike", "spatial_information"},
        {"Shuffled", "shuffled_information"},
        {"p", "information_p_value"},
        {"Sparsity", "sparsity"},
        {"Fields", "field_counts"},
        {"Grid score", is_open ? "grid_scores" : "-"},
        {"Border score", is_open ? "border_scores" : "-"},
        {"Speed score", "speed_scores"}};
    const size_t units = CM_VALUES(own, "spike_counts").count;
    if (units > OPEN_ROWS)
        cm_page_fold(page, units > MOST_ROWS ? "The first thousand units" : "Every unit");
    draw_header(own, "Unit", columns, CM_COUNT(columns));
    cm_page_cell(page, "Type");
    for (size_t unit = 0; unit < CM_MIN(units, MOST_ROWS); unit++) {
        cm_page_row(page, CM_ROW_PLAIN, cm_unit_name(own, unit));
        if (cm_group_at(own, "is_active", unit) == 1)
            draw_cells(own, columns, CM_COUNT(columns), unit);
        for (size_t i = 0; cm_group_at(own, "is_active", unit) != 1 && i < CM_COUNT(columns); i++)
            draw_cells(own, columns + i, 1, i < 2 ? unit : SIZE_MAX);
        cm_page_cell(page, type_of(own, unit));
    }
    cm_page_table_end(page);
    if (units > OPEN_ROWS)
        cm_page_fold_end(page);
}

void cm_draw_spikes(cm_page *page)
{
    if (!cm_page_has_spikes(page))
        return;
    const cm_group own = {page, ""};
    draw_headlines(own);
    cm_page_section(page, "Place cells");
    cm_page_paragraph(
        page,
        "A place cell has enough spikes, more spatial information than 95 %% of its shuffles, "
        "and fields that cover at most half of the arena. A field is a connected peak of the "
        "smoothed map.");
    draw_galleries(own);
    draw_occupancy(own);
    draw_information(own);
    draw_field_sizes(own);
    draw_table(own);
}
