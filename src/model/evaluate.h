#pragma once

#include "model/model.h"

/** The loss on about `frames` frames, in stretches spread over the data set. Cannot be cancelled.
 */
cogmap_status cm_sample_loss(cogmap_model *model, const cogmap_dataset *dataset, size_t frames,
                             double *loss, cogmap_error *error);

/** The number of frames that have `lead` more after them in their episode. */
size_t cm_frames_with_lead(const cogmap_dataset *dataset, size_t lead);
