// The paper's binary code: which units are above their own 90th percentile.
#pragma once

#include "analysis/analyzer.h"

/** A threshold for each unit of a walk, and 0 for the padding. */
cogmap_status cm_find_thresholds(const cm_study *study, const cm_walk *walk, float **thresholds);

/** The threshold among `count` values, which are reordered. */
float cm_threshold_of(const cm_study *study, float *values, size_t count);

typedef struct {
    float *thresholds;
    size_t words;
    uint64_t *bits; // frames x words; unit u is bit u % 64 of word u / 64
} cm_codes;

cogmap_status cm_encode_binary(const cm_study *study, const cm_walk *walk, cm_codes *codes);
