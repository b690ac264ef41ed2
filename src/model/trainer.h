#pragma once

#include <cogmap/trainer.h>

#include "model/batch.h"
#include "nn/optimizer.h"

enum {
    CM_CURVE_POINTS = 200,
    CM_VALIDATION_POINTS = 20
};

/** Losses at even intervals of the run. */
typedef struct {
    int64_t count;
    double frames[CM_CURVE_POINTS], loss[CM_CURVE_POINTS];
} cm_curve;

struct cogmap_trainer {
    cm_object object;
    cogmap_model *model;
    cogmap_dataset *training, *validation;
    cm_train_params params;
    uint64_t seed;
    int64_t total_updates;
    size_t rank, ranks;
    cm_calibration calibration;
    cm_sampler sampler, validation_sampler; // the second, if the loss compares frames
    cm_pass pass;
    cm_optimizer optimizer;

    int64_t micro_batches_done; // by this rank, in the present batch
    double recent_loss;
    double loss_sum; // over the updates since the curve's last point
    cm_curve curve, validation_curve;
};

/** A trainer at the start of its run, whose options are already fitted to the data. */
cogmap_status cm_trainer_open(cogmap_model *model, cogmap_dataset *training,
                              cogmap_dataset *validation, const cm_train_params *params,
                              uint64_t seed, cogmap_trainer **trainer, cogmap_error *error);

/** The batch's loss so far. It follows the gradients, so that ranks sum it with them. */
static inline float *cm_trainer_batch_loss(const cogmap_trainer *trainer)
{
    return trainer->optimizer.gradients + trainer->optimizer.graph->weight_count;
}
