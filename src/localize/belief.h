// A belief over pose, behind which stand particles or a DDC. Both are given the same steps.
#pragma once

#include "core/random.h"
#include "localize/evidence.h"

/** All that a belief remembers lies in two arrays, so saving and loading are the same for each. */
typedef struct {
    const struct cm_belief_kind *kind;
    const cogmap_map *map;
    size_t records; // steps remembered
    size_t size;    // particles in a swarm, or units in a code
    double *doubles;
    float *floats;
    size_t double_count, float_count;
} cm_belief;

/**
 * `step` counts from 1, and 0 is the time before the first. All but `create` are real time, and
 * stay within their arrays whatever finite numbers those hold. Zeroed arrays mean "anywhere".
 */
typedef struct cm_belief_kind {
    /** Check the arena afterwards. */
    cm_belief *(*create)(const cogmap_map *map, size_t records, size_t size, cm_arena *arena);

    /** Replace the belief at the latest step. */
    void (*assume)(cm_belief *belief, size_t step, const cm_mode *mode, cm_random *random);

    /** `evidence` is NULL for a step with no frame. */
    void (*advance)(cm_belief *belief, size_t step, const cm_motion *motion,
                    const cm_evidence *evidence, cm_random *random);

    /** The belief about `lag` steps before the latest. */
    cm_modes (*recall)(cm_belief *belief, size_t step, size_t lag);
} cm_belief_kind;

extern const cm_belief_kind cm_particle_belief, cm_ddc_belief;

/** How much of a candidate's probability a belief may give to a fresh hypothesis there. */
#define CM_TRUST_AT_FIRST_SIGHT 0.8
