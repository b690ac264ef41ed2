// Training a model on sequences of a data set's frames.
#pragma once

#include "model/batch.h"
#include "model/trainer.h"

typedef struct {
    cogmap_trainer trainer;
    cogmap_model *model;
    cogmap_dataset *training, *validation;
    cm_calibration calibration;
    cm_sampler sampler, validation_sampler; // the second, if the loss compares frames
} cm_model_trainer;

/** cogmap_trainer_create, with options that are already fitted to the data. */
cogmap_status cm_model_trainer_create(cogmap_model *model, cogmap_dataset *training,
                                      cogmap_dataset *validation, const cm_train_params *params,
                                      uint64_t seed, cogmap_trainer **trainer, cogmap_error *error);
