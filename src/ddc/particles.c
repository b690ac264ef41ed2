// A bootstrap particle filter with fixed-lag smoothing. It resamples once half the particles are
// wasted. Each particle's past is one row, a ring of states, so that a child copies it whole.
#include <string.h>

#include "ddc/features.h"
#include "ddc/resampling.h"
#include "ddc/system.h"

#define MOST_PARTICLES 10000000

typedef struct {
    const cogmap_system *system;
    cm_sequences sequences;
    size_t particles;
    uint64_t seed;
    cm_beliefs beliefs;
} inference;

typedef struct {
    cm_isa isa;
    cm_ensemble ensemble;
    size_t size, lags, width; // of a state; of a row of the past
    float *log_weights, *weights, *past, *mean_past, *spare_states, *spare_past;
    uint32_t *ancestors;
} particle_filter;

static void resample(particle_filter *filter)
{
    cm_ensemble *ensemble = &filter->ensemble;
    const size_t count = ensemble->count;
    cm_inherit_kernel *inherit = cm_dispatch(filter->isa, cm_inherit);
    const double offset = cm_random_uniform(&ensemble->random);
    cm_dispatch(filter->isa, cm_resample)(filter->weights, count, offset, filter->ancestors);
    for (size_t i = 0; i < filter->size; i++)
        inherit(ensemble->states + i * count, filter->ancestors, count, 1,
                filter->spare_states + i * count);
    cm_swap_vectors(&ensemble->states, &filter->spare_states);
    if (filter->lags) {
        inherit(filter->past, filter->ancestors, count, filter->width, filter->spare_past);
        cm_swap_vectors(&filter->past, &filter->spare_past);
    }
    memset(filter->log_weights, 0, count * sizeof(float));
}

// Write the mean at each lag, and then add the present to each particle's past.
static void estimate(particle_filter *filter, size_t t, double *means)
{
    const size_t count = filter->ensemble.count, size = filter->size;
    const float *states = filter->ensemble.states;
    for (size_t i = 0; i < size; i++)
        means[i] =
            cm_dispatch(filter->isa, cm_weighted_sum)(filter->weights, states + i * count, count);
    if (!filter->lags)
        return;

    cm_apply_matrix(filter->isa, filter->past, count, filter->width, filter->weights,
                    filter->mean_past);
    for (size_t lag = 1; lag <= filter->lags; lag++)
        for (size_t i = 0; i < size; i++)
            means[lag * size + i] = lag <= t
                                        ? filter->mean_past[(t - lag) % filter->lags * size + i]
                                        : means[(lag - 1) * size + i];
    float *slot = filter->past + t % filter->lags * size;
    const size_t width = filter->width;
    for (size_t i = 0; i < size; i++)
        for (size_t particle = 0; particle < count; particle++)
            slot[particle * width + i] = states[i * count + particle];
}

static cogmap_status filter_sequence(const inference *job, particle_filter *filter, size_t sequence,
                                     cogmap_error *error)
{
    const cm_sequences *sequences = &job->sequences;
    const cm_isa isa = filter->isa;
    cm_ensemble *ensemble = &filter->ensemble;
    ensemble->random = cm_random_seeded(job->seed, "particles", sequence);
    cm_dispatch(isa, cm_ensemble_start)(ensemble);
    memset(filter->log_weights, 0, ensemble->count * sizeof(float));
    for (size_t t = 0, step = sequence * sequences->steps; t < sequences->steps; t++, step++) {
        CM_TRY(cm_check_cancelled(job->system->context, error));
        const double *observation = cm_observation_of(sequences, step);
        const float control = sequences->sizes.control ? (float)sequences->controls[step] : 0;
        cm_dispatch(isa, cm_ensemble_move)(ensemble, control);
        if (observation)
            cm_dispatch(isa, cm_ensemble_weigh)(ensemble, observation, filter->log_weights);
        const float effective = cm_dispatch(isa, cm_normalize_weights)(
            filter->log_weights, ensemble->count, filter->weights);
        estimate(filter, t, cm_mean_at(&job->beliefs, step, 0));
        if (2 * effective < (float)ensemble->count)
            resample(filter);
    }
    return COGMAP_OK;
}

static cogmap_status filter_part(void *data, cm_range share, cogmap_error *error)
{
    const inference *job = data;
    const size_t count = job->particles, size = job->system->sizes.state;
    const size_t width = cm_padded(job->beliefs.lags * size);
    CM_SCRATCH(arena);
    particle_filter filter = {
        .isa = job->system->context->isa,
        .ensemble = {job->system, count, CM_NEW(arena, float, cm_times(size, count)), {0}},
        .size = size,
        .lags = job->beliefs.lags,
        .width = width,
        .log_weights = CM_NEW(arena, float, count),
        .weights = CM_NEW(arena, float, count),
        .past = CM_NEW(arena, float, cm_times(count, width)),
        .mean_past = CM_NEW(arena, float, width),
        .spare_states = CM_NEW(arena, float, cm_times(size, count)),
        .spare_past = CM_NEW(arena, float, cm_times(count, width)),
        .ancestors = CM_NEW(arena, uint32_t, count + 1),
    };
    CM_TRY(cm_arena_check(arena, error));
    for (size_t i = share.begin; i < share.end; i++)
        CM_TRY(filter_sequence(job, &filter, i, error));
    return COGMAP_OK;
}

cogmap_status cm_infer_by_particles(const cogmap_system *system, const cm_sequences *sequences,
                                    size_t lags, size_t particles, uint64_t seed,
                                    cm_beliefs *beliefs, cogmap_error *error)
{
    if (system->kind == CM_SYSTEM_CUSTOM)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "particles need a likelihood, which a custom system lacks; fit a DDC to it");
    if (particles == 0 || particles > MOST_PARTICLES)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "particles is %zu, but must be from 1 to %d",
                       particles, MOST_PARTICLES);
    inference job = {system, *sequences, cm_padded(particles), seed, {0}};
    CM_TRY(cm_sequences_check(sequences, system->sizes, error));
    CM_TRY(cm_check_whole_observations(sequences, error));
    CM_TRY(cm_beliefs_create(sequences, system->sizes, lags, false, false, &job.beliefs, error));
    return cm_infer_in_parts(system->context, sequences->count, filter_part, &job, &job.beliefs,
                             beliefs, error);
}

cogmap_status cogmap_system_infer_by_particles(const cogmap_system *system, size_t sequences,
                                               size_t steps, const double *observations,
                                               size_t observation_size, const double *controls,
                                               size_t control_size, size_t lags, size_t particles,
                                               uint64_t seed, cogmap_result **beliefs,
                                               cogmap_error *error)
{
    CM_REQUIRE(system, error);
    CM_REQUIRE(beliefs, error);
    const cm_sequences observed =
        cm_observed(sequences, steps, observations, observation_size, controls, control_size);
    cm_beliefs inferred;
    CM_TRY(cm_infer_by_particles(system, &observed, lags, particles, seed, &inferred, error));
    *beliefs = inferred.owner;
    return COGMAP_OK;
}
