// The temporal code of known states: psi_t = U psi_{t-1} + gamma(z_t).
#pragma once

#include "ddc/ddc.h"

/** Draw U, if it is random. */
cogmap_status cm_code_make_memory(cogmap_ddc *ddc, cogmap_error *error);

/** sum += U previous. `scratch` is as wide as the code. */
void cm_code_carry(const cogmap_ddc *ddc, const float *previous, float *scratch, float *sum);

/** Both codes, and `scratch`, are as wide as a belief. */
void cm_code_advance(const cogmap_ddc *ddc, const float *previous, const float *targets,
                     float *scratch, float *next);
