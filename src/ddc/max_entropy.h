#pragma once

#include "ddc/ddc.h"

/** Weigh the direct form's support to meet the histogram's moments and the expectations of gamma.
 */
cogmap_status cm_decode_density(const cogmap_ddc *ddc, const float *expected_gamma,
                                const cm_histogram *histogram, cogmap_error *error);
