// Which of a table's columns holds what.
#pragma once

#include "data/raw_log.h"

typedef struct {
    size_t count;
    const char *const *names; // NULL if there are none
    const char *const *units; // a row of them under the names, or NULL
    const char *shape;        // a letter for each cell of the first row, as in tools.h
    const char *usual;        // names for the columns if nothing else gives any, or NULL
} cm_header;

typedef struct {
    size_t index;
    int unit; // of an angle or a time, as the header gives it
    bool is_present;
} cm_column;

/** Whether a name is one of ours, or one that the cm_conventions choose. */
bool cm_is_column_name(const char *name, const void *conventions);

/**
 * Find the columns, and give the raw log what they and their tool imply. Those that its purpose
 * needs are then present. Latitude, longitude and distance are given as x and y.
 */
cogmap_status cm_find_columns(const cm_header *header, cm_raw_log *raw,
                              cm_column columns[CM_COLUMN_ROLES], cogmap_error *error);
