// Distances and directions between latents, against those on the ground.
#include "report/sections.h"
#include "report/subjects.h"

enum {
    FIT_POINTS = 60
};

// Whole-number distances leave stripes in finer bins, so each number gets the one bin that has it.
static cm_mark widen_to_whole_numbers(cm_page *page, cm_mark map)
{
    const double low = map.extent[2], range = map.extent[3] - low;
    const size_t fine = map.x_bins ? map.shades.count / map.x_bins : 0;
    if (!(range >= 1 && range < (double)fine))
        return map;
    const size_t numbers = (size_t)range + 1;
    double *shades = CM_NEW(page->arena, double, map.x_bins *numbers);
    for (size_t i = 0; shades && i < map.x_bins * fine; i++) {
        const double centre = ((double)(i % fine) + 0.5) * range / (double)fine;
        shades[i / fine * numbers + CM_MIN((size_t)lround(centre), numbers - 1)] +=
            cm_values_at(map.shades, i);
    }
    map.shades = cm_values_from(shades, map.x_bins * numbers);
    map.extent[2] -= 0.5;
    map.extent[3] += 0.5;
    return map;
}

static void draw_density(cm_page *page, const char *group, const char *title, bool is_hamming,
                         const char *caption)
{
    const cm_entry *density = cm_page_entry(page, "%sjoint_density", group);
    if (!density)
        return;
    const cm_values across = CM_PAGE_VALUES(page, "%sphysical_edges", group);
    const cm_values up = CM_PAGE_VALUES(page, "%slatent_edges", group);
    const double extent[] = {cm_values_at(across, 0), cm_values_at(across, across.count - 1),
                             cm_values_at(up, 0), cm_values_at(up, up.count - 1)};
    cm_mark map = cm_heat_mark(density, cm_values_from(extent, 4));
    if (is_hamming)
        map = widen_to_whole_numbers(page, map);
    cm_plot plot = {
        .title = title,
        .caption = caption,
        .x = {.label = cm_length_label(page, "Distance on the ground"), {extent[0], extent[1]}},
        .y = {.label = is_hamming ? "Hamming distance (units)" : "Latent distance",
              {map.extent[2], map.extent[3]}},
        .shade = {.label = "Share of pairs", .from_zero = true}};
    cm_plot_add(&plot, map);

    const double slope = CM_PAGE_NUMBER(page, "%sslope", group);
    const double intercept = CM_PAGE_NUMBER(page, "%sintercept", group);
    double x[FIT_POINTS], y[FIT_POINTS];
    for (size_t i = 0; i < FIT_POINTS; i++) {
        x[i] = extent[0] + (extent[1] - extent[0]) * (double)(i + 1) / FIT_POINTS;
        y[i] = slope * log(x[i]) + intercept;
    }
    cm_plot_add(&plot,
                (cm_mark){CM_LINE, cm_values_from(x, FIT_POINTS), cm_values_from(y, FIT_POINTS),
                          .colour = CM_WHITE, .dashed = true});
    cm_page_plot(page, &plot);
}

static const char *describe_fit(cm_page *page, const char *group)
{
    return cm_page_format(page,
                          "%s bits. The dashed logarithmic fit has r = %s and diverges by %s bits.",
                          cm_brief(CM_PAGE_NUMBER(page, "%smutual_information", group)).text,
                          cm_brief(CM_PAGE_NUMBER(page, "%spearson_r", group)).text,
                          cm_brief(CM_PAGE_NUMBER(page, "%skl_divergence", group)).text);
}

static void draw_distances(cm_page *page, const cm_subject *subject)
{
    const char *near = cm_subject_group(page, subject, "distances", "joint_density");
    const char *random = cm_page_format(page, "%srandom.", near);
    draw_density(page, near, "Pairs close in time", false,
                 cm_page_format(page, "%s Elapsed time alone scores %s bits.",
                                describe_fit(page, near),
                                cm_brief(CM_PAGE_NUMBER(page, "%stime_information", near)).text));
    draw_density(page, random, "Pairs from anywhere", false, describe_fit(page, random));
    draw_density(
        page, cm_page_format(page, "%shamming.", near), "Binary codes", true,
        cm_page_format(page, "%s bits.",
                       cm_brief(CM_PAGE_NUMBER(page, "%shamming_information", near)).text));
}

void cm_draw_distances(cm_page *page)
{
    static const cm_topic topic = {
        "Distances",
        "In a map, latents are far apart when places are. The mutual information between the two "
        "distances measures that. Among pairs close in time, a mere clock scores too; among pairs "
        "from anywhere on the walk, it cannot.",
        {{"distances", "joint_density"}},
        draw_distances};
    cm_page_topic(page, &topic);
}

static void draw_vector_part(cm_page *page, const cm_subject *subject, const char *part,
                             const char *unit)
{
    const char *group = cm_subject_group(page, subject, "navigation", "true_distances");
    cm_plot plot = {.caption = cm_page_format(
                        page, "Mean error %s, against %s by chance; r = %s.",
                        cm_brief(CM_PAGE_NUMBER(page, "%s%s_error", group, part)).text,
                        cm_brief(CM_PAGE_NUMBER(page, "%schance_%s_error", group, part)).text,
                        cm_brief(CM_PAGE_NUMBER(page, "%s%s_r", group, part)).text),
                    .x = {.label = cm_page_format(page, "True %s (%s)", part, unit)},
                    .y = {.label = cm_page_format(page, "Decoded %s (%s)", part, unit)}};
    cm_page_agreement(page, &plot, CM_PAGE_VALUES(page, "%strue_%ss", group, part),
                      CM_PAGE_VALUES(page, "%sdecoded_%ss", group, part), subject->colour);
}

static void draw_navigation(cm_page *page, const cm_subject *subject)
{
    draw_vector_part(page, subject, "distance", cm_page_unit(page));
    draw_vector_part(page, subject, "direction", "degrees");
}

void cm_draw_navigation(cm_page *page)
{
    static const cm_topic topic = {
        "Vector navigation",
        "The way from one held-out frame to another, read linearly from the difference between "
        "their sets of active units.",
        {{"navigation", "true_distances"}},
        draw_navigation};
    cm_page_topic(page, &topic);
}
