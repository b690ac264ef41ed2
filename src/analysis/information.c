#include "analysis/information.h"

typedef struct {
    const cm_walk *walk;
    const cm_totals *totals;
    cm_information *information;
} information_job;

// With occupancy p and rate r, of mean m: information = sum p (r / m) log2(r / m), and
// sparsity = m^2 / sum p r^2.
static void measure_unit(void *shared, size_t unit, size_t worker)
{
    (void)worker;
    const information_job *job = shared;
    const cm_totals *totals = job->totals;
    double mean = 0, mean_square = 0, mean_log = 0;
    for (size_t bin = 0; bin < totals->group_count; bin++) {
        const double rate = cm_group_mean(totals, bin, unit);
        if (!(rate > 0))
            continue;
        const double weighted = totals->counts[bin] / totals->frames * rate;
        mean += weighted;
        mean_square += weighted * rate;
        mean_log += weighted * log2(rate);
    }
    const bool varies = mean > 0 && !cm_unit_is_constant(job->walk, unit);
    job->information->bits[unit] = varies ? fmax(0, mean_log / mean - log2(mean)) : 0;
    job->information->sparsity[unit] = varies ? mean * mean / mean_square : 1;
}

static void score_shuffled(const void *isa, const cm_shuffled_sums *sums, size_t worker,
                           float scores[CM_PADDING])
{
    (void)worker;
    cm_dispatch(*(const cm_isa *)isa, cm_skaggs_information)(sums->sums, sums->occupancy,
                                                             sums->count, scores);
}

cogmap_status cm_measure_information(const cm_study *study, const cm_walk *rates,
                                     const cm_totals *totals, cm_information *information)
{
    information->bits = CM_NEW(study->scratch, double, rates->units);
    information->sparsity = CM_NEW(study->scratch, double, rates->units);
    CM_TRY(cm_study_check(study));
    cm_parallel_for(study->context, rates->units, measure_unit,
                    &(information_job){rates, totals, information});
    return cm_shuffle_test(study, rates, totals,
                           (cm_statistic){score_shuffled, .job = &study->context->isa},
                           &information->null);
}
