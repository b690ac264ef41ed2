// How a population's smoothed maps change between two walks.
#pragma once

#include "analysis/analyzer.h"

/** Add the population-vector correlation and, in a plane that does not wrap, the best rotation. */
cogmap_status cm_measure_remapping(const cm_study *study, const cm_walk *changed);
