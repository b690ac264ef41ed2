// Tiny models and data sets, all released when the test ends.
#pragma once

#include "data/dataset.h"
#include "support/harness.h"

/** Stripes that drift a pixel a frame, 16 x 24, with odometry and a compass, in episodes of the
 * given lengths; a 0 ends the list. */
cogmap_dataset *drifting_stripes(const size_t *lengths);
#define STRIPES(...) drifting_stripes((const size_t[]){__VA_ARGS__, 0})

/** The same records with other footage, which tiny_trainer validates on. */
cogmap_dataset *negative_of(const cogmap_dataset *dataset);

/** Settings for a narrow model of that size, followed by `settings`. */
cogmap_config *tiny_config(const char *settings);
cogmap_model *tiny_model(const char *settings);
cogmap_trainer *tiny_trainer(cogmap_dataset *dataset, const char *settings);

float *latents_of(cogmap_model *model, const cogmap_dataset *dataset);
bool same_weights(const cogmap_model *a, const cogmap_model *b);
