// Lanczos's method makes X'X tridiagonal in a basis V that grows from X'y, which serves every
// penalty at once: w = V (T + penalty I)^-1 |X'y| e1. Each output of each fold has a lane of its
// own, so that one pass over the frames takes a step for them all.
#include "analysis/wide_ridge.h"

#include <string.h>

enum {
    PARTS = 4,
    STEPS_A_ROUND = 16,
    MOST_STEPS = 192,
    MOST_LANES = 2 * CM_PADDING,
    IN_GAP = CM_FOLDS
};

// A fold stops taking steps once a round lowers its validation error by less than this share.
static const double least_gain = 0.005;

typedef struct {
    size_t steps;
    double error, count;           // on its validation frames; of its fitting frames
    double means[CM_MOST_OUTPUTS]; // of the targets
    double scale;                  // the features' mean sum of squares
} fold_state;

typedef struct {
    const cm_study *study;
    const cm_ridge_problem *regression;
    const cm_regressors *features;
    size_t folds, outputs, lanes, size; // size is a vector's floats: stride x lanes
    uint8_t *sets;                      // each frame's fold, or IN_GAP
    float *squares;                     // each frame's features' sum of squares
    float *masks, *images;              // frames x lanes: 1 where fitted to; and X v
    float *basis, *feature_means;       // MOST_STEPS + 1 vectors, and one
    float *partial, *staging;           // for each part, and each worker
    const float *vector;                // of the pass under way
    float diagonal[MOST_STEPS][MOST_LANES], beside[MOST_STEPS + 1][MOST_LANES];
    float *validation; // frames x outputs x MOST_STEPS: centred X v, in the lanes that it validates
    fold_state states[CM_FOLDS];
} lanczos;

static void multiply_part(void *shared, size_t part, size_t worker)
{
    const lanczos *job = shared;
    const cm_walk *walk = job->features->walk;
    cm_dispatch(job->study->context->isa, cm_multiply_masked)(
        &(cm_masked_product){job->features, job->lanes, job->vector, job->masks, job->images,
                             job->staging + worker * CM_STAGED * walk->stride,
                             memset(job->partial + part * job->size, 0, job->size * sizeof(float))},
        cm_share(walk->frames, part, PARTS));
}

// X' (masks X vector), or with no vector X' masks.
static void multiply(lanczos *job, const float *vector, float *restrict product)
{
    job->vector = vector;
    cm_parallel_for(job->study->context, PARTS, multiply_part, job);
    memcpy(product, job->partial, job->size * sizeof *product);
    for (size_t part = 1; part < PARTS; part++)
        for (size_t i = 0; i < job->size; i++)
            product[i] += job->partial[part * job->size + i];
}

static bool is_fitted(const lanczos *job, size_t fold, size_t frame, bool is_trial)
{
    const size_t set = job->sets[frame];
    if (is_trial && (set == IN_GAP || set == cm_validation_fold(fold)))
        return false;
    return job->study->training || (set != fold && set != IN_GAP);
}

static void mask_frames(lanczos *job, bool is_trial, bool with_targets)
{
    const size_t outputs = job->outputs;
    for (size_t frame = 0; frame < job->features->walk->frames; frame++)
        for (size_t lane = 0; lane < job->folds * outputs; lane++) {
            const size_t fold = lane / outputs, output = lane % outputs;
            const double target = job->regression->targets[frame * outputs + output];
            job->masks[frame * job->lanes + lane] =
                !is_fitted(job, fold, frame, is_trial) ? 0
                : with_targets ? (float)(target - job->states[fold].means[output])
                               : 1;
        }
}

static void describe_fold(lanczos *job, size_t fold, bool is_trial)
{
    const cm_walk *walk = job->features->walk;
    fold_state *state = &job->states[fold];
    *state = (fold_state){.steps = state->steps, .error = INFINITY};
    for (size_t frame = 0; frame < walk->frames; frame++) {
        if (!is_fitted(job, fold, frame, is_trial))
            continue;
        state->count++;
        state->scale += job->squares[frame] / (double)walk->units;
        for (size_t i = 0; i < job->outputs; i++)
            state->means[i] +=
                (job->regression->targets[frame * job->outputs + i] - state->means[i]) /
                state->count;
    }
    state->scale += state->scale == 0;
}

static void orthonormalize(lanczos *job, size_t step)
{
    cm_dispatch(job->study->context->isa,
                cm_extend_basis)(job->basis, step, job->features->walk->stride, job->lanes,
                                 job->diagonal[step ? step - 1 : 0], job->beside[step]);
}

static void begin(lanczos *job, bool is_trial)
{
    for (size_t fold = 0; fold < job->folds; fold++)
        describe_fold(job, fold, is_trial);
    mask_frames(job, is_trial, true);
    multiply(job, NULL, job->basis);
    orthonormalize(job, 0);
    mask_frames(job, is_trial, false);
    multiply(job, NULL, job->feature_means);
    for (size_t i = 0; i < job->size; i++)
        job->feature_means[i] /= (float)fmax(
            1, job->states[CM_MIN(i % job->lanes / job->outputs, job->folds - 1)].count);
}

// X is centred on each lane's own frames, so that the bias goes unpenalised.
static void take_step(lanczos *job, size_t step)
{
    const size_t frames = job->features->walk->frames, lanes = job->lanes, outputs = job->outputs;
    float *restrict next = job->basis + (step + 1) * job->size;
    multiply(job, next - job->size, next);
    float sums[MOST_LANES] = {0};
    for (size_t frame = 0; frame < frames; frame++)
        for (size_t lane = 0; lane < lanes; lane++)
            sums[lane] += job->images[frame * lanes + lane] * job->masks[frame * lanes + lane];
    for (size_t i = 0; i < job->size; i += lanes)
        for (size_t lane = 0; lane < lanes; lane++)
            next[i + lane] -= job->feature_means[i + lane] * sums[lane];
    orthonormalize(job, step + 1);
    for (size_t fold = 0; fold < job->folds; fold++)
        for (size_t frame = 0; frame < frames; frame++)
            for (size_t i = 0; job->sets[frame] == cm_validation_fold(fold) && i < outputs; i++)
                job->validation[(frame * outputs + i) * MOST_STEPS + step] =
                    job->images[frame * lanes + fold * outputs + i] -
                    sums[fold * outputs + i] / (float)job->states[fold].count;
}

// The weights in the basis. Rounding can leave a weak penalty's system indefinite.
static bool solve_tridiagonal(const lanczos *job, size_t lane, size_t steps, int power,
                              double *solution)
{
    const double penalty = pow(10, power) * job->states[lane / job->outputs].scale;
    double pivots[MOST_STEPS];
    for (size_t i = 0; i < steps; i++) {
        const double ratio = i ? job->beside[i][lane] / pivots[i - 1] : 0;
        pivots[i] = job->diagonal[i][lane] + penalty - ratio * job->beside[i][lane];
        solution[i] = i ? -ratio * solution[i - 1] : job->beside[0][lane];
        if (!(pivots[i] > 0))
            return false;
    }
    for (size_t i = steps; i-- > 0;)
        solution[i] =
            (solution[i] - (i + 1 < steps ? job->beside[i + 1][lane] * solution[i + 1] : 0)) /
            pivots[i];
    return true;
}

static double validation_error(const lanczos *job, size_t fold, size_t steps, int power)
{
    double error = 0, solution[MOST_STEPS];
    for (size_t output = 0; output < job->outputs; output++) {
        if (!solve_tridiagonal(job, fold * job->outputs + output, steps, power, solution))
            return INFINITY;
        for (size_t frame = 0; frame < job->features->walk->frames; frame++) {
            if (job->sets[frame] != cm_validation_fold(fold))
                continue;
            const size_t place = frame * job->outputs + output;
            double miss = job->states[fold].means[output] - job->regression->targets[place];
            for (size_t i = 0; i < steps; i++)
                miss += job->validation[place * MOST_STEPS + i] * solution[i];
            error += miss * miss;
        }
    }
    return error;
}

// Returns whether the round was a gain.
static bool choose_power(lanczos *job, size_t fold, size_t steps, cm_ridge_fit *fit)
{
    fold_state *state = &job->states[fold];
    const double before = state->error;
    state->steps = steps;
    state->error = INFINITY;
    fit->power = CM_STRONGEST_POWER;
    for (int power = CM_STRONGEST_POWER; power >= CM_WEAKEST_POWER; power--) {
        const double error = validation_error(job, fold, steps, power);
        if (error < state->error)
            state->error = error, fit->power = power;
    }
    return fabs(before - state->error) > least_gain * state->error;
}

static cogmap_status run_trial(lanczos *job, cm_ridge_fit fits[CM_FOLDS], size_t *steps)
{
    begin(job, true);
    *steps = 0;
    for (unsigned going = (1U << job->folds) - 1; going && *steps < MOST_STEPS;) {
        CM_TRY(cm_study_check(job->study));
        take_step(job, (*steps)++);
        for (size_t fold = 0; *steps % STEPS_A_ROUND == 0 && fold < job->folds; fold++)
            if (going >> fold & 1 && !choose_power(job, fold, *steps, &fits[fold]))
                going &= ~(1U << fold);
    }
    return COGMAP_OK;
}

static void write_map(const lanczos *job, size_t lane, cm_ridge_fit *fit)
{
    const size_t output = lane % job->outputs, stride = job->features->walk->stride;
    const fold_state *state = &job->states[lane / job->outputs];
    double solution[MOST_STEPS] = {0};
    while (!solve_tridiagonal(job, lane, state->steps, fit->power, solution) && fit->power < 99)
        fit->power++;
    float *weights = fit->map.weights + output * stride;
    for (size_t i = 0; i < state->steps; i++)
        for (size_t unit = 0; unit < stride; unit++)
            weights[unit] +=
                (float)solution[i] * job->basis[i * job->size + unit * job->lanes + lane];
    fit->map.biases[output] = state->means[output];
    for (size_t unit = 0; unit < stride; unit++)
        fit->map.biases[output] -=
            (double)weights[unit] * job->feature_means[unit * job->lanes + lane];
}

static void describe_frames(const lanczos *job, const cm_segments *segments)
{
    const cm_walk *walk = job->features->walk;
    memset(job->sets, IN_GAP, walk->frames);
    for (size_t i = 0; i < segments->count; i++)
        memset(job->sets + segments->core[i].begin, (int)(i % CM_FOLDS),
               segments->core[i].end - segments->core[i].begin);
    for (size_t frame = 0; frame < walk->frames; frame++) {
        const float *latent = cm_walk_latent(walk, frame), *offsets = job->features->offsets;
        float sum = 0;
        for (size_t unit = 0; unit < walk->units; unit++) {
            const float value = latent[unit] - offsets[unit];
            sum += job->features->is_binary ? (float)(value > 0) : value * value;
        }
        job->squares[frame] = sum;
    }
}

cogmap_status cm_fit_wide_ridge(const cm_study *study, const cm_ridge_problem *regression,
                                const cm_regressors *features, const cm_segments *segments,
                                cm_ridge_fit fits[CM_FOLDS])
{
    cm_arena *scratch = study->scratch;
    const size_t frames = features->walk->frames, stride = features->walk->stride;
    const size_t folds = study->training ? 1 : CM_FOLDS, outputs = regression->outputs;
    const size_t lanes = cm_padded(folds * outputs), size = stride * lanes;
    const lanczos start = {study,
                           regression,
                           features,
                           folds,
                           outputs,
                           lanes,
                           size,
                           .sets = CM_NEW(scratch, uint8_t, frames),
                           .squares = CM_NEW(scratch, float, frames),
                           .masks = CM_NEW(scratch, float, frames *lanes),
                           .images = CM_NEW(scratch, float, frames *lanes),
                           .basis = CM_NEW(scratch, float, (MOST_STEPS + 1) * size),
                           .feature_means = CM_NEW(scratch, float, size),
                           .partial = CM_NEW(scratch, float, size *PARTS),
                           .staging =
                               CM_NEW(scratch, float, study->context->threads *CM_STAGED *stride),
                           .validation = CM_NEW(scratch, float, frames *outputs *MOST_STEPS)};
    lanczos *job = cm_arena_copy(scratch, &start, 1, sizeof start);
    CM_TRY(cm_study_check(study));
    describe_frames(job, segments);
    size_t steps;
    CM_TRY(run_trial(job, fits, &steps));
    begin(job, false);
    for (size_t step = 0; step < steps; step++) {
        CM_TRY(cm_study_check(study));
        take_step(job, step);
    }
    for (size_t lane = 0; lane < folds * outputs; lane++)
        write_map(job, lane, &fits[lane / outputs]);
    return COGMAP_OK;
}
