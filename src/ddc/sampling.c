// Drawing sequences from a system.
#include "ddc/system.h"

void cm_system_observe(const cogmap_system *system, const double *state, cm_random *random,
                       double *observation)
{
    float states[CM_MOST_SYSTEM_SIZE * CM_PADDING] = {0}, seen[CM_MOST_SYSTEM_SIZE * CM_PADDING];
    for (size_t i = 0; i < system->sizes.state; i++)
        states[i * CM_PADDING] = (float)state[i];
    cm_ensemble ensemble = {system, CM_PADDING, states, {cm_random_bits(random)}};
    cm_dispatch(system->context->isa, cm_ensemble_observe)(&ensemble, seen);
    for (size_t i = 0; i < system->sizes.observation; i++)
        observation[i] = seen[i * CM_PADDING];
}

typedef struct {
    const cogmap_system *system;
    size_t sequences, steps;
    uint64_t seed;
    double *states, *observations, *controls, *functions;
} sampling;

static void record_step(const sampling *job, size_t step, const float *state, const float *seen,
                        double forcing)
{
    const cm_step_sizes sizes = job->system->sizes;
    for (size_t i = 0; i < sizes.state; i++)
        job->states[step * sizes.state + i] = state[i * CM_PADDING];
    for (size_t i = 0; i < sizes.observation; i++)
        job->observations[step * sizes.observation + i] = seen[i * CM_PADDING];
    if (sizes.control)
        job->controls[step] = forcing;
    for (size_t level = 0; level < sizes.function; level++)
        job->functions[step * sizes.function + level] = state[0] == (float)level;
}

// Sample CM_PADDING sequences side by side.
static cogmap_status sample_group(void *data, size_t group, cogmap_error *error)
{
    const sampling *job = data;
    const cm_isa isa = job->system->context->isa;
    const size_t first = group * CM_PADDING, count = CM_MIN(CM_PADDING, job->sequences - first);
    float states[CM_MOST_SYSTEM_SIZE * CM_PADDING], seen[CM_MOST_SYSTEM_SIZE * CM_PADDING];
    cm_ensemble ensemble = {job->system, CM_PADDING, states,
                            cm_random_seeded(job->seed, "system", group)};
    cm_dispatch(isa, cm_ensemble_start)(&ensemble);
    for (size_t t = 0; t < job->steps; t++) {
        CM_TRY(cm_check_cancelled(job->system->context, error));
        const double forcing = 8 * cos(1.2 * (double)(t + 1)); // only growth has a control
        cm_dispatch(isa, cm_ensemble_move)(&ensemble, (float)forcing);
        cm_dispatch(isa, cm_ensemble_observe)(&ensemble, seen);
        for (size_t i = 0; i < count; i++)
            record_step(job, (first + i) * job->steps + t, states + i, seen + i, forcing);
    }
    return COGMAP_OK;
}

static double *add_sequences(cogmap_result *result, const char *name, const sampling *job,
                             size_t size)
{
    double *array =
        cm_result_array(result, name, COGMAP_FLOAT64, CM_SHAPE(job->sequences, job->steps, size));
    return size ? array : NULL;
}

static cogmap_status draw(sampling *job, const double *parameters, cogmap_error *error)
{
    const cogmap_system *system = job->system;
    if (!system->sampler)
        return cm_run_parts(system->context, cm_divide_up(job->sequences, CM_PADDING), sample_group,
                            job, error);
    const int32_t code =
        system->sampler(system->user, parameters, job->seed, job->sequences, job->steps,
                        job->states, job->observations, job->controls, job->functions);
    return code == 0 ? COGMAP_OK
                     : CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "the sampler failed, returning %d",
                               (int)code);
}

cogmap_status cm_system_sample(const cogmap_system *system, const double *parameters,
                               size_t sequences, size_t steps, uint64_t seed, cm_sequences *samples,
                               cogmap_error *error)
{
    CM_TRY(cm_check_extent(sequences, steps, error));
    cogmap_result *result;
    CM_TRY(cm_result_create(&result, error));
    sampling job = {.system = system, .sequences = sequences, .steps = steps, .seed = seed};
    job.states = add_sequences(result, "states", &job, system->sizes.state);
    job.observations = add_sequences(result, "observations", &job, system->sizes.observation);
    job.controls = add_sequences(result, "controls", &job, system->sizes.control);
    job.functions = add_sequences(result, "functions", &job, system->sizes.function);
    cogmap_status status = cm_arena_check(&result->object.arena, error);
    if (status == COGMAP_OK)
        status = draw(&job, parameters, error);
    *samples =
        (cm_sequences){sequences,        steps,        NULL,          system->sizes, job.states,
                       job.observations, job.controls, job.functions, NULL};
    return cm_result_finish(result, status, &samples->owner, error);
}

cogmap_status cogmap_system_sample(const cogmap_system *system, size_t sequences, size_t steps,
                                   uint64_t seed, cogmap_result **samples, cogmap_error *error)
{
    CM_REQUIRE(system, error);
    CM_REQUIRE(samples, error);
    cm_sequences sampled;
    CM_TRY(cm_system_sample(system, system->parameters, sequences, steps, seed, &sampled, error));
    *samples = sampled.owner;
    return COGMAP_OK;
}
