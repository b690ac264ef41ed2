// Which of a table's columns holds what.
#pragma once

#include "data/log.h"
#include "io/table.h"

typedef enum {
    CM_COLUMN_T,
    CM_COLUMN_X,
    CM_COLUMN_Y,
    CM_COLUMN_Z,
    CM_COLUMN_QX,
    CM_COLUMN_QY,
    CM_COLUMN_QZ,
    CM_COLUMN_QW, // so far, TUM's order
    CM_COLUMN_YAW,
    CM_COLUMN_DX,
    CM_COLUMN_DY,
    CM_COLUMN_DYAW,
    CM_COLUMN_COMPASS,
    CM_COLUMN_EPISODE,
    CM_COLUMN_FRAME,
    CM_COLUMN_IMAGE,
    CM_COLUMN_ROLES
} cm_column_role;

typedef struct {
    bool is_present;
    size_t index;
    int unit; // of an angle or a time: the option's, or else the header's
} cm_column;

typedef struct {
    cm_table table;
    cm_column columns[CM_COLUMN_ROLES];
} cm_labelled_table;

/** Parse a table and find its columns. Those that `purpose` needs are then present. */
cogmap_status cm_label_table(const char *path, cm_bytes text, const cm_table_params *params,
                             cm_log_purpose purpose, cm_arena *arena, cm_labelled_table *labelled,
                             cogmap_error *error);
