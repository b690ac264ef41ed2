// A fitted DDC. Inside it every quantity is standardised. A step's "targets" are its state and then
// its functions; its "inputs" are its observation and control.
#pragma once

#include "ddc/calibration.h"
#include "ddc/code.h"
#include "ddc/direct.h"
#include "ddc/divisive.h"
#include "ddc/form.h"
#include "ddc/gaussian.h"
#include "ddc/params.h"
#include "ddc/system.h"

struct cogmap_ddc {
    cm_object object;
    cogmap_context *context;
    cm_isa isa;
    cm_ddc_params params;
    uint64_t seed;
    cm_step_sizes sizes;
    cm_scaling targets, inputs;
    double *usual_inputs; // for each, the bounds beyond which it is out of range
    cm_code code;
    size_t belief_width; // of a code, with room for what the direct form adds to it
    const cm_form *form;
    bool extrapolates; // if not, a filter widens the covariance after inputs that are out of range
    cm_direct direct;  // only the form's own is set
    cm_gaussian gaussian;
    cm_divisive divisive;
    cm_ddc_calibration calibration;
    double *held_out_rmse; // a row of targets for each lag
};

/** From the furthest step ahead to the furthest back. */
static inline size_t cm_lag_count(const cogmap_ddc *ddc)
{
    return (size_t)(ddc->params.ahead + ddc->params.lags) + 1;
}

/** A DDC whose arrays are all zero. Its update is not auto. */
cogmap_status cm_ddc_create(cogmap_context *context, const cm_ddc_params *params, uint64_t seed,
                            cm_step_sizes sizes, cogmap_ddc **ddc, cogmap_error *error);

void cm_ddc_archive(cogmap_ddc *ddc, cm_archive *archive);

cogmap_status cm_ddc_infer(const cogmap_ddc *ddc, const cm_sequences *sequences,
                           bool with_covariance, cm_beliefs *beliefs, cogmap_error *error);
