// Figures of many units, which the sections on tuning share.
#pragma once

#include "report/subjects.h"

/** Whether the page is about one recording of spikes, which other measures suit than latents. */
bool cm_page_has_spikes(const cm_page *page);

typedef struct {
    size_t *units, count;
} cm_ranking;

/** By falling score. With any `flags`, only the units whose flag is `wanted`. */
cm_ranking cm_rank_units(cm_page *page, cm_values scores, cm_values flags, bool wanted);

static inline double cm_group_at(cm_group group, const char *name, size_t unit)
{
    return cm_values_at(CM_VALUES(group, name), unit);
}

/** An entry with a row for each unit, but NaN for those with too few spikes. */
cm_values cm_of_active_units(cm_group group, const char *name);

/** Its id if it came as spikes, or else its column. */
const char *cm_unit_name(cm_group group, size_t unit);

typedef struct {
    const char *title, *caption;
    const char *maps, *below; // entries; the second may be NULL
    size_t rows;
    const char *(*label)(cm_group group, size_t unit);
} cm_gallery;

/** The maps of as many of the units as fit. */
void cm_draw_gallery(cm_group group, const cm_gallery *gallery, cm_ranking ranking);

/** A plot that takes a quarter of a line. */
cm_plot cm_small_plot(const char *title, const char *x_label, const char *y_label,
                      const char *caption);

void cm_draw_unit_histogram(cm_page *page, const char *title, const char *label,
                            const char *caption, cm_mark units, cm_mark reference);

/** One map over the group's extent, if it has it. */
void cm_draw_group_map(cm_group group, const char *name, const char *title, cm_axis shade);

void cm_draw_heading_tuning(cm_group heading, cm_colour colour);
