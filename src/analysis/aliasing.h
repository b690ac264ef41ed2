#pragma once

#include "analysis/analyzer.h"

/** Add alias_accuracy, if the walk visits both of the regions that look alike. */
void cm_score_aliasing(const cm_study *study, const double *decoded);
