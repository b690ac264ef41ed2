// Measuring the scalings on the training data, and applying them to its steps.
#pragma once

#include "ddc/split.h"

/** Set a DDC's scalings from the windows that it learns from. */
cogmap_status cm_measure_scalings(cogmap_ddc *ddc, const cm_split *split, cogmap_error *error);

/** Write a step's standardised state and functions; or its observation and control. */
void cm_standardize_targets(const cogmap_ddc *ddc, const cm_sequences *sequences, size_t step,
                            double *targets);
void cm_standardize_inputs(const cogmap_ddc *ddc, const cm_sequences *sequences, size_t step,
                           double *inputs);

/** The sensors that are plainly angles: they span one turn, and jump only by a whole one. */
cm_list cm_find_wrapping_sensors(const cm_split *split);
