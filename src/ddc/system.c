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
