// Whose latents a result is about. An experiment has its models under "models.NAME." and its
// controls under "controls.NAME."; an analyzer's result has one nameless subject, with no prefix.
#pragma once

#include "report/plot.h"

typedef struct {
    const char *prefix;
    const char *label; // NULL for the nameless subject
    bool is_control, uses_motion;
    cm_colour colour;
} cm_subject;

typedef struct {
    cm_subject *items; // the models, and after them the controls
    size_t count, model_count;
} cm_subjects;

cm_subjects cm_page_subjects(cm_page *page);

/** Those that have a text "FAMILY.NAME.label". The family is given with its dot: "models.". */
cm_subjects cm_page_family(cm_page *page, const char *family);

/** The label, with a dagger if the subject also gets odometry and a compass. */
const char *cm_subject_name(cm_page *page, const cm_subject *subject);

/**
 * The prefix of a subject's analysis, such as "models.coder.fields.", if it has `entry`, or else
 * NULL. The result of that analysis alone has the prefix "".
 */
const char *cm_subject_group(cm_page *page, const cm_subject *subject, const char *group,
                             const char *entry);

/** A section that is drawn for each model that has `entry` in one of its groups. */
typedef struct {
    const char *title, *introduction;
    struct {
        const char *group, *entry;
    } needs[4];
    void (*draw)(cm_page *page, const cm_subject *subject);
} cm_topic;

void cm_page_topic(cm_page *page, const cm_topic *topic);

/** The unit of length: the result's text "unit", if it has one. */
const char *cm_page_unit(const cm_page *page);

/** "NAME (UNIT)". */
const char *cm_length_label(cm_page *page, const char *name);

/** A plot of the ground, with its axes labelled, and over `extent` unless that is empty. */
cm_plot cm_map_plot(cm_page *page, const char *title, cm_values extent);

/** A heat map of a two-dimensional entry, over x0, x1, y0, y1. */
cm_mark cm_heat_mark(const cm_entry *map, cm_values extent);

/** Add the world from above as a background, if the result has it. */
void cm_plot_world(cm_page *page, cm_plot *plot);

/** A line or points at the rows of an entry whose first two columns are x and y. */
cm_mark cm_positions_mark(cm_mark_kind kind, const cm_entry *positions, const char *label,
                          cm_colour colour);

/** Decoded against true values, with the diagonal on which they would agree. */
void cm_page_agreement(cm_page *page, cm_plot *plot, cm_values truth, cm_values decoded,
                       cm_colour colour);
