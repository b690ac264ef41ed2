// The divisive form: a belief is the expected activity of cells that tile the states, which is a
// distribution over them. A step multiplies its prediction by the likelihood, and divides by the
// sum.
#pragma once

#include "ddc/features.h"
#include "ddc/whitening.h"

enum {
    CM_MOST_CELLS = 4096,
    CM_MOST_CONTROL_CELLS = 32
};

/** Rows with a number for each cell are padded to `width`. */
typedef struct {
    size_t cells, width;
    cm_features controls; // the largest unit names a control's cell
    float *prior;
    float *forwards;  // for each cell of the controls, and then for any control: from x to
    float *backwards; // the same, transposed
    double *targets, *covariances; // of each cell's states
    float *expected;               // for each sensor, a row of its standardised means
    double *quanta;                // for a sensor that counts, what one event adds to it; or else 0
    cm_noise noise;
} cm_divisive;

/** product = vector (rows) x matrix (rows x width). Skips the rows whose number is 0. */
typedef void cm_apply_sparse_kernel(const float *matrix, size_t rows, size_t width,
                                    const float *vector, float *product);
CM_DECLARE_KERNEL(cm_apply_sparse_kernel, cm_apply_sparse);

/**
 * posterior = predicted exp(temper log_likelihoods), over its sum. What is negligible becomes 0.
 * The padding of the log likelihoods must be very low.
 */
typedef void cm_weigh_cells_kernel(const float *predicted, const float *log_likelihoods,
                                   float temper, size_t width, float *posterior);
CM_DECLARE_KERNEL(cm_weigh_cells_kernel, cm_weigh_cells);

/** The unit of linear features that is largest at a point. `scratch` has room for them all. */
static inline size_t cm_nearest_cell(cm_isa isa, const cm_features *features, const float *point,
                                     float *scratch)
{
    size_t nearest = 0;
    float largest = -INFINITY;
    cm_dispatch(isa, cm_features_apply)(features, point, scratch);
    for (size_t k = 0; k < features->units; k++)
        if (scratch[k] > largest) {
            largest = scratch[k];
            nearest = k;
        }
    return nearest;
}
