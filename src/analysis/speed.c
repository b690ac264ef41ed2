// The speed score of Kropff and others (2015): Pearson's r between a unit's rate and the speed,
// both smoothed in time.
#include <string.h>

#include "analysis/shuffle_test.h"
#include "analysis/statistics.h"
#include "analysis/timing.h"
#include "tensor/gemm.h"

enum {
    BINS = 20,
    ROWS = 6, // samples that are smoothed at once
    SHIFTS_AT_ONCE = 54,
    FEWEST_SAMPLES = 20,
    MOST_TAPS = 128 // at a time
};

static const double smoothing = 0.4; // seconds; the Gaussian is cut off at three times this
static const double top_quantile = 0.99;

typedef struct {
    const cm_study *study;
    cm_walk samples; // the walk smoothed, at some of its frames, less each unit's mean
    size_t *centres;
    cm_range *windows;
    double mean_speed, speed_deviation;
    const size_t *shifts;
    float *standardized; // the weighted speeds, twice over, so that no shift wraps
    float *products;     // shifts x stride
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

// Write the weight of each of `count` frames from `first` in a sample, and add to its two sums.
static void write_taps(const speed_job *job, size_t sample, size_t first, size_t count, float *taps,
                       float sums[2])
{
    const cm_walk *walk = job->study->walk;
    const cm_range window = job->windows[sample];
    const size_t begin = CM_MAX(first, window.begin), end = CM_MIN(first + count, window.end);
    const double centre = walk->seconds[job->centres[sample]];
    float gaussians[MOST_TAPS] = {0};
    memset(taps, 0, count * sizeof *taps);
    if (begin >= end)
        return;
    for (size_t frame = begin; frame < end; frame++)
        gaussians[frame - begin] = (float)((walk->seconds[frame] - centre) * (1 / smoothing));
    cm_dispatch(job->study->context->isa, cm_gaussians)(gaussians, end - begin);
    float total = 0, speed = 0;
    for (size_t frame = begin; frame < end; frame++) {
        const float tap = taps[frame - first] = walk->weights[frame] * gaussians[frame - begin];
        total += tap;
        speed += tap * walk->speeds[frame];
    }
    sums[0] += total;
    sums[1] += speed;
}

// Neighbouring samples share most of their frames, so they are rows of one product.
static void smooth_samples(void *shared, size_t group, size_t worker)
{
    (void)worker;
    const speed_job *job = shared;
    const cm_walk *walk = job->study->walk;
    const size_t sample = group * ROWS, rows = CM_MIN(ROWS, job->samples.frames - sample);
    const size_t stride = walk->stride, begin = job->windows[sample].begin,
                 end = job->windows[sample + rows - 1].end;
    float taps[ROWS][MOST_TAPS], sums[ROWS][2] = {{0}};
    float *restrict rates = job->samples.latents + sample * stride;
    for (size_t first = begin; first < end; first += MOST_TAPS) {
        const size_t count = CM_MIN(MOST_TAPS, end - first);
        for (size_t i = 0; i < rows; i++)
            write_taps(job, sample + i, first, count, taps[i], sums[i]);
        cm_dispatch(job->study->context->isa, cm_gemm)(
            &(cm_product){rows, stride, count, taps[0], cm_walk_latent(walk, first), rates,
                          MOST_TAPS, stride, stride, .accumulate = first > begin});
    }
    for (size_t i = 0; i < rows; i++) {
        const float scale = 1 / sums[i][0];
        for (size_t unit = 0; unit < stride; unit++)
            rates[i * stride + unit] = rates[i * stride + unit] * scale - walk->means[unit];
        job->samples.speeds[sample + i] = sums[i][1] * scale;
    }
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
static void multiply_shifted(void *shared, size_t group, size_t worker)
{
    (void)worker;
    const speed_job *job = shared;
    const cm_study *study = job->study;
    const cm_walk *samples = &job->samples;
    const size_t frames = samples->frames, stride = samples->stride, shift = group * SHIFTS_AT_ONCE;
    const size_t count = CM_MIN(SHIFTS_AT_ONCE, 1 + (size_t)study->params->shuffles - shift);
    for (size_t first = 0; first < frames && !cm_study_is_cancelled(study); first += MOST_TAPS) {
        const size_t length = CM_MIN(MOST_TAPS, frames - first);
        float shifted[SHIFTS_AT_ONCE][MOST_TAPS];
        for (size_t i = 0; i < count; i++)
            memcpy(shifted[i], job->standardized + job->shifts[shift + i] + first,
                   length * sizeof(float));
        cm_dispatch(study->context->isa, cm_gemm)(&(cm_product){
            count, stride, length, shifted[0], cm_walk_latent(samples, first),
            job->products + shift * stride, MOST_TAPS, stride, stride, .accumulate = true});
    }
}

static cogmap_status output_scores(speed_job *job, const cm_totals *totals)
{
    const cm_study *study = job->study;
    const cm_walk *samples = &job->samples;
    const size_t frames = samples->frames, units = samples->units,
                 count = 1 + (size_t)study->params->shuffles;
    job->shifts = cm_draw_shifts(study, frames);
    const cm_null null = cm_null_create(study, units);
    float *speeds = job->standardized = CM_NEW(study->scratch, float, 2 * frames);
    double *scales = CM_NEW(study->scratch, double, units),
           *scores = CM_OUTPUT(study, "speed_scores", units);
    job->products = CM_NEW(study->scratch, float, cm_times(count, samples->stride));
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
    cm_parallel_for(study->context, cm_divide_up(count, SHIFTS_AT_ONCE), multiply_shifted, job);
    for (size_t shift = 0; shift < count; shift++) {
        for (size_t unit = 0; unit < units; unit++) {
            const double r = job->products[shift * samples->stride + unit] * scales[unit];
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
    job.samples.weights = CM_NEW(study->scratch, float, walk->frames);
    job.samples.speeds = CM_NEW(study->scratch, float, walk->frames);
    CM_TRY(cm_study_check(study));
    choose_samples(&job);
    job.samples.latents = CM_NEW(study->scratch, float, job.samples.frames * walk->stride);
    CM_TRY(cm_study_check(study));
    cm_parallel_for(study->context, cm_divide_up(job.samples.frames, ROWS), smooth_samples, &job);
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
