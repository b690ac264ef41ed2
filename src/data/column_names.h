// The many ways to spell a column's name.
#pragma once

#include "data/raw_log.h"

/** "X_Position [m]" and "pose.position.x" are both x. */
typedef struct {
    char word[48];
    cm_column_role role; // CM_COLUMN_ROLES for none
    size_t rank;         // among the names of that role; the lowest wins
    int angle_unit, time_unit;
} cm_column_name;

cm_column_name cm_read_column_name(const char *text);

/** Whether a cell begins with a unit. If it does, `name` takes it. */
bool cm_read_unit(const char *cell, cm_column_name *name);

/** The role's own name, which is `length` bytes. */
const char *cm_role_name(cm_column_role role, int *length);
