#include "localize/picture.h"

#include "tensor/simd.h"

#define BLANK_VARIANCE 1e-3F // in standardised values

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
