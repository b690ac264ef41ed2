// Latent against physical distance: joint densities, mutual information and the logarithmic fit.
#include "analysis/pairs.h"
#include "analysis/statistics.h"

// Densities are drawn on bins this many times finer than those that information is counted on.
enum {
    FINER = 5
};

// In blocks. A pause would otherwise put the logarithm at minus infinity.
static const float least_distance = 0.1F;

typedef struct {
    uint32_t *joint[CM_MEASURES]; // physical distance x each other measure, on the fine bins
    double *logs;                 // ln(physical distance), summed in each of its fine bins
    cm_moments logarithmic, linear;
} tally;

typedef struct {
    const cm_study *study;
    const char *prefix; // of the entries' names
    const cm_pairs *pairs;
    size_t coarse, fine;
    tally parts[CM_PAIR_PARTS]; // joined into the first
} comparison;

static void tally_batch(const comparison *job, size_t first, size_t count, tally *sums)
{
    const cm_isa isa = job->study->context->isa;
    const cm_pairs *pairs = job->pairs;
    const size_t fine = job->fine;
    const float *physical = pairs->distances[CM_PHYSICAL] + first;
    int32_t rows[CM_PAIR_BATCH], columns[CM_PAIR_BATCH];
    cm_bin_values_kernel *bin_values = cm_dispatch(isa, cm_bin_values);
    bin_values(physical, count, pairs->ranges[CM_PHYSICAL], (int32_t)fine, rows);
    for (size_t measure = CM_LATENT; measure < pairs->measures; measure++) {
        bin_values(pairs->distances[measure] + first, count, pairs->ranges[measure], (int32_t)fine,
                   columns);
        for (size_t i = 0; i < count; i++)
            sums->joint[measure][(size_t)rows[i] * fine + (size_t)columns[i]]++;
    }
    const float *latent = pairs->distances[CM_LATENT] + first;
    float logs[CM_PAIR_BATCH];
    cm_dispatch(isa, cm_logarithms)(physical, count, least_distance, logs);
    cm_moments logarithmic = {0}, linear = {0};
    for (size_t i = 0; i < count; i++) {
        cm_moments_add(&logarithmic, logs[i], latent[i]);
        cm_moments_add(&linear, physical[i], latent[i]);
        sums->logs[rows[i]] += logs[i];
    }
    cm_moments_merge(&sums->logarithmic, &logarithmic);
    cm_moments_merge(&sums->linear, &linear);
}

static void tally_part(void *shared, size_t part, size_t worker)
{
    (void)worker;
    comparison *job = shared;
    const cm_range share = cm_pairs_part(job->pairs, part);
    for (size_t first = share.begin; first < share.end; first += CM_PAIR_BATCH)
        tally_batch(job, first, CM_MIN(CM_PAIR_BATCH, share.end - first), &job->parts[part]);
}

static cogmap_status tally_pairs(comparison *job)
{
    const size_t cells = job->fine * job->fine, measures = job->pairs->measures;
    for (size_t part = 0; part < CM_PAIR_PARTS; part++) {
        job->parts[part].logs = CM_NEW(job->study->scratch, double, job->fine);
        for (size_t measure = CM_LATENT; measure < measures; measure++)
            job->parts[part].joint[measure] = CM_NEW(job->study->scratch, uint32_t, cells);
    }
    CM_TRY(cm_study_check(job->study));
    cm_parallel_for(job->study->context, CM_PAIR_PARTS, tally_part, job);
    tally *total = job->parts;
    for (const tally *part = total + 1; part < total + CM_PAIR_PARTS; part++) {
        for (size_t measure = CM_LATENT; measure < measures; measure++)
            for (size_t cell = 0; cell < cells; cell++)
                total->joint[measure][cell] += part->joint[measure][cell];
        for (size_t row = 0; row < job->fine; row++)
            total->logs[row] += part->logs[row];
        cm_moments_merge(&total->logarithmic, &part->logarithmic);
        cm_moments_merge(&total->linear, &part->linear);
    }
    return COGMAP_OK;
}

static void output_real(const comparison *job, const char *name, double value)
{
    cm_result_real(job->study->result, cm_prefixed(job->study, job->prefix, name), value);
}

static void output_density(const comparison *job, const char *prefix, cm_measure measure)
{
    const cm_study *study = job->study;
    const cm_interval physical = job->pairs->ranges[CM_PHYSICAL],
                      other = job->pairs->ranges[measure];
    const double block = study->space->block;
    cm_output_edges(study, cm_prefixed(job->study, prefix, "physical_edges"), physical.low * block,
                    physical.high > physical.low ? physical.high * block
                                                 : (physical.low + 1) * block,
                    job->fine);
    cm_output_edges(study, cm_prefixed(job->study, prefix, "latent_edges"), other.low,
                    other.high > other.low ? other.high : other.low + 1, job->fine);
    double *density =
        CM_OUTPUT(study, cm_prefixed(job->study, prefix, "joint_density"), job->fine, job->fine);
    for (size_t cell = 0; density && cell < job->fine * job->fine; cell++)
        density[cell] = job->parts->joint[measure][cell] / (double)job->pairs->count;
}

// Counts on the coarse bins, or NULL if scratch memory ran out.
static double *coarsen(const comparison *job, cm_measure measure)
{
    double *counts = CM_NEW(job->study->scratch, double, job->coarse * job->coarse);
    for (size_t row = 0; counts && row < job->fine; row++)
        for (size_t column = 0; column < job->fine; column++)
            counts[row / FINER * job->coarse + column / FINER] +=
                job->parts->joint[measure][row * job->fine + column];
    return counts;
}

static void output_information(const comparison *job, const char *name, cm_measure measure)
{
    const double *counts = coarsen(job, measure);
    if (counts)
        output_real(job, name, cm_mutual_information(counts, job->coarse));
}

// latent = slope ln(blocks) + intercept + noise
typedef struct {
    double slope, intercept, sigma;
} logarithmic_fit;

// Add the counts that the fit expects of one fine row. The outer bins take the noise's tails.
static void expect_row(const comparison *job, const logarithmic_fit *fit, size_t row,
                       double *expected)
{
    double count = 0, beyond = 1;
    for (size_t column = 0; column < job->fine; column++)
        count += job->parts->joint[CM_LATENT][row * job->fine + column];
    const double mean = fit->slope * job->parts->logs[row] / fmax(count, 1) + fit->intercept;
    const cm_interval range = job->pairs->ranges[CM_LATENT];
    const double width = (range.high - range.low) / (double)job->coarse;
    // A fine row is taken at its mean, so the noise is no narrower than the fit's own step.
    const double sigma = fmax(fit->sigma, width / (2 * FINER));
    for (size_t column = 0; column < job->coarse; column++) {
        const double edge = range.low + width * (double)(column + 1);
        const double next =
            column + 1 < job->coarse ? erfc((edge - mean) / (sigma * M_SQRT2)) / 2 : 0;
        expected[row / FINER * job->coarse + column] += count * (beyond - next);
        beyond = next;
    }
}

static cogmap_status output_divergence(const comparison *job, const logarithmic_fit *fit)
{
    const size_t cells = job->coarse * job->coarse;
    const double *observed = coarsen(job, CM_LATENT);
    double *expected = CM_NEW(job->study->scratch, double, cells), sum = 0;
    CM_TRY(cm_study_check(job->study));
    const cm_interval range = job->pairs->ranges[CM_LATENT];
    if (range.high > range.low) {
        for (size_t row = 0; row < job->fine; row++)
            expect_row(job, fit, row, expected);
        for (size_t cell = 0; cell < cells; cell++)
            if (observed[cell] > 0)
                sum += observed[cell] * log2(observed[cell] / fmax(expected[cell], 1e-12));
    }
    output_real(job, "kl_divergence", fmax(0, sum / (double)job->pairs->count));
    return COGMAP_OK;
}

static cogmap_status output_fit(const comparison *job)
{
    const cm_moments *moments = &job->parts->logarithmic;
    const cm_covariance spread = cm_moments_covariance(moments);
    logarithmic_fit fit = {.slope = spread.xx > 0 ? spread.xy / spread.xx : 0};
    fit.intercept = (moments->y - fit.slope * moments->x) / moments->count;
    fit.sigma = sqrt(fmax(0, spread.yy - fit.slope * spread.xy));
    output_real(job, "slope", fit.slope);
    output_real(job, "intercept", fit.intercept - fit.slope * log(job->study->space->block));
    output_real(job, "noise_sigma", fit.sigma);
    output_real(job, "pearson_r", cm_moments_correlation(moments));
    output_real(job, "linear_r", cm_moments_correlation(&job->parts->linear));
    return output_divergence(job, &fit);
}

static cogmap_status compare(const cm_study *study, const char *prefix, const cm_pairs *pairs)
{
    const size_t coarse = (size_t)study->params->information_bins;
    comparison job = {
        .study = study, .prefix = prefix, .pairs = pairs, .coarse = coarse, .fine = FINER * coarse};
    CM_TRY(tally_pairs(&job));
    cm_result_integer(study->result, cm_prefixed(study, prefix, "pairs"), (int64_t)pairs->count);
    output_information(&job, "mutual_information", CM_LATENT);
    output_density(&job, prefix, CM_LATENT);
    if (pairs->measures == CM_MEASURES) {
        output_information(&job, "time_information", CM_ELAPSED);
        output_information(&job, "hamming_information", CM_HAMMING);
        output_density(&job, "hamming.", CM_HAMMING);
    }
    return output_fit(&job);
}

static cogmap_status distances(const cm_study *study)
{
    CM_TRY(cm_require_true_poses(study));
    cm_codes codes;
    cm_pairs near, random;
    CM_TRY(cm_encode_binary(study, study->walk, &codes));
    CM_TRY(cm_near_pairs(study, &codes, &near));
    if (near.ranges[CM_PHYSICAL].high == 0)
        return CM_REFUSE(study, "the path is motionless, so there are no distances to compare");
    CM_TRY(compare(study, "", &near));
    CM_TRY(cm_random_pairs(study, &random));
    return compare(study, "random.", &random);
}

const cm_analysis cm_distances_analysis = {"distances", distances, .scope = CM_OF_CODE};
