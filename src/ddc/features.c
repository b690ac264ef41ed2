#include "ddc/features.h"

#include "tensor/simd.h"

#define FAINTEST_BUMP 0.004F // of the strongest

enum {
    MOST_VECTORS = 4
};

// `vectors` is a constant once inlined. Even and odd rows are summed apart, to hide latency.
CM_INLINE void apply_to_columns(const float *matrix, size_t width, const cm_segment *segments,
                                size_t segment_count, float *product, const int vectors)
{
    cm_vec totals[MOST_VECTORS] = {0};
    for (const cm_segment *segment = segments; segment < segments + segment_count;
         matrix += segment++->count * width) {
        if (segment->gain == 0)
            continue;
        cm_vec even[MOST_VECTORS] = {0}, odd[MOST_VECTORS] = {0};
        const float *row = matrix;
        size_t i = 0;
        for (; i + 2 <= segment->count; i += 2, row += 2 * width) {
            CM_UNROLL
            for (int j = 0; j < vectors; j++) {
                even[j] += segment->values[i] * cm_load(row + j * CM_LANES);
                odd[j] += segment->values[i + 1] * cm_load(row + width + j * CM_LANES);
            }
        }
        CM_UNROLL
        for (int j = 0; j < vectors; j++) {
            if (i < segment->count)
                even[j] += segment->values[i] * cm_load(row + j * CM_LANES);
            totals[j] += segment->gain * (even[j] + odd[j]);
        }
    }
    CM_UNROLL
    for (int j = 0; j < vectors; j++)
        cm_store(product + j * CM_LANES, totals[j]);
}

void cm_kernel(cm_apply_segments)(const float *matrix, size_t width, const cm_segment *segments,
                                  size_t segment_count, float *product)
{
    for (size_t column = 0; column < width; column += MOST_VECTORS * CM_LANES) {
        const size_t left = (width - column) / CM_LANES;
        if (left >= MOST_VECTORS)
            apply_to_columns(matrix + column, width, segments, segment_count, product + column, 4);
        else if (left == 3)
            apply_to_columns(matrix + column, width, segments, segment_count, product + column, 3);
        else if (left == 2)
            apply_to_columns(matrix + column, width, segments, segment_count, product + column, 2);
        else
            apply_to_columns(matrix + column, width, segments, segment_count, product + column, 1);
    }
}

void cm_kernel(cm_join_segments)(const cm_segment *segments, size_t segment_count, float *joined)
{
    for (const cm_segment *segment = segments; segment < segments + segment_count;
         joined += segment++->count)
        for (size_t i = 0; i < segment->count; i += CM_LANES)
            cm_store(joined + i, segment->gain * cm_load(segment->values + i));
}

void cm_kernel(cm_limit)(const float *from, const float *low, const float *high, size_t count,
                         float *to)
{
    for (size_t i = 0; i < count; i += CM_LANES)
        cm_store(to + i, cm_min(cm_max(cm_load(from + i), cm_load(low + i)), cm_load(high + i)));
}

CM_INLINE void normalize_bumps(float *values, size_t count)
{
    float peak = values[0];
    for (size_t i = 1; i < count; i++)
        peak = CM_MAX(peak, values[i]);
    cm_vec total = cm_splat(0);
    for (size_t i = 0; i < count; i += CM_LANES) {
        const cm_vec height = cm_exp(cm_load(values + i) - peak) - FAINTEST_BUMP;
        const cm_ivec counts = (height > 0) & (cm_lane_numbers() < (int32_t)(count - i));
        const cm_vec kept = cm_select(counts, height, cm_splat(0));
        cm_store(values + i, kept);
        total += kept;
    }
    const float scale = 1 / cm_sum(total);
    for (size_t i = 0; i < count; i += CM_LANES)
        cm_store(values + i, scale * cm_load(values + i));
}

void cm_kernel(cm_features_apply)(const cm_features *features, const float *input, float *output)
{
    static const float one = 1;
    const size_t units = features->units;
    const cm_segment segments[] = {{input, features->inputs, 1}, {&one, 1, 1}};
    cm_kernel(cm_apply_segments)(features->weights, cm_padded(units), segments, CM_COUNT(segments),
                                 output);
    if (features->kind == CM_FEATURES_BUMPS && units > 0)
        normalize_bumps(output, units);
    else if (features->kind == CM_FEATURES_TANH)
        for (size_t i = 0; i < units; i += CM_LANES)
            cm_store(output + i, cm_tanh(cm_load(output + i)));
}
