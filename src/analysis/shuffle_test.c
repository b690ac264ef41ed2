// Rates are shifted around the walk as a whole, which keeps their autocorrelation.
#include "analysis/shuffle_test.h"

enum {
    LONGEST_ROUND = 32 * CM_SHIFTS_AT_ONCE,
    TASKS_A_THREAD = 4
};

cm_null cm_null_create(const cm_study *study, size_t units)
{
    cm_arena *scratch = study->scratch;
    const size_t samples = CM_MIN((size_t)study->params->shuffles, CM_SHIFTS_AT_ONCE - 1);
    return (cm_null){CM_NEW(scratch, double, units),
                     CM_NEW(scratch, double, units),
                     CM_NEW(scratch, double, units),
                     CM_NEW(scratch, double, units),
                     samples,
                     CM_NEW(scratch, double, units *samples)};
}

size_t *cm_draw_shifts(const cm_study *study, size_t frames)
{
    const size_t shuffles = (size_t)study->params->shuffles, margin = frames / 10;
    size_t *shifts = CM_NEW(study->scratch, size_t, 1 + shuffles + CM_SHIFTS_AT_ONCE);
    cm_random random = cm_random_seeded(study->seed, "shifts", 0);
    for (size_t i = 1; shifts && i <= shuffles; i++)
        shifts[i] = margin + cm_random_below(&random, frames - 2 * margin);
    return shifts;
}

void cm_record_score(const cm_null *null, size_t unit, size_t shift, float score)
{
    if (shift == 0)
        null->observed[unit] = score;
    else
        null->means[unit] += (score - null->means[unit]) / (double)shift;
    if (shift > 0 && shift <= null->samples_each)
        null->samples[unit * null->samples_each + shift - 1] = score;
    null->as_high[unit] += score >= null->observed[unit] - 1e-6; // a tie, but for rounding
    null->p_values[unit] = null->as_high[unit] / (double)(shift + 1);
}

typedef struct {
    const cm_study *study;
    const cm_walk *walk;
    cm_statistic statistic;
    cm_shifted_maps maps; // with the first worker's rates and sums
    float *rates;
    cm_shuffled_sums visits;
    uint32_t *frames;          // those in any group
    size_t *shifts;            // the first is 0, so that like is compared with like
    cm_range round;            // of those
    size_t *units, unit_count; // still being tested
    size_t pieces;             // of the round, so that a few units still occupy every thread
    float *scores;             // of those units, for each shift of the round
    cm_null *null;
} shuffle_job;

// Only visited groups are kept, so that the sums stay in cache.
static cogmap_status list_visits(shuffle_job *job, const cm_totals *totals)
{
    cm_arena *scratch = job->study->scratch;
    uint32_t *places = CM_NEW(scratch, uint32_t, totals->group_count);
    uint32_t *groups = CM_NEW(scratch, uint32_t, totals->group_count);
    float *occupancy = CM_NEW(scratch, float, totals->group_count);
    uint32_t *bins = CM_NEW(scratch, uint32_t, 2 * job->walk->frames);
    float *weights = CM_NEW(scratch, float, 2 * job->walk->frames);
    job->frames = CM_NEW(scratch, uint32_t, job->walk->frames);
    CM_TRY(cm_study_check(job->study));
    size_t count = 0, frames = 0;
    for (size_t group = 0; group < totals->group_count; group++)
        if (totals->counts[group] > 0) {
            occupancy[count] = (float)(totals->counts[group] / totals->frames);
            groups[count] = (uint32_t)group;
            places[group] = (uint32_t)count++;
        }
    for (size_t frame = 0; frame < job->walk->frames; frame++)
        if (totals->groups[frame] != CM_NO_GROUP)
            job->frames[frames++] = (uint32_t)frame;
    for (size_t i = 0; i < frames; i++) {
        bins[i] = bins[i + frames] = places[totals->groups[job->frames[i]]];
        weights[i] = weights[i + frames] = job->walk->weights[job->frames[i]];
    }
    job->visits = (cm_shuffled_sums){count, groups, .occupancy = occupancy};
    job->maps = (cm_shifted_maps){NULL, frames, count, bins, .weights = weights};
    return COGMAP_OK;
}

// A constant unit is made silent, so that rounding cannot set one shift above another.
static void gather_rates(const shuffle_job *job, const size_t *units, size_t count,
                         float *restrict rates)
{
    size_t columns[CM_PADDING] = {0};
    float scales[CM_PADDING] = {0};
    for (size_t i = 0; i < count; i++) {
        columns[i] = units[i];
        scales[i] = !cm_unit_is_constant(job->walk, units[i]);
    }
    for (size_t frame = 0; frame < job->maps.frames; frame++) {
        const float *latent = cm_walk_latent(job->walk, job->frames[frame]);
        for (size_t i = 0; i < CM_PADDING; i++)
            rates[frame * CM_PADDING + i] = latent[columns[i]] * scales[i];
    }
}

static void test_units(void *shared, size_t task, size_t worker)
{
    const shuffle_job *job = shared;
    const size_t group = task / job->pieces, begin = job->round.begin;
    const cm_range blocks = cm_share(cm_divide_up(job->round.end - begin, CM_SHIFTS_AT_ONCE),
                                     task % job->pieces, job->pieces);
    const size_t end = CM_MIN(begin + blocks.end * CM_SHIFTS_AT_ONCE, job->round.end);
    const size_t *units = job->units + group * CM_PADDING;
    const size_t count = CM_MIN(CM_PADDING, job->unit_count - group * CM_PADDING);
    const size_t size = job->maps.bins * CM_PADDING;
    cm_shifted_maps maps = job->maps;
    float *rates = job->rates + worker * maps.frames * CM_PADDING;
    gather_rates(job, units, count, rates);
    maps.rates = rates;
    maps.sums += worker * CM_SHIFTS_AT_ONCE * size;

    for (size_t shift = begin + blocks.begin * CM_SHIFTS_AT_ONCE; shift < end; shift++) {
        if (cm_study_is_cancelled(job->study))
            return;
        if (shift % CM_SHIFTS_AT_ONCE == 0)
            cm_dispatch(job->study->context->isa, cm_sum_shifted)(&maps, job->shifts + shift);
        cm_shuffled_sums sums = job->visits;
        sums.sums = maps.sums + shift % CM_SHIFTS_AT_ONCE * size;
        job->statistic.score(job->statistic.job, &sums, worker,
                             job->scores + (shift - begin) * job->walk->stride +
                                 group * CM_PADDING);
    }
}

static void run_round(shuffle_job *job)
{
    cogmap_context *context = job->study->context;
    const size_t groups = cm_divide_up(job->unit_count, CM_PADDING),
                 length = job->round.end - job->round.begin;
    const bool is_uneven =
        groups < TASKS_A_THREAD * context->threads && groups % context->threads != 0;
    job->pieces = is_uneven ? CM_MIN(context->threads, cm_divide_up(length, CM_SHIFTS_AT_ONCE)) : 1;
    cm_parallel_for(context, groups * job->pieces, test_units, job);
    for (size_t shift = 0; shift < length; shift++)
        for (size_t i = 0; i < job->unit_count; i++)
            cm_record_score(job->null, job->units[i], job->round.begin + shift,
                            job->scores[shift * job->walk->stride + i]);
}

// Stopping early is Besag and Clifford's sequential test. Each round is longer than the one before.
static void run_rounds(shuffle_job *job, size_t shifts)
{
    for (size_t unit = 0; unit < job->walk->units; unit++)
        job->units[job->unit_count++] = unit;
    const bool stops_early = job->statistic.stops_early;
    while (job->round.end < shifts && !cm_study_is_cancelled(job->study)) {
        const size_t done = job->round.end;
        const size_t length =
            CM_MIN(stops_early ? done + CM_SHIFTS_AT_ONCE : shifts, LONGEST_ROUND);
        job->round = (cm_range){done, CM_MIN(done + length, shifts)};
        run_round(job);
        size_t left = 0;
        for (size_t i = 0; i < job->unit_count; i++)
            if (!stops_early ||
                job->null->as_high[job->units[i]] / (double)shifts <= CM_SIGNIFICANCE)
                job->units[left++] = job->units[i];
        job->unit_count = left;
    }
}

cogmap_status cm_shuffle_test(const cm_study *study, const cm_walk *walk, const cm_totals *totals,
                              cm_statistic statistic, cm_null *null)
{
    cm_arena *scratch = study->scratch;
    const size_t units = walk->units, threads = study->context->threads;
    const size_t shuffles = (size_t)study->params->shuffles;
    *null = cm_null_create(study, units);
    if (shuffles == 0)
        return cm_study_check(study);
    shuffle_job job = {study, walk, statistic, .null = null};
    CM_TRY(list_visits(&job, totals));
    const size_t frames = job.maps.frames;
    job.shifts = cm_draw_shifts(study, frames);
    job.rates = CM_NEW(scratch, float, threads *frames *CM_PADDING);
    job.maps.sums = CM_NEW(scratch, float, threads *CM_SHIFTS_AT_ONCE *job.maps.bins *CM_PADDING);
    job.units = CM_NEW(scratch, size_t, units);
    job.scores = CM_NEW(scratch, float, (LONGEST_ROUND * walk->stride));
    CM_TRY(cm_study_check(study));
    run_rounds(&job, 1 + shuffles);
    return cm_study_check(study);
}

void cm_output_null(const cm_study *study, const char *name, const cm_null *null)
{
    const size_t units = study->walk->units;
    if (null->samples_each == 0)
        return;
    cm_output_values(study, cm_arena_printf(study->scratch, "%s_p_value", name), null->p_values,
                     units);
    cm_result_copy(study->result, cm_arena_printf(study->scratch, "shuffled_%s_scores", name),
                   null->samples, COGMAP_FLOAT64, CM_SHAPE(units, null->samples_each));
}
