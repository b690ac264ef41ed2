// Whether a unit's spatial information is more than its own time course would give anywhere.
#pragma once

#include "analysis/grid.h"

/** Add shuffled_information, information_p_value and significant_units. */
cogmap_status cm_shuffle_test(const cm_study *study, const cm_totals *totals);
