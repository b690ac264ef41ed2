// Bayesian decoding of independent Poisson units (Zhang and others, 1998). The answer is the
// posterior mean over the bins. The prior is the occupancy or, for the filter, the last posterior
// after a step of a random walk.
#include <string.h>

#include "analysis/poisson_tuning.h"
#include "analysis/smoothing.h"
#include "analysis/split.h"
#include "core/parts.h"
#include "ddc/divisive.h"
#include "ddc/resampling.h"

enum {
    MOST_TRIAL_FRAMES = 1500,
    TEMPERINGS = 4, // 1, 1/2, 1/4 and 1/8
    SPREADS = 3     // 1, 2 and 4 times the usual step, since real motion keeps its direction
};

// In bins. A narrower blur moves next to nothing, and a wider one is even.
static const double least_spread = 0.3, most_spread = 100;

// No state falls below this, so that a filter that has gone wrong can come back.
static const float least_belief = 1e-8F;

// A step goes to a bin in proportion to a Gaussian times the root of that bin's occupancy, so the
// walk keeps to the track, and dwells where the animal does.
typedef struct {
    double tempering, spread; // the power of the likelihood, and the Gaussian's deviation in bins,
                              // or 0 for no walk
    cm_blur blur;
    float *scales; // that make the steps from each state sum to 1
    double error;  // on trial frames
} motion_prior;

typedef struct {
    const cm_study *study;
    const cm_targets *targets;
    cm_tuning tuning;
    motion_prior *priors;
    const cm_walk *walk;
    const size_t *frames; // of that walk, to decode
    size_t count;
} decoder;

static cogmap_status fit_prior(const decoder *job, motion_prior *prior)
{
    const cm_tuning *fitted = &job->tuning;
    prior->blur = cm_blur_create(job->study, &fitted->grid, prior->spread);
    prior->scales =
        cm_arena_copy(job->study->scratch, fitted->roots, fitted->states, sizeof(float));
    float *scratch = CM_NEW(job->study->scratch, float, fitted->states);
    CM_TRY(cm_study_check(job->study));
    cm_blur_map(&prior->blur, prior->scales, scratch);
    for (size_t state = 0; state < fitted->states; state++)
        prior->scales[state] = fitted->roots[state] > 0 ? 1 / prior->scales[state] : 0;
    return COGMAP_OK;
}

static void take_step(const cm_tuning *fitted, const motion_prior *prior, float *restrict belief,
                      float *scratch)
{
    for (size_t state = 0; state < fitted->states; state++)
        belief[state] = CM_MAX(belief[state], least_belief) * prior->scales[state];
    cm_blur_map(&prior->blur, belief, scratch);
    for (size_t state = 0; state < fitted->states; state++)
        belief[state] *= fitted->roots[state];
}

// Write the estimates of some of the job's frames, in those frames' rows.
static cogmap_status decode(const decoder *job, const motion_prior *prior, cm_range places,
                            double *estimates, cogmap_error *error)
{
    const cm_tuning *fitted = &job->tuning;
    const cm_isa isa = job->study->context->isa;
    const size_t states = fitted->states;
    CM_SCRATCH(arena);
    float *belief = CM_NEW(arena, float, states), *restrict logs = CM_NEW(arena, float, states);
    CM_TRY(cm_arena_check(arena, error));
    for (size_t i = places.begin; i < places.end; i++) {
        CM_TRY(cm_check_cancelled(job->study->context, error));
        const bool follows = prior->scales && cm_follows_on(job->walk, job->frames, i);
        if (follows)
            take_step(fitted, prior, belief, logs);
        cm_dispatch(isa, cm_apply_sparse)(fitted->log_rates, job->walk->units, states,
                                          cm_walk_latent(job->walk, job->frames[i]), logs);
        for (size_t state = 0; state < states; state++)
            logs[state] += fitted->biases[state];
        cm_dispatch(isa, cm_weigh_cells)(follows ? belief : fitted->occupancy, logs,
                                         (float)prior->tempering, states, belief);
        for (size_t j = 0; j < fitted->outputs; j++)
            estimates[job->frames[i] * fitted->outputs + j] =
                cm_dispatch(isa, cm_weighted_sum)(belief, fitted->targets + j * states, states);
    }
    return COGMAP_OK;
}

// A filter's run of frames belongs to the share that it begins in.
static size_t next_start(const decoder *job, size_t place)
{
    while (job->priors->scales && place < job->count &&
           cm_follows_on(job->walk, job->frames, place))
        place++;
    return place;
}

static cogmap_status decode_share(void *shared, cm_range share, cogmap_error *error)
{
    const decoder *job = shared;
    return decode(job, job->priors,
                  (cm_range){next_start(job, share.begin), next_start(job, share.end)},
                  job->targets->predicted, error);
}

static cogmap_status try_prior(void *shared, size_t index, cogmap_error *error)
{
    const decoder *job = shared;
    const size_t outputs = job->targets->outputs;
    motion_prior *prior = &job->priors[index];
    CM_SCRATCH(arena);
    double *estimates = CM_NEW(arena, double, (job->walk->frames * outputs));
    CM_TRY(cm_arena_check(arena, error));
    CM_TRY(decode(job, prior, (cm_range){0, job->count}, estimates, error));
    for (size_t i = 0; i < job->count; i++) {
        double squares = 0;
        for (size_t at = job->frames[i] * outputs; at < (job->frames[i] + 1) * outputs; at++)
            squares += pow(estimates[at] - job->targets->fitting[at], 2);
        prior->error += sqrt(squares);
    }
    return COGMAP_OK;
}

// The root mean square of a step along one axis, in bins.
static double usual_step(const cm_study *study, const cm_grid *grid, const size_t *frames,
                         size_t count)
{
    const cm_walk *walk = cm_fitting_walk(study);
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        if (cm_follows_on(walk, frames, i))
            squares += pow(walk->path[frames[i]] - walk->path[frames[i] - 1], 2);
    const size_t longer = grid->bins[1] > grid->bins[0], axes = 1 + (grid->bins[!longer] > 1);
    return sqrt(squares / (double)(count * axes)) / cm_bin_width(grid, longer);
}

// Spikes in successive frames are not independent, so the likelihood is tempered. That power and
// the size of a step are chosen on some of the fitting frames, with the tuning of the others.
static cogmap_status choose_prior(decoder *job, const size_t *frames, size_t count,
                                  motion_prior *best)
{
    const cm_study *study = job->study;
    motion_prior priors[TEMPERINGS * SPREADS];
    job->priors = priors;
    job->walk = cm_fitting_walk(study);
    job->frames = frames + count / 2;
    job->count = CM_MIN(cm_divide_up(count, CM_FOLDS), MOST_TRIAL_FRAMES);
    CM_TRY(cm_fit_tuning(study, job->targets, frames, count,
                         (cm_range){count / 2, count / 2 + job->count}, &job->tuning));
    const double step = fmax(usual_step(study, &job->tuning.grid, frames, count), least_spread);
    for (size_t i = 0; i < CM_COUNT(priors); i++) {
        priors[i] = (motion_prior){1.0 / (1 << i / SPREADS),
                                   .spread = fmin(step * (1 << i % SPREADS), most_spread)};
        CM_TRY(fit_prior(job, &priors[i]));
    }
    CM_TRY(cm_run_parts(study->context, CM_COUNT(priors), try_prior, job, study->error));
    *best = priors[0];
    for (size_t i = 1; i < CM_COUNT(priors); i++)
        *best = priors[i].error < best->error ? priors[i] : *best;
    return COGMAP_OK;
}

static cogmap_status decode_fold(const cm_study *whole, const cm_split *split, size_t fold,
                                 const cm_targets *targets, const cm_walk *scored,
                                 motion_prior *prior)
{
    CM_SCRATCH(scratch);
    cm_study study = *whole;
    study.scratch = scratch;
    const bool is_filter = prior->spread > 0;
    decoder job = {.study = &study, .targets = targets};
    size_t *frames =
        CM_NEW(scratch, size_t, CM_MAX(study.walk->frames, cm_fitting_walk(whole)->frames));
    CM_TRY(cm_study_check(&study));
    const size_t count = cm_fitting_frames(whole, split, fold, frames);
    if (is_filter)
        CM_TRY(choose_prior(&job, frames, count, prior));
    CM_TRY(cm_fit_tuning(&study, targets, frames, count, (cm_range){0, 0}, &job.tuning));
    if (is_filter)
        CM_TRY(fit_prior(&job, prior));
    job = (decoder){&study,
                    targets,
                    job.tuning,
                    prior,
                    scored,
                    frames,
                    cm_scored_frames(whole, split, fold, frames)};
    return cm_run_shares(study.context, job.count, decode_share, &job, study.error);
}

// The mean of each frame and those just before it in its episode.
static cogmap_status average_windows(const cm_study *study, size_t window, cm_walk *averaged)
{
    const cm_walk *walk = study->walk;
    averaged->latents = CM_NEW(study->scratch, float, walk->frames * walk->stride);
    double *sums = CM_NEW(study->scratch, double, walk->stride);
    CM_TRY(cm_study_check(study));
    for (size_t frame = 0, count = 0; frame < walk->frames; frame++) {
        const double keep = !walk->starts_episode[frame];
        count = walk->starts_episode[frame] ? 1 : count + 1;
        const double scale = 1 / (double)CM_MIN(count, window);
        const float *newest = cm_walk_latent(walk, frame);
        const float *expired = count > window ? cm_walk_latent(walk, frame - window) : NULL;
        for (size_t unit = 0; unit < walk->units; unit++) {
            sums[unit] = keep * sums[unit] + newest[unit] - (expired ? expired[unit] : 0);
            averaged->latents[frame * walk->stride + unit] = (float)(sums[unit] * scale);
        }
    }
    return COGMAP_OK;
}

// The likelihood of a window of n frames is that of their mean, to the power n.
static cogmap_status decode_spikes(const cm_study *study, bool is_filter)
{
    cm_walk scored = *study->walk;
    if (scored.spike_size == 0 || cm_signed_units(&scored) > 0)
        return CM_REFUSE(study, "the latents are not counts of spikes; if they are firing rates, "
                                "which are never negative, set analysis.signal=spikes");
    const double frames =
        is_filter || scored.interval == 0 ? 1 : study->params->window / scored.interval;
    const double window = CM_CLAMP(round(frames), 1, (double)scored.frames);
    double *decoded = cm_output_decoded(study), log_tempering = 0;
    cm_split split;
    cm_targets targets;
    CM_TRY(cm_split_frames(study, &split));
    CM_TRY(cm_targets_create(study, &targets));
    if (window > 1)
        CM_TRY(average_windows(study, (size_t)window, &scored));
    for (size_t fold = 0; fold < split.folds; fold++) {
        motion_prior prior = {.tempering = window, .spread = is_filter};
        CM_TRY(decode_fold(study, &split, fold, &targets, &scored, &prior));
        log_tempering += log(prior.tempering) / (double)split.folds;
    }
    if (is_filter)
        cm_result_real(study->result, "tempering", exp(log_tempering));
    else
        cm_result_integer(study->result, "window_frames", (int64_t)window);
    cm_targets_decode(study, &targets, decoded);
    return cm_score_positions(study, decoded);
}

static cogmap_status decode_each_frame(const cm_study *study)
{
    return decode_spikes(study, false);
}

static cogmap_status filter_frames(const cm_study *study)
{
    return decode_spikes(study, true);
}

const cm_analysis cm_poisson_analysis = {"poisson", decode_each_frame, CM_OF_CODE,
                                         .is_wanted = cm_has_spikes};
const cm_analysis cm_poisson_filter_analysis = {"poisson_filter", filter_frames, CM_OF_CODE,
                                                .is_wanted = cm_has_spikes};
