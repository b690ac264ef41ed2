// The usual kind of experiment: train models on walks or recordings, and score each of them, and
// their controls, on frames that were held out.
#pragma once

#include <cogmap/analyzer.h>
#include <cogmap/environment.h>
#include <cogmap/files.h>
#include <cogmap/slam.h>
#include <cogmap/trainer.h>

#include "data/dataset.h"
#include "experiment/experiment.h"
#include "model/model.h"

enum {
    CM_MOST_MODELS = 16
};

typedef enum {
    CM_TRAINING,
    CM_VALIDATION, // may be missing
    CM_FITTING,    // what the decoders learn from
    CM_TEST,
    CM_MOVED,     // the test walk after the trees have moved; may be missing
    CM_ESTIMATED, // the training frames with poses from slam; may be missing
    CM_PART_COUNT
} cm_part;

/** The frames of a comparison. A model with walk options of its own has splits of its own. */
typedef struct {
    const char *name; // in the result
    cogmap_config *config;
    cogmap_dataset *parts[CM_PART_COUNT];
    cogmap_slam *slam;
} cm_splits;

typedef struct {
    const char *name;
    cogmap_config *config;
    cogmap_model *model, *untrained;
    cogmap_trainer *trainer;
    cm_splits *splits, own_splits;
    const char *output; // where it is saved, or NULL
    bool is_loaded;
} cm_listed_model;

typedef struct {
    const char *name, *path;
    cm_part part;
    cogmap_importer *importer;
    cogmap_dataset *dataset;
    cm_range frames; // within its part
} cm_listed_recording;

typedef struct {
    cm_object object;
    const char *world; // NULL if the comparison is of recordings
    cogmap_environment *environment;
    cm_listed_recording *recordings;
    size_t recording_count;
    cm_splits splits;
    cm_listed_model models[CM_MOST_MODELS];
    size_t model_count;
    cogmap_analyzer *analyzer; // of the latents being scored
} cm_comparison;

// Each of these checks its part of the file, and adds its stages.
cogmap_status cm_comparison_open_world(cogmap_experiment *experiment, const cm_yaml *world,
                                       cogmap_error *error);
cogmap_status cm_comparison_read_models(cogmap_experiment *experiment, const cm_yaml *models,
                                        cogmap_error *error);
void cm_comparison_plan_walks(cogmap_experiment *experiment, cm_splits *splits, const char *whose);
cogmap_status cm_comparison_plan_recordings(cogmap_experiment *experiment,
                                            const cm_yaml *recordings, cogmap_error *error);
cogmap_status cm_comparison_plan_slam(cogmap_experiment *experiment, cm_splits *splits,
                                      cogmap_error *error);
void cm_comparison_plan_training(cogmap_experiment *experiment, cm_listed_model *listed);
cogmap_status cm_comparison_plan_scoring(cogmap_experiment *experiment, cogmap_error *error);

bool cm_needs_slam(const cogmap_experiment *experiment, const cm_splits *splits);

/** Such a model is trained on estimated poses. The true ones are kept for scoring. */
static inline bool cm_reads_poses(const cogmap_model *model)
{
    return model->network.family->is_contrastive && model->params.geometry > 0;
}

static inline bool cm_is_same_network(const cm_model_params *a, const cm_model_params *b)
{
    return a->preset == b->preset && a->kind == b->kind;
}
