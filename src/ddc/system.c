#include "ddc/system.h"

#include <string.h>

#include "core/text.h"

CM_DEFINE_HANDLE(system);

static const struct {
    const char *name;
    cm_step_sizes sizes;
} kinds[] = {
    [CM_SYSTEM_TONES] = {"tones", {2, CM_TONE_BANDS, 0, CM_TONE_LEVELS}},
    [CM_SYSTEM_FLASH_LAG] = {"flash-lag", {2, CM_SYSTEM_PIXELS, 0, 0}},
    [CM_SYSTEM_TRACKING] = {"tracking", {3, CM_SYSTEM_PIXELS, 0, 0}},
    [CM_SYSTEM_LINEAR] = {"linear", {2, 1, 0, 0}},
    [CM_SYSTEM_GROWTH] = {"growth", {1, 1, 1, 0}},
    [CM_SYSTEM_CUSTOM] = {"custom", {0}},
};

static void destroy(void *object)
{
    const cogmap_system *system = object;
    cm_release(system->context);
}

static cogmap_status create(cogmap_context *context, cm_system_kind kind, cm_step_sizes sizes,
                            cogmap_system **system, cogmap_error *error)
{
    cogmap_system *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->context = cm_retain(context);
    self->kind = kind;
    self->sizes = sizes;
    *system = self;
    return COGMAP_OK;
}

// A damped rotation, of which the first coordinate is seen.
static cogmap_status create_oscillator(cogmap_context *context, cogmap_system **system,
                                       cogmap_error *error)
{
    const double along = 0.97 * cos(0.3), across = 0.97 * sin(0.3);
    const double transition[] = {along, -across, across, along}, emission[] = {1, 0};
    const double state_noise[] = {0.25 * 0.25, 0, 0, 0.25 * 0.25}, observation_noise = 0.7 * 0.7;
    return cogmap_system_create_linear(context, 2, 1, transition, state_noise, emission,
                                       &observation_noise, system, error);
}

cogmap_status cogmap_system_create(cogmap_context *context, const char *name,
                                   cogmap_system **system, cogmap_error *error)
{
    CM_REQUIRE(context, error);
    CM_REQUIRE(name, error);
    CM_REQUIRE(system, error);
    const char *nearest = NULL;
    for (cm_system_kind kind = 0; kind < CM_SYSTEM_CUSTOM; kind++) {
        if (strcmp(name, kinds[kind].name) == 0)
            return kind == CM_SYSTEM_LINEAR
                       ? create_oscillator(context, system, error)
                       : create(context, kind, kinds[kind].sizes, system, error);
        nearest = cm_nearer_word(name, nearest, kinds[kind].name);
    }
    return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "unknown system \"%s\"; did you mean \"%s\"?",
                   name, nearest);
}

cogmap_status cogmap_system_create_linear(cogmap_context *context, size_t state_size,
                                          size_t observation_size, const double *transition,
                                          const double *state_noise, const double *emission,
                                          const double *observation_noise, cogmap_system **system,
                                          cogmap_error *error)
{
    CM_REQUIRE(context, error);
    CM_REQUIRE(transition, error);
    CM_REQUIRE(state_noise, error);
    CM_REQUIRE(emission, error);
    CM_REQUIRE(observation_noise, error);
    CM_REQUIRE(system, error);
    const cm_step_sizes sizes = {.state = state_size, .observation = observation_size};
    CM_TRY(cm_check_step_sizes(sizes, CM_MOST_SYSTEM_SIZE, error));

    cogmap_system *self;
    CM_TRY(create(context, CM_SYSTEM_LINEAR, sizes, &self, error));
    cm_arena *arena = &self->object.arena;
    const size_t row = state_size * sizeof(double);
    self->linear = (cm_linear_system){
        .transition = cm_arena_copy(arena, transition, state_size, row),
        .state_noise = cm_arena_copy(arena, state_noise, state_size, row),
        .emission = cm_arena_copy(arena, emission, observation_size, row),
        .observation_noise = cm_arena_copy(arena, observation_noise,
                                           observation_size * observation_size, sizeof(double)),
    };
    const cogmap_status status = cm_linear_system_prepare(&self->linear, sizes, arena, error);
    return CM_DELIVER(status, self, system);
}

cogmap_status cogmap_system_create_custom(cogmap_context *context, cogmap_sampler sampler,
                                          void *user, size_t state_size, size_t observation_size,
                                          size_t control_size, size_t function_size,
                                          const double *parameters, size_t parameter_count,
                                          cogmap_system **system, cogmap_error *error)
{
    CM_REQUIRE(context, error);
    CM_REQUIRE(sampler, error);
    CM_REQUIRE(system, error);
    if (parameter_count)
        CM_REQUIRE(parameters, error);
    const cm_step_sizes sizes = {state_size, observation_size, control_size, function_size};
    CM_TRY(cm_check_step_sizes(sizes, CM_MOST_DDC_SIZE, error));

    cogmap_system *self;
    CM_TRY(create(context, CM_SYSTEM_CUSTOM, sizes, &self, error));
    self->sampler = sampler;
    self->user = user;
    self->parameter_count = parameter_count;
    if (parameter_count)
        self->parameters =
            cm_arena_copy(&self->object.arena, parameters, parameter_count, sizeof *parameters);
    const cogmap_status status = cm_arena_check(&self->object.arena, error);
    return CM_DELIVER(status, self, system);
}

cogmap_status cogmap_system_describe(const cogmap_system *system, cogmap_result **description,
                                     cogmap_error *error)
{
    CM_REQUIRE(system, error);
    CM_REQUIRE(description, error);
    cogmap_result *result;
    CM_TRY(cm_result_create(&result, error));
    cm_result_text(result, "name", kinds[system->kind].name);
    cm_describe_step_sizes(system->sizes, result);
    return cm_result_finish(result, COGMAP_OK, description, error);
}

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
    cm_watch *watch;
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
static void sample_group(void *data, size_t group, size_t worker)
{
    (void)worker;
    const sampling *job = data;
    const cm_isa isa = job->system->context->isa;
    const size_t first = group * CM_PADDING, count = CM_MIN(CM_PADDING, job->sequences - first);
    float states[CM_MOST_SYSTEM_SIZE * CM_PADDING], seen[CM_MOST_SYSTEM_SIZE * CM_PADDING];
    cm_ensemble ensemble = {job->system, CM_PADDING, states,
                            cm_random_seeded(job->seed, "system", group)};
    cm_dispatch(isa, cm_ensemble_start)(&ensemble);
    for (size_t t = 0; t < job->steps; t++) {
        if (cm_watch_says_stop(job->watch))
            return;
        const double forcing = 8 * cos(1.2 * (double)(t + 1)); // only growth has a control
        cm_dispatch(isa, cm_ensemble_move)(&ensemble, (float)forcing);
        cm_dispatch(isa, cm_ensemble_observe)(&ensemble, seen);
        for (size_t i = 0; i < count; i++)
            record_step(job, (first + i) * job->steps + t, states + i, seen + i, forcing);
    }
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
    if (!system->sampler) {
        cm_parallel_for(system->context, cm_divide_up(job->sequences, CM_PADDING), sample_group,
                        job);
        return cm_watch_check(job->watch, error);
    }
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
    sampling job = {.system = system,
                    .sequences = sequences,
                    .steps = steps,
                    .seed = seed,
                    .watch = &(cm_watch){.context = system->context}};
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
