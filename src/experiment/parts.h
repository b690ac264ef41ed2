// Cutting a comparison's data into parts, and describing them for the report.
#pragma once

#include "experiment/comparison.h"

/** A copy of some stretches of a data set. Each stretch starts an episode. */
cogmap_status cm_excerpt(const cogmap_dataset *whole, const cm_range *stretches, size_t count,
                         cogmap_dataset **excerpt, cogmap_error *error);

/** Let decoders learn from the training frames, or from stretches of them if they are too many. */
cogmap_status cm_fit_to_training(const cogmap_experiment *experiment, cm_splits *splits,
                                 cogmap_error *error);

/** Add each part's description and track to the result, under "data.PART". */
cogmap_status cm_describe_parts(cogmap_experiment *experiment, const cm_splits *splits,
                                cogmap_error *error);
