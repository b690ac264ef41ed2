// Views of numbers for drawing. A view of an entry that is missing, or has another shape than the
// one asked for, is empty, so a figure never reads outside an array.
#pragma once

#include "core/result.h"

typedef struct {
    const void *data;
    cogmap_type type;
    size_t count, stride;
} cm_values;

cm_values cm_values_from(const double *data, size_t count);

/** Every element of an entry, which may be NULL. */
cm_values cm_values_of(const cm_entry *entry);

/** The elements with a given first index, or with a given last index. */
cm_values cm_values_row(const cm_entry *entry, size_t row);
cm_values cm_values_column(const cm_entry *entry, size_t column);

/** Up to `count` values: the one at `first`, and each `step`th after it. */
cm_values cm_values_slice(cm_values values, size_t first, size_t count, size_t step);

/** NaN past the end. */
double cm_values_at(cm_values values, size_t index);

/** An entry's size along an axis; 0 if it is NULL or has no such axis. */
size_t cm_entry_side(const cm_entry *entry, size_t axis);

typedef struct {
    double low, high;
} cm_span;

#define CM_EMPTY_SPAN ((cm_span){INFINITY, -INFINITY})

/** Widen a span to hold a value, or all of them. Those that are not finite are left out. */
void cm_span_include(cm_span *span, double value);
void cm_span_cover(cm_span *span, cm_values values);
