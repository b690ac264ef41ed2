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
