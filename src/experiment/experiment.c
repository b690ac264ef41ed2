// The handle: reading the file, and running the stages in order.
#include "experiment/experiment.h"

#include <string.h>

#include "io/inputs.h"

CM_DEFINE_HANDLE(experiment);

// The first is the default.
static const cm_experiment_kind *const kinds[] = {
    &cm_comparison_kind, &cm_tones_kind,        &cm_flash_lag_kind,
    &cm_tracking_kind,   &cm_localization_kind,
};

const char *cm_experiment_format(cogmap_experiment *experiment, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = cm_arena_vprintf(&experiment->object.arena, format, arguments);
    va_end(arguments);
    return text;
}

void cm_experiment_add_stage(cogmap_experiment *experiment, cm_stage_step *step, void *state,
                             const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const cm_stage stage = {cm_arena_vprintf(&experiment->object.arena, format, arguments), step,
                            state};
    va_end(arguments);
    if (CM_RESERVE(&experiment->object.arena, experiment->stages, experiment->stage_capacity,
                   experiment->stage_count + 1))
        experiment->stages[experiment->stage_count++] = stage;
}

void cm_experiment_take(cogmap_experiment *experiment, cogmap_result *part, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    cm_result_merge(experiment->result,
                    cm_arena_vprintf(&experiment->object.arena, format, arguments), part);
    va_end(arguments);
    cm_release(part);
}

void cm_experiment_take_numbers(cogmap_experiment *experiment, cogmap_result *part,
                                const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *prefix = cm_arena_vprintf(&experiment->object.arena, format, arguments);
    va_end(arguments);
    for (const cm_entry *entry = part->entries; entry < part->entries + part->count; entry++)
        if (entry->rank == 0 && entry->type != COGMAP_TEXT)
            cm_result_copy(experiment->result,
                           cm_experiment_format(experiment, "%s.%s", prefix, entry->name),
                           entry->data, entry->type, 0, NULL);
    cm_release(part);
}

static cogmap_status write_outputs(cogmap_experiment *experiment, void *state, cogmap_error *error)
{
    (void)state;
    cm_result_text(experiment->result, "summary",
                   experiment->summary.data ? experiment->summary.data : "");
    CM_TRY(cm_arena_check(&experiment->result->object.arena, error));
    return experiment->folder ? cm_experiment_write_outputs(experiment, error) : COGMAP_OK;
}

static cogmap_status read_text(const cm_yaml *root, const char *key, const char **text,
                               cogmap_error *error)
{
    const cm_yaml *node = cm_yaml_find(root, key);
    if (!node)
        return COGMAP_OK;
    *text = node->text;
    return cm_yaml_expect(node, CM_YAML_SCALAR, error);
}

static cogmap_status choose_kind(const cm_yaml *root, const cm_experiment_kind **kind,
                                 cogmap_error *error)
{
    const char *name = kinds[0]->name, *nearest = NULL;
    CM_TRY(read_text(root, "kind", &name, error));
    for (size_t i = 0; i < CM_COUNT(kinds); i++) {
        *kind = kinds[i];
        if (strcmp(name, kinds[i]->name) == 0)
            return COGMAP_OK;
        nearest = cm_nearer_word(name, nearest, kinds[i]->name);
    }
    return CM_YAML_FAIL(cm_yaml_find(root, "kind"), error,
                        "unknown kind \"%.80s\"; did you mean \"%s\"?", name, nearest);
}

static cogmap_status plan(cogmap_experiment *experiment, cogmap_error *error)
{
    cm_arena *arena = &experiment->object.arena;
    const cm_yaml *root;
    const cm_experiment_kind *kind;
    const char *title = cm_path_name(experiment->path), *description = "";
    CM_TRY(cm_yaml_load(experiment->path, arena, &root, error));
    CM_TRY(choose_kind(root, &kind, error));
    CM_TRY(read_text(root, "title", &title, error));
    CM_TRY(read_text(root, "description", &description, error));
    CM_TRY(cm_experiment_read_options(experiment, root, kind->keys, error));

    cm_result_text(experiment->result, "title", title);
    cm_result_text(experiment->result, "description", description);
    CM_TRY(kind->plan(experiment, root, error));
    cm_experiment_add_stage(experiment, write_outputs, NULL, "Writing the report");
    CM_TRY(cm_arena_check(arena, error));
    return cm_arena_check(&experiment->result->object.arena, error);
}

static void destroy(void *object)
{
    cogmap_experiment *experiment = object;
    cm_experiment_tidy_folder(experiment);
    cm_release(experiment->inputs);
    cm_release(experiment->state);
    cm_release(experiment->result);
    cm_release(experiment->config);
    cm_release(experiment->written);
    cm_release(experiment->overrides);
    cm_release(experiment->context);
}

cogmap_status cogmap_experiment_create(cogmap_context *context, const char *path,
                                       const char *folder, const cogmap_config *overrides,
                                       cogmap_experiment **experiment, cogmap_error *error)
{
    CM_REQUIRE(context, error);
    CM_REQUIRE(path, error);
    CM_REQUIRE(experiment, error);
    CM_OWNED cogmap_experiment *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    cm_arena *arena = &self->object.arena;
    self->context = cm_retain(context);
    self->path = cm_arena_string(arena, path);
    self->folder = folder ? cm_arena_string(arena, folder) : NULL;
    self->summary.arena = arena;
    self->progress.loss = NAN;
    CM_TRY(cm_arena_check(arena, error));
    CM_TRY(cogmap_config_create(&self->overrides, error));
    CM_TRY(cm_config_merge(self->overrides, overrides, error));
    CM_TRY(cm_result_create(&self->result, error));
    CM_TRY(cm_inputs_create(&self->inputs, error));
    CM_SPARING(self->inputs);
    CM_TRY(plan(self, error));
    CM_TRY(cm_experiment_check_outputs(self, error));
    *experiment = cm_retain(self);
    return COGMAP_OK;
}

int32_t cogmap_experiment_done(const cogmap_experiment *experiment)
{
    return !experiment || experiment->stage == experiment->stage_count;
}

cogmap_status cogmap_experiment_step(cogmap_experiment *experiment, cogmap_error *error)
{
    CM_REQUIRE(experiment, error);
    if (cogmap_experiment_done(experiment))
        return COGMAP_OK;
    CM_TRY(cm_check_cancelled(experiment->context, error));
    CM_TRY(cm_arena_check(&experiment->object.arena, error));
    CM_SPARING(experiment->inputs);
    if (experiment->progress.frames == 0) // against what the last stage read, before more is spent
        CM_TRY(cm_experiment_check_outputs(experiment, error));
    const cm_stage stage = experiment->stages[experiment->stage];
    CM_TRY(cm_error_at(error, stage.step(experiment, stage.state, error), "%s", stage.name));
    if (experiment->progress.frames >= experiment->progress.total_frames) {
        experiment->progress = (cm_progress){.loss = NAN};
        experiment->stage++;
    }
    return COGMAP_OK;
}

cogmap_status cogmap_experiment_run(cogmap_experiment *experiment, cogmap_error *error)
{
    CM_REQUIRE(experiment, error);
    while (!cogmap_experiment_done(experiment))
        CM_TRY(cogmap_experiment_step(experiment, error));
    return COGMAP_OK;
}

const char *cogmap_experiment_stage(const cogmap_experiment *experiment)
{
    return cogmap_experiment_done(experiment) ? "Done" : experiment->stages[experiment->stage].name;
}

void cogmap_experiment_progress(const cogmap_experiment *experiment, int64_t *frames,
                                int64_t *total_frames, double *loss)
{
    const cm_progress progress = experiment ? experiment->progress : (cm_progress){.loss = NAN};
    if (frames)
        *frames = progress.frames;
    if (total_frames)
        *total_frames = progress.total_frames;
    if (loss)
        *loss = progress.loss;
}

cogmap_status cogmap_experiment_result(const cogmap_experiment *experiment, cogmap_result **result,
                                       cogmap_error *error)
{
    CM_REQUIRE(experiment, error);
    CM_REQUIRE(result, error);
    if (!cogmap_experiment_done(experiment))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the experiment is still at \"%s\"; run it to the end first",
                       cogmap_experiment_stage(experiment));
    *result = cm_retain(experiment->result);
    return COGMAP_OK;
}
