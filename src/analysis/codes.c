#include "analysis/codes.h"

#include <float.h>

#include "analysis/kernels.h"
#include "analysis/statistics.h"

enum {
    SAMPLES = 512,
    PARTS = 16
};

// No value lies between this rank and the interpolated quantile, so both give the same code.
static size_t threshold_rank(const cm_study *study, size_t count)
{
    return (size_t)(study->params->field_quantile * (double)(count - 1));
}

// A unit that saturates has nothing above its quantile, so it is active at its ceiling. The float
// just below 0 would be 0 again for a host that flushes to zero.
static float allow_saturation(float threshold, float low, float high)
{
    return threshold == high && low < high ? fminf(nextafterf(high, low), high - FLT_MIN)
                                           : threshold;
}

float cm_threshold_of(const cm_study *study, float *values, size_t count)
{
    const float low = cm_select_rank(values, count, 0),
                high = cm_select_rank(values, count, count - 1);
    return allow_saturation(cm_select_rank(values, count, threshold_rank(study, count)), low, high);
}

typedef struct {
    const cm_study *study;
    const cm_walk *walk;
    float *columns; // for each worker, CM_PADDING columns
    size_t column_size;
    float *thresholds;
} threshold_job;

static float rank_among(const cm_walk *walk, size_t unit, size_t samples, size_t rank,
                        float *column)
{
    for (size_t i = 0; i < samples; i++)
        column[i] = cm_walk_latent(walk, i * walk->frames / samples)[unit];
    return cm_select_rank(column, samples, rank);
}

// A sample gives a floor just below each threshold, and only the values above it are ranked.
static void find_some_thresholds(void *shared, size_t group, size_t worker)
{
    const threshold_job *job = shared;
    const cm_walk *walk = job->walk;
    const size_t first = group * CM_PADDING, frames = walk->frames;
    const size_t samples = CM_MIN(frames, SAMPLES), rank = threshold_rank(job->study, frames);
    const size_t sample_rank = threshold_rank(job->study, samples);
    cm_tails tails = {0};
    for (size_t i = 0; i < CM_PADDING; i++) {
        tails.above[i] = job->columns + (worker * CM_PADDING + i) * job->column_size;
        tails.floors[i] =
            rank_among(walk, first + i, samples, sample_rank - CM_MIN(sample_rank, samples / 25),
                       tails.above[i]);
    }
    cm_dispatch(job->study->context->isa, cm_collect_tails)(walk, first, &tails);
    for (size_t i = 0, unit = first; i < CM_PADDING && unit < walk->units; i++, unit++) {
        const size_t first_above = frames - tails.above_count[i];
        float threshold = tails.floors[i];
        if (rank >= first_above)
            threshold = cm_select_rank(tails.above[i], tails.above_count[i], rank - first_above);
        else if (rank < frames - (size_t)tails.reaching_count[i])
            threshold = rank_among(walk, unit, frames, rank, tails.above[i]);
        job->thresholds[unit] = allow_saturation(threshold, walk->lows[unit], walk->highs[unit]);
    }
}

cogmap_status cm_find_thresholds(const cm_study *study, const cm_walk *walk, float **thresholds)
{
    // Columns that are an odd number of cache lines long do not evict one another.
    const size_t column_size = cm_round_up(walk->frames, 2 * CM_PADDING) + CM_PADDING;
    threshold_job job = {
        .study = study,
        .walk = walk,
        .columns = CM_NEW(study->scratch, float, study->context->threads *CM_PADDING *column_size),
        .column_size = column_size,
        .thresholds = CM_NEW(study->scratch, float, walk->stride)};
    CM_TRY(cm_study_check(study));
    cm_parallel_for(study->context, walk->stride / CM_PADDING, find_some_thresholds, &job);
    *thresholds = job.thresholds;
    return COGMAP_OK;
}

typedef struct {
    cm_isa isa;
    const cm_walk *walk;
    const cm_codes *codes;
} encode_job;

static void encode_part(void *shared, size_t part, size_t worker)
{
    (void)worker;
    const encode_job *job = shared;
    cm_dispatch(job->isa, cm_binarize)(job->walk, cm_share(job->walk->frames, part, PARTS),
                                       job->codes->thresholds, job->codes->words, job->codes->bits);
}

cogmap_status cm_encode_binary(const cm_study *study, const cm_walk *walk, cm_codes *codes)
{
    codes->words = cm_divide_up(walk->units, 64);
    codes->bits = CM_NEW(study->scratch, uint64_t, walk->frames * codes->words);
    CM_TRY(cm_find_thresholds(study, walk, &codes->thresholds));
    cm_parallel_for(study->context, PARTS, encode_part,
                    &(encode_job){study->context->isa, walk, codes});
    return COGMAP_OK;
}
