#include "tensor/sequences.h"

#include "tensor/simd.h"

void cm_kernel(cm_integrate)(const cm_integration *run, const float *carried)
{
    const cm_integration r = *run;
    for (size_t channel = 0; channel < r.stride; channel += CM_LANES) {
        cm_vec state = carried ? cm_load(carried + channel) : (cm_vec){0};
        cm_vec total = carried ? cm_load(carried + r.stride + channel) : (cm_vec){0};
        for (size_t frame = 0; frame < r.frames; frame++) {
            const size_t at = frame * r.stride + channel;
            const cm_vec weight =
                r.renewals[frame] * (cm_sigmoid(cm_load(r.trust + at)) + CM_LEAST_TRUST);
            total = (1 - r.renewals[frame]) * total + weight;
            state += cm_load(r.moves + at);
            state += (cm_load(r.evidence + at) - state) * (weight / total);
            cm_store(r.states + at, state);
            cm_store(r.totals + at, total);
        }
    }
}

void cm_kernel(cm_integrate_backward)(const cm_integration *run, const float *state_gradients,
                                      float *const gradients[3])
{
    const cm_integration r = *run;
    for (size_t channel = 0; channel < r.stride; channel += CM_LANES) {
        cm_vec of_state = {0}, of_total = {0};
        for (size_t frame = r.frames; frame-- > 0;) {
            const size_t at = frame * r.stride + channel;
            const cm_vec sigmoid = cm_sigmoid(cm_load(r.trust + at));
            const float renewal = r.renewals[frame];
            const cm_vec total = cm_load(r.totals + at);
            const cm_vec gain = renewal * (sigmoid + CM_LEAST_TRUST) / total;
            of_state += cm_load(state_gradients + at);
            cm_store(gradients[0] + at, of_state * gain);

            // The first frame's gain is 1, whatever its trust.
            const cm_vec surprise = frame ? cm_load(r.evidence + at) - cm_load(r.moves + at) -
                                                cm_load(r.states + at - r.stride)
                                          : (cm_vec){0};
            const cm_vec of_weight = of_state * surprise / total;
            of_total -= of_weight * gain;
            cm_store(gradients[1] + at, (of_weight + of_total) * renewal * sigmoid * (1 - sigmoid));
            of_total *= 1 - renewal;
            of_state *= 1 - gain;
            cm_store(gradients[2] + at, of_state);
        }
    }
}

CM_INLINE float squared_distance(const float *a, const float *b, size_t count)
{
    cm_vec squares = {0};
    for (size_t at = 0; at < count; at += CM_LANES) {
        const cm_vec difference = cm_load(a + at) - cm_load(b + at);
        squares += difference * difference;
    }
    return cm_sum(squares);
}

void cm_kernel(cm_fade)(cm_fading fading, const float *rows, size_t count, size_t stride,
                        float *carried, float *means)
{
    float *last = carried, *mean = carried + stride;
    for (; count; count--, rows += stride, means += stride) {
        const float change = sqrtf(squared_distance(rows, last, stride)) / fading.full_change;
        const float renewal = -expm1f(-CM_MIN(change, 1) / fading.frames);
        for (size_t at = 0; at < stride; at += CM_LANES) {
            const cm_vec row = cm_load(rows + at), old = cm_load(mean + at);
            cm_store(last + at, row);
            cm_store(mean + at, old + renewal * (row - old));
            cm_store(means + at, cm_load(mean + at));
        }
    }
}

double cm_kernel(cm_match_distances)(const float *rows, size_t count, size_t stride,
                                     const float *targets, float weight, float *gradients)
{
    double loss = 0;
    memset(gradients, 0, count * stride * sizeof *gradients);
    for (size_t i = 1; i < count; i++) {
        for (size_t j = 0; j < i; j++) {
            if (isnan(targets[i * count + j]))
                continue;
            const float *a = rows + i * stride, *b = rows + j * stride;
            float *of_a = gradients + i * stride, *of_b = gradients + j * stride;
            const float distance = sqrtf(squared_distance(a, b, stride) + CM_DISTANCE_FLOOR);
            const float error = distance - targets[i * count + j];
            const float pull = 2 * weight * error / distance;
            loss += error * error;
            for (size_t at = 0; at < stride; at += CM_LANES) {
                const cm_vec force = pull * (cm_load(a + at) - cm_load(b + at));
                cm_store(of_a + at, cm_load(of_a + at) + force);
                cm_store(of_b + at, cm_load(of_b + at) - force);
            }
        }
    }
    return loss;
}

CM_INLINE float dot(const float *a, const float *b, size_t count)
{
    cm_vec products = {0};
    for (size_t at = 0; at < count; at += CM_LANES)
        products += cm_load(a + at) * cm_load(b + at);
    return cm_sum(products);
}

float cm_kernel(cm_unit_length)(const cm_frame_shape *shape, const float *input, float *output)
{
    const size_t size = shape->pixels * shape->stride;
    const float factor = 1 / sqrtf(dot(input, input, size) + 1e-6F);
    for (size_t at = 0; at < size; at += CM_LANES)
        cm_store(output + at, cm_load(input + at) * factor);
    return factor;
}

void cm_kernel(cm_unit_length_backward)(const cm_frame_shape *shape, const float *output,
                                        float factor, const float *gradient, float *input_gradient)
{
    const size_t size = shape->pixels * shape->stride;
    const float along = dot(gradient, output, size);
    for (size_t at = 0; at < size; at += CM_LANES)
        cm_store(input_gradient + at,
                 (cm_load(gradient + at) - along * cm_load(output + at)) * factor);
}
