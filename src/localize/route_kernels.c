#include "localize/route_kernels.h"

#include "tensor/simd.h"

#define LEAST_DEVIATION 0.01F // of cosines, so that a blank frame scores 0 everywhere
#define LOWEST_SCORE (-10)
#define HIGHEST_SCORE 20
#define FAINTEST 1e-20F // keeps out slow subnormal numbers

CM_INLINE cm_vec within(size_t first, size_t count, cm_vec values)
{
    return cm_select(cm_lane_numbers() + (int32_t)first < (int32_t)count, values, cm_splat(0));
}

void cm_kernel(cm_choose_shifts)(const float *cosines, float *best, float *shifts)
{
    for (size_t i = 0; i < CM_KEYFRAME_BLOCK; i += CM_LANES) {
        cm_vec highest = cm_load(cosines + (size_t)CM_WIDEST_SHIFT * CM_KEYFRAME_BLOCK + i),
               chosen = {0};
        for (size_t shift = 0; shift < CM_SHIFTS; shift++) {
            const cm_vec cosine = cm_load(cosines + shift * CM_KEYFRAME_BLOCK + i);
            chosen = cm_select(cosine > highest, cm_splat((float)shift - CM_WIDEST_SHIFT), chosen);
            highest = cm_max(cosine, highest);
        }
        cm_store(best + i, highest);
        cm_store(shifts + i, chosen);
    }
}

void cm_kernel(cm_standardize_scores)(float *scores, size_t count)
{
    cm_vec sum = {0}, squares = {0};
    for (size_t i = 0; i < count; i += CM_LANES) {
        sum += cm_load(scores + i);
        squares += cm_load(scores + i) * cm_load(scores + i);
    }
    const float mean = cm_sum(sum) / (float)count;
    const float scale =
        1 / sqrtf(cm_sum(squares) / (float)count - mean * mean + LEAST_DEVIATION * LEAST_DEVIATION);
    for (size_t i = 0; i < count; i += CM_LANES)
        cm_store(scores + i, (cm_load(scores + i) - mean) * scale);
}

void cm_kernel(cm_weigh_scores)(const float *scores, size_t count, float sharpness, float floor,
                                float rate, float *usual, float *ratios)
{
    cm_vec total = {0};
    for (size_t i = 0; i < count; i += CM_LANES) {
        const cm_vec z =
            cm_max(cm_min(cm_load(scores + i) - cm_load(usual + i), cm_splat(HIGHEST_SCORE)),
                   cm_splat(LOWEST_SCORE));
        const cm_vec ratio = within(i, count, cm_exp(sharpness * z));
        cm_store(usual + i, cm_load(usual + i) + rate * z);
        cm_store(ratios + i, ratio);
        total += ratio;
    }
    const float scale = (1 - floor) * (float)count / cm_sum(total);
    for (size_t i = 0; i < count; i += CM_LANES)
        cm_store(ratios + i, floor + scale * cm_load(ratios + i));
}

cm_route_totals cm_kernel(cm_advance_on_route)(const cm_route_transition *transition, float *belief,
                                               float *spare, float *marginal)
{
    const cm_route_transition t = *transition;
    for (size_t speed = 0; speed < CM_ROUTE_SPEEDS; speed++) {
        const float *row = belief + speed * t.stride + CM_LONGEST_ADVANCE;
        for (size_t i = 0; i < t.count; i += CM_LANES) {
            cm_vec sum = {0};
            CM_UNROLL
            for (size_t tap = 0; tap < CM_ROUTE_TAPS; tap++)
                sum += t.taps[speed][tap].weight * cm_load(row + i - t.taps[speed][tap].advance);
            cm_store(spare + speed * t.stride + i, sum);
        }
    }
    cm_vec predicted = {0}, weighed = {0};
    for (size_t i = 0; i < t.count; i += CM_LANES) {
        const cm_vec likelihood = cm_exp(t.power * cm_logarithm(cm_load(t.ratios + i)));
        cm_vec own = cm_load(spare + i), slower = own, sum = {0};
        CM_UNROLL
        for (size_t speed = 0; speed < CM_ROUTE_SPEEDS; speed++) {
            const cm_vec faster =
                cm_load(spare + CM_MIN(speed + 1, CM_ROUTE_SPEEDS - 1) * t.stride + i);
            const cm_vec prior = within(i, t.count,
                                        own + t.speed_change * (slower + faster - 2 * own) +
                                            (t.entries[speed] + FAINTEST));
            cm_store(belief + speed * t.stride + CM_LONGEST_ADVANCE + i, prior * likelihood);
            sum += prior;
            slower = own, own = faster;
        }
        cm_store(marginal + i, sum * likelihood);
        predicted += sum;
        weighed += sum * likelihood;
    }
    return (cm_route_totals){cm_sum(predicted), cm_sum(weighed)};
}
