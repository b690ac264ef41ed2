// The temporal code of known states: psi_t = U psi_{t-1} + gamma(z_t).
#pragma once

#include "ddc/features.h"

/**
 * The temporal code psi. A delay line holds the targets, gamma, any pairs, and then the targets at
 * each lag. Random memory adds the first two of those to U psi.
 */
typedef struct {
    cm_isa isa;
    bool is_delay;
    size_t pairs;
    size_t carried, present; // entries for the targets; for those and gamma
    size_t past;             // where a delay line's first lag begins; else the size
    size_t size, width;      // the width is padded
    cm_features gamma;
    float *mixing;     // a random U, transposed: size x width
    float *low, *high; // the range that each entry took in training
    float *prior;      // a belief
} cm_code;

/** Draw U, if it is random. */
cogmap_status cm_code_make_memory(cm_code *code, uint64_t seed, cogmap_error *error);

/** sum += U previous. `scratch` is as wide as the code. */
void cm_code_carry(const cm_code *code, const float *previous, float *scratch, float *sum);

/** Both codes, and `scratch`, are as wide as a belief. */
void cm_code_advance(const cm_code *code, const float *previous, const float *targets,
                     float *scratch, float *next);
