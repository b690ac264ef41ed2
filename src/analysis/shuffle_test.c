// Rates are shifted around the walk as a whole, which keeps their autocorrelation.
#include "analysis/maps.h"

static const double significance = 0.05;

typedef struct {
    const cm_study *study;
    cm_shifted_maps maps; // with the first worker's rates and sums
    float *rates;
    uint32_t *frames; // those inside the extent
    size_t *shifts;   // the first is 0, so that like is compared with like
    size_t shift_count;
    double *means, *p_values;
} shuffle_job;

// Only visited bins are kept, so that the maps stay in cache.
static cogmap_status list_visits(shuffle_job *job, const cm_totals *totals)
{
    cm_arena *scratch = job->study->scratch;
    const size_t frames = (size_t)totals->frames;
    uint32_t *places = CM_NEW(scratch, uint32_t, totals->group_count);
    uint32_t *bin_of_frame = CM_NEW(scratch, uint32_t, 2 * frames);
    float *occupancy = CM_NEW(scratch, float, totals->group_count);
    job->frames = CM_NEW(scratch, uint32_t, frames);
    CM_TRY(cm_study_check(job->study));
    job->maps =
        (cm_shifted_maps){.frames = frames, .bin_of_frame = bin_of_frame, .occupancy = occupancy};
    for (size_t bin = 0; bin < totals->group_count; bin++)
        if (totals->counts[bin] > 0) {
            occupancy[job->maps.bins] = (float)(totals->counts[bin] / totals->frames);
            places[bin] = (uint32_t)job->maps.bins++;
        }
    for (size_t frame = 0, i = 0; i < frames; frame++)
        if (totals->groups[frame] != CM_NO_GROUP) {
            bin_of_frame[i] = bin_of_frame[i + frames] = places[totals->groups[frame]];
            job->frames[i++] = (uint32_t)frame;
        }
    return COGMAP_OK;
}

static void gather_rates(const shuffle_job *job, size_t first_unit, float *restrict rates)
{
    const cm_walk *walk = job->study->walk;
    float floors[CM_PADDING];
    for (size_t i = 0; i < CM_PADDING; i++)
        floors[i] = cm_unit_floor(walk, first_unit + i);
    for (size_t frame = 0; frame < job->maps.frames; frame++) {
        const float *latent = cm_walk_latent(walk, job->frames[frame]) + first_unit;
        for (size_t i = 0; i < CM_PADDING; i++)
            rates[frame * CM_PADDING + i] = latent[i] - floors[i];
    }
}

static void test_units(void *shared, size_t group, size_t worker)
{
    const shuffle_job *job = shared;
    const cm_walk *walk = job->study->walk;
    const size_t first = group * CM_PADDING, units = CM_MIN(CM_PADDING, walk->units - first);
    cm_shifted_maps maps = job->maps;
    float *rates = job->rates + worker * maps.frames * CM_PADDING;
    gather_rates(job, first, rates);
    maps.rates = rates;
    maps.sums += worker * CM_SHIFTS_AT_ONCE * maps.bins * CM_PADDING;

    float information[CM_SHIFTS_AT_ONCE][CM_PADDING], observed[CM_PADDING];
    double sums[CM_PADDING] = {0}, as_high[CM_PADDING] = {0};
    for (size_t shift = 0; shift < job->shift_count; shift++) {
        if (cm_study_is_cancelled(job->study))
            return;
        if (shift % CM_SHIFTS_AT_ONCE == 0) {
            cm_dispatch(job->study->context->isa,
                        cm_shifted_information)(&maps, job->shifts + shift, information[0]);
        }
        for (size_t i = 0; i < units; i++) {
            const float bits = information[shift % CM_SHIFTS_AT_ONCE][i];
            if (shift == 0)
                observed[i] = bits;
            else
                sums[i] += fmaxf(bits, 0);
            as_high[i] += bits >= observed[i] - 1e-6F; // a tie, but for rounding
        }
    }
    for (size_t i = 0; i < units; i++) {
        const bool is_constant = cm_unit_is_constant(walk, first + i);
        job->means[first + i] = is_constant ? 0 : sums[i] / (double)(job->shift_count - 1);
        job->p_values[first + i] = is_constant ? 1 : as_high[i] / (double)job->shift_count;
    }
}

cogmap_status cm_shuffle_test(const cm_study *study, const cm_totals *totals)
{
    const size_t units = study->walk->units, threads = study->context->threads;
    shuffle_job job = {.study = study,
                       .shift_count = 1 + (size_t)study->params->shuffles,
                       .means = CM_OUTPUT(study, "shuffled_information", units),
                       .p_values = CM_OUTPUT(study, "information_p_value", units)};
    CM_TRY(list_visits(&job, totals));
    const size_t frames = job.maps.frames, margin = frames / 10;
    job.shifts = CM_NEW(study->scratch, size_t, job.shift_count + CM_SHIFTS_AT_ONCE);
    job.rates = CM_NEW(study->scratch, float, threads *frames *CM_PADDING);
    job.maps.sums =
        CM_NEW(study->scratch, float, threads *CM_SHIFTS_AT_ONCE *job.maps.bins *CM_PADDING);
    CM_TRY(cm_study_check(study));
    cm_random random = cm_random_seeded(study->seed, "shifts", 0);
    for (size_t i = 1; i < job.shift_count; i++)
        job.shifts[i] = margin + cm_random_below(&random, frames - 2 * margin);
    cm_parallel_for(study->context, study->walk->stride / CM_PADDING, test_units, &job);

    int64_t significant = 0;
    for (size_t unit = 0; unit < units; unit++)
        significant += job.p_values[unit] <= significance;
    cm_result_integer(study->result, "significant_units", significant);
    return COGMAP_OK;
}
