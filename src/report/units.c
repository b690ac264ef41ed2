#include "report/units.h"

#include <stdlib.h>

enum {
    TILE_GAP = 8
};

bool cm_page_has_spikes(const cm_page *page)
{
    return cm_page_entry(page, "spike_counts") != NULL;
}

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

cm_ranking cm_rank_units(cm_page *page, cm_values scores, cm_values flags, bool wanted)
{
    ranked_unit *ranked = CM_NEW(page->arena, ranked_unit, scores.count);
    cm_ranking ranking = {CM_NEW(page->arena, size_t, scores.count), 0};
    if (!ranked || !ranking.units)
        return ranking;
    for (size_t i = 0; i < scores.count; i++) // NaN goes last
        if (flags.count == 0 || (cm_values_at(flags, i) == 1) == wanted)
            ranked[ranking.count++] = (ranked_unit){i, fmax(cm_values_at(scores, i), -INFINITY)};
    qsort(ranked, ranking.count, sizeof *ranked, by_falling_score);
    for (size_t i = 0; i < ranking.count; i++)
        ranking.units[i] = ranked[i].unit;
    return ranking;
}

cm_values cm_of_active_units(cm_group group, const char *name)
{
    const cm_values values = CM_VALUES(group, name), flags = CM_VALUES(group, "is_active");
    double *kept = CM_NEW(group.page->arena, double, values.count);
    for (size_t i = 0; kept && i < values.count; i++)
        kept[i] = cm_values_at(flags, i * flags.count / values.count) == 0
                      ? NAN
                      : cm_values_at(values, i);
    return cm_values_from(kept, values.count);
}

const char *cm_unit_name(cm_group group, size_t unit)
{
    const double id = cm_group_at(group, "unit_ids", unit);
    return cm_page_format(group.page, "%.0f", isnan(id) ? (double)unit : id);
}

static cm_image unit_image(cm_page *page, const cm_entry *maps, size_t unit, bool from_zero)
{
    const cm_values map = cm_values_row(maps, unit);
    cm_span span = from_zero ? (cm_span){0, 0} : CM_EMPTY_SPAN;
    cm_span_cover(&span, map);
    return cm_heat_image(page, map, cm_entry_side(maps, 1), span);
}

void cm_draw_gallery(cm_group group, const cm_gallery *gallery, cm_ranking ranking)
{
    cm_page *page = group.page;
    const cm_entry *maps = cm_group_entry(group, gallery->maps);
    const cm_entry *below = gallery->below ? cm_group_entry(group, gallery->below) : NULL;
    if (!maps || ranking.count == 0)
        return;
    const cm_values extent = CM_VALUES(group, "extent");
    const double shape = (cm_values_at(extent, 1) - cm_values_at(extent, 0)) /
                         (cm_values_at(extent, 3) - cm_values_at(extent, 2));
    const double aspect = fmin(fmax(shape, 0.4), 6);
    const bool has_spikes = cm_page_has_spikes(page);
    const double across = aspect >= 2.5 ? 6 : has_spikes ? 9 : aspect < 0.8 && !below ? 16 : 12;
    const double width = floor((CM_PAGE_WIDTH + TILE_GAP) / across - TILE_GAP);
    const size_t shown = CM_MIN(ranking.count, (size_t)across * gallery->rows);

    cm_page_gallery(page, CM_PAGE_WIDTH, gallery->title);
    for (size_t i = 0; i < shown; i++) {
        const size_t unit = ranking.units[i];
        const cm_image images[] = {unit_image(page, maps, unit, has_spikes),
                                   unit_image(page, below, unit, false)};
        cm_page_tile(page, images, CM_COUNT(images), width, width / aspect,
                     gallery->label(group, unit));
    }
    cm_page_gallery_end(
        page, has_spikes ? "0" : "A unit's lowest",
        has_spikes ? "the unit's peak; grey was not visited" : "its highest; grey was not visited",
        shown < ranking.count ? cm_page_format(page, "%s These are the first %zu of %zu.",
                                               gallery->caption, shown, ranking.count)
                              : gallery->caption);
}

cm_plot cm_small_plot(const char *title, const char *x_label, const char *y_label,
                      const char *caption)
{
    return (cm_plot){title,        caption,      {.label = x_label}, {.label = y_label},
                     .width = 280, .height = 240};
}

void cm_draw_unit_histogram(cm_page *page, const char *title, const char *label,
                            const char *caption, cm_mark units, cm_mark reference)
{
    if (!units.x.count)
        return;
    cm_plot plot = cm_small_plot(title, label, "Share of units", caption);
    cm_plot_add(&plot, reference);
    cm_plot_add(&plot, units);
    cm_page_plot(page, &plot);
}

void cm_draw_group_map(cm_group group, const char *name, const char *title, cm_axis shade)
{
    const cm_entry *map = cm_group_entry(group, name);
    if (!map)
        return;
    const cm_values extent = CM_VALUES(group, "extent");
    cm_plot plot = cm_map_plot(group.page, title, extent);
    plot.shade = shade;
    cm_plot_add(&plot, cm_heat_mark(map, extent));
    cm_page_plot(group.page, &plot);
}

void cm_draw_heading_tuning(cm_group heading, cm_colour colour)
{
    if (!heading.prefix)
        return;
    cm_plot plot = cm_small_plot("Heading tuning", "Preferred heading (radians)",
                                 "Mean vector length", "Length 0 means no tuning.");
    plot.x.span = (cm_span){-3.3, 3.3};
    plot.y.from_zero = true;
    cm_plot_add(&plot, (cm_mark){CM_POINTS, CM_VALUES(heading, "preferred_heading"),
                                 CM_VALUES(heading, "vector_length"), .colour = colour, .size = 4});
    cm_page_plot(heading.page, &plot);
}
