// Localising a whole data set: a batch of frames is observed on every thread, and then followed.
#include "localize/trajectory.h"

enum {
    FRAMES_FOR_EACH_THREAD = 16
};

typedef struct {
    cm_trajectory track;
    const double *odometry;
    cogmap_localizer *localizer;
    cm_observer *observers; // one for each worker
    cm_observation *observations;
    size_t first; // frame of the batch
} job;

static void observe(void *argument, size_t index, size_t worker)
{
    const job *self = argument;
    cm_observe(&self->observers[worker], cm_frame_at(self->track.dataset, self->first + index),
               &self->observations[index]);
}

static void write_estimate(const job *self, cm_estimates to, size_t frame, size_t lag)
{
    const cm_modes hypotheses =
        lag ? cm_localizer_recall(self->localizer, lag) : self->localizer->present;
    cm_report_pose(self->localizer, &hypotheses, to.poses + 3 * (frame - lag),
                   to.covariances + 9 * (frame - lag));
}

static cm_step odometry_at(const job *self, size_t frame)
{
    return self->odometry ? cm_step_from(self->odometry + 3 * frame) : (cm_step){NAN, NAN, NAN};
}

static void follow(const job *self, cm_range episode, size_t frame)
{
    const cm_trajectory *track = &self->track;
    cogmap_localizer *localizer = self->localizer;
    const size_t lag = (size_t)localizer->params.revision;
    if (frame == episode.begin)
        cogmap_localizer_reset(localizer);
    cm_localizer_advance(localizer, track->dataset->times[frame],
                         &self->observations[frame - self->first], odometry_at(self, frame));
    write_estimate(self, track->live, frame, 0);
    cm_report_hypotheses(track->map, &localizer->present,
                         track->hypotheses + frame * COGMAP_MAX_HYPOTHESES * 4,
                         COGMAP_MAX_HYPOTHESES);
    track->fixes[frame] = cogmap_localizer_fix(localizer);
    track->map_frames[frame] = cogmap_localizer_map_frame(localizer);
    for (size_t back = frame + 1 == episode.end ? 0 : lag;
         back <= CM_MIN(lag, frame - episode.begin); back++)
        write_estimate(self, track->revised, frame, back);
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
    for (size_t i = 0; i < dataset->count; i++) {
        const cm_step step = odometry_at(self, i);
        if (!isnan(step.ahead) || !isnan(step.left) || !isnan(step.turn))
            CM_TRY(cm_error_at(error, cm_check_odometry(self->track.map, step, error), "frame %zu",
                               i));
    }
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
    track->map_frames = cm_result_array(result, "map_frames", COGMAP_INT64, CM_SHAPE(count));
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

static void add_geodetic_positions(const cm_trajectory *track, cogmap_result *result)
{
    const cm_geodetic origin = track->map->site.geodetic_origin;
    const size_t count = track->dataset->count;
    cm_geodetic *places =
        cm_geodetic_is_known(origin)
            ? cm_result_array(result, "geodetic_positions", COGMAP_FLOAT64, CM_SHAPE(count, 2))
            : NULL;
    for (size_t i = 0; places && i < count; i++)
        places[i] = cm_local_to_geodetic(origin, cm_pose_from(track->live.poses + 3 * i));
}

static cogmap_status run(job *self, cm_arena *scratch, cogmap_error *error)
{
    const cogmap_map *map = self->track.map;
    const cogmap_dataset *dataset = self->track.dataset;
    const size_t threads = map->context->threads,
                 batch = CM_MIN(FRAMES_FOR_EACH_THREAD * threads, dataset->count);
    self->observers = CM_NEW(scratch, cm_observer, threads);
    self->observations = CM_NEW(scratch, cm_observation, batch);
    CM_TRY(cm_arena_check(scratch, error));
    for (size_t i = 0; i < batch; i++)
        self->observations[i] = cm_observation_create(map, scratch);
    for (size_t i = 0; i < threads; i++)
        CM_TRY(cm_observer_open(&self->observers[i], map, scratch, error));

    for (size_t episode = 0; self->first < dataset->count; self->first += batch) {
        const size_t end = CM_MIN(self->first + batch, dataset->count);
        CM_TRY(cm_check_cancelled(map->context, error));
        cm_parallel_for(map->context, end - self->first, observe, self);
        for (size_t frame = self->first; frame < end; frame++) {
            episode += frame == cm_dataset_episode(dataset, episode).end;
            follow(self, cm_dataset_episode(dataset, episode), frame);
        }
    }
    return COGMAP_OK;
}

cogmap_status cogmap_map_localize(const cogmap_map *map, const cogmap_dataset *dataset,
                                  const double *odometry, size_t rows, const cogmap_config *config,
                                  cogmap_result **track, cogmap_error *error)
{
    CM_REQUIRE(map, error);
    CM_REQUIRE(dataset, error);
    CM_REQUIRE(track, error);
    CM_SCRATCH(scratch);
    CM_OWNED cogmap_localizer *localizer = NULL;
    CM_OWNED cogmap_result *result = NULL;
    CM_TRY(cogmap_localizer_create(map, config, &localizer, error));
    job self = {.track = {.map = map, .dataset = dataset}, odometry, localizer};
    CM_TRY(choose_odometry(&self, &localizer->params, rows, error));
    CM_TRY(cm_result_create(&result, error));
    add_arrays(&self.track, result);
    CM_TRY(cm_arena_check(&result->object.arena, error));
    CM_TRY(run(&self, scratch, error));

    cm_result_integer(result, "used_odometry", self.odometry != NULL);
    cm_result_real(result, "odometry_scale",
                   localizer->adaptation.odometry.legs > 0
                       ? exp(-localizer->adaptation.odometry.log_ratio)
                       : NAN);
    add_fix_shares(&self.track, result);
    add_geodetic_positions(&self.track, result);
    cm_score_trajectory(&self.track, localizer->params.within, scratch, result);
    cm_config_record(&cm_localize_options, &localizer->params, result);
    return cm_result_finish(cm_retain(result), cm_arena_check(scratch, error), track, error);
}
