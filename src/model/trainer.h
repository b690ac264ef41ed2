// The one training loop: batches, the schedule, loss curves, checkpoints and sharing among ranks.
// What it trains is a struct whose first member is the trainer, and whose kind loads the batches.
#pragma once

#include <cogmap/trainer.h>

#include "io/safetensors.h"
#include "model/presets.h"
#include "nn/optimizer.h"
#include "nn/pass.h"

enum {
    CM_CURVE_POINTS = 200,
    CM_VALIDATION_POINTS = 20
};

/** Losses at even intervals of the run. */
typedef struct {
    int64_t count;
    double frames[CM_CURVE_POINTS], loss[CM_CURVE_POINTS];
} cm_curve;

typedef struct {
    const cm_option_table *options; // with a batch and a learning_rate, for messages to name

    /**
     * Load these sequences, numbered from the start of the run, and call cm_pass_learn. For runs to
     * resume and be shared, each must depend only on its number and the seed.
     */
    void (*learn)(cogmap_trainer *trainer, cm_range sequences);

    // The rest are optional.
    bool (*update)(cogmap_trainer *trainer, double rate); // in place of cm_optimizer_step
    cogmap_status (*validate)(cogmap_trainer *trainer, double *loss, cogmap_error *error);
    cogmap_status (*start_checkpoint)(cogmap_trainer *trainer, cm_section *file,
                                      cogmap_error *error); // a file that holds the weights
} cm_trainer_kind;

/** Fill in the first group of members, and call cm_trainer_start. */
struct cogmap_trainer {
    cm_object object;
    const cm_trainer_kind *kind;
    const void *options; // the struct that the kind's table describes
    cm_train_params params;
    uint64_t seed;
    int64_t fingerprint; // of the data, which a checkpoint must match
    bool validates;

    int64_t total_updates;
    size_t rank, ranks;
    cm_pass pass;
    cm_optimizer optimizer;
    int64_t micro_batches_done; // by this rank, in the present batch
    double recent_loss;
    double loss_sum; // over the updates since the curve's last point
    cm_curve curve, validation_curve;
};

/** Prepare to learn from this many frames. With NULL `weights` it draws its own from the seed. */
cogmap_status cm_trainer_start(cogmap_trainer *trainer, cogmap_context *context,
                               const cm_graph *graph, float *weights, size_t frames,
                               cogmap_error *error);

/** AdamW's one cycle on single frames, a whole batch at a time. */
cm_train_params cm_train_single_frames(int64_t batch, double learning_rate, double weight_decay);

/** Fill in the options and the seed from a checkpoint, before the trainer is started. */
cogmap_status cm_trainer_read_options(cogmap_trainer *trainer, cm_section file, void *options,
                                      cogmap_error *error);

/** Bring a trainer that has just started, with the checkpoint's weights, to where that stopped. */
cogmap_status cm_trainer_resume(cogmap_trainer *trainer, cm_section file, cogmap_error *error);

/** Tells one data set from another by a sample of its frames, and of its motion if asked. */
int64_t cm_fingerprint(const cogmap_dataset *dataset, bool with_motion);
