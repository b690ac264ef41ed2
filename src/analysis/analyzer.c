#include "analysis/analyzer.h"

#include "analysis/rates.h"
#include "data/conventions.h"

CM_DEFINE_HANDLE(analyzer);

static void destroy(void *object)
{
    cogmap_analyzer *analyzer = object;
    cm_arena_free(&analyzer->training_arena);
    cm_release(analyzer->config);
    cm_release(analyzer->context);
}

cogmap_status cm_analyzer_create(cogmap_context *context, const cm_walk_arrays *arrays,
                                 cogmap_analyzer **analyzer, cogmap_error *error)
{
    const cogmap_config *config = arrays->config;
    CM_OWNED cogmap_analyzer *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->context = cm_retain(context);
    self->seed = cm_config_seed(config);
    CM_TRY(cm_read_analysis_options(config, &self->params, error));
    if (self->params.min_speed > 0 && !arrays->times)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT, "analysis.min_speed needs the frames' times");
    self->poses_are_estimated = cm_array_conventions(config).estimated;
    if (config)
        CM_TRY(cogmap_config_copy(config, &self->config, error));
    CM_TRY(cm_walk_load(context, arrays, &self->params, &self->object.arena, &self->walk, error));
    self->walk.spike_size = cm_spike_size(&self->walk, self->params.signal);
    self->space = cm_space_measure(&self->walk, &self->params);
    *analyzer = cm_retain(self);
    return COGMAP_OK;
}

cogmap_status cogmap_analyzer_create(cogmap_context *context, const cogmap_config *config,
                                     const float *latents, size_t frames, size_t units,
                                     const double *poses, size_t pose_rows, size_t pose_columns,
                                     const int64_t *episodes, size_t episode_count,
                                     const int64_t *times, size_t time_count,
                                     cogmap_analyzer **analyzer, cogmap_error *error)
{
    CM_REQUIRE(context, error);
    CM_REQUIRE(latents, error);
    CM_REQUIRE(poses, error);
    CM_REQUIRE(analyzer, error);
    const cm_walk_arrays arrays = {latents,   frames,       units,           poses,
                                   pose_rows, pose_columns, episodes,        episode_count,
                                   times,     time_count,   .config = config};
    return cm_analyzer_create(context, &arrays, analyzer, error);
}

cogmap_status cogmap_analyzer_set_training(cogmap_analyzer *analyzer, const float *latents,
                                           size_t frames, size_t units, const double *poses,
                                           size_t pose_rows, size_t pose_columns,
                                           const int64_t *episodes, size_t episode_count,
                                           cogmap_error *error)
{
    CM_REQUIRE(analyzer, error);
    CM_REQUIRE(latents, error);
    CM_REQUIRE(poses, error);
    if (units != analyzer->walk.units)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the training walk has %zu units but the scored walk has %zu", units,
                       analyzer->walk.units);
    const cm_walk_arrays arrays = {latents,
                                   frames,
                                   units,
                                   poses,
                                   pose_rows,
                                   pose_columns,
                                   episodes,
                                   episode_count,
                                   .config = analyzer->config,
                                   .origin = &analyzer->walk.origin};
    CM_SCRATCH(arena);
    cm_walk walk;
    CM_TRY(cm_error_at(
        error, cm_walk_load(analyzer->context, &arrays, &analyzer->params, arena, &walk, error),
        "the training walk"));
    const cm_arena earlier = analyzer->training_arena;
    analyzer->training_arena = *arena;
    *arena = earlier;
    analyzer->training = walk;
    return COGMAP_OK;
}

cogmap_status cm_run_study(const cogmap_analyzer *analyzer, cm_method *method, const void *argument,
                           cogmap_result **result, cogmap_error *error)
{
    CM_TRY(cm_check_cancelled(analyzer->context, error));
    CM_SCRATCH(scratch);
    cm_study study = {.context = analyzer->context,
                      .config = analyzer->config,
                      .params = &analyzer->params,
                      .seed = analyzer->seed,
                      .poses_are_estimated = analyzer->poses_are_estimated,
                      .space = &analyzer->space,
                      .walk = &analyzer->walk,
                      .training = analyzer->training.frames ? &analyzer->training : NULL,
                      .argument = argument,
                      .scratch = scratch,
                      .watch = &(cm_watch){.context = analyzer->context},
                      .error = error};
    CM_TRY(cm_result_create(&study.result, error));
    const cogmap_status status = method(&study);
    return cm_result_finish(study.result, status ? status : cm_study_check(&study), result, error);
}

cogmap_status cm_analyze(const cogmap_analyzer *analyzer, cm_method *method, const void *argument,
                         cogmap_result **result, cogmap_error *error)
{
    const cogmap_status status = cm_run_study(analyzer, method, argument, result, error);
    if (status == CM_DOES_NOT_APPLY && error)
        error->status = COGMAP_ERROR_ARGUMENT;
    return status == CM_DOES_NOT_APPLY ? COGMAP_ERROR_ARGUMENT : status;
}

cogmap_status cm_study_check(const cm_study *study)
{
    CM_TRY(cm_arena_check(study->scratch, study->error));
    CM_TRY(cm_arena_check(&study->result->object.arena, study->error));
    return cm_watch_check(study->watch, study->error);
}

cogmap_status cm_require_true_poses(const cm_study *study)
{
    return study->poses_are_estimated
               ? CM_REFUSE(study, "the poses are estimates, and nothing is scored against those; "
                                  "set poses.estimated=false to take them as true")
               : COGMAP_OK;
}

const char *cm_prefixed(const cm_study *study, const char *prefix, const char *name)
{
    return cm_arena_printf(study->scratch, "%s%s", prefix, name);
}

void cm_output_extent(const cm_study *study)
{
    cm_result_copy(study->result, "extent", study->space->extent, COGMAP_FLOAT64, CM_SHAPE(4));
}

void cm_output_unit_ids(const cm_study *study)
{
    if (study->walk->unit_ids)
        cm_result_copy(study->result, "unit_ids", study->walk->unit_ids, COGMAP_INT64,
                       CM_SHAPE(study->walk->units));
}

void cm_output_edges(const cm_study *study, const char *name, double low, double high, size_t bins)
{
    double *edges = CM_OUTPUT(study, name, bins + 1);
    for (size_t i = 0; edges && i <= bins; i++)
        edges[i] = i == bins ? high : low + (double)i * ((high - low) / (double)bins);
}
