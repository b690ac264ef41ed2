#include "env/environment.h"

#include "data/resize.h"

enum {
    MAX_VIEW_SIDE = 16384, // pixels
    PIXELS_PER_TASK = 32768,
};

CM_DEFINE_HANDLE(environment);

static const cm_option world_rows[] = {
    CM_INT_OPTION(cm_world_params, seed, -1, -1, 1e15,
                  "Seeds the world's trees, textures and clouds. -1 keeps the world's own seed."),
    CM_INT_OPTION(cm_world_params, tree_seed, 0, 0, 1e15,
                  "Any other value scatters the trees afresh, and changes nothing else."),
    CM_BOOL_OPTION(cm_world_params, trees_anywhere, false,
                   "Scatter the trees over all open ground, not within their own areas."),
};
const cm_option_table cm_world_options = CM_OPTION_TABLE("world", world_rows);

static void destroy(void *self)
{
    cm_release(((cogmap_environment *)self)->context);
}

cogmap_status cogmap_environment_create(cogmap_context *context, const char *world,
                                        const cogmap_config *config,
                                        cogmap_environment **environment, cogmap_error *error)
{
    CM_REQUIRE(context, error);
    CM_REQUIRE(world, error);
    CM_REQUIRE(environment, error);
    cogmap_environment *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->context = cm_retain(context);
    cm_config_read(config, NULL, &cm_world_options, &self->params);
    cm_arena *arena = &self->object.arena;
    cogmap_status status = cm_world_load(arena, world, &self->params, &self->world, error);
    if (status == COGMAP_OK)
        status = cm_scene_bake(context, arena, &self->world, &self->scene, error);
    return CM_DELIVER(status, self, environment);
}

void cm_environment_record(const cogmap_environment *environment, cogmap_result *result)
{
    cm_world_params resolved = environment->params;
    resolved.seed = (int64_t)environment->world.seed;
    cm_config_record(&cm_world_options, &resolved, result);
}

cogmap_status cogmap_environment_describe(const cogmap_environment *environment,
                                          cogmap_result **description, cogmap_error *error)
{
    CM_REQUIRE(environment, error);
    CM_REQUIRE(description, error);
    const cm_world *world = &environment->world;
    const double extent[] = {world->extent[0], world->extent[1], world->extent[2],
                             world->extent[3]};
    const double period[] = {world->wraps[0] ? world->size[0] : 0,
                             world->wraps[1] ? world->size[1] : 0};
    cogmap_result *result;
    CM_TRY(cm_result_create(&result, error));
    cm_result_text(result, "name", world->name);
    cm_result_copy(result, "extent", extent, COGMAP_FLOAT64, CM_SHAPE(4));
    cm_result_copy(result, "period", period, COGMAP_FLOAT64, CM_SHAPE(2));
    cm_result_real(result, "eye_height", world->eye_height);
    cm_result_real(result, "field_of_view", world->field_of_view);
    cm_result_copy(result, "trees", world->trees, COGMAP_FLOAT64, CM_SHAPE(world->tree_count, 2));
    for (size_t i = 0; i < world->region_count; i++)
        cm_result_copy(result, world->regions[i].name, world->regions[i].extent, COGMAP_FLOAT64,
                       CM_SHAPE(4));
    cm_environment_record(environment, result);
    cm_result_text(result, "source", world->source);
    return cm_result_finish(result, COGMAP_OK, description, error);
}

typedef struct {
    const cogmap_environment *environment;
    const double *poses;
    size_t frames, height, width, tasks;
    uint8_t *pixels;
    cm_watch *watch;
} render_job;

static void render_share(void *job, size_t index, size_t worker)
{
    (void)worker;
    const render_job *self = job;
    const cm_range frames = cm_share(self->frames, index, self->tasks);
    for (size_t i = frames.begin; i < frames.end && !cm_watch_says_stop(self->watch); i++)
        cm_environment_draw(self->environment, cm_pose_from(self->poses + 3 * i), self->height,
                            self->width, self->pixels + i * self->height * self->width * 3);
}

static cogmap_status check_poses(const double *poses, size_t frames, cogmap_error *error)
{
    for (size_t i = 0; i < frames; i++, poses += 3)
        if (!cm_pose_is_in_range(cm_pose_from(poses)))
            return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                           "pose %zu is (%g, %g, %g); it must be finite, and within %.0f blocks of "
                           "the origin",
                           i, poses[0], poses[1], poses[2], CM_MAX_POSITION);
    return COGMAP_OK;
}

cogmap_status cm_check_frames(size_t frames, size_t height, size_t width, size_t count,
                              cogmap_error *error)
{
    if (height < 1 || width < 1 || height > CM_MAX_FRAME_SIDE || width > CM_MAX_FRAME_SIDE)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "a frame's sides must be from 1 to %d pixels, not %zu x %zu",
                       CM_MAX_FRAME_SIDE, height, width);
    if (count == SIZE_MAX || count != cm_times(frames, cm_times(height * width, 3)))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "pixels has room for %zu bytes, not for %zu frames of %zu x %zu x 3", count,
                       frames, height, width);
    return COGMAP_OK;
}

cogmap_status cogmap_environment_render(const cogmap_environment *environment, const double *poses,
                                        size_t frames, size_t height, size_t width, uint8_t *pixels,
                                        size_t count, cogmap_error *error)
{
    CM_REQUIRE(environment, error);
    CM_REQUIRE(poses, error);
    CM_REQUIRE(pixels, error);
    CM_TRY(cm_check_frames(frames, height, width, count, error));
    CM_TRY(check_poses(poses, frames, error));

    const size_t tasks = CM_MIN(frames, cm_divide_up(count / 3, PIXELS_PER_TASK));
    cm_watch watch = {.context = environment->context};
    render_job job = {environment, poses, frames, height, width, tasks, pixels, &watch};
    cm_parallel_for(environment->context, tasks, render_share, &job);
    return cm_watch_check(&watch, error);
}

cogmap_status cogmap_environment_top_view(const cogmap_environment *environment,
                                          size_t pixels_per_block, cogmap_result **view,
                                          cogmap_error *error)
{
    CM_REQUIRE(environment, error);
    CM_REQUIRE(view, error);
    const cm_world *world = &environment->world;
    int first[2], cells[2];
    double extent[4];
    for (int axis = 0; axis < 2; axis++) {
        const int border = !world->wraps[axis];
        first[axis] = world->extent[2 * axis] - border - world->origin[axis];
        cells[axis] = world->extent[2 * axis + 1] - world->extent[2 * axis] + 2 * border;
        extent[2 * axis] = world->origin[axis] + first[axis];
        extent[2 * axis + 1] = extent[2 * axis] + cells[axis];
    }
    const size_t most = MAX_VIEW_SIDE / CM_MAX(cells[0], cells[1]);
    if (pixels_per_block < 1 || pixels_per_block > most)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "pixels_per_block must be from 1 to %zu for this world, not %zu", most,
                       pixels_per_block);

    cogmap_result *result;
    CM_TRY(cm_result_create(&result, error));
    cm_result_copy(result, "extent", extent, COGMAP_FLOAT64, CM_SHAPE(4));
    uint8_t *pixels =
        cm_result_array(result, "image", COGMAP_UINT8,
                        CM_SHAPE(cells[1] * pixels_per_block, cells[0] * pixels_per_block, 3));
    if (pixels)
        cm_scene_top_view(&environment->scene, first, cells, pixels_per_block, pixels);
    return cm_result_finish(result, COGMAP_OK, view, error);
}
