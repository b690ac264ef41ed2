// Earlier keyframes whose codes are like a keyframe's, aligned with it.
#pragma once

#include "slam/chain.h"

enum {
    CM_LEAST_GAP = 24, // keyframes of one episode that are closer are one visit
    CM_MOST_REVISITS = 4,
    CM_QUERY_BLOCK = 32,
    CM_MOST_CODE_UNITS = 128
};

typedef struct {
    cm_edge edge; // from the earlier keyframe
    double fit;   // 0 in an empty slot
} cm_revisit;

typedef struct {
    const cogmap_dataset *dataset;
    const cm_chain *chain;
    cm_camera_model camera;
    cm_isa isa;
    const float *codes; // of length 1: keyframes x units
    size_t units;
    float threshold;      // of similarity
    cm_revisit *revisits; // CM_MOST_REVISITS slots for each keyframe
} cm_revisit_search;

/** Set the threshold, and make the slots. */
cogmap_status cm_prepare_search(cm_revisit_search *search, cm_arena *arena, cogmap_error *error);

/** Fill the slots of one block of keyframes. Blocks may be searched at the same time. */
void cm_search_block(const cm_revisit_search *search, size_t block);
