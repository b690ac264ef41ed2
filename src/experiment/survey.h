// The usual kind of experiment: train models on walks or recordings, and score each of them, and
// their controls, on frames that were held out.
#pragma once

#include <cogmap/analyzer.h>
#include <cogmap/environment.h>
#include <cogmap/files.h>
#include <cogmap/trainer.h>

#include "data/dataset.h"
#include "experiment/experiment.h"

enum {
    CM_MOST_MODELS = 16
};

typedef enum {
    CM_TRAINING,
    CM_VALIDATION, // may be missing
    CM_FITTING,    // what the decoders learn from
    CM_TEST,
    CM_MOVED, // the test walk after the trees have moved; may be missing
    CM_PART_COUNT
} cm_part;

/** The frames of a survey. A model with walk options of its own has a source of its own. */
typedef struct {
    cogmap_config *config;
    cogmap_dataset *parts[CM_PART_COUNT];
} cm_source;

typedef struct {
    const char *name;
    cogmap_config *config;
    cogmap_model *model, *untrained;
    cogmap_result *network; // the model's description before training
    cogmap_trainer *trainer;
    cm_source *source, own_source;
    const char *output; // where it is saved, or NULL
    bool is_loaded;
} cm_candidate;

typedef struct {
    const char *name, *path;
    cm_part part;
    cogmap_importer *importer;
    cogmap_dataset *dataset;
    cm_range frames; // within its part
} cm_recording;

typedef struct {
    cm_object object;
    const char *world; // NULL if the survey is of recordings
    cogmap_environment *environment;
    bool has_trees;
    cm_recording *recordings;
    size_t recording_count;
    cm_source source;
    cm_candidate candidates[CM_MOST_MODELS];
    size_t candidate_count;
    cogmap_analyzer *analyzer; // of the latents being scored
} cm_survey;

// Each of these checks its part of the file, and adds its stages.
cogmap_status cm_survey_open_world(cogmap_experiment *experiment, const cm_yaml *world,
                                   cogmap_error *error);
cogmap_status cm_survey_read_models(cogmap_experiment *experiment, const cm_yaml *models,
                                    cogmap_error *error);
void cm_survey_plan_walks(cogmap_experiment *experiment, cm_source *source, const char *whose);
cogmap_status cm_survey_plan_recordings(cogmap_experiment *experiment, const cm_yaml *recordings,
                                        cogmap_error *error);
void cm_survey_plan_training(cogmap_experiment *experiment, cm_candidate *candidate);
cogmap_status cm_survey_plan_scoring(cogmap_experiment *experiment, cogmap_error *error);

/** A number in a candidate's description. */
double cm_candidate_number(const cm_candidate *candidate, const char *name);

/** Equal for configs that make models of one preset and kind. */
typedef int cm_sort;
cm_sort cm_sort_of(const cogmap_config *config);

/** Put a handle in a slot, in place of any that a failed attempt left there. */
#define CM_REPLACE(slot, handle) (cm_release(slot), (slot) = (handle))
