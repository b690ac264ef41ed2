// What a model or a control makes of a data set, in the form that the analyses take.
#pragma once

#include "experiment/survey.h"

typedef enum {
    CM_TRAINED,
    CM_UNTRAINED,
    CM_STACKED,  // the candidate's recent latents
    CM_SHUFFLED, // its latents in a random order, which is chance
    CM_PIXELS,
    CM_PATCHES, // patch-normalised grey pixels, the usual baseline of place recognition
} cm_role;

typedef struct {
    cm_role role;
    cm_candidate *candidate; // whose model, options and frames it uses
    const char *prefix;      // of its entries in the result
    const char *label;
    bool uses_motion;
} cm_contender;

typedef struct {
    cogmap_result *owner; // of the arrays, for the caller to release
    const float *values;  // frames x height x width x units
    const int64_t *episodes;
    size_t height, width, units;
} cm_encoding;

typedef cogmap_status cm_feature_maker(const cogmap_experiment *experiment,
                                       const cm_contender *contender, const cogmap_dataset *dataset,
                                       cm_encoding *features, cogmap_error *error);

/** With a grid of 1 x 1. */
cm_feature_maker cm_features_of;

/** Whether the contender's latents have a grid, which position decoders then get whole. */
bool cm_has_grids(const cm_contender *contender);

cm_feature_maker cm_grids_of;
