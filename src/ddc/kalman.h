// The steps of an iterated extended Kalman filter, on a learned model.
#pragma once

#include "ddc/gaussian.h"

typedef struct {
    const cm_gaussian *model;
    size_t controls;
    double process_gain, sensor_gain; // on the variances that were learned
    cm_jets terms, outputs;
    double *variances, *departures; // of the outputs; of their scales from 1
    double *scratch;                // as large as moments
    cm_whitener whitener;
    double excess; // the largest since the caller cleared it; see cm_expansion_excess
} cm_kalman;

/** `cross` becomes the covariance of the earlier state, by rows, with the predicted one. */
typedef void cm_kalman_predict_kernel(cm_kalman *kalman, const double *moments,
                                      const double *control, double *predicted, double *cross);
CM_DECLARE_KERNEL(cm_kalman_predict_kernel, cm_kalman_predict);

/** Returns the sum of the squared normalised innovations. Missing sensors are NaN. */
typedef double cm_kalman_update_kernel(cm_kalman *kalman, const double *predicted,
                                       const double *inputs, double *moments);
CM_DECLARE_KERNEL(cm_kalman_update_kernel, cm_kalman_update);

/** Write G^T = predicted^-1 cross^T, by which a change in a state revises the one before it. */
typedef void cm_kalman_gain_kernel(const cm_kalman *kalman, const double *predicted,
                                   const double *cross, double *gain);
CM_DECLARE_KERNEL(cm_kalman_gain_kernel, cm_kalman_gain);

/** c (rows x n) += a (rows x n) b (n x n). Each row is padded. */
typedef void cm_add_product_kernel(const double *a, const double *b, size_t rows, size_t n,
                                   double *c);
CM_DECLARE_KERNEL(cm_add_product_kernel, cm_add_product);

/** Write the conditionals' variables, from a hidden state and a control. */
static inline void cm_write_variables(const cm_gaussian *model, const double *state,
                                      const double *control, size_t controls, double *variables)
{
    double *sine = variables + model->size + controls;
    for (size_t i = 0; i < model->size; i++) {
        variables[i] = model->is_angle[i] ? cos(state[i]) : state[i];
        if (model->is_angle[i])
            *sine++ = sin(state[i]);
    }
    for (size_t i = 0; i < controls; i++)
        variables[model->size + i] = control[i];
}

static inline void cm_transpose_square(const double *from, size_t n, size_t width, double *to)
{
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++)
            to[j * width + i] = from[i * width + j];
}
