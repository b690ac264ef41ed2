#include "tensor/update.h"

#include "tensor/simd.h"

// The moments of a unit that has fallen silent decay into subnormal numbers, which are slow.
CM_INLINE cm_vec flush_tiny(cm_vec value)
{
    return cm_select(cm_max(value, -value) < 1e-30F, (cm_vec){0}, value);
}

void cm_kernel(cm_update_nesterov)(const cm_update *update)
{
    const cm_update u = *update;
    for (size_t at = 0; at < u.count; at += CM_LANES) {
        const cm_vec weight = cm_load(u.weights + at);
        const cm_vec gradient = cm_load(u.gradients + at) + u.decay * weight;
        const cm_vec velocity = u.momentum * cm_load(u.first_moment + at) + gradient;
        cm_store(u.first_moment + at, flush_tiny(velocity));
        cm_store(u.weights + at, weight - u.rate * (gradient + u.momentum * velocity));
    }
}

void cm_kernel(cm_update_adamw)(const cm_update *update)
{
    const cm_update u = *update;
    const float kept = 1 - u.rate * u.decay, step = u.rate / u.first_correction;
    const float unbias = 1 / sqrtf(u.second_correction);
    for (size_t at = 0; at < u.count; at += CM_LANES) {
        const cm_vec gradient = cm_load(u.gradients + at);
        const cm_vec first =
            u.momentum * cm_load(u.first_moment + at) + (1 - u.momentum) * gradient;
        const cm_vec second = u.second_momentum * cm_load(u.second_moment + at) +
                              (1 - u.second_momentum) * gradient * gradient;
        cm_store(u.first_moment + at, flush_tiny(first));
        cm_store(u.second_moment + at, flush_tiny(second));
        cm_store(u.weights + at, kept * cm_load(u.weights + at) -
                                     step * first / (cm_sqrt(second) * unbias + 1e-8F));
    }
}

bool cm_kernel(cm_all_finite)(const float *values, size_t count)
{
    enum {
        EXPONENT = 0x7F800000
    };
    cm_ivec bad = {0};
    for (size_t at = 0; at < count; at += CM_LANES)
        bad |= ((cm_ivec)cm_load(values + at) & EXPONENT) == EXPONENT;
    return cm_sum(__builtin_convertvector(bad, cm_vec)) == 0;
}

void cm_kernel(cm_add_parts)(const float *first, size_t parts, size_t stride, size_t count,
                             float *total)
{
    for (size_t at = 0; at < count; at += CM_LANES) {
        cm_vec sum = cm_load(total + at);
        for (size_t part = 0; part < parts; part++)
            sum += cm_load(first + part * stride + at);
        cm_store(total + at, sum);
    }
}
