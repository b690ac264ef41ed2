// What a model or a control makes of a data set, in the form that the analyses take.
#pragma once

#include "experiment/comparison.h"

typedef enum {
    CM_TRAINED,
    CM_UNTRAINED,
    CM_STACKED,  // the model's recent latents
    CM_SHUFFLED, // its latents in a random order, which is chance
    CM_PIXELS,
    CM_PATCHES, // patch-normalised grey pixels, the usual baseline of place recognition
} cm_role;

typedef struct {
    cm_role role;
    cm_listed_model *listed; // whose model, options and frames it uses
    const char *prefix;      // of its entries in the result
    const char *label;
    bool uses_motion;
} cm_representation;

typedef struct {
    cm_object object;
    const float *values; // frames x height x width x units
    int64_t *episodes;   // one a frame
    size_t height, width, units;
    cogmap_result *control; // NULL, or what holds the values
} cm_encoding;

/** Whether the latents have a grid, which position decoders then get whole. */
bool cm_has_grids(const cm_representation *representation);

/** Unless `as_grids`, the grid is averaged to 1 x 1. */
cogmap_status cm_encoding_of(const cogmap_experiment *experiment,
                             const cm_representation *representation, const cogmap_dataset *dataset,
                             bool as_grids, cm_encoding **features, cogmap_error *error);
