#include "ddc/resampling.h"

#include "tensor/simd.h"

float cm_kernel(cm_normalize_weights)(float *log_weights, size_t count, float *weights)
{
    const cm_vec lowest = cm_splat(-1e30F);
    cm_vec highest = lowest, total = cm_splat(0), squares = cm_splat(0);
    for (size_t i = 0; i < count; i += CM_LANES)
        highest = cm_max(cm_load(log_weights + i), highest);
    const float peak = cm_highest(highest);

    // The floor keeps squares and products of weights clear of slow subnormal numbers.
    for (size_t i = 0; i < count; i += CM_LANES) {
        const cm_vec shifted = cm_max(cm_load(log_weights + i), lowest) - peak;
        const cm_vec weight = cm_exp(cm_max(shifted, cm_splat(-40)));
        cm_store(log_weights + i, shifted);
        cm_store(weights + i, weight);
        total += weight;
        squares += weight * weight;
    }
    const float sum = cm_sum(total), scale = 1 / sum;
    for (size_t i = 0; i < count; i += CM_LANES)
        cm_store(weights + i, cm_load(weights + i) * scale);
    return sum * sum / cm_sum(squares);
}

// Without branches, which would be mispredicted: each particle marks where its children begin, and
// a running maximum fills in the rest.
void cm_kernel(cm_resample)(const float *weights, size_t count, double offset, uint32_t *ancestors)
{
    memset(ancestors, 0, count * sizeof *ancestors);
    const uint64_t unit = (uint64_t)1 << 32;
    uint64_t position = (uint64_t)(offset * (double)unit);
    for (size_t i = 0; i < count; i++) {
        ancestors[CM_MIN(position / unit, count)] = (uint32_t)i;
        position += (uint64_t)(int64_t)(weights[i] * (float)(count * unit));
    }
    uint32_t latest = 0;
    for (size_t i = 0; i < count; i++)
        ancestors[i] = latest = CM_MAX(latest, ancestors[i]);
}

void cm_kernel(cm_inherit)(const float *from, const uint32_t *ancestors, size_t count, size_t width,
                           float *to)
{
    if (width == 1) {
        for (size_t i = 0; i < count; i++)
            to[i] = from[ancestors[i]];
        return;
    }
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < width; j += CM_LANES)
            cm_store(to + i * width + j, cm_load(from + ancestors[i] * width + j));
}

float cm_kernel(cm_weighted_sum)(const float *weights, const float *values, size_t count)
{
    cm_vec sum = cm_splat(0);
    for (size_t i = 0; i < count; i += CM_LANES)
        sum += cm_load(weights + i) * cm_load(values + i);
    return cm_sum(sum);
}
