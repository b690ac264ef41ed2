// A walk as a data set: first the poses, then what the sensors make of them.
#include <string.h>

#include "data/camera.h"
#include "data/dataset.h"
#include "env/environment.h"
#include "env/navigator.h"
#include "env/walk_path.h"

typedef struct {
    const cogmap_environment *environment;
    const cm_world *world;
    const cogmap_config *config;
    cm_walk_params params;
    uint64_t seed;
    cm_arena *scratch;
    cm_walk_path path;
} walker;

static cm_range episode_frames(const walker *self, size_t episode)
{
    return cm_share(self->path.count, episode, (size_t)self->params.episodes);
}

static cogmap_status take_route(walker *self, cogmap_error *error)
{
    cm_navigator navigator;
    CM_TRY(cm_navigator_create(self->scratch, self->world, &self->params, &navigator, error));
    self->path.count = (size_t)self->params.frames;
    self->path.poses = CM_NEW(self->scratch, cm_pose, self->path.count);
    CM_TRY(cm_arena_check(self->scratch, error));
    for (size_t episode = 0; episode < (size_t)self->params.episodes; episode++) {
        const cm_range frames = episode_frames(self, episode);
        for (size_t i = frames.begin; i < frames.end; i++) {
            CM_TRY(cm_check_cancelled(self->environment->context, error));
            if (i == frames.begin)
                cm_navigator_start(&navigator, cm_random_seeded(self->seed, "walk", episode));
            else
                cm_navigator_step(&navigator);
            self->path.poses[i] =
                (cm_pose){navigator.position.x, navigator.position.y, navigator.yaw};
        }
    }
    return COGMAP_OK;
}

static cogmap_status follow(walker *self, cogmap_error *error)
{
    const bool is_counted = cogmap_config_get(self->config, "walk.frames") != NULL;
    const size_t most = is_counted ? (size_t)self->params.frames : CM_MAX_WALK_FRAMES;
    cm_random random = cm_random_seeded(self->seed, "walk", 0);
    CM_TRY(cm_walk_path_lay_out(self->scratch, self->world, &self->params, most, &random,
                                &self->path, error));
    if (is_counted && self->path.count < most)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "walk.frames is %zu, but the path ends after %zu; leave it unset to follow "
                       "the whole path",
                       most, self->path.count);
    self->params.frames = (int64_t)self->path.count;
    return COGMAP_OK;
}

// The noise has a generator of its own, so that it changes neither the poses nor the frames.
static void log_motion(const walker *self, size_t episode, cogmap_dataset *dataset)
{
    const cm_walk_params *params = &self->params;
    const cm_range frames = episode_frames(self, episode);
    cm_random random = cm_random_seeded(self->seed, "sensors", episode);
    dataset->episode_starts[episode] = (int64_t)frames.begin;
    for (size_t i = frames.begin; i < frames.end; i++) {
        const cm_pose pose = self->path.poses[i];
        dataset->compass[i] =
            cm_wrap_angle(pose.yaw + params->compass_noise * CM_DEGREE * cm_random_normal(&random));
        if (i == frames.begin)
            continue;
        const cm_pose last = self->path.poses[i - 1];
        const cm_point offset = cm_world_offset(self->world, last, pose);
        const cm_step step =
            cm_pose_between((cm_pose){0, 0, last.yaw}, (cm_pose){offset.x, offset.y, pose.yaw});
        const double stretch = 1 + params->odometry_noise * cm_random_normal(&random);
        const double slip = params->turn_noise * CM_DEGREE * cm_random_normal(&random);
        cm_step_store((cm_step){step.ahead * stretch, step.left * stretch, step.turn + slip},
                      dataset->odometry + 3 * i);
    }
}

static void note_options(const walker *self, cogmap_dataset *dataset)
{
    const cm_camera_params camera = cm_camera_of(dataset->height, dataset->width);
    cm_result_text(dataset->notes, "world", self->world->name);
    cm_result_text(
        dataset->notes, "options.seed",
        cm_arena_printf(&dataset->notes->object.arena, "%llu", (unsigned long long)self->seed));
    cm_environment_record(self->environment, dataset->notes);
    cm_config_record(&cm_walk_options, &self->params, dataset->notes);
    cm_config_record(&cm_camera_options, &camera, dataset->notes);
}

static cogmap_status record(walker *self, cogmap_dataset **destination, cogmap_error *error)
{
    cm_dataset_layout layout = {.count = self->path.count,
                                .episode_count = (size_t)self->params.episodes,
                                .has_poses = self->params.poses,
                                .has_odometry = true,
                                .has_compass = true};
    if (layout.episode_count > layout.count)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "walk.episodes is %zu, which is more than the %zu frames",
                       layout.episode_count, layout.count);
    CM_TRY(cm_camera_size(self->config, NULL, &layout.height, &layout.width, error));
    cogmap_dataset *dataset;
    CM_TRY(cm_dataset_create(&layout, &dataset, error));

    for (size_t i = 0; i < layout.count; i++)
        self->path.poses[i] = cm_world_wrap(self->world, self->path.poses[i]);
    if (dataset->poses)
        memcpy(dataset->poses, self->path.poses, layout.count * sizeof *self->path.poses);
    for (size_t episode = 0; episode < layout.episode_count; episode++)
        log_motion(self, episode, dataset);
    note_options(self, dataset);
    const cogmap_status status = cogmap_environment_render(
        self->environment, (const double *)self->path.poses, layout.count, layout.height,
        layout.width, dataset->frames, layout.count * cm_dataset_frame_size(dataset), error);
    return cm_dataset_finish(dataset, status, destination, error);
}

static walker start(const cogmap_environment *environment, const cogmap_config *config,
                    cm_arena *scratch)
{
    walker self = {.environment = environment,
                   .world = &environment->world,
                   .config = config,
                   .seed = cm_config_seed(config),
                   .scratch = scratch};
    cm_config_read(config, self.world->walk, &cm_walk_options, &self.params);
    return self;
}

cogmap_status cogmap_environment_walk(const cogmap_environment *environment,
                                      const cogmap_config *config, cogmap_dataset **dataset,
                                      cogmap_error *error)
{
    CM_REQUIRE(environment, error);
    CM_REQUIRE(dataset, error);
    CM_SCRATCH(scratch);
    walker self = start(environment, config, scratch);
    if (*self.params.path) {
        CM_TRY(cm_walk_path_from_file(scratch, config, self.params.path, &self.path, error));
        CM_TRY(cm_error_at(error, follow(&self, error), "%s", self.params.path));
    } else {
        CM_TRY(take_route(&self, error));
    }
    return record(&self, dataset, error);
}

cogmap_status cogmap_environment_follow(const cogmap_environment *environment, const double *points,
                                        size_t count, size_t columns, const cogmap_config *config,
                                        cogmap_dataset **dataset, cogmap_error *error)
{
    CM_REQUIRE(environment, error);
    CM_REQUIRE(points, error);
    CM_REQUIRE(dataset, error);
    CM_SCRATCH(scratch);
    walker self = start(environment, config, scratch);
    self.params.fit = self.params.fit && cogmap_config_get(config, "walk.fit");
    self.params.resample = self.params.resample && cogmap_config_get(config, "walk.resample");
    CM_TRY(cm_walk_path_from_array(scratch, points, count, columns, &self.path, error));
    CM_TRY(follow(&self, error));
    return record(&self, dataset, error);
}
