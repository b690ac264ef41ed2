// The speed score of Kropff and others (2015): Pearson's r between a unit's rate and the speed,
// both smoothed in time.
#include "analysis/shuffle_test.h"
#include "analysis/statistics.h"
#include "analysis/timing.h"
#include "tensor/gemm.h"

enum {
    BINS = 20,
    PARTS = 16,
    FEWEST_SAMPLES = 20,
    MOST_TAPS = 256 // at a time
};

static const double smoothing = 0.4; // seconds; the Gaussian is cut off at three times this
static const double top_quantile = 0.99;

typedef struct {
    const cm_study *study;
    cm_walk samples; // the walk smoothed, at some of its frames
    size_t *centres;
    cm_range *windows;
    double bin_speeds[BINS]; // less the mean of all
} speed_job;

// What has been smoothed changes little in half a deviation, so samples need be no closer.
static void choose_samples(speed_job *job)
{
    const cm_walk *walk = job->study->walk;
    cm_range near = {0, 0};
    double last = -INFINITY;
    for (size_t i = 0; i < walk->frames; i++) {
        if (walk->starts_episode[i] || walk->seconds[i] - last > 0.499 * smoothing) {
            last = walk->seconds[i];
            near = cm_frames_near(walk, near, i, 3 * smoothing);
            job->windows[job->samples.frames] = near;
            job->centres[job->samples.frames++] = i;
        }
        job->samples.weights[job->samples.frames - 1] += walk->weights[i];
    }
}

static void smooth_sample(const speed_job *job, size_t sample)
{
    const cm_walk *walk = job->study->walk;
    const cm_range window = job->windows[sample];
    float taps[MOST_TAPS], total = 0, speed = 0;
    float *rates = job->samples.latents + sample * walk->stride;
    for (size_t first = window.begin; first < window.end; first += MOST_TAPS) {
        const size_t count = CM_MIN(MOST_TAPS, window.end - first);
        for (size_t i = 0, frame = first; i < count; i++, frame++) {
            const double away =
                (walk->seconds[frame] - walk->seconds[job->centres[sample]]) / smoothing;
            taps[i] =
                away * away > 9.01 ? 0 : walk->weights[frame] * expf((float)(-away * away / 2));
            total += taps[i];
            speed += taps[i] * walk->speeds[frame];
        }
        cm_dispatch(job->study->context->isa, cm_gemm)(
            &(cm_product){1, walk->stride, count, taps, cm_walk_latent(walk, first), rates,
                          MOST_TAPS, walk->stride, walk->stride, .accumulate = true});
    }
    for (size_t unit = 0; unit < walk->stride; unit++)
        rates[unit] /= total;
    job->samples.speeds[sample] = speed / total;
}

static void smooth_part(void *shared, size_t part, size_t worker)
{
    (void)worker;
    const speed_job *job = shared;
    const cm_range share = cm_share(job->samples.frames, part, PARTS);
    for (size_t sample = share.begin; sample < share.end; sample++)
        smooth_sample(job, sample);
}

// A shift changes neither variance, so the size of the covariance ranks it as that of r would.
static void score_shuffled(const void *shared, const cm_shuffled_sums *sums, size_t worker,
                           float scores[CM_PADDING])
{
    (void)worker;
    const speed_job *job = shared;
    for (size_t lane = 0; lane < CM_PADDING; lane++) {
        double covariance = 0;
        for (size_t i = 0; i < sums->count; i++)
            covariance += sums->sums[i * CM_PADDING + lane] * job->bin_speeds[sums->groups[i]];
        scores[lane] = (float)fabs(covariance);
    }
}

// Standardised, the samples' covariance with a standard speed is r.
static void standardize_units(const speed_job *job, const cm_moments *speeds, double *scores)
{
    const cm_walk *samples = &job->samples;
    for (size_t first = 0; first < samples->units; first += CM_PADDING) {
        cm_moments moments[CM_PADDING] = {0};
        for (size_t i = 0; i < samples->frames; i++)
            for (size_t lane = 0; lane < CM_PADDING; lane++)
                cm_moments_add_weighted(&moments[lane], cm_walk_latent(samples, i)[first + lane],
                                        samples->speeds[i], samples->weights[i]);
        float means[CM_PADDING], scales[CM_PADDING];
        for (size_t lane = 0; lane < CM_PADDING; lane++) {
            const double variance = cm_moments_covariance(&moments[lane]).xx;
            means[lane] = (float)(moments[lane].x / speeds->count);
            scales[lane] = variance > 0 ? (float)(1 / sqrt(variance)) : 0;
            if (first + lane < samples->units)
                scores[first + lane] = cm_moments_correlation(&moments[lane]);
        }
        for (size_t i = 0; i < samples->frames; i++)
            for (size_t lane = 0; lane < CM_PADDING; lane++) {
                float *value = samples->latents + i * samples->stride + first + lane;
                *value = (*value - means[lane]) * scales[lane];
            }
    }
}

static cogmap_status output_curves(speed_job *job, const cm_moments *speeds, cm_totals *totals)
{
    const cm_study *study = job->study;
    const cm_walk *samples = &job->samples;
    float *ranked = cm_arena_copy(study->scratch, samples->speeds, samples->frames, sizeof *ranked);
    uint32_t *bins = CM_NEW(study->scratch, uint32_t, samples->frames);
    double *curves = CM_OUTPUT(study, "speed_curves", samples->units, BINS);
    CM_TRY(cm_study_check(study));
    const double mean = speeds->x / speeds->count,
                 deviation = sqrt(cm_moments_covariance(speeds).xx);
    const double top = fmax(cm_quantile(ranked, samples->frames, top_quantile), mean);
    *totals = (cm_totals){.groups = bins, .group_count = BINS};
    for (size_t i = 0; i < samples->frames; i++) {
        bins[i] = (uint32_t)fmin(samples->speeds[i] * BINS / top, BINS - 1);
        job->bin_speeds[bins[i]] += samples->weights[i] * (samples->speeds[i] - mean);
    }
    CM_TRY(cm_total_groups(study, samples, totals, 1));
    for (size_t bin = 0; bin < BINS; bin++) {
        job->bin_speeds[bin] /= totals->counts[bin] * deviation * totals->frames;
        for (size_t unit = 0; unit < samples->units; unit++)
            curves[unit * BINS + bin] = cm_group_mean(totals, bin, unit);
    }
    cm_output_edges(study, "speed_edges", 0, top, BINS);
    return COGMAP_OK;
}

static cogmap_status speed_scores(const cm_study *study)
{
    const cm_walk *walk = study->walk;
    if (walk->interval == 0)
        return CM_REFUSE(study, "there are no times to take the speed from");
    speed_job job = {study, *walk, CM_NEW(study->scratch, size_t, walk->frames),
                     .windows = CM_NEW(study->scratch, cm_range, walk->frames)};
    job.samples.frames = 0;
    job.samples.latents = CM_NEW(study->scratch, float, walk->frames * walk->stride);
    job.samples.weights = CM_NEW(study->scratch, float, walk->frames);
    job.samples.speeds = CM_NEW(study->scratch, float, walk->frames);
    double *scores = CM_OUTPUT(study, "speed_scores", walk->units);
    CM_TRY(cm_study_check(study));
    choose_samples(&job);
    cm_parallel_for(study->context, PARTS, smooth_part, &job);
    cm_moments speeds = {0};
    for (size_t i = 0; i < job.samples.frames; i++)
        cm_moments_add_weighted(&speeds, job.samples.speeds[i], 0, job.samples.weights[i]);
    if (job.samples.frames < FEWEST_SAMPLES || cm_moments_covariance(&speeds).xx == 0)
        return CM_REFUSE(study, "the speed never changes, or the walk lasts only a few seconds");
    cm_totals totals;
    cm_null null;
    CM_TRY(output_curves(&job, &speeds, &totals));
    standardize_units(&job, &speeds, scores);
    CM_TRY(cm_shuffle_test(study, &job.samples, &totals,
                           (cm_statistic){score_shuffled, .job = &job}, &null));
    cm_output_null(study, "speed", &null);
    return COGMAP_OK;
}

static bool is_wanted(const cogmap_analyzer *analyzer)
{
    return analyzer->walk.interval > 0;
}

const cm_analysis cm_speed_analysis = {"speed", speed_scores, CM_OF_UNITS, is_wanted,
                                       .is_ungrouped = true};
