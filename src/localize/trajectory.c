// Localising a whole data set: the network on every thread, and then each episode's belief.
#include "localize/trajectory.h"

enum {
    FRAMES_BETWEEN_CHECKS = 64
};

typedef struct {
    cm_trajectory track;
    const double *odometry;
    cogmap_localizer **localizers; // one for each worker
    cm_observation *observations;
    cm_watch *watch;
} job;

static bool is_cancelled(const job *self, size_t frame)
{
    return frame % FRAMES_BETWEEN_CHECKS == 0 && cm_watch_says_stop(self->watch);
}

static void look_at_share(void *argument, size_t part, size_t worker)
{
    const job *self = argument;
    const cogmap_dataset *dataset = self->track.dataset;
    const cm_range frames = cm_share(dataset->count, part, self->track.map->context->threads);
    cm_observer *observer = &self->localizers[worker]->observer;
    if (frames.begin > 0)
        cm_observe(observer, cm_frame_at(dataset, frames.begin - 1));
    for (size_t i = frames.begin; i < frames.end && !is_cancelled(self, i); i++)
        self->observations[i] = cm_observe(observer, cm_frame_at(dataset, i));
}

static void write_estimate(const cm_trajectory *track, cm_estimates to, size_t frame,
                           const cm_modes *hypotheses)
{
    cm_report_pose(track->map, hypotheses, to.poses + 3 * frame, to.covariances + 9 * frame);
}

static void revise(const cm_trajectory *track, cogmap_localizer *localizer, size_t frame,
                   size_t lag)
{
    const cm_modes hypotheses = cm_localizer_recall(localizer, lag);
    write_estimate(track, track->revised, frame - lag, &hypotheses);
}

static void follow_episode(void *argument, size_t episode, size_t worker)
{
    const job *self = argument;
    const cm_trajectory *track = &self->track;
    const cm_range frames = cm_dataset_episode(track->dataset, episode);
    cogmap_localizer *localizer = self->localizers[worker];
    const size_t lag = (size_t)localizer->params.revision;
    cogmap_localizer_reset(localizer);
    self->observations[frames.begin] =
        cm_observe(&localizer->observer, cm_frame_at(track->dataset, frames.begin));
    for (size_t i = frames.begin; i < frames.end; i++) {
        if (is_cancelled(self, i))
            return;
        cm_localizer_advance(localizer, &self->observations[i],
                             self->odometry ? cm_step_from(self->odometry + 3 * i)
                                            : (cm_step){NAN, NAN, NAN});
        write_estimate(track, track->live, i, &localizer->present);
        cm_report_hypotheses(track->map, &localizer->present,
                             track->hypotheses + i * COGMAP_MAX_HYPOTHESES * 4,
                             COGMAP_MAX_HYPOTHESES);
        track->fixes[i] = cogmap_localizer_fix(localizer);
        if (i >= frames.begin + lag)
            revise(track, localizer, i, lag);
    }
    for (size_t back = 0; back < CM_MIN(lag, frames.end - frames.begin); back++)
        revise(track, localizer, frames.end - 1, back);
}

static cogmap_status choose_odometry(job *self, const cm_localize_params *params, size_t rows,
                                     cogmap_error *error)
{
    const cogmap_dataset *dataset = self->track.dataset;
    if (self->odometry && rows != dataset->count)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the odometry has %zu rows, but there are %zu frames; row i is the motion "
                       "from frame i-1 to frame i",
                       rows, dataset->count);
    if (!self->odometry && params->odometry && !dataset->odometry_is_derived)
        self->odometry = dataset->odometry;
    for (size_t i = 0; self->odometry && i < dataset->count; i++)
        CM_TRY(cm_error_at(
            error, cm_check_odometry(self->track.map, cm_step_from(self->odometry + 3 * i), error),
            "frame %zu", i));
    return COGMAP_OK;
}

static void add_arrays(cm_trajectory *track, cogmap_result *result)
{
    const cogmap_dataset *dataset = track->dataset;
    const size_t count = dataset->count;
    cm_result_copy(result, "times", dataset->times, COGMAP_INT64, CM_SHAPE(count));
    cm_result_copy(result, "episode_starts", dataset->episode_starts, COGMAP_INT64,
                   CM_SHAPE(dataset->episode_count));
    track->live = (cm_estimates){
        cm_result_array(result, "poses", COGMAP_FLOAT64, CM_SHAPE(count, 3)),
        cm_result_array(result, "covariances", COGMAP_FLOAT64, CM_SHAPE(count, 3, 3))};
    track->revised = (cm_estimates){
        cm_result_array(result, "revised_poses", COGMAP_FLOAT64, CM_SHAPE(count, 3)),
        cm_result_array(result, "revised_covariances", COGMAP_FLOAT64, CM_SHAPE(count, 3, 3))};
    track->hypotheses = cm_result_array(result, "hypotheses", COGMAP_FLOAT64,
                                        CM_SHAPE(count, COGMAP_MAX_HYPOTHESES, 4));
    track->fixes = cm_result_array(result, "fixes", COGMAP_INT64, CM_SHAPE(count));
    cm_map_list_places(track->map, result);
}

static void add_fix_shares(const cm_trajectory *track, cogmap_result *result)
{
    for (cogmap_fix fix = 0; cogmap_fix_name(fix); fix++) {
        size_t frames = 0;
        for (size_t i = 0; i < track->dataset->count; i++)
            frames += track->fixes[i] == fix;
        char name[32];
        cm_format(name, sizeof name, "fix.%s", cogmap_fix_name(fix));
        cm_result_real(result, name, (double)frames / (double)track->dataset->count);
    }
}

static cogmap_status run(job *self, const cm_localize_params *params, uint64_t seed,
                         cm_arena *scratch, cogmap_result *result, cogmap_error *error)
{
    const cogmap_map *map = self->track.map;
    cogmap_context *context = map->context;
    self->observations = CM_NEW(scratch, cm_observation, self->track.dataset->count);
    self->localizers = CM_NEW(scratch, cogmap_localizer *, context->threads);
    add_arrays(&self->track, result);
    CM_TRY(cm_arena_check(scratch, error));
    CM_TRY(cm_arena_check(&result->object.arena, error));
    for (size_t i = 0; i < context->threads; i++)
        CM_TRY(cm_localizer_create(map, params, seed, &self->localizers[i], error));

    cm_parallel_for(context, context->threads, look_at_share, self);
    CM_TRY(cm_watch_check(self->watch, error));
    cm_parallel_for(context, self->track.dataset->episode_count, follow_episode, self);
    CM_TRY(cm_watch_check(self->watch, error));

    cm_result_integer(result, "used_odometry", self->odometry != NULL);
    add_fix_shares(&self->track, result);
    cm_score_trajectory(&self->track, params->within, scratch, result);
    cm_config_record(&cm_localize_options, params, result);
    return cm_arena_check(scratch, error);
}

cogmap_status cogmap_map_localize(const cogmap_map *map, const cogmap_dataset *dataset,
                                  const double *odometry, size_t rows, const cogmap_config *config,
                                  cogmap_result **track, cogmap_error *error)
{
    CM_REQUIRE(map, error);
    CM_REQUIRE(dataset, error);
    CM_REQUIRE(track, error);
    job self = {.track = {.map = map, .dataset = dataset},
                .odometry = odometry,
                .watch = &(cm_watch){.context = map->context}};
    cm_localize_params params;
    cogmap_result *result;
    CM_TRY(cm_localize_params_of(config, &params, error));
    CM_TRY(choose_odometry(&self, &params, rows, error));
    CM_TRY(cm_result_create(&result, error));
    cm_arena scratch = {0};
    const cogmap_status status =
        run(&self, &params, cm_config_seed(config), &scratch, result, error);
    for (size_t i = 0; self.localizers && i < map->context->threads; i++)
        cm_release(self.localizers[i]);
    cm_arena_free(&scratch);
    return cm_result_finish(result, status, track, error);
}
