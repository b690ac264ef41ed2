// Pairs of frames, and how far apart they are by several measures.
#pragma once

#include "analysis/codes.h"
#include "analysis/kernels.h"

/** Pairs are made and read in this many parts, each in batches. */
#define CM_PAIR_PARTS 16
#define CM_PAIR_BATCH 1024

typedef enum {
    CM_PHYSICAL, // in blocks
    CM_LATENT,
    CM_HAMMING,
    CM_ELAPSED,
    CM_MEASURES
} cm_measure;

typedef struct {
    size_t count, measures; // random pairs have only the first two measures
    float *distances[CM_MEASURES];
    cm_interval ranges[CM_MEASURES];
} cm_pairs;

/** The pairs of one episode within analysis.reach or analysis.steps. */
cogmap_status cm_near_pairs(const cm_study *study, const cm_codes *codes, cm_pairs *pairs);

/** Pairs of different frames, drawn evenly from the whole walk. */
cogmap_status cm_random_pairs(const cm_study *study, cm_pairs *pairs);

/** A part's pairs. It starts at a whole batch, so kernels may run on past its end. */
static inline cm_range cm_pairs_part(const cm_pairs *pairs, size_t part)
{
    const cm_range batches =
        cm_share(cm_divide_up(pairs->count, CM_PAIR_BATCH), part, CM_PAIR_PARTS);
    return (cm_range){batches.begin * CM_PAIR_BATCH,
                      CM_MIN(batches.end * CM_PAIR_BATCH, pairs->count)};
}
