// Distances and directions between latents, against those on the ground. The counts of spikes
// in one frame are mostly noise, so a report on spikes leaves these out.
#include "report/sections.h"
#include "report/units.h"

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

static void draw_density(cm_page *page, cm_group group, const char *title, bool is_hamming,
                         const char *caption)
{
    const cm_entry *density = cm_group_entry(group, "joint_density");
    if (!density)
        return;
    const cm_values across = CM_VALUES(group, "physical_edges");
    const cm_values up = CM_VALUES(group, "latent_edges");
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

    const double slope = CM_NUMBER(group, "slope");
    const double intercept = CM_NUMBER(group, "intercept");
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

static const char *describe_fit(cm_page *page, cm_group group)
{
    return cm_page_format(page,
                          "%s bits. The dashed logarithmic fit has r = %s and diverges by %s bits.",
                          CM_BRIEF(group, "mutual_information"), CM_BRIEF(group, "pearson_r"),
                          CM_BRIEF(group, "kl_divergence"));
}

static void draw_distances(cm_page *page, const cm_subject *subject)
{
    const cm_group near = cm_subject_group(page, subject, "distances", "joint_density");
    const cm_group random = cm_subgroup(near, "random");
    draw_density(page, near, "Pairs close in time", false,
                 cm_page_format(page, "%s Elapsed time alone scores %s bits.",
                                describe_fit(page, near), CM_BRIEF(near, "time_information")));
    draw_density(page, random, "Pairs from anywhere", false, describe_fit(page, random));
    draw_density(page, cm_subgroup(near, "hamming"), "Binary codes", true,
                 cm_page_format(page, "%s bits.", CM_BRIEF(near, "hamming_information")));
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
    if (!cm_page_has_spikes(page))
        cm_page_topic(page, &topic);
}

static void draw_navigation(cm_page *page, const cm_subject *subject)
{
    static const char caption[] = "Mean error %s, against %s by chance; r = %s.";
    const cm_group group = cm_subject_group(page, subject, "navigation", "true_distances");
    cm_plot lengths = {.caption = cm_page_format(page, caption, CM_BRIEF(group, "distance_error"),
                                                 CM_BRIEF(group, "chance_distance_error"),
                                                 CM_BRIEF(group, "distance_r")),
                       .x = {.label = cm_length_label(page, "True distance")},
                       .y = {.label = cm_length_label(page, "Decoded distance")}};
    cm_page_agreement(page, &lengths, CM_VALUES(group, "true_distances"),
                      CM_VALUES(group, "decoded_distances"), subject->colour);
    cm_plot angles = {.caption = cm_page_format(page, caption, CM_BRIEF(group, "direction_error"),
                                                CM_BRIEF(group, "chance_direction_error"),
                                                CM_BRIEF(group, "direction_r")),
                      .x = {.label = "True direction (degrees)"},
                      .y = {.label = "Decoded direction (degrees)"}};
    cm_page_agreement(page, &angles, CM_VALUES(group, "true_directions"),
                      CM_VALUES(group, "decoded_directions"), subject->colour);
}

void cm_draw_navigation(cm_page *page)
{
    static const cm_topic topic = {
        "Vector navigation",
        "The way from one held-out frame to another, read linearly from the difference between "
        "their sets of active units.",
        {{"navigation", "true_distances"}},
        draw_navigation};
    if (!cm_page_has_spikes(page))
        cm_page_topic(page, &topic);
}
