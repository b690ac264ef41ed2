#include "analysis/pairs.h"

enum {
    FEWEST_PAIRS = 20,
    RANDOM_PAIRS = 100000
};

// Binning anything longer could overflow a float.
static const float most_blocks = 1e30F;

typedef struct {
    const cm_study *study;
    const cm_codes *codes;
    const size_t *earlier; // for each frame and the end, the near pairs that begin before it
    cm_pairs *pairs;
    cm_interval ranges[CM_PAIR_PARTS][CM_MEASURES];
} pair_job;

typedef struct {
    cm_random random;
    size_t frame;
} cursor;

// With too many near pairs to take them all, one is drawn from each equal stretch of their list.
static void list_near(const pair_job *job, cursor *at, size_t first, size_t count, cm_pair *pairs)
{
    const size_t *earlier = job->earlier, total = earlier[job->study->walk->frames];
    const bool takes_all = total == job->pairs->count;
    const double stretch = (double)total / (double)job->pairs->count;
    size_t frame = at->frame;
    for (size_t i = 0; i < count; i++) {
        size_t place = first + i;
        if (!takes_all) {
            place = (size_t)(((double)place + cm_random_uniform(&at->random)) * stretch);
            place = CM_MIN(place, total - 1);
        }
        while (earlier[frame + 1] <= place)
            frame++;
        pairs[i] = (cm_pair){(uint32_t)frame, (uint32_t)(frame + 1 + place - earlier[frame])};
    }
    at->frame = frame;
}

static void list_random(size_t frames, cursor *at, size_t count, cm_pair *pairs)
{
    for (size_t i = 0; i < count; i++) {
        const size_t first = cm_random_below(&at->random, frames);
        const size_t second = cm_random_below(&at->random, frames - 1);
        pairs[i] = (cm_pair){(uint32_t)first, (uint32_t)(second + (second >= first))};
    }
}

static void measure_batch(const pair_job *job, const cm_pair *pairs, size_t first, size_t count)
{
    const cm_walk *walk = job->study->walk;
    const cm_space space = *job->study->space;
    const cm_isa isa = job->study->context->isa;
    float *const *distances = job->pairs->distances;
    const double per_block = 1 / space.block;
    for (size_t i = 0; i < count; i++) {
        const double *from = walk->positions[pairs[i].first],
                     *to = walk->positions[pairs[i].second];
        distances[CM_PHYSICAL][first + i] = (float)(cm_distance(&space, from, to) * per_block);
    }
    cm_dispatch(isa, cm_latent_distances)(walk, pairs, count, distances[CM_LATENT] + first);
    if (job->pairs->measures < CM_MEASURES)
        return;
    cm_dispatch(isa, cm_hamming_distances)(job->codes->bits, job->codes->words, pairs, count,
                                           distances[CM_HAMMING] + first);
    for (size_t i = 0; i < count; i++)
        distances[CM_ELAPSED][first + i] =
            walk->seconds
                ? (float)fabs(walk->seconds[pairs[i].second] - walk->seconds[pairs[i].first])
                : (float)(pairs[i].second - pairs[i].first);
}

static void measure_part(void *shared, size_t part, size_t worker)
{
    (void)worker;
    pair_job *job = shared;
    const cm_study *study = job->study;
    const cm_range share = cm_pairs_part(job->pairs, part);
    cursor at = {cm_random_seeded(study->seed, "pairs", part), 0};
    for (size_t measure = 0; measure < CM_MEASURES; measure++)
        job->ranges[part][measure] = (cm_interval){INFINITY, -INFINITY};
    for (size_t first = share.begin; first < share.end && !cm_study_is_cancelled(study);
         first += CM_PAIR_BATCH) {
        const size_t count = CM_MIN(CM_PAIR_BATCH, share.end - first);
        cm_pair pairs[CM_PAIR_BATCH];
        if (job->earlier)
            list_near(job, &at, first, count, pairs);
        else
            list_random(study->walk->frames, &at, count, pairs);
        measure_batch(job, pairs, first, count);
        for (size_t measure = 0; measure < job->pairs->measures; measure++) {
            cm_dispatch(study->context->isa, cm_widen)(job->pairs->distances[measure] + first,
                                                       count, &job->ranges[part][measure]);
        }
    }
}

static cogmap_status measure_pairs(pair_job *job)
{
    const cm_study *study = job->study;
    cm_pairs *pairs = job->pairs;
    pairs->count = CM_MIN(pairs->count, (size_t)study->params->pairs);
    for (size_t measure = 0; measure < pairs->measures; measure++)
        pairs->distances[measure] = CM_NEW(study->scratch, float, cm_padded(pairs->count));
    CM_TRY(cm_study_check(study));
    cm_parallel_for(study->context, CM_PAIR_PARTS, measure_part, job);
    for (size_t measure = 0; measure < pairs->measures; measure++) {
        cm_interval *range = &pairs->ranges[measure];
        *range = job->ranges[0][measure];
        for (size_t part = 1; part < CM_PAIR_PARTS; part++)
            *range = (cm_interval){fminf(range->low, job->ranges[part][measure].low),
                                   fmaxf(range->high, job->ranges[part][measure].high)};
    }
    if (pairs->ranges[CM_PHYSICAL].high > most_blocks)
        return CM_REFUSE(study, "frames are over %g blocks of %g apart; raise analysis.block",
                         most_blocks, study->space->block);
    return cm_study_check(study);
}

// The slack keeps 100 steps of a quarter within a reach of 25, however their sum rounds.
static bool is_near(const cm_study *study, size_t first, size_t second)
{
    const cm_analysis_params *params = study->params;
    const double *path = study->walk->path;
    return params->steps
               ? second - first <= (size_t)params->steps
               : path[second] - path[first] <= params->reach * study->space->block * (1 + 1e-7);
}

cogmap_status cm_near_pairs(const cm_study *study, const cm_codes *codes, cm_pairs *pairs)
{
    const cm_walk *walk = study->walk;
    size_t *earlier = CM_NEW(study->scratch, size_t, walk->frames + 1);
    CM_TRY(cm_study_check(study));
    for (size_t frame = 0, end = 0; frame < walk->frames; frame++) {
        end = CM_MAX(end, frame + 1);
        while (end < walk->frames && !walk->starts_episode[end] && is_near(study, frame, end))
            end++;
        earlier[frame + 1] = earlier[frame] + (end - frame - 1);
    }
    *pairs = (cm_pairs){.count = earlier[walk->frames], .measures = CM_MEASURES};
    if (pairs->count < FEWEST_PAIRS)
        return CM_REFUSE(study,
                         "too few samples: %zu pairs of frames are near each other in an episode, "
                         "of at least %d; raise analysis.reach or analysis.steps",
                         pairs->count, FEWEST_PAIRS);
    return measure_pairs(
        &(pair_job){.study = study, .codes = codes, .earlier = earlier, .pairs = pairs});
}

cogmap_status cm_random_pairs(const cm_study *study, cm_pairs *pairs)
{
    *pairs = (cm_pairs){.count = RANDOM_PAIRS, .measures = CM_LATENT + 1};
    return measure_pairs(&(pair_job){.study = study, .pairs = pairs});
}
