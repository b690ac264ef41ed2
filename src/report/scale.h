// From data to pixels along one axis, and the round values to label on it.
#pragma once

#include "report/plot.h"

typedef struct {
    cm_span span;
    bool logarithmic;
    double start, end; // the pixels at span.low and span.high
} cm_scale;

/** A finite span of some width: the axis's own, or else the data's with a share of it to spare. */
cm_span cm_scale_span(const cm_axis *axis, cm_span data, double spare);

/** Not finite for a value that the scale cannot show. */
double cm_scale_pixel(const cm_scale *scale, double value);

enum {
    CM_MOST_TICKS = 24
};

typedef struct {
    size_t count;
    double values[CM_MOST_TICKS];
    cm_real_text labels[CM_MOST_TICKS];
    double label_width; // of the longest, in pixels
} cm_ticks;

/** Ticks at 1, 2 or 5 times a power of ten, at least about `spacing` pixels apart. */
cm_ticks cm_scale_ticks(const cm_scale *scale, double spacing);

/** About how many pixels a figure's text takes. */
double cm_text_width(const char *text);
