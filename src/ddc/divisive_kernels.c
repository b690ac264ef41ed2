#include "ddc/divisive.h"
#include "tensor/simd.h"

#define NEGLIGIBLE 1e-9F        // of the probability
#define LEAST_LOG_RATIO (-50.F) // so that nothing is denormal

enum {
    ROWS = 4 // added at once
};

void cm_kernel(cm_apply_sparse)(const float *matrix, size_t rows, size_t width, const float *vector,
                                float *product)
{
    memset(product, 0, width * sizeof *product);
    for (size_t row = 0; row < rows;) {
        const float *taken[ROWS] = {matrix, matrix, matrix, matrix};
        float gains[ROWS] = {0};
        for (size_t count = 0; count < ROWS && row < rows; row++) {
            taken[count] = matrix + row * width;
            gains[count] = vector[row];
            count += vector[row] != 0;
        }
        for (size_t i = 0; i < width; i += CM_LANES) {
            cm_vec sum = cm_load(product + i);
            CM_UNROLL
            for (int k = 0; k < ROWS; k++)
                sum += gains[k] * cm_load(taken[k] + i);
            cm_store(product + i, sum);
        }
    }
}

void cm_kernel(cm_weigh_cells)(const float *predicted, const float *log_likelihoods, float temper,
                               size_t width, float *posterior)
{
    cm_vec peaks = cm_load(log_likelihoods), totals = cm_splat(0);
    for (size_t i = CM_LANES; i < width; i += CM_LANES)
        peaks = cm_max(peaks, cm_load(log_likelihoods + i));
    const float peak = cm_highest(peaks);
    for (size_t i = 0; i < width; i += CM_LANES) {
        const cm_vec ratio =
            cm_max(temper * (cm_load(log_likelihoods + i) - peak), cm_splat(LEAST_LOG_RATIO));
        const cm_vec weight = cm_load(predicted + i) * cm_exp(ratio);
        cm_store(posterior + i, weight);
        totals += weight;
    }
    const float scale = 1 / cm_sum(totals);
    for (size_t i = 0; i < width; i += CM_LANES) {
        const cm_vec probability = scale * cm_load(posterior + i);
        cm_store(posterior + i, cm_select(probability > NEGLIGIBLE, probability, cm_splat(0)));
    }
}
