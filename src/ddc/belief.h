// Recognition: r_t = U r_{t-1} + W phi, where the terms phi are made from r_{t-1} and sigma(x_t).
#pragma once

#include "ddc/ddc.h"

/** What one step works in. Afterwards it holds the step's terms and its belief before the clamp. */
typedef struct {
    float *projected, *sigma, *matched; // the last is a hybrid update's r_i sigma_i
    cm_segment *segments;
    size_t segment_count;
    float *product;
    float *carried;    // U r, and
    double *equations; // the system that the formal solution solves
} cm_workspace;

cm_workspace cm_workspace_create(const cogmap_ddc *ddc, cm_arena *arena);

size_t cm_update_count_terms(const cm_code *code, const cm_update *update);

/** How a term is penalised: not at all, by its own size, or by that of the products as a whole. */
typedef enum {
    CM_TERM_LINEAR,
    CM_TERM_UNIT,
    CM_TERM_PRODUCT
} cm_term_kind;

cm_term_kind cm_update_term_kind(const cm_code *code, const cm_update *update, size_t term);

/**
 * Write the belief that follows `previous`. The inputs' observation is read only if `is_seen`. Only
 * the formal solution can fail.
 */
cogmap_status cm_belief_advance(const cogmap_ddc *ddc, const float *previous, const float *inputs,
                                bool is_seen, cm_random *random, cm_workspace *work, float *next,
                                cogmap_error *error);

/** Apply ddc.noise to a population. */
void cm_add_neural_noise(const cogmap_ddc *ddc, float *units, size_t count, cm_random *random);
