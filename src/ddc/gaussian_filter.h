#pragma once

#include "ddc/filter.h"

/** Write the variables from which the surprise form reads the functions at a lag. */
void cm_gaussian_describe_step(cogmap_filter *filter, int64_t lag, double *variables);
