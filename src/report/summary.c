// The headline figures of each model, beside those of its controls.
#include <string.h>

#include "report/sections.h"
#include "report/units.h"

typedef struct {
    const char *name, *entry;
    const char *unit;   // NULL for the unit of length
    const char *chance; // the entry of any subject that gives this figure's chance level
    const char *sense;  // for the figures that also get bars
} headline;

static const headline headlines[] = {
    {"Position error, neural decoder", "neural.mean_error", NULL, "linear.chance_error",
     "lower is better"},
    {"Values that it reads", "neural_inputs", "", NULL, NULL},
    {"Position error, linear read-out", "linear.mean_error", NULL, "linear.chance_error",
     "lower is better"},
    {"Units that it reads", "place_units.units", "", NULL, NULL},
    {"Position error, temporal DDC", "ddc.mean_error", NULL, NULL, NULL},
    {"The same, revised", "ddc.revised_mean_error", NULL, NULL, NULL},
    {"Circular error, neural decoder", "neural.circular_error", NULL, NULL, NULL},
    {"Look-alike rooms told apart", "neural.alias_accuracy", "share", NULL, "higher is better"},
    {"The same, by a linear classifier", "aliasing.accuracy", "share", NULL, NULL},
    {"Distance information", "distances.mutual_information", "bits", NULL, "higher is better"},
    {"The same, pairs from anywhere", "distances.random.mutual_information", "bits", NULL, NULL},
    {"Place units", "place_units.count", "", NULL, NULL},
    {"Navigation: distance error", "navigation.distance_error", NULL,
     "navigation.chance_distance_error", NULL},
    {"Navigation: direction error", "navigation.direction_error", "degrees",
     "navigation.chance_direction_error", NULL},
    {"Stability", "stability.mean_jaccard", "Jaccard", "stability.chance_jaccard", NULL},
};

static const cm_subject chance = {"controls.chance.", "chance", true, false, CM_GREY};

static double figure(cm_page *page, const cm_subjects *subjects, const cm_subject *subject,
                     const headline *line)
{
    const bool is_chance = strcmp(subject->prefix, chance.prefix) == 0;
    if (is_chance && line->chance)
        return CM_PAGE_NUMBER(page, "%s%s", subjects->items[0].prefix, line->chance);
    if (is_chance && strncmp(line->entry, "neural.", 7) == 0) // no decoder beats another on noise
        return CM_PAGE_NUMBER(page, "%slinear.%s", subject->prefix, line->entry + 7);
    return CM_PAGE_NUMBER(page, "%s%s", subject->prefix, line->entry);
}

static bool is_measured(cm_page *page, const cm_subjects *subjects, const headline *line)
{
    for (size_t i = 0; i < subjects->model_count; i++)
        if (cm_page_entry(page, "%s%s", subjects->items[i].prefix, line->entry))
            return true;
    return false;
}

static const char *unit_of(const cm_page *page, const headline *line)
{
    return line->unit ? line->unit : cm_page_unit(page);
}

static void draw_row(cm_page *page, const cm_subjects *subjects, const cm_subject *subject)
{
    cm_page_row(page, subject->is_control ? CM_ROW_PLAIN : CM_ROW_STRONG,
                cm_subject_name(page, subject));
    for (size_t i = 0; i < CM_COUNT(headlines); i++)
        if (is_measured(page, subjects, &headlines[i]))
            cm_page_number_cell(page, figure(page, subjects, subject, &headlines[i]));
}

static void draw_table(cm_page *page, const cm_subjects *subjects)
{
    cm_page_table(page);
    cm_page_row(page, CM_ROW_HEADER, "");
    for (const headline *line = headlines; line < headlines + CM_COUNT(headlines); line++)
        if (is_measured(page, subjects, line))
            cm_page_cell(page, *unit_of(page, line) ? cm_page_format(page, "%s (%s)", line->name,
                                                                     unit_of(page, line))
                                                    : line->name);
    for (size_t i = 0; i < subjects->count; i++)
        draw_row(page, subjects, &subjects->items[i]);
    if (!cm_page_entry(page, "%slabel", chance.prefix))
        draw_row(page, subjects, &chance);
    cm_page_table_end(page);
}

static void draw_bars(cm_page *page, const cm_subjects *subjects, const headline *line)
{
    cm_bar *bars = CM_NEW(page->arena, cm_bar, subjects->count);
    if (!bars)
        return;
    for (size_t i = 0; i < subjects->count; i++) {
        const cm_subject *subject = &subjects->items[i];
        bars[i] = (cm_bar){cm_subject_name(page, subject), figure(page, subjects, subject, line),
                           subject->colour};
    }
    const cm_plot plot = {
        .title = line->name,
        .x = {.label = cm_page_format(page, "%s; %s", unit_of(page, line), line->sense)}};
    cm_page_bars(page, &plot, bars, subjects->count);
}

// In words, since a table of errors does not say which of them amount to a map. A map here is a
// code that a linear read-out places twice as well as it does raw pixels and the untrained network.
static void draw_verdict(cm_page *page, const cm_subject *model)
{
    const double error = CM_PAGE_NUMBER(page, "%slinear.mean_error", model->prefix);
    const double pixels = CM_PAGE_NUMBER(page, "controls.pixels.linear.mean_error");
    if (!model->label || isnan(error + pixels))
        return;
    const double untrained =
        CM_PAGE_NUMBER(page, "controls.%s-untrained.linear.mean_error", model->label);
    const char *poses = CM_PAGE_TEXT(page, "%straining.poses_from", model->prefix);
    cm_page_paragraph(
        page, "%s %s: a linear read-out of its units errs by %s %s, against %s for raw pixels%s.%s",
        cm_subject_name(page, model),
        error < fmin(pixels, untrained) / 2 ? "made a map"
        : error < pixels / 2                ? "holds a map, but owes little of it to training"
                                            : "made no map",
        cm_brief(error).text, cm_page_unit(page), cm_brief(pixels).text,
        isnan(untrained) ? "" : cm_page_format(page, " and %s untrained", cm_brief(untrained).text),
        poses ? cm_page_format(page,
                               " It was also trained to keep the distances between poses that were "
                               "estimated from %s.",
                               poses)
              : "");
}

// Nobody misses a control's figure, or a test of look-alike regions where none were named.
static bool is_worth_a_notice(const cm_page *page, const char *name)
{
    const char *regions = CM_PAGE_TEXT(page, "options.analysis.aliased");
    if (strcmp(name, "skipped.aliasing") == 0)
        return regions && strpbrk(regions, "0123456789");
    return strncmp(name, "controls.", strlen("controls.")) != 0;
}

static void draw_notices(cm_page *page, const cm_subjects *subjects)
{
    bool uses_motion = false;
    for (size_t i = 0; i < subjects->count; i++)
        uses_motion |= subjects->items[i].uses_motion;
    if (uses_motion)
        cm_page_notice(page,
                       "† The mapper also gets odometry and a compass, and unless model.geometry "
                       "is 0 it is trained to keep the distances that they give. It is never told "
                       "a position. Rows without the dagger see frames alone, so the comparison is "
                       "not like for like.");
    for (size_t i = 0; i < page->result->count; i++) {
        const cm_entry *entry = &page->result->entries[i];
        const char *text = cm_entry_text(entry), *skipped = strstr(entry->name, "skipped.");
        if (text && skipped && is_worth_a_notice(page, entry->name))
            cm_page_notice(page, cm_page_format(page, "Left out, %.*s%s: %s",
                                                (int)(skipped - entry->name), entry->name,
                                                skipped + strlen("skipped."), text));
    }
}

void cm_draw_introduction(cm_page *page)
{
    const char *description = CM_PAGE_TEXT(page, "description");
    if (description && *description)
        cm_page_paragraph(page, "%s", description);
}

void cm_draw_summary(cm_page *page)
{
    const cm_subjects subjects = cm_page_subjects(page);
    bool any = false;
    for (size_t i = 0; i < CM_COUNT(headlines); i++)
        any |= is_measured(page, &subjects, &headlines[i]);
    if (any && page->sections > 0)
        cm_page_section(page, "The networks and their controls");
    if (any && !cm_page_has_spikes(page)) // whose own section leads with its own measures
        draw_table(page, &subjects);
    for (size_t i = 0; i < subjects.model_count; i++)
        draw_verdict(page, &subjects.items[i]);
    draw_notices(page, &subjects);

    size_t charts = 0;
    for (size_t i = 0; subjects.count > 1 && i < CM_COUNT(headlines); i++)
        if (headlines[i].sense && is_measured(page, &subjects, &headlines[i]) && charts++ < 3)
            draw_bars(page, &subjects, &headlines[i]);
}
