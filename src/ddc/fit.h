#pragma once

#include "ddc/ddc.h"

/** Fit each form that the options allow and the data leave a chance, and keep the best. */
cogmap_status cm_ddc_fit(cogmap_context *context, const cm_ddc_params *params, uint64_t seed,
                         const cm_sequences *sequences, cogmap_ddc **ddc, cogmap_error *error);

cogmap_status cm_ddc_fit_system(const cogmap_system *system, const cm_ddc_params *params,
                                uint64_t seed, cogmap_ddc **ddc, cogmap_error *error);

/** As many steps as the options ask for, in sequences that are `chains` chains long. */
cogmap_status cm_ddc_dream(const cogmap_system *system, const double *parameters,
                           const cm_ddc_params *params, size_t chains, uint64_t seed,
                           cm_sequences *samples, cogmap_error *error);
