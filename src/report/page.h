// An HTML page being written from a result. Every text given here is escaped, and a failure is
// remembered until the page ends, so a section is a plain list of what it shows. Figures flow left
// to right; headings, paragraphs and tables take a line of their own.
#pragma once

#include "core/text.h"
#include "report/values.h"

typedef struct {
    const cogmap_result *result;
    cm_arena *arena; // for scratch memory too; NULL from it needs no report
    cm_text body, contents;
    size_t sections;
} cm_page;

/** The whole document, in the page's arena. */
const char *cm_page_finish(cm_page *page, const char *title);

/** Look up an entry by a formatted name. If there is none: NULL, an empty view, NaN, and NULL. */
const cm_entry *cm_page_entry(const cm_page *page, const char *format, ...) CM_PRINTF(2);
#define CM_PAGE_VALUES(page, ...) cm_values_of(cm_page_entry(page, __VA_ARGS__))
#define CM_PAGE_NUMBER(page, ...) cm_values_at(CM_PAGE_VALUES(page, __VA_ARGS__), 0)
#define CM_PAGE_TEXT(page, ...) cm_entry_text(cm_page_entry(page, __VA_ARGS__))
const char *cm_entry_text(const cm_entry *entry);

/** Formatted text that lives as long as the page. */
const char *cm_page_format(cm_page *page, const char *format, ...) CM_PRINTF(2);

/** A number to about three figures, or a dash for NaN. */
cm_real_text cm_brief(double value);

void cm_page_section(cm_page *page, const char *title);
void cm_page_heading(cm_page *page, const char *title);
void cm_page_paragraph(cm_page *page, const char *format, ...) CM_PRINTF(2);

/** A paragraph that stands out, for what a reader must not miss. */
void cm_page_notice(cm_page *page, const char *text);

/** What is written between these two stays closed until the reader opens it. */
void cm_page_fold(cm_page *page, const char *title);
void cm_page_fold_end(cm_page *page);

typedef enum {
    CM_ROW_PLAIN,
    CM_ROW_HEADER,
    CM_ROW_STRONG,
} cm_row_style;

/** A table is rows of cells. The first cell of a row names it. */
void cm_page_table(cm_page *page);
void cm_page_row(cm_page *page, cm_row_style style, const char *name);
void cm_page_cell(cm_page *page, const char *text);
void cm_page_number_cell(cm_page *page, double value);
void cm_page_table_end(cm_page *page);

// For the figure layer: markup as it is, and escaped text within it.
#define CM_MARKUP(page, ...) cm_text_printf(&(page)->body, __VA_ARGS__)
void cm_page_escape(cm_page *page, const char *text);

/** Either text may be NULL. */
void cm_page_figure(cm_page *page, double width, const char *title);
void cm_page_figure_end(cm_page *page, const char *caption);
