#include "localize/picture.h"

#include "tensor/simd.h"

#define BLANK_VARIANCE 1e-3F // in standardised values
#define DARKEST 2e-3F        // half a step of a byte
#define SHADOW 0.04F         // of the mean: what is darker is mostly noise
#define LEAST_CONTRAST 0.1F  // of the logarithms, so that a blank picture stays blank

void cm_kernel(cm_expose_picture)(float *values, size_t count, float gain, float gamma)
{
    for (size_t i = 0; i < count; i += CM_LANES) {
        const cm_vec lit =
            cm_min(cm_max(gain * cm_load(values + i), cm_splat(DARKEST)), cm_splat(1));
        cm_store(values + i, cm_exp(gamma * cm_logarithm(lit)));
    }
}

void cm_kernel(cm_normalize_picture)(float *values, size_t count)
{
    cm_vec sum = {0}, squares = {0};
    for (size_t i = 0; i < count; i += CM_LANES)
        sum += cm_load(values + i);
    const float level = cm_sum(sum) / (float)count + DARKEST, black = DARKEST + SHADOW * level;
    sum = (cm_vec){0};
    for (size_t i = 0; i < count; i += CM_LANES) {
        const cm_vec logarithm = cm_logarithm((cm_load(values + i) + black) * (1 / level));
        cm_store(values + i, logarithm);
        sum += logarithm;
        squares += logarithm * logarithm;
    }
    const float mean = cm_sum(sum) / (float)count;
    const float scale =
        1 / sqrtf(cm_sum(squares) / (float)count - mean * mean + LEAST_CONTRAST * LEAST_CONTRAST);
    for (size_t i = 0; i < count; i += CM_LANES)
        cm_store(values + i, (cm_load(values + i) - mean) * scale);
}

// Contrast is taken between neighbouring pixels, so that a flat colour has none.
float cm_kernel(cm_picture_change)(const float *before, const float *after, size_t pixels)
{
    cm_vec change = {0}, contrast = {0};
    const size_t count = 3 * (pixels - CM_PADDING);
    for (size_t i = 0; i < count; i += CM_LANES) {
        const cm_vec was = cm_load(before + i + 3) - cm_load(before + i);
        const cm_vec is = cm_load(after + i + 3) - cm_load(after + i);
        change += (is - was) * (is - was);
        contrast += is * is + was * was;
    }
    const float blank = BLANK_VARIANCE * (float)count;
    return cm_sum(contrast) < blank ? 1 : sqrtf(cm_sum(change) / cm_sum(contrast));
}
