// Firing fields: the connected parts of a smoothed map that are above a share of its peak.
#pragma once

#include "analysis/cell_maps.h"

typedef struct {
    cm_range members; // in the finder's `bins`
    size_t peak;      // a bin
} cm_firing_field;

/** One worker's room, and the fields that it last found. */
typedef struct {
    bool *is_free; // above the threshold, and in no field yet
    uint32_t *bins;
    cm_firing_field *fields;
    size_t count;
} cm_field_finder;

/** One for each worker. Check the study before using them. */
cm_field_finder *cm_field_finders(const cm_cell_maps *maps);

/** `map` has its bins CM_PADDING apart. The highest field comes first. */
void cm_find_fields(const cm_cell_maps *maps, const float *map, cm_field_finder *finder);

/** Add the entries field_*, and give the share of the arena that each unit's fields cover. */
cogmap_status cm_output_firing_fields(const cm_cell_maps *maps, double **coverage);
