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

/** The entries of one analysis. A group that was not found has no prefix, and reads as empty. */
typedef struct {
    cm_page *page;
    const char *prefix; // such as "models.coder.fields.", or "" for that analysis's result alone
} cm_group;

/** A subject's analysis `name`, if it has `entry`. */
cm_group cm_subject_group(cm_page *page, const cm_subject *subject, const char *name,
                          const char *entry);
cm_group cm_subgroup(cm_group group, const char *name);

const cm_entry *cm_group_entry(cm_group group, const char *name);
#define CM_VALUES(group, name) cm_values_of(cm_group_entry(group, name))
#define CM_NUMBER(group, name) cm_values_at(CM_VALUES(group, name), 0)
#define CM_BRIEF(group, name) cm_brief(CM_NUMBER(group, name)).text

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

/** The middles of the bins between some edges. */
cm_values cm_bin_centres(cm_page *page, cm_values edges);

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
