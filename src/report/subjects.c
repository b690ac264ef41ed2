#include "report/subjects.h"

#include <string.h>

static void add_family(cm_page *page, const char *family, cm_subjects *subjects)
{
    const size_t length = strlen(family);
    const bool is_control = strcmp(family, "controls.") == 0;
    for (size_t i = 0; subjects->items && i < page->result->count; i++) {
        const cm_entry *entry = &page->result->entries[i];
        const char *dot =
            strncmp(entry->name, family, length) == 0 ? strchr(entry->name + length, '.') : NULL;
        if (!dot || strcmp(dot, ".label") != 0 || entry->type != COGMAP_TEXT)
            continue;
        const char *prefix =
            cm_page_format(page, "%.*s", (int)(dot + 1 - entry->name), entry->name);
        subjects->items[subjects->count] = (cm_subject){
            prefix, entry->data, is_control, CM_PAGE_NUMBER(page, "%suses_motion", prefix) == 1,
            is_control ? CM_GREY : cm_nth_colour(subjects->count)};
        subjects->count++;
    }
}

cm_subjects cm_page_family(cm_page *page, const char *family)
{
    cm_subjects members = {CM_NEW(page->arena, cm_subject, page->result->count + 1), 0, 0};
    add_family(page, family, &members);
    return members;
}

cm_subjects cm_page_subjects(cm_page *page)
{
    cm_subjects subjects = cm_page_family(page, "models.");
    if (subjects.items && subjects.count == 0)
        subjects.items[subjects.count++] = (cm_subject){.prefix = ""};
    subjects.model_count = subjects.count;
    add_family(page, "controls.", &subjects);
    return subjects;
}

const char *cm_subject_name(cm_page *page, const cm_subject *subject)
{
    if (!subject->label)
        return "These latents";
    return subject->uses_motion ? cm_page_format(page, "%s †", subject->label) : subject->label;
}

cm_group cm_subgroup(cm_group group, const char *name)
{
    group.prefix = group.prefix ? cm_page_format(group.page, "%s%s.", group.prefix, name) : NULL;
    return group;
}

const cm_entry *cm_group_entry(cm_group group, const char *name)
{
    return group.prefix ? cm_page_entry(group.page, "%s%s", group.prefix, name) : NULL;
}

cm_group cm_subject_group(cm_page *page, const cm_subject *subject, const char *name,
                          const char *entry)
{
    const cm_group alone = {page, subject->prefix}, named = cm_subgroup(alone, name);
    return cm_group_entry(named, entry)   ? named
           : cm_group_entry(alone, entry) ? alone
                                          : (cm_group){page, NULL};
}

static bool applies(cm_page *page, const cm_topic *topic, const cm_subject *subject)
{
    for (size_t i = 0; i < CM_COUNT(topic->needs) && topic->needs[i].entry; i++)
        if (cm_subject_group(page, subject, topic->needs[i].group, topic->needs[i].entry).prefix)
            return true;
    return false;
}

void cm_page_topic(cm_page *page, const cm_topic *topic)
{
    const cm_subjects subjects = cm_page_subjects(page);
    size_t drawn = 0;
    for (size_t i = 0; i < subjects.model_count; i++) {
        const cm_subject *subject = &subjects.items[i];
        if (!applies(page, topic, subject))
            continue;
        if (drawn++ == 0) {
            cm_page_section(page, topic->title);
            cm_page_paragraph(page, "%s", topic->introduction);
        }
        if (subject->label)
            cm_page_heading(
                page, cm_page_format(page, "%s%s", subject->label,
                                     subject->uses_motion ? " (with odometry and compass)" : ""));
        topic->draw(page, subject);
    }
}

const char *cm_page_unit(const cm_page *page)
{
    const char *unit = CM_PAGE_TEXT(page, "unit");
    return unit ? unit : "pose units";
}

cm_values cm_bin_centres(cm_page *page, cm_values edges)
{
    double *centres = CM_NEW(page->arena, double, edges.count);
    for (size_t i = 0; centres && i < edges.count; i++)
        centres[i] = (cm_values_at(edges, i) + cm_values_at(edges, i + 1)) / 2;
    return cm_values_from(centres, edges.count);
}

const char *cm_length_label(cm_page *page, const char *name)
{
    return cm_page_format(page, "%s (%s)", name, cm_page_unit(page));
}

cm_plot cm_map_plot(cm_page *page, const char *title, cm_values extent)
{
    return (cm_plot){.title = title,
                     .x = {.label = cm_length_label(page, "x"),
                           {cm_values_at(extent, 0), cm_values_at(extent, 1)}},
                     .y = {.label = cm_length_label(page, "y"),
                           {cm_values_at(extent, 2), cm_values_at(extent, 3)}},
                     .equal_scales = true};
}

static cm_mark over_extent(cm_mark mark, cm_values extent)
{
    for (size_t i = 0; i < CM_COUNT(mark.extent); i++)
        mark.extent[i] = cm_values_at(extent, i);
    return mark;
}

cm_mark cm_heat_mark(const cm_entry *map, cm_values extent)
{
    return over_extent(
        (cm_mark){CM_HEAT_MAP, .shades = cm_values_of(map), .x_bins = cm_entry_side(map, 0)},
        extent);
}

void cm_plot_world(cm_page *page, cm_plot *plot)
{
    const cm_image image = cm_image_of(cm_page_entry(page, "world.view.image"), 0);
    if (image.pixels)
        cm_plot_add(plot, over_extent((cm_mark){CM_IMAGE, .image = image},
                                      CM_PAGE_VALUES(page, "world.view.extent")));
}

cm_mark cm_positions_mark(cm_mark_kind kind, const cm_entry *positions, const char *label,
                          cm_colour colour)
{
    return (cm_mark){kind, cm_values_column(positions, 0), cm_values_column(positions, 1),
                     .label = label, .colour = colour};
}

void cm_page_agreement(cm_page *page, cm_plot *plot, cm_values truth, cm_values decoded,
                       cm_colour colour)
{
    cm_span span = CM_EMPTY_SPAN;
    cm_span_cover(&span, truth);
    const double ends[] = {span.low, span.high};
    const cm_values diagonal = cm_values_from(ends, 2);
    cm_plot_add(plot, (cm_mark){CM_POINTS, truth, decoded, .colour = colour, .size = 2.2});
    cm_plot_add(plot, (cm_mark){CM_LINE, diagonal, diagonal, .colour = CM_BLACK, .dashed = true,
                                .size = 1});
    cm_page_plot(page, plot);
}
