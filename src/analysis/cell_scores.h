// The scores that tell grid cells and border cells. The maps must be planar.
#pragma once

#include "analysis/cell_maps.h"

/**
 * Score each unit. Unless `null` is NULL, also test the scores, and add them and what goes with
 * them to the result.
 */
typedef cogmap_status cm_cell_score(const cm_cell_maps *maps, double **scores, cm_null *null);

cm_cell_score cm_score_gridness, cm_score_borders;
