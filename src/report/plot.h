// Figures with axes. Describe one, add its marks from back to front, and draw it:
//
//     cm_plot plot = {.title = "Error", .x = {.label = "Time (s)"}, .y = {.label = "Error (m)"}};
//     cm_plot_add(&plot, (cm_mark){CM_LINE, times, errors, .label = "Live", .colour = CM_BLUE});
//     cm_page_plot(page, &plot);
#pragma once

#include "report/picture.h"

enum {
    CM_MOST_MARKS = 32
};

/** An empty `x` counts 0, 1, 2... Values that are not finite are left out, and break a line. */
typedef enum {
    CM_LINE,       // through (x, y)
    CM_POINTS,     // at (x, y), coloured by `shades` on the colour bar if it has any
    CM_SEGMENTS,   // from each (x, y) to (x2, y2)
    CM_HISTOGRAM,  // of the samples x, as the share in each bin across the x axis
    CM_VERTICAL,   // a rule at each x
    CM_HORIZONTAL, // a rule at each y
    CM_HEAT_MAP,   // `shades` as x_bins rows of y bins, over `extent`; NaN is grey
    CM_IMAGE,      // `image` over `extent`, with its first row at the top
} cm_mark_kind;

typedef struct {
    cm_mark_kind kind;
    cm_values x, y, x2, y2, shades;
    const char *label; // for the legend; may be NULL
    cm_colour colour;
    bool dashed;
    double size; // a line's width or a point's diameter in pixels; 0 for the usual
    size_t x_bins;
    cm_image image;
    double extent[4]; // x0, x1, y0, y1
} cm_mark;

typedef struct {
    const char *label; // with its unit
    cm_span span;      // if not set, what the marks need
    bool from_zero, logarithmic;
} cm_axis;

typedef struct {
    const char *title, *caption;
    cm_axis x, y;
    cm_axis shade;        // the colour bar, drawn if a mark has shades
    bool equal_scales;    // a unit is as long in x as in y, as on a map
    double width, height; // in pixels; 0 for a third of the page, which is CM_PAGE_WIDTH wide
    cm_mark marks[CM_MOST_MARKS];
    size_t mark_count;
} cm_plot;

/** Marks past CM_MOST_MARKS are dropped. Their values must last until the plot is drawn. */
void cm_plot_add(cm_plot *plot, cm_mark mark);
void cm_page_plot(cm_page *page, const cm_plot *plot);

typedef struct {
    const char *label;
    double value; // at least 0; NaN draws no bar
    cm_colour colour;
} cm_bar;

/** Labelled horizontal bars. Of the plot, this reads the title, caption, x label and width. */
void cm_page_bars(cm_page *page, const cm_plot *plot, const cm_bar *bars, size_t count);
