// The three postdiction experiments: tones, flash-lag and occluded tracking.
#include <string.h>

#include "report/sections.h"

enum {
    TONE_STEPS = 10,
    HALF_WIDTH = (CM_PAGE_WIDTH - 24) / 2
};

// A stimulus's entries begin with "tones.NAME.", and one of them is its title.
static const char *stimulus_at(cm_page *page, size_t index)
{
    const char *name = cogmap_result_name(page->result, index), *last = strrchr(name, '.');
    if (strncmp(name, "tones.", strlen("tones.")) != 0 || strcmp(last, ".title") != 0)
        return NULL;
    return cm_page_format(page, "%.*s", (int)(last - name), name);
}

static void draw_stimulus(cm_page *page, const char *stimulus)
{
    static const double steps[TONE_STEPS] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
    static const struct {
        const char *entry, *label;
        cm_colour colour;
    } series[] = {{"live", "As heard", CM_ORANGE}, {"revised", "At step 10", CM_BLUE}};
    const cm_values x = cm_values_from(steps, TONE_STEPS);
    const cm_entry *sound = cm_page_entry(page, "%s.sound", stimulus);
    cm_plot plot = {.title = CM_PAGE_TEXT(page, "%s.title", stimulus),
                    .x = {.label = "Step", .span = {0.5, TONE_STEPS + 0.5}},
                    .y = {.label = "Belief in the first tone", .span = {-0.05, 1.3}}};
    cm_plot_add(&plot, (cm_mark){CM_HEAT_MAP, .shades = cm_values_of(sound), .x_bins = TONE_STEPS,
                                 .extent = {0.5, TONE_STEPS + 0.5, 1.1, 1.3}});
    plot.shade = (cm_axis){.label = "Loudness of each band", .span = {0, 2}};
    for (size_t i = 0; i < CM_COUNT(series); i++) {
        cm_plot_add(&plot, (cm_mark){CM_LINE, x,
                                     CM_PAGE_VALUES(page, "%s.ddc.%s", stimulus, series[i].entry),
                                     .label = series[i].label, .colour = series[i].colour});
        cm_plot_add(&plot, (cm_mark){CM_POINTS, x,
                                     CM_PAGE_VALUES(page, "%s.exact.%s", stimulus, series[i].entry),
                                     .colour = series[i].colour, .size = 6});
    }
    cm_page_plot(page, &plot);
}

static void draw_tone_table(cm_page *page)
{
    static const char *const headings[] = {"DDC at step 7", "DDC at step 10", "Exact at step 7",
                                           "Exact at step 10"};
    static const char *const entries[] = {"ddc.at_step_7", "ddc.at_step_10", "exact.at_step_7",
                                          "exact.at_step_10"};
    cm_page_table(page);
    cm_page_row(page, CM_ROW_HEADER, "Belief in the first tone during steps 4 to 7");
    for (size_t i = 0; i < CM_COUNT(headings); i++)
        cm_page_cell(page, headings[i]);
    for (size_t index = 0; index < cogmap_result_count(page->result); index++) {
        const char *stimulus = stimulus_at(page, index);
        if (!stimulus)
            continue;
        cm_page_row(page, CM_ROW_PLAIN, CM_PAGE_TEXT(page, "%s.title", stimulus));
        for (size_t i = 0; i < CM_COUNT(entries); i++)
            cm_page_cell(page,
                         cm_page_format(page, "%.2f",
                                        fabs(CM_PAGE_NUMBER(page, "%s.%s", stimulus, entries[i]))));
    }
    cm_page_table_end(page);
}

static void draw_tones(cm_page *page)
{
    cm_page_section(page, "The continuity illusion");
    cm_page_paragraph(
        page,
        "A tone sounds in the middle of three bands, and noise in all of them hides any tone that "
        "is softer. The strip above each plot is the sound. Lines are the DDC's beliefs and points "
        "the exact smoother's; on sampled sounds, the two differ by a mean total variation of %s.",
        cm_brief(CM_PAGE_NUMBER(page, "tones.total_variation")).text);
    for (size_t index = 0; index < cogmap_result_count(page->result); index++) {
        const char *stimulus = stimulus_at(page, index);
        if (stimulus)
            draw_stimulus(page, stimulus);
    }
    draw_tone_table(page);
}

static void draw_flash_lag(cm_page *page)
{
    static const int waits[] = {0, 5};
    cm_page_section(page, "The flash-lag effect");
    cm_page_paragraph(page, "A flash marks where a moving target is at step t. The target is then "
                            "seen where it is believed to be at t + 3, after waiting tau more "
                            "steps for evidence. The gap between the two is the illusion.");
    for (size_t i = 0; i < CM_COUNT(waits); i++) {
        const double peak = CM_PAGE_NUMBER(page, "flash_lag.tau_%d.peak", waits[i]);
        cm_plot plot = {.title = cm_page_format(page, "tau = %d", waits[i]),
                        .caption = cm_page_format(page, "The percept peaks at %.2f.", peak),
                        .x = {.label = "Step of the flash"},
                        .y = {.label = "Position", .span = {-1, 1}},
                        .width = HALF_WIDTH};
        cm_plot_add(&plot, (cm_mark){CM_LINE, .y = CM_PAGE_VALUES(page, "flash_lag.target"),
                                     .label = "Flash", .colour = CM_GREY, .dashed = true});
        cm_plot_add(&plot,
                    (cm_mark){CM_LINE,
                              .y = CM_PAGE_VALUES(page, "flash_lag.tau_%d.percept", waits[i]),
                              .label = "Target as seen", .colour = cm_nth_colour(i)});
        cm_page_plot(page, &plot);
    }
}

static void draw_track(cm_page *page, const char *title, cm_values shades, cm_axis shade)
{
    const cm_entry *states = cm_page_entry(page, "tracking.states");
    const size_t steps = cm_entry_side(states, 0);
    cm_plot plot = {.title = title,
                    .x = {.label = "Step", .span = {-0.5, (double)steps - 0.5}},
                    .y = {.label = "Position", .span = {-2, 2}},
                    .shade = shade,
                    .width = HALF_WIDTH};
    cm_plot_add(&plot, (cm_mark){CM_HEAT_MAP, .shades = shades, .x_bins = steps,
                                 .extent = {-0.5, (double)steps - 0.5, -2, 2}});
    cm_plot_add(&plot, (cm_mark){CM_LINE, .y = cm_values_column(states, 0),
                                 .label = "True position", .colour = CM_RED});
    cm_page_plot(page, &plot);
}

static void draw_tracking(cm_page *page)
{
    const cm_values lags = CM_PAGE_VALUES(page, "tracking.lags");
    cm_page_section(page, "Occluded tracking");
    cm_page_paragraph(page, "A target circles, a row of pixels shows one of its coordinates, and "
                            "now and then an occluder fills them all. Each belief is the density "
                            "of greatest entropy with the DDC's expectations.");
    draw_track(page, "What is seen", CM_PAGE_VALUES(page, "tracking.pixels"),
               (cm_axis){.label = "Brightness", .span = {0, 1.2}});
    for (size_t i = 0; i < lags.count; i++)
        draw_track(page, cm_page_format(page, "The belief at lag %.0f", cm_values_at(lags, i)),
                   cm_values_row(cm_page_entry(page, "tracking.densities"), i),
                   (cm_axis){.label = "Probability of a bin", .span = {0, 0.25}});
    cm_plot plot = {.title = "Error by lag",
                    .x = {.label = "Lag (steps)"},
                    .y = {.label = "RMSE of the position"}};
    cm_plot_add(&plot, (cm_mark){CM_LINE, .y = CM_PAGE_VALUES(page, "tracking.rmse"),
                                 .label = "DDC", .colour = CM_BLUE});
    cm_plot_add(&plot, (cm_mark){CM_LINE, .y = CM_PAGE_VALUES(page, "tracking.particle_rmse"),
                                 .label = "Particle filter", .colour = CM_BLACK, .dashed = true});
    cm_page_plot(page, &plot);
}

void cm_draw_postdiction(cm_page *page)
{
    if (cm_page_entry(page, "tones.total_variation"))
        draw_tones(page);
    if (cm_page_entry(page, "flash_lag.target"))
        draw_flash_lag(page);
    if (cm_page_entry(page, "tracking.densities"))
        draw_tracking(page);
}
