#include "analysis/analyzer.h"

#include "core/config.h"

CM_DEFINE_HANDLE(analyzer);

static const cm_option analysis_rows[] = {
    CM_INTS_OPTION(cm_analysis_params, bins, "[]", 1, 1024,
                   "Bins of each map, as [x, y]. By default they are about square, with 32 along "
                   "the longer side."),
    CM_REALS_OPTION(cm_analysis_params, extent, "[]", -1e15, 1e15,
                    "What the maps cover, as [x0, x1, y0, y1]. By default, every position."),
    CM_REAL_OPTION(cm_analysis_params, smoothing, 0, 0, 100,
                   "Standard deviation, in bins, of the Gaussian that smooths the rate maps."),
    CM_REAL_OPTION(cm_analysis_params, block, 0, 0, 1e15,
                   "Length of a block in the poses' units. 0 picks the power of ten that makes "
                   "the arena 21 to 205 blocks long."),
    CM_REALS_OPTION(cm_analysis_params, period, "[]", 0, 1e15,
                    "Length at which each axis wraps, as [x, y], with 0 for one that does not."),
    CM_REALS_OPTION(cm_analysis_params, aliased, "[]", -1e15, 1e15,
                    "Two regions that look alike, as x0, x1, y0, y1 of one and then the other."),
    CM_REAL_OPTION(cm_analysis_params, gap, 10, 0, 1e6,
                   "Blocks of path left between the frames that are fitted and those scored, when "
                   "both come from one walk."),
    CM_INT_OPTION(cm_analysis_params, gap_frames, 32, 1, 1e9, "The fewest frames in that gap."),
    CM_REAL_OPTION(cm_analysis_params, within, 0, 0, 1e15,
                   "The largest error that counts as a hit, in the poses' units. 0 is 5 blocks."),
    CM_REAL_OPTION(cm_analysis_params, still, 0.01, 0, 1e6,
                   "A frame is moving if it is over this many blocks from the one before."),
    CM_INT_OPTION(cm_analysis_params, references, 10000, 1, 1e9,
                  "The most fitting frames that nearest-neighbour decoding searches."),
    CM_BOOL_OPTION(cm_analysis_params, neural, true,
                   "Whether running every analysis includes training the neural decoder."),
    CM_REAL_OPTION(cm_analysis_params, reach, 25, 0, 1e15,
                   "Distances are compared between frames within this many blocks of path."),
    CM_INT_OPTION(cm_analysis_params, steps, 0, 0, 1e9,
                  "If not 0, they are compared within this many frames instead."),
    CM_INT_OPTION(cm_analysis_params, pairs, 4000000, 100, 1e9,
                  "The most pairs of frames to compare. Any more are sampled evenly."),
    CM_INT_OPTION(cm_analysis_params, information_bins, 10, 2, 50,
                  "Equal-width bins on each axis, for mutual information and KL divergence."),
    CM_INT_OPTION(cm_analysis_params, shuffles, 100, 0, 100000,
                  "Circular shifts in the test of spatial information."),
    CM_REAL_OPTION(cm_analysis_params, field_quantile, 0.9, 0, 1,
                   "A unit is active above this quantile of its own values."),
    CM_REAL_OPTION(cm_analysis_params, field_density, 0.0005, 1e-12, 1e6,
                   "A field's area is where its Gaussian is this dense, per square block."),
    CM_REAL_OPTION(cm_analysis_params, place_bin, 4, 1e-6, 1e6,
                   "Side, in blocks, of the bins on which place units are judged."),
    CM_INT_OPTION(cm_analysis_params, heading_bins, 24, 4, 360, "Bins of a heading tuning curve."),
};
const cm_option_table cm_analysis_options = CM_OPTION_TABLE("analysis", analysis_rows);

static cogmap_status check_rectangles(const char *key, const cm_list *list, size_t count,
                                      cogmap_error *error)
{
    if (list->count && list->count != 4 * count)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "%s has %zu numbers; it needs %zu, in the order x0, x1, y0, y1", key,
                       list->count, 4 * count);
    for (size_t i = 0; i < list->count; i += 2)
        if (list->values[i] >= list->values[i + 1])
            return CM_FAIL(error, COGMAP_ERROR_OPTION,
                           "%s runs from %g to %g; the order is x0, x1, y0, y1, with x0 below x1 "
                           "and y0 below y1",
                           key, list->values[i], list->values[i + 1]);
    return COGMAP_OK;
}

static cogmap_status read_options(cogmap_analyzer *self, const cogmap_config *config,
                                  cogmap_error *error)
{
    cm_analysis_params *params = &self->params;
    cm_config_read(config, NULL, &cm_analysis_options, params);
    self->seed = cm_config_seed(config);
    if (params->bins.count > 2 || params->period.count > 2)
        return CM_FAIL(error, COGMAP_ERROR_OPTION, "%s has over two numbers; it must be [x, y]",
                       params->bins.count > 2 ? "analysis.bins" : "analysis.period");
    CM_TRY(check_rectangles("analysis.extent", &params->extent, 1, error));
    CM_TRY(check_rectangles("analysis.aliased", &params->aliased, 2, error));
    for (size_t axis = 0; axis < params->period.count; axis++)
        self->space.period[axis] = params->period.values[axis];
    return config ? cogmap_config_copy(config, &self->config, error) : COGMAP_OK;
}

static void destroy(void *object)
{
    cogmap_analyzer *analyzer = object;
    cm_arena_free(&analyzer->training_arena);
    cm_release(analyzer->config);
    cm_release(analyzer->context);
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
    CM_OWNED cogmap_analyzer *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->context = cm_retain(context);
    const cm_walk_arrays arrays = {latents,      frames,   units,         poses, pose_rows,
                                   pose_columns, episodes, episode_count, times, time_count};
    CM_TRY(read_options(self, config, error));
    CM_TRY(cm_walk_load(context, &arrays, self->space.period, &self->object.arena, &self->walk,
                        error));
    cm_space_measure(&self->walk, &self->params.extent, self->params.block, &self->space);
    *analyzer = cm_retain(self);
    return COGMAP_OK;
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
    const cm_walk_arrays arrays = {latents,      frames,   units,         poses, pose_rows,
                                   pose_columns, episodes, episode_count, NULL,  0};
    CM_SCRATCH(arena);
    cm_walk walk;
    CM_TRY(cm_error_at(
        error,
        cm_walk_load(analyzer->context, &arrays, analyzer->space.period, arena, &walk, error),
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

void cm_output_extent(const cm_study *study)
{
    cm_result_copy(study->result, "extent", study->space->extent, COGMAP_FLOAT64, CM_SHAPE(4));
}

void cm_output_edges(const cm_study *study, const char *name, double low, double high, size_t bins)
{
    double *edges = CM_OUTPUT(study, name, bins + 1);
    for (size_t i = 0; edges && i <= bins; i++)
        edges[i] = i == bins ? high : low + (double)i * ((high - low) / (double)bins);
}
