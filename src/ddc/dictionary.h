// The basis functions that an expansion may choose from: proposing new ones, and dropping the
// unused.
#pragma once

#include "core/parts.h"
#include "ddc/expansion.h"

/** An expansion in the making, with dense weights and room for CM_MOST_BASES. */
typedef struct {
    cm_expansion expansion;
    size_t stride;   // of the weights: the most terms
    double *weights; // a row for each output
    double *linear;  // a row of 1 + variables for each output
} cm_dictionary;

/** Some examples, with each term's value on them. */
typedef struct {
    size_t rows, terms, period; // row i is example i x period
    double *design;             // rows x terms
    double *predictions;        // rows x outputs, as are the next
    double *residuals;          // within `cutoffs`, and 0 for a missing target
    double *cutoffs;            // for each output, the residual beyond which a target is an outlier
} cm_sample;

/** Add products of the terms and the variables: all if they are few, or else the most promising. */
cogmap_status cm_propose_products(cogmap_context *context, cm_dictionary *dictionary,
                                  const cm_sample *sample, cogmap_error *error);

/**
 * Add units of every kind and width, where the residuals are large. With `pursues`, some are fitted
 * to the sample, and those already in use are fitted again.
 */
cogmap_status cm_propose_units(cogmap_context *context, cm_dictionary *dictionary,
                               const cm_sample *sample, bool pursues, cm_random *random,
                               cogmap_error *error);

/** Drop the basis functions that no weight needs. */
cogmap_status cm_dictionary_prune(cm_dictionary *dictionary, cogmap_error *error);

/** Mark each term that an output's basis functions read, however indirectly, and those too. */
void cm_mark_nonlinear_terms(const cm_dictionary *dictionary, size_t output, bool *is_read);

/** There must be room. */
static inline void cm_add_basis(cm_expansion *expansion, cm_basis basis, cm_basis_shape shape)
{
    expansion->bases[expansion->basis_count] = basis;
    expansion->shapes[expansion->basis_count++] = shape;
}
