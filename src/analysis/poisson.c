// Bayesian decoding of independent Poisson units (Zhang and others, 1998). The answer is the
// posterior mean over the bins. The prior is the occupancy or, for the filter, the last posterior
// after a step of a random walk.
#include <string.h>

#include "analysis/fit_kernels.h"
#include "analysis/poisson_tuning.h"
#include "analysis/smoothing.h"
#include "analysis/split.h"
#include "tensor/gemm.h"

enum {
    FRAMES_AT_ONCE = 24,
    MOST_TRIAL_FRAMES = 1500,
    TEMPERINGS = 4, // 1, 1/2, 1/4 and 1/8
    SPREADS = 3     // 1, 2 and 4 times the usual step, since real motion keeps its direction
};

// In bins. A narrower blur moves next to nothing, and a wider one is even.
static const double least_spread = 0.3, most_spread = 100;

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
    const size_t *frames; // of the fitting walk, on which the priors are tried
    size_t count;
    float *rooms;      // for each worker, (FRAMES_AT_ONCE + 2) x states
    double *estimates; // for each prior, count x outputs
} decoder;

static cogmap_status fit_prior(const decoder *job, motion_prior *prior)
{
    const cm_tuning *fitted = &job->tuning;
    prior->blur = cm_blur_create(job->study, &fitted->grid, prior->spread);
    prior->scales =
        cm_arena_copy(job->study->scratch, fitted->roots, fitted->states, sizeof(float));
    CM_TRY(cm_study_check(job->study));
    cm_blur_map(&prior->blur, prior->scales, job->rooms);
    for (size_t state = 0; state < fitted->states; state++)
        prior->scales[state] = fitted->roots[state] > 0 ? 1 / prior->scales[state] : 0;
    return COGMAP_OK;
}

static void take_step(const cm_tuning *fitted, const motion_prior *prior, float *restrict belief,
                      float *scratch)
{
    for (size_t state = 0; state < fitted->states; state++)
        belief[state] *= prior->scales[state];
    cm_blur_map(&prior->blur, belief, scratch);
    for (size_t state = 0; state < fitted->states; state++)
        belief[state] *= fitted->roots[state];
}

static size_t room_size(const cm_study *study)
{
    const cm_grid grid = cm_tuning_grid(study);
    return (FRAMES_AT_ONCE + 2) * grid.bins[0] * cm_padded(grid.bins[1]);
}

// Write a row of `estimates` for each of the frames.
static void decode(const decoder *job, const motion_prior *prior, const cm_walk *walk,
                   const size_t *frames, size_t count, size_t worker, double *estimates)
{
    const cm_tuning *fitted = &job->tuning;
    const cm_isa isa = job->study->context->isa;
    const size_t states = fitted->states;
    float *belief = job->rooms + worker * room_size(job->study), *products = belief + 2 * states;
    for (size_t first = 0, end = 1; first < count && !cm_study_is_cancelled(job->study);
         first = end++) {
        while (end < count && end - first < FRAMES_AT_ONCE && frames[end] == frames[end - 1] + 1)
            end++;
        cm_dispatch(isa, cm_gemm)(
            &(cm_product){end - first, states, walk->units, cm_walk_latent(walk, frames[first]),
                          fitted->log_rates, products, walk->stride, states, .c_stride = states});
        for (size_t i = first; i < end; i++) {
            if (prior->scales && cm_follows_on(walk, frames, i))
                take_step(fitted, prior, belief, belief + states);
            else
                memcpy(belief, fitted->occupancy, states * sizeof *belief);
            cm_dispatch(isa, cm_update_belief)(
                &(cm_evidence){states, fitted->outputs, products + (i - first) * states,
                               fitted->biases, fitted->targets, (float)prior->tempering},
                belief, estimates + i * fitted->outputs);
        }
    }
}

static void try_prior(void *shared, size_t index, size_t worker)
{
    const decoder *job = shared;
    const size_t outputs = job->targets->outputs;
    motion_prior *prior = &job->priors[index];
    double *estimates = job->estimates + index * job->count * outputs;
    decode(job, prior, cm_fitting_walk(job->study), job->frames, job->count, worker, estimates);
    for (size_t i = 0; i < job->count; i++) {
        double squares = 0;
        for (size_t j = 0; j < outputs; j++) {
            const double miss =
                estimates[i * outputs + j] - job->targets->fitting[job->frames[i] * outputs + j];
            squares += miss * miss;
        }
        prior->error += sqrt(squares);
    }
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
    job->frames = frames + count / 2;
    job->count = CM_MIN(cm_divide_up(count, CM_FOLDS), MOST_TRIAL_FRAMES);
    job->estimates =
        CM_NEW(study->scratch, double, CM_COUNT(priors) * job->count * job->targets->outputs);
    CM_TRY(cm_fit_tuning(study, job->targets, frames, count,
                         (cm_range){count / 2, count / 2 + job->count}, &job->tuning));
    const double step = fmax(usual_step(study, &job->tuning.grid, frames, count), least_spread);
    for (size_t i = 0; i < CM_COUNT(priors); i++) {
        priors[i] = (motion_prior){1.0 / (1 << i / SPREADS),
                                   .spread = fmin(step * (1 << i % SPREADS), most_spread)};
        CM_TRY(fit_prior(job, &priors[i]));
    }
    cm_parallel_for(study->context, CM_COUNT(priors), try_prior, job);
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
    const size_t outputs = targets->outputs;
    const bool is_filter = prior->spread > 0;
    decoder job = {&study, targets,
                   .rooms = CM_NEW(scratch, float, study.context->threads *room_size(whole))};
    size_t *frames =
        CM_NEW(scratch, size_t, CM_MAX(study.walk->frames, cm_fitting_walk(whole)->frames));
    double *estimates = CM_NEW(scratch, double, study.walk->frames *outputs);
    CM_TRY(cm_study_check(&study));
    size_t count = cm_fitting_frames(whole, split, fold, frames);
    if (is_filter)
        CM_TRY(choose_prior(&job, frames, count, prior));
    CM_TRY(cm_fit_tuning(&study, targets, frames, count, (cm_range){0, 0}, &job.tuning));
    if (is_filter)
        CM_TRY(fit_prior(&job, prior));
    count = cm_scored_frames(whole, split, fold, frames);
    decode(&job, prior, scored, frames, count, 0, estimates);
    for (size_t i = 0; i < count; i++)
        memcpy(targets->predicted + frames[i] * outputs, estimates + i * outputs,
               outputs * sizeof(double));
    return COGMAP_OK;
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
