#include <string.h>

#include "data/camera.h"
#include "localize/survey.h"
#include "model/model.h"
#include "model/trainer.h"
#include "model/weights_file.h"

#define WEIGHT_DECAY 0.05
#define CHECKPOINT_KIND "map_checkpoint"

enum {
    FEWEST_POSES = 8,
    FEWEST_PLACES = 256,
    PLACES_FOR_EACH_FRAME = 2,
    VIEWS_FOR_EACH_FRAME = 300
};

struct cogmap_surveyor {
    cogmap_trainer trainer;
    cogmap_dataset *dataset; // at a size that views can be drawn from
    cogmap_map *layout;      // with no weights
    cm_posed_frames posed;
    double *draw_totals;
};

void cogmap_surveyor_retain(cogmap_surveyor *surveyor)
{
    cm_retain(surveyor);
}

void cogmap_surveyor_release(cogmap_surveyor *surveyor)
{
    cm_release(surveyor);
}

static void destroy(void *object)
{
    cogmap_surveyor *surveyor = object;
    cm_release(surveyor->dataset);
    cm_release(surveyor->layout);
}

static cogmap_status find_posed_frames(const cogmap_dataset *dataset, cm_arena *arena,
                                       cm_posed_frames *posed, cogmap_error *error)
{
    *posed = (cm_posed_frames){.dataset = dataset,
                               .frames = CM_NEW(arena, size_t, dataset->count),
                               .follows = CM_NEW(arena, bool, dataset->count),
                               .poses = CM_NEW(arena, cm_pose, dataset->count)};
    CM_TRY(cm_arena_check(arena, error));
    for (size_t episode = 0; episode < dataset->episode_count; episode++) {
        const cm_range frames = cm_dataset_episode(dataset, episode);
        const size_t first = posed->count;
        for (size_t i = frames.begin; i < frames.end; i++) {
            const cm_pose pose = cm_dataset_pose(dataset, i);
            if (!cm_pose_is_known(pose))
                continue;
            if (fmax(fabs(pose.x), fabs(pose.y)) > CM_LARGEST_COORDINATE)
                return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                               "the position of frame %zu is beyond %g", i, CM_LARGEST_COORDINATE);
            posed->poses[posed->count] = pose;
            posed->follows[posed->count] = posed->count > first;
            posed->frames[posed->count++] = i;
        }
    }
    if (posed->count < FEWEST_POSES)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "%zu of %zu frames have a pose with x, y and yaw; a map needs at least %d, "
                       "so record the site once with poses",
                       posed->count, dataset->count, FEWEST_POSES);
    return COGMAP_OK;
}

static cogmap_status resolve_options(const cogmap_config *config, const cm_posed_frames *posed,
                                     const cogmap_model *model, cm_map_params *params,
                                     cogmap_error *error)
{
    cm_config_read(config, NULL, &cm_map_options, params);
    if (params->period.count == 0)
        params->period = (cm_list){2, {cm_measure_period(posed, 0), cm_measure_period(posed, 1)}};
    if (params->period.count != 2)
        return CM_FAIL(error, COGMAP_ERROR_OPTION, "map.period has %zu numbers; give [x, y]",
                       params->period.count);
    if (!cogmap_config_get(config, "map.frames"))
        params->frames = CM_MIN(params->frames, (int64_t)posed->count * VIEWS_FOR_EACH_FRAME);
    if (!cogmap_config_get(config, "map.places"))
        params->places = CM_MIN(
            params->places, (int64_t)CM_MAX(PLACES_FOR_EACH_FRAME * posed->count, FEWEST_PLACES));
    if (!cogmap_config_get(config, "map.frame_size"))
        for (size_t axis = 0; axis < 2; axis++)
            params->frame_size.values[axis] =
                fmin(params->frame_size.values[axis],
                     (double)cm_round_up(axis ? posed->dataset->width : posed->dataset->height,
                                         CM_ENCODER_STRIDE));
    if (model && !model->network.family->has_resnet)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "a map starts from a pixel coder's encoder, and %s has none",
                       model->network.family->name);
    if (model) {
        params->width = model->params.width;
        params->blocks = model->params.blocks;
        params->frame_size =
            cm_camera_of(model->network.frames->height, model->network.frames->width).size;
    }
    return COGMAP_OK;
}

// Views are sampled, not averaged, so frames should be one to two times their size.
static cogmap_status fit_frames(cogmap_context *context, const cogmap_dataset *dataset,
                                const cm_map_params *params, cogmap_dataset **fitted,
                                cogmap_error *error)
{
    size_t height, width;
    CM_TRY(cm_map_frame_size(params, &height, &width, error));
    return cm_dataset_join(context, &dataset, 1, CM_CLAMP(dataset->height, height, 2 * height),
                           CM_CLAMP(dataset->width, width, 2 * width), fitted, error);
}

static cogmap_status lay_out(cogmap_surveyor *self, cogmap_context *context,
                             const cm_map_params *params, cm_colours colours, cogmap_error *error)
{
    cm_arena *arena = &self->trainer.object.arena;
    cm_node_set places = cm_node_set_create(arena, (size_t)params->places);
    self->draw_totals = CM_NEW(arena, double, self->posed.count);
    CM_TRY(cm_arena_check(arena, error));
    self->posed.dataset = self->dataset;
    cm_site site = {
        .coarseness = 1, .colours = colours, .posed_frames = (int64_t)self->posed.count};
    site.focal_length = params->field_of_view > 0
                            ? 1 / tan(params->field_of_view * CM_DEGREE / 2)
                            : cm_measure_focal_length(context->isa, &self->posed, &colours);
    CM_TRY(cm_lay_places(context, params, &self->posed, &site, &places, error));
    CM_TRY(cm_map_build(context, params, &site, places.nodes, places.count, &self->layout, error));
    cm_weigh_frames(self->layout, &self->posed, self->draw_totals);
    return cm_fit_motion_model(self->layout, &self->posed, arena, &self->layout->site.motion_model,
                               error);
}

typedef struct {
    const cogmap_surveyor *self;
    size_t first;
} view_job;

static void draw_view(void *argument, size_t place, size_t worker)
{
    (void)worker;
    const view_job *job = argument;
    const cogmap_trainer *trainer = &job->self->trainer;
    const cogmap_map *map = job->self->layout;
    cm_draw_view(map, &job->self->posed, job->self->draw_totals,
                 cm_random_seeded(trainer->seed, "view", job->first + place),
                 cm_pass_frame(&trainer->pass, map->frames, place),
                 cm_pass_frame(&trainer->pass, map->target, place));
}

static void learn(cogmap_trainer *trainer, cm_range views)
{
    cm_pass_each(&trainer->pass, views.end - views.begin, draw_view,
                 &(view_job){(cogmap_surveyor *)trainer, views.begin});
    cm_pass_learn(&trainer->pass);
}

// The places are not saved: the same data and options lay them out again.
static cogmap_status start_checkpoint(cogmap_trainer *trainer, cm_section *file,
                                      cogmap_error *error)
{
    CM_TRY(cm_container_create(CHECKPOINT_KIND, file, error));
    cm_put_weights(*file, trainer->optimizer.graph, trainer->optimizer.weights);
    return COGMAP_OK;
}

static const cm_trainer_kind kind = {&cm_map_options, learn, .start_checkpoint = start_checkpoint};

static cogmap_status start(cogmap_surveyor *self, cogmap_context *context, cogmap_dataset *dataset,
                           const cm_map_params *params, cogmap_error *error)
{
    CM_TRY(fit_frames(context, dataset, params, &self->dataset, error));
    CM_TRY(lay_out(self, context, params, cm_colours_of(self->dataset), error));
    cogmap_trainer *trainer = &self->trainer;
    trainer->options = &self->layout->params;
    trainer->params = cm_train_single_frames(params->batch, params->learning_rate, WEIGHT_DECAY);
    trainer->fingerprint = cm_fingerprint(self->dataset, false) ^ cm_map_fingerprint(self->layout);
    return cm_trainer_start(trainer, context, &self->layout->graph, NULL, (size_t)params->frames,
                            error);
}

// Parameters that share a name have the same shape, as both encoders have the same options.
static void copy_encoder(const cm_graph *from, const float *source, const cm_graph *to,
                         float *weights)
{
    for (const cm_parameter *ours = to->parameters; ours < to->parameters + to->parameter_count;
         ours++)
        for (size_t i = 0; i < from->parameter_count; i++)
            if (strcmp(from->parameters[i].name, ours->name) == 0)
                memcpy(weights + ours->offset, source + from->parameters[i].offset,
                       ours->size * sizeof *weights);
}

cogmap_status cogmap_surveyor_create(cogmap_context *context, cogmap_dataset *dataset,
                                     cogmap_model *model, const cogmap_config *config,
                                     cogmap_surveyor **surveyor, cogmap_error *error)
{
    CM_REQUIRE(context, error);
    CM_REQUIRE(dataset, error);
    CM_REQUIRE(surveyor, error);
    CM_OWNED cogmap_surveyor *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->trainer.kind = &kind;
    self->trainer.seed = cm_config_seed(config);
    cm_map_params params;
    CM_TRY(find_posed_frames(dataset, &self->trainer.object.arena, &self->posed, error));
    CM_TRY(resolve_options(config, &self->posed, model, &params, error));
    CM_TRY(start(self, context, dataset, &params, error));
    if (model) {
        cm_lock(&model->weights_lock);
        copy_encoder(&model->network.graph, model->weights, &self->layout->graph,
                     self->trainer.optimizer.weights);
        cm_unlock(&model->weights_lock);
    }
    *surveyor = cm_retain(self);
    return COGMAP_OK;
}

cogmap_status cogmap_surveyor_load(cogmap_context *context, const char *path,
                                   cogmap_dataset *dataset, cogmap_surveyor **surveyor,
                                   cogmap_error *error)
{
    CM_REQUIRE(context, error);
    CM_REQUIRE(path, error);
    CM_REQUIRE(dataset, error);
    CM_REQUIRE(surveyor, error);
    cm_section file;
    CM_TRY(cm_container_open(NULL, path, CHECKPOINT_KIND, &file, error));
    CM_OWNED cm_container *container = file.container;
    CM_OWNED cogmap_surveyor *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    cogmap_trainer *trainer = &self->trainer;
    cm_map_params params = {0};
    trainer->kind = &kind;
    CM_TRY(cm_trainer_read_options(trainer, file, &params, error));
    CM_TRY(find_posed_frames(dataset, &trainer->object.arena, &self->posed, error));
    CM_TRY(start(self, context, dataset, &params, error));
    CM_TRY(cm_trainer_resume(trainer, file, error));
    CM_TRY(cm_get_weights(file, &self->layout->graph, trainer->optimizer.weights, error));
    *surveyor = cm_retain(self);
    return COGMAP_OK;
}

cogmap_trainer *cogmap_surveyor_trainer(cogmap_surveyor *surveyor)
{
    return (cogmap_trainer *)surveyor;
}

cogmap_status cogmap_surveyor_step(cogmap_surveyor *surveyor, cogmap_error *error)
{
    CM_REQUIRE(surveyor, error);
    if (cogmap_surveyor_done(surveyor))
        return COGMAP_OK;
    CM_TRY(cm_check_cancelled(surveyor->layout->context, error));
    return cogmap_trainer_step(&surveyor->trainer, error);
}

int32_t cogmap_surveyor_done(const cogmap_surveyor *surveyor)
{
    return cogmap_trainer_done((const cogmap_trainer *)surveyor);
}

void cogmap_surveyor_progress(const cogmap_surveyor *surveyor, int64_t *frames,
                              int64_t *total_frames, double *loss)
{
    cogmap_trainer_progress((const cogmap_trainer *)surveyor, frames, total_frames, loss);
}

static cogmap_status copy_map(const cogmap_map *from, const cm_site *site, const float *weights,
                              cogmap_map **map, cogmap_error *error)
{
    cogmap_map *self;
    CM_TRY(cm_map_build(from->context, &from->params, site, from->places.nodes, from->places.count,
                        &self, error));
    const cogmap_status status =
        cm_pack(&self->graph, self->context->isa, weights, &self->packed, error);
    return CM_DELIVER(status, self, map);
}

// How finely the network sees is known only once it has learned, and sets the map's unit.
cogmap_status cogmap_surveyor_map(cogmap_surveyor *surveyor, cogmap_map **map, cogmap_error *error)
{
    CM_REQUIRE(surveyor, error);
    CM_REQUIRE(map, error);
    cm_site site = surveyor->layout->site;
    CM_OWNED cogmap_map *draft = NULL;
    CM_TRY(copy_map(surveyor->layout, &site, surveyor->trainer.optimizer.weights, &draft, error));
    CM_TRY(cm_examine_map(draft, &surveyor->posed, &site.coarseness, error));
    cm_rescale_motion_model(&site.motion_model, site.coarseness);
    return copy_map(draft, &site, surveyor->trainer.optimizer.weights, map, error);
}

cogmap_status cogmap_map_create(cogmap_context *context, cogmap_dataset *dataset,
                                cogmap_model *model, const cogmap_config *config, cogmap_map **map,
                                cogmap_error *error)
{
    CM_REQUIRE(map, error);
    CM_OWNED cogmap_surveyor *surveyor = NULL;
    CM_TRY(cogmap_surveyor_create(context, dataset, model, config, &surveyor, error));
    CM_TRY(cogmap_trainer_run(&surveyor->trainer, error));
    return cogmap_surveyor_map(surveyor, map, error);
}
