// The exact fixed-lag smoothers: Kalman's for a linear system, and forward-backward for the tones.
#include <string.h>

#include "ddc/system.h"
#include "tensor/linalg.h"

enum {
    TONE_STATES = CM_TONE_LEVELS * CM_TONE_LEVELS // the tone's level, then the mask's
};

typedef struct {
    const cogmap_system *system;
    cm_sequences sequences;
    cm_beliefs beliefs;
} inference;

// For each lag, the state's mean, its covariance, and its covariance with the present state.
typedef struct {
    size_t n, m, slots;
    double *means, *covariances, *crosses;
    double *seen, *gains, *innovation, *spread, *scratch;
} kalman;

// Make room at lag 0. The first step stands for every lag that reaches before it.
static void push(double *slots, size_t count, size_t size, const double *newest, bool is_first)
{
    memmove(slots + size, slots, (count - 1) * size * sizeof *slots);
    for (size_t slot = 0; slot < (is_first ? count : 1); slot++)
        memcpy(slots + slot * size, newest, size * sizeof *slots);
}

static void kalman_predict(kalman *k, const cm_linear_system *linear, bool is_first)
{
    const size_t n = k->n, rows = k->slots * n;
    double mean[CM_MOST_SYSTEM_SIZE] = {0}, covariance[CM_MOST_SYSTEM_SIZE * CM_MOST_SYSTEM_SIZE];
    memcpy(covariance, is_first ? linear->stationary : linear->state_noise, n * n * sizeof(double));
    if (!is_first) {
        cm_matmul(CM_AS_IS, CM_AS_IS, n, 1, n, linear->transition, k->means, 0, mean);
        cm_matmul(CM_AS_IS, CM_TRANSPOSED, rows, n, n, k->crosses, linear->transition, 0,
                  k->scratch);
        memcpy(k->crosses, k->scratch, rows * n * sizeof(double));
        cm_matmul(CM_AS_IS, CM_AS_IS, n, n, n, linear->transition, k->crosses, 1, covariance);
    }
    // Left alone, rounding's asymmetry can grow from step to step.
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < i; j++)
            covariance[i * n + j] = covariance[j * n + i];
    push(k->means, k->slots, n, mean, is_first);
    push(k->covariances, k->slots, n * n, covariance, is_first);
    push(k->crosses, k->slots, n * n, covariance, is_first);
}

static cogmap_status kalman_update(kalman *k, const cm_linear_system *linear,
                                   const double *observation, cogmap_error *error)
{
    const size_t n = k->n, m = k->m, rows = k->slots * n;
    cm_matmul(CM_AS_IS, CM_AS_IS, m, 1, n, linear->emission, k->means, 0, k->innovation);
    for (size_t i = 0; i < m; i++)
        k->innovation[i] = observation[i] - k->innovation[i];

    // Row i of `seen` is the covariance of observation i with the state at every lag.
    cm_matmul(CM_AS_IS, CM_TRANSPOSED, m, rows, n, linear->emission, k->crosses, 0, k->seen);
    memcpy(k->spread, linear->observation_noise, m * m * sizeof(double));
    cm_matmul(CM_AS_IS, CM_AS_IS, m, n, n, linear->emission, k->crosses, 0, k->scratch);
    cm_matmul(CM_AS_IS, CM_TRANSPOSED, m, m, n, k->scratch, linear->emission, 1, k->spread);
    memcpy(k->gains, k->seen, m * rows * sizeof(double));
    CM_TRY(cm_solve_ridge(m, rows, k->spread, 0, k->gains, error));

    for (size_t i = 0; i < m; i++)
        for (size_t row = 0; row < rows; row++) {
            const double gain = k->gains[i * rows + row], *seen = k->seen + i * rows;
            k->means[row] += gain * k->innovation[i];
            for (size_t j = 0; j < n; j++) {
                k->crosses[row * n + j] -= gain * seen[j];
                k->covariances[row * n + j] -= gain * seen[row / n * n + j];
            }
        }
    return COGMAP_OK;
}

static cogmap_status smooth_linear(const inference *job, cm_range steps, cm_arena *arena,
                                   cogmap_error *error)
{
    const size_t n = job->system->sizes.state, m = job->system->sizes.observation;
    const size_t rows = (job->beliefs.lags + 1) * n;
    kalman k = {.n = n, .m = m, .slots = job->beliefs.lags + 1};
    k.means = CM_NEW(arena, double, rows);
    k.covariances = CM_NEW(arena, double, (rows * n));
    k.crosses = CM_NEW(arena, double, (rows * n));
    k.seen = CM_NEW(arena, double, (m * rows));
    k.gains = CM_NEW(arena, double, (m * rows));
    k.innovation = CM_NEW(arena, double, m);
    k.spread = CM_NEW(arena, double, (m * m));
    k.scratch = CM_NEW(arena, double, (rows + m) * n);
    CM_TRY(cm_arena_check(arena, error));
    for (size_t step = steps.begin; step < steps.end; step++) {
        CM_TRY(cm_check_cancelled(job->system->context, error));
        const double *observation = cm_observation_of(&job->sequences, step);
        kalman_predict(&k, &job->system->linear, step % job->sequences.steps == 0);
        if (observation)
            CM_TRY(kalman_update(&k, &job->system->linear, observation, error));
        memcpy(job->beliefs.means + step * rows, k.means, rows * sizeof(double));
        memcpy(job->beliefs.covariances + step * rows * n, k.covariances,
               rows * n * sizeof(double));
    }
    return COGMAP_OK;
}

static double tone_transition(size_t from, size_t to)
{
    static const double level[CM_TONE_LEVELS][CM_TONE_LEVELS] = {
        {0.8, 0.1, 0.1}, {0.2, 0.8, 0}, {0.2, 0, 0.8}};
    return level[from / CM_TONE_LEVELS][to / CM_TONE_LEVELS] *
           level[from % CM_TONE_LEVELS][to % CM_TONE_LEVELS];
}

// The floor keeps a sound that the model rules out from giving 0 / 0.
static void tone_likelihoods(const double *heard, double likelihoods[TONE_STATES])
{
    double best = -INFINITY;
    for (size_t state = 0; state < TONE_STATES; state++) {
        const size_t tone = state / CM_TONE_LEVELS, mask = state % CM_TONE_LEVELS;
        double sum = 0;
        for (size_t band = 0; heard && band < CM_TONE_BANDS; band++)
            sum += pow(heard[band] - cm_tone_loudness((double)tone, (double)mask, band), 2);
        likelihoods[state] = -sum / (2 * CM_TONE_NOISE * CM_TONE_NOISE);
        best = fmax(best, likelihoods[state]);
    }
    for (size_t state = 0; state < TONE_STATES; state++)
        likelihoods[state] = exp(fmax(likelihoods[state] - best, -200));
}

// to = the product of two distributions, normalised
static void combine(const double *a, const double *b, double to[TONE_STATES])
{
    double total = 0;
    for (size_t state = 0; state < TONE_STATES; state++)
        total += a[state] * b[state];
    for (size_t state = 0; state < TONE_STATES; state++)
        to[state] = a[state] * b[state] / total;
}

static void propagate(const double *from, bool backwards, double to[TONE_STATES])
{
    for (size_t i = 0; i < TONE_STATES; i++) {
        to[i] = 0;
        for (size_t j = 0; j < TONE_STATES; j++)
            to[i] += from[j] * (backwards ? tone_transition(i, j) : tone_transition(j, i));
    }
}

static void record_tones(const inference *job, size_t slot, const double belief[TONE_STATES])
{
    for (size_t state = 0; state < TONE_STATES; state++) {
        const size_t tone = state / CM_TONE_LEVELS, mask = state % CM_TONE_LEVELS;
        job->beliefs.means[slot * 2] += belief[state] * (double)tone;
        job->beliefs.means[slot * 2 + 1] += belief[state] * (double)mask;
        job->beliefs.functions[slot * CM_TONE_LEVELS + tone] += belief[state];
    }
}

static cogmap_status smooth_tones(const inference *job, cm_range steps, cm_arena *arena,
                                  cogmap_error *error)
{
    static const double silence[TONE_STATES] = {1};
    const size_t slots = job->beliefs.lags + 1;
    double *forwards = CM_NEW(arena, double, (slots * TONE_STATES));
    double *likelihoods = CM_NEW(arena, double, (slots * TONE_STATES));
    CM_TRY(cm_arena_check(arena, error));
    for (size_t step = steps.begin; step < steps.end; step++) {
        CM_TRY(cm_check_cancelled(job->system->context, error));
        const size_t t = step % job->sequences.steps;
        double likelihood[TONE_STATES], belief[TONE_STATES], backward[TONE_STATES];
        tone_likelihoods(cm_observation_of(&job->sequences, step), likelihood);
        propagate(t == 0 ? silence : forwards, false, belief);
        combine(belief, likelihood, belief);
        push(forwards, slots, TONE_STATES, belief, false);
        push(likelihoods, slots, TONE_STATES, likelihood, false);

        tone_likelihoods(NULL, backward);
        for (size_t lag = 0; lag < slots; lag++) {
            if (lag > 0 && lag <= t) {
                combine(backward, likelihoods + (lag - 1) * TONE_STATES, belief);
                propagate(belief, true, backward);
                combine(backward, forwards + lag * TONE_STATES, belief);
            }
            record_tones(job, step * slots + lag, belief);
        }
    }
    return COGMAP_OK;
}

static cogmap_status smooth_part(void *data, cm_range share, cogmap_error *error)
{
    const inference *job = data;
    const cm_range steps = {share.begin * job->sequences.steps, share.end * job->sequences.steps};
    CM_SCRATCH(arena);
    return job->system->kind == CM_SYSTEM_LINEAR ? smooth_linear(job, steps, arena, error)
                                                 : smooth_tones(job, steps, arena, error);
}

cogmap_status cm_infer_exactly(const cogmap_system *system, const cm_sequences *sequences,
                               size_t lags, cm_beliefs *beliefs, cogmap_error *error)
{
    const bool is_linear = system->kind == CM_SYSTEM_LINEAR;
    if (!is_linear && system->kind != CM_SYSTEM_TONES)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "only linear systems and the tones can be inferred exactly; use particles");
    inference job = {.system = system, .sequences = *sequences};
    CM_TRY(cm_sequences_check(sequences, system->sizes, error));
    CM_TRY(cm_check_whole_observations(sequences, error));
    CM_TRY(cm_beliefs_create(sequences, system->sizes, lags, !is_linear, is_linear, &job.beliefs,
                             error));
    return cm_infer_in_parts(system->context, sequences->count, smooth_part, &job, &job.beliefs,
                             beliefs, error);
}

cogmap_status cogmap_system_infer_exactly(const cogmap_system *system, size_t sequences,
                                          size_t steps, const double *observations,
                                          size_t observation_size, size_t lags,
                                          cogmap_result **beliefs, cogmap_error *error)
{
    CM_REQUIRE(system, error);
    CM_REQUIRE(beliefs, error);
    const cm_sequences observed =
        cm_observed(sequences, steps, observations, observation_size, NULL, 0);
    cm_beliefs inferred;
    CM_TRY(cm_infer_exactly(system, &observed, lags, &inferred, error));
    *beliefs = inferred.owner;
    return COGMAP_OK;
}
