#include "analysis/rates.h"

#include "analysis/statistics.h"

enum {
    SAMPLES = 4096,
    PARTS = 16,
    MOST_SPIKES = 20 // a frame, on average; levels of grey are whole numbers too, but larger
};

// Among the first few thousand, so that a continuous signal is soon told.
static double least_positive(const cm_walk *walk)
{
    float least = INFINITY;
    for (size_t i = 0, seen = 0; i < walk->frames * walk->stride && seen < 4 * SAMPLES; i++)
        if (walk->latents[i] > 0) {
            least = CM_MIN(least, walk->latents[i]);
            seen++;
        }
    return least;
}

// Rates from bins of uneven length are only near their steps, and a few are not even that.
static bool counts_in_steps_of(const cm_walk *walk, double step)
{
    double mean = 0;
    for (size_t unit = 0; unit < walk->units; unit++)
        mean += walk->lows[unit] < 0 ? INFINITY : walk->means[unit] / (double)walk->units;
    if (!isfinite(step) || !(mean > 0 && mean < MOST_SPIKES * step))
        return false;
    size_t seen = 0, off = 0;
    for (size_t i = 0; i < walk->frames * walk->stride && off <= SAMPLES + seen / 20; i++)
        if (walk->latents[i] > 0) {
            const double steps = walk->latents[i] / step;
            seen++;
            off += fabs(steps - rint(steps)) > fmin(0.05 * steps, 0.25);
        }
    return off <= seen / 20;
}

double cm_spike_size(const cm_walk *walk, cm_signal signal)
{
    if (signal == CM_SIGNAL_CONTINUOUS)
        return 0;
    const double least = least_positive(walk),
                 in_hertz = walk->interval > 0 ? 1 / walk->interval : 1;
    const double steps[] = {fmax(least, in_hertz), fmin(least, in_hertz)};
    for (size_t i = 0; i < CM_COUNT(steps); i++)
        if (counts_in_steps_of(walk, steps[i]))
            return steps[i];
    return signal == CM_SIGNAL_SPIKES ? in_hertz : 0;
}

typedef struct {
    const cm_walk *walk;
    float *baselines, *thresholds, *rates;
} rectifying;

// What dips below the baseline is noise, as far as it also jitters from frame to frame, and as much
// rises above. So the threshold is three deviations of that noise for a unit with transients. The
// more the two sides are alike, the less they say what is noise: a symmetric unit is only
// rectified.
static void find_threshold(void *shared, size_t unit, size_t worker)
{
    (void)worker;
    const rectifying *job = shared;
    const cm_walk *walk = job->walk;
    if (walk->lows[unit] >= 0)
        return;
    float values[SAMPLES];
    const size_t count = CM_MIN(walk->frames, SAMPLES);
    double jitter = 0;
    for (size_t i = 0; i < count; i++) {
        const size_t frame = i * walk->frames / count;
        values[i] = cm_walk_latent(walk, frame)[unit];
        const double change = values[i] - cm_walk_latent(walk, frame ? frame - 1 : 1)[unit];
        jitter += change * change;
    }
    const float baseline = fminf(0, cm_select_rank(values, count, (count - 1) / 2));
    double above = 0, below = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        const double dip = CM_MAX(baseline - values[i], 0);
        above += CM_MAX(values[i] - baseline, 0);
        below += dip;
        squares += dip * dip;
    }
    job->baselines[unit] = baseline;
    if (above > below)
        job->thresholds[unit] = (float)(3 * sqrt(fmin(2 * squares, jitter / 2) / (double)count) *
                                        (1 - pow(below / above, 2)));
}

static void rectify_part(void *shared, size_t part, size_t worker)
{
    (void)worker;
    const rectifying *job = shared;
    const cm_range frames = cm_share(job->walk->frames, part, PARTS);
    const size_t stride = job->walk->stride;
    for (size_t frame = frames.begin; frame < frames.end; frame++) {
        const float *restrict latent = cm_walk_latent(job->walk, frame);
        float *restrict rates = job->rates + frame * stride;
        for (size_t unit = 0; unit < stride; unit++) {
            const float rise = latent[unit] - job->baselines[unit];
            rates[unit] = rise > job->thresholds[unit] ? rise : 0;
        }
    }
}

cogmap_status cm_as_rates(const cm_study *study, const cm_walk *walk, cm_walk *rates)
{
    *rates = *walk;
    if (cm_signed_units(walk) == 0)
        return COGMAP_OK;
    rectifying job = {walk, CM_NEW(study->scratch, float, walk->stride),
                      CM_NEW(study->scratch, float, walk->stride),
                      CM_NEW(study->scratch, float, walk->frames * walk->stride)};
    CM_TRY(cm_study_check(study));
    cm_parallel_for(study->context, walk->units, find_threshold, &job);
    cm_parallel_for(study->context, PARTS, rectify_part, &job);
    rates->latents = job.rates;
    return COGMAP_OK;
}
