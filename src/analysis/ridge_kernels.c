#include "analysis/ridge_kernels.h"

#include "tensor/gemm.h"
#include "tensor/simd.h"

enum {
    PANEL_SIZE = CM_CHUNK * CM_PANEL
};

CM_INLINE cm_vec load_features(const cm_regressors *features, const float *latent, size_t unit)
{
    const cm_vec values = cm_load(latent + unit), offsets = cm_load(features->offsets + unit);
    return features->is_binary ? cm_select(values > offsets, cm_splat(1), cm_splat(0))
                               : values - offsets;
}

// Each panel of columns is stored by itself, so that wide features are still read in order.
static void stage(cm_regressors features, const double *targets, size_t outputs, cm_range frames,
                  float *staging)
{
    const size_t stride = features.walk->stride;
    for (size_t frame = frames.begin; frame < frames.end; frame++, staging += CM_PANEL) {
        staging[0] = 1;
        for (size_t output = 0; output < outputs; output++)
            staging[1 + output] = (float)targets[frame * outputs + output];
        const float *latent = cm_walk_latent(features.walk, frame);
        for (size_t unit = 0; unit < stride; unit += CM_LANES)
            cm_store(staging + (1 + unit / CM_PANEL) * PANEL_SIZE + unit % CM_PANEL,
                     load_features(&features, latent, unit));
    }
}

// Floats are precise enough within a chunk; doubles carry the sums across chunks.
void cm_kernel(cm_add_products)(const cm_regressors *features, const double *targets,
                                size_t outputs, cm_range frames, float *staging, double *products)
{
    const size_t units = features->walk->units, side = cm_products_side(units);
    stage(*features, targets, outputs, frames, staging);
    _Alignas(CM_ALIGNMENT) float tile[CM_PANEL][CM_PANEL];
    cm_product product = {.n = CM_PANEL,
                          .k = frames.end - frames.begin,
                          .c = tile[0],
                          .a_stride = CM_PANEL,
                          .b_stride = CM_PANEL,
                          .c_stride = CM_PANEL,
                          .a_transposed = true};
    for (size_t row = 0; row < side; row += CM_PANEL) {
        product.m = row ? CM_MIN(CM_PANEL, CM_PANEL + units - row) : 1 + outputs;
        product.a = staging + row * CM_CHUNK;
        for (size_t column = row; column < side; column += CM_PANEL) {
            product.b = staging + column * CM_CHUNK;
            cm_kernel(cm_gemm)(&product);
            for (size_t i = 0; i < product.m; i++)
                for (size_t j = 0; j < CM_PANEL; j++)
                    products[(row + i) * side + column + j] += tile[i][j];
        }
    }
}

void cm_kernel(cm_apply_map)(const cm_regressors *features, const cm_linear_map *map,
                             cm_range frames, double *predicted)
{
    const size_t stride = features->walk->stride;
    for (size_t frame = frames.begin; frame < frames.end; frame++) {
        const float *latent = cm_walk_latent(features->walk, frame);
        for (size_t output = 0; output < map->outputs; output++) {
            const float *weights = map->weights + output * stride;
            cm_vec sum = {0};
            for (size_t unit = 0; unit < stride; unit += CM_LANES)
                sum += load_features(features, latent, unit) * cm_load(weights + unit);
            predicted[frame * map->outputs + output] = map->biases[output] + cm_sum(sum);
        }
    }
}

// Both products of a few frames are taken while those are in cache.
void cm_kernel(cm_multiply_masked)(const cm_masked_product *job, cm_range frames)
{
    const cm_walk *walk = job->features->walk;
    const size_t stride = walk->stride, lanes = job->lanes;
    for (size_t first = frames.begin; first < frames.end; first += CM_STAGED) {
        const size_t count = CM_MIN(CM_STAGED, frames.end - first);
        const float *masks = job->masks + first * lanes;
        float *images = job->images + first * lanes, masked[CM_STAGED * 2 * CM_PADDING];
        for (size_t i = 0; i < count; i++)
            for (size_t unit = 0; unit < stride; unit += CM_LANES)
                cm_store(job->staging + i * stride + unit,
                         load_features(job->features, cm_walk_latent(walk, first + i), unit));
        if (job->vector)
            cm_kernel(cm_gemm)(&(cm_product){count, lanes, stride, job->staging, job->vector,
                                             images, stride, lanes, .c_stride = lanes});
        for (size_t i = 0; i < count * lanes; i++)
            masked[i] = job->vector ? masks[i] * images[i] : masks[i];
        cm_kernel(cm_gemm)(&(cm_product){stride, lanes, count, job->staging, masked, job->product,
                                         stride, lanes, lanes, .a_transposed = true,
                                         .accumulate = true});
    }
}

CM_INLINE cm_vec dot_lanes(const float *a, const float *b, size_t size, size_t lanes)
{
    cm_vec sums[4] = {0};
    for (size_t i = 0; i < size; i += 4 * lanes) {
        CM_UNROLL
        for (size_t j = 0; j < 4; j++)
            sums[j] += cm_load(a + i + j * lanes) * cm_load(b + i + j * lanes);
    }
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

// The vector is first scaled, so that no square overflows. In exact arithmetic only the last two
// would have a part in it, but floats that ignore the others converge several times more slowly.
void cm_kernel(cm_extend_basis)(float *basis, size_t count, size_t rows, size_t lanes,
                                float *along_last, float *lengths)
{
    const size_t size = rows * lanes;
    for (size_t lane = 0; lane < lanes; lane += CM_LANES) {
        float *next = basis + count * size + lane;
        cm_vec largest = cm_splat(1e-30F);
        for (size_t i = 0; i < size; i += lanes)
            largest = cm_max(largest, cm_max(cm_load(next + i), -cm_load(next + i)));
        for (size_t i = 0; i < size; i += lanes)
            cm_store(next + i, cm_load(next + i) / largest);
        for (size_t earlier = count; earlier-- > 0;) {
            const float *other = basis + earlier * size + lane;
            const cm_vec part = dot_lanes(next, other, size, lanes);
            for (size_t i = 0; i < size; i += lanes)
                cm_store(next + i, cm_load(next + i) - part * cm_load(other + i));
            if (earlier + 1 == count)
                cm_store(along_last + lane, part * largest);
        }
        const cm_vec length = cm_sqrt(dot_lanes(next, next, size, lanes));
        const cm_vec scale = cm_select(length > 1e-5F, 1 / length, cm_splat(0));
        for (size_t i = 0; i < size; i += lanes)
            cm_store(next + i, cm_load(next + i) * scale);
        cm_store(lengths + lane, cm_select(scale > 0, length * largest, cm_splat(0)));
    }
}
