// What a plot draws inside its frame.
#pragma once

#include "report/scale.h"

typedef struct {
    cm_scale x, y, shade;
} cm_scales;

/** Widen the spans to hold a mark. A logarithmic axis leaves out what it cannot show. */
void cm_mark_cover(const cm_mark *mark, cm_scales *scales);

/** Replace a histogram by its outline across a span. Other marks are returned as they are. */
cm_mark cm_mark_binned(cm_page *page, cm_mark mark, cm_span span);

void cm_mark_draw(cm_page *page, const cm_mark *mark, const cm_scales *scales);

/** A mark's entry in the legend. */
void cm_mark_key(cm_page *page, const cm_mark *mark);
