#include "analysis/nearest_kernels.h"

#include "tensor/gemm.h"
#include "tensor/layout.h"
#include "tensor/simd.h"

#define ROUNDING 1e-4F // of a score's terms, by which a bound is loosened

// Latents are centred, or a large mean would drown their differences in rounding.
static void center_and_project(const cm_references *references, const cm_walk *walk,
                               const size_t *frames, size_t count, float *centered,
                               float *projected)
{
    const size_t stride = walk->stride;
    const float *means = references->walk->means;
    for (size_t i = 0; i < count; i++)
        for (size_t unit = 0; unit < stride; unit += CM_LANES)
            cm_store(centered + i * stride + unit,
                     cm_load(cm_walk_latent(walk, frames[i]) + unit) - cm_load(means + unit));
    cm_kernel(cm_gemm)(&(cm_product){count, CM_DIRECTIONS, stride, centered, references->directions,
                                     projected, stride, CM_DIRECTIONS, .c_stride = CM_DIRECTIONS});
}

CM_INLINE float half_square(const float *vector, size_t size)
{
    cm_vec sum = {0};
    for (size_t i = 0; i < size; i += CM_LANES)
        sum += cm_load(vector + i) * cm_load(vector + i);
    return cm_sum(sum) / 2;
}

static void pack(const float *rows, size_t count, float *columns, const cm_packed_vectors *packed,
                 size_t batch)
{
    const size_t size = packed->size;
    cm_kernel(cm_transpose)(rows, CM_BATCH, size, columns);
    cm_kernel(cm_make_panels)(columns, size, CM_BATCH, packed->values + batch * size * CM_BATCH);
    for (size_t i = 0; i < CM_BATCH; i++)
        packed->biases[batch * CM_BATCH + i] =
            i < count ? -half_square(rows + i * size, size) : -INFINITY;
}

void cm_kernel(cm_pack_references)(const cm_references *references, size_t batch, float *scratch)
{
    const size_t count = CM_MIN(CM_BATCH, references->count - batch * CM_BATCH);
    float projected[CM_BATCH * CM_DIRECTIONS] = {0};
    center_and_project(references, references->walk, references->frames + batch * CM_BATCH, count,
                       scratch, projected);
    float *columns = scratch + CM_BATCH * references->latents.size;
    pack(scratch, count, columns, &references->latents, batch);
    pack(projected, count, columns, &references->projections, batch);
}

// Write each query's scores against a batch, and the highest of them.
static void score_batch(const cm_packed_vectors *packed, size_t batch, const float *queries,
                        size_t count, float scores[][CM_BATCH], float *highest)
{
    const size_t size = packed->size;
    const float *biases = packed->biases + batch * CM_BATCH;
    cm_kernel(cm_gemm)(&(cm_product){count, CM_BATCH, size, queries,
                                     packed->values + batch * size * CM_BATCH, scores[0], size,
                                     size, CM_BATCH, .b_layout = CM_PANELS});
    for (size_t query = 0; query < count; query++) {
        cm_vec highs = cm_load(scores[query]) + cm_load(biases);
        CM_UNROLL
        for (size_t i = CM_LANES; i < CM_BATCH; i += CM_LANES)
            highs = cm_max(highs, cm_load(scores[query] + i) + cm_load(biases + i));
        highest[query] = cm_highest(highs);
    }
}

typedef struct {
    const cm_references *references;
    const float *queries;
    float *gathered;
    float best[CM_QUERIES];
    size_t *nearest;
    _Alignas(CM_ALIGNMENT) float products[CM_QUERIES][CM_BATCH];
} search;

static void search_batch(search *s, size_t batch, const size_t *chosen, size_t count)
{
    const cm_packed_vectors *latents = &s->references->latents;
    const size_t size = latents->size, *frames = s->references->frames + batch * CM_BATCH;
    const float *biases = latents->biases + batch * CM_BATCH;
    float highest[CM_QUERIES];
    for (size_t i = 0; i < count; i++)
        memcpy(s->gathered + i * size, s->queries + chosen[i] * size, size * sizeof(float));
    score_batch(latents, batch, s->gathered, count, s->products, highest);
    for (size_t i = 0; i < count; i++) {
        float *best = &s->best[chosen[i]];
        size_t *nearest = &s->nearest[chosen[i]];
        if (highest[i] < *best)
            continue;
        *nearest = highest[i] > *best ? SIZE_MAX : *nearest;
        *best = highest[i];
        for (size_t j = 0; j < CM_BATCH; j++)
            if (s->products[i][j] + biases[j] == *best)
                *nearest = CM_MIN(*nearest, frames[j]);
    }
}

void cm_kernel(cm_find_nearest)(const cm_references *references, const cm_walk *walk,
                                const size_t *frames, size_t count, float *scratch, size_t *nearest)
{
    const size_t stride = walk->stride, batches = cm_divide_up(references->count, CM_BATCH);
    search s = {references, scratch, scratch + CM_QUERIES * stride, .nearest = nearest};
    float *bounds = s.gathered + CM_QUERIES * stride;
    float projected[CM_QUERIES * CM_DIRECTIONS], unprojected[CM_QUERIES];
    center_and_project(references, walk, frames, count, scratch, projected);
    for (size_t i = 0; i < count; i++) {
        unprojected[i] = (1 + ROUNDING) * half_square(scratch + i * stride, stride) -
                         half_square(projected + i * CM_DIRECTIONS, CM_DIRECTIONS);
        s.best[i] = -INFINITY;
    }

    size_t likeliest[CM_QUERIES] = {0};
    for (size_t batch = 0; batch < batches; batch++) {
        score_batch(&references->projections, batch, projected, count, s.products,
                    bounds + batch * count);
        for (size_t i = 0; i < count; i++)
            likeliest[i] =
                bounds[batch * count + i] > bounds[likeliest[i] * count + i] ? batch : likeliest[i];
    }

    // Each query's likeliest batch goes first, to set a score that rules out most of the others.
    for (int pass = 0; pass < 2; pass++)
        for (size_t batch = 0; batch < batches; batch++) {
            size_t chosen[CM_QUERIES], taken = 0;
            for (size_t i = 0; i < count; i++) {
                const bool may_improve = bounds[batch * count + i] + unprojected[i] >=
                                         s.best[i] - ROUNDING * fabsf(s.best[i]);
                chosen[taken] = i;
                taken += may_improve & ((likeliest[i] == batch) == (pass == 0));
            }
            search_batch(&s, batch, chosen, taken);
        }
}
