// Each unit's smoothed map, fields and scores, and the type of cell that they make it.
#pragma once

#include "analysis/analyzer.h"

/** Clear the flags of units that score as grid or border cells in an open field, and count them. */
cogmap_status cm_rule_out_grid_and_border(const cm_study *study, uint8_t *flags,
                                          int64_t *ruled_out);
