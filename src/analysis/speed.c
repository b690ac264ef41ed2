// The speed score of Kropff and others (2015): Pearson's r between a unit's rate and the speed,
// both smoothed in time.
#include <string.h>

#include "analysis/shuffle_test.h"
#include "analysis/statistics.h"
#include "analysis/timing.h"
#include "tensor/gemm.h"

enum {
    BINS = 20,
    PARTS = 16,
    SHIFTS_AT_ONCE = 24,
    FEWEST_SAMPLES = 20,
    MOST_TAPS = 256 // at a time
};

static const double smoothing = 0.4; // seconds; the Gaussian is cut off at three times this
static const double top_quantile = 0.99;

typedef struct {
    const cm_study *study;
    cm_walk samples; // the walk smoothed, at some of its frames, less each unit's mean
    size_t *centres;
    cm_range *windows;
    double mean_speed, speed_deviation;
    float *products; // SHIFTS_AT_ONCE x stride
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
        rates[unit] = rates[unit] / total - walk->means[unit];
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

static cogmap_status output_curves(const speed_job *job, cm_totals *totals)
{
    const cm_study *study = job->study;
    const cm_walk *samples = &job->samples;
    float *ranked = cm_arena_copy(study->scratch, samples->speeds, samples->frames, sizeof *ranked);
    uint32_t *bins = CM_NEW(study->scratch, uint32_t, samples->frames);
    double *curves = CM_OUTPUT(study, "speed_curves", samples->units, BINS);
    CM_TRY(cm_study_check(study));
    const double top = fmax(cm_quantile(ranked, samples->frames, top_quantile), job->mean_speed);
    for (size_t i = 0; i < samples->frames; i++)
        bins[i] = (uint32_t)fmin(samples->speeds[i] * BINS / top, BINS - 1);
    *totals = (cm_totals){bins, BINS, .wants_squares = true};
    CM_TRY(cm_total_groups(study, samples, totals, 1));
    for (size_t unit = 0; unit < samples->units; unit++)
        for (size_t bin = 0; bin < BINS; bin++)
            curves[unit * BINS + bin] = samples->means[unit] + cm_group_mean(totals, bin, unit);
    cm_output_edges(study, "speed_edges", 0, top, BINS);
    return COGMAP_OK;
}

// Each unit's covariance with the standardised speed, at each of some shifts.
static void multiply_shifted(const speed_job *job, const float *speeds, const size_t *shifts,
                             size_t count)
{
    const cm_walk *samples = &job->samples;
    const size_t frames = samples->frames, stride = samples->stride;
    memset(job->products, 0, count * stride * sizeof(float));
    for (size_t first = 0; first < frames; first += MOST_TAPS) {
        const size_t length = CM_MIN(MOST_TAPS, frames - first);
        float shifted[SHIFTS_AT_ONCE][MOST_TAPS];
        for (size_t i = 0; i < count; i++)
            memcpy(shifted[i], speeds + shifts[i] + first, length * sizeof(float));
        cm_dispatch(job->study->context->isa, cm_gemm)(
            &(cm_product){count, stride, length, shifted[0], cm_walk_latent(samples, first),
                          job->products, MOST_TAPS, stride, stride, .accumulate = true});
    }
}

static cogmap_status output_scores(speed_job *job, const cm_totals *totals)
{
    const cm_study *study = job->study;
    const cm_walk *samples = &job->samples;
    const size_t frames = samples->frames, units = samples->units,
                 count = 1 + (size_t)study->params->shuffles;
    const size_t *shifts = cm_draw_shifts(study, frames);
    const cm_null null = cm_null_create(study, units);
    float *speeds = CM_NEW(study->scratch, float, 2 * frames); // twice over, so that no shift wraps
    double *scales = CM_NEW(study->scratch, double, units),
           *scores = CM_OUTPUT(study, "speed_scores", units);
    job->products = CM_NEW(study->scratch, float, samples->stride *SHIFTS_AT_ONCE);
    CM_TRY(cm_study_check(study));
    for (size_t i = 0; i < frames; i++)
        speeds[i] = speeds[i + frames] =
            (float)((samples->speeds[i] - job->mean_speed) / job->speed_deviation *
                    samples->weights[i] / totals->frames);
    for (size_t unit = 0; unit < units; unit++) {
        cm_moments moments = {totals->frames, .xx = totals->squares[unit]};
        for (size_t bin = 0; bin < BINS; bin++)
            moments.x += totals->sums[bin * totals->stride + unit];
        const double variance = cm_moments_covariance(&moments).xx;
        scales[unit] = variance > 0 && !cm_unit_is_constant(samples, unit) ? 1 / sqrt(variance) : 0;
    }
    for (size_t shift = 0; shift < count && !cm_study_is_cancelled(study); shift++) {
        if (shift % SHIFTS_AT_ONCE == 0)
            multiply_shifted(job, speeds, shifts + shift, CM_MIN(SHIFTS_AT_ONCE, count - shift));
        for (size_t unit = 0; unit < units; unit++) {
            const double r =
                job->products[shift % SHIFTS_AT_ONCE * samples->stride + unit] * scales[unit];
            scores[unit] = shift ? scores[unit] : CM_CLAMP(r, -1, 1);
            cm_record_score(&null, unit, shift, (float)fabs(r));
        }
    }
    cm_output_null(study, "speed", &null);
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
    CM_TRY(cm_study_check(study));
    choose_samples(&job);
    cm_parallel_for(study->context, PARTS, smooth_part, &job);
    cm_moments speeds = {0};
    for (size_t i = 0; i < job.samples.frames; i++)
        cm_moments_add_weighted(&speeds, job.samples.speeds[i], 0, job.samples.weights[i]);
    job.mean_speed = speeds.x / speeds.count;
    job.speed_deviation = sqrt(cm_moments_covariance(&speeds).xx);
    if (job.samples.frames < FEWEST_SAMPLES || job.speed_deviation == 0)
        return CM_REFUSE(study, "the speed never changes, or the walk lasts only a few seconds");
    cm_totals totals;
    CM_TRY(output_curves(&job, &totals));
    return output_scores(&job, &totals);
}

static bool is_wanted(const cogmap_analyzer *analyzer)
{
    return analyzer->walk.interval > 0;
}

const cm_analysis cm_speed_analysis = {"speed", speed_scores, CM_OF_UNITS, is_wanted,
                                       .is_ungrouped = true};
