#include <string.h>

#include "core/critical.h"
#include "data/camera.h"
#include "localize/survey.h"
#include "model/model.h"
#include "model/trainer.h"
#include "model/weights_file.h"
#include "slam/slam.h"

#define WEIGHT_DECAY 0.05
#define CHECKPOINT_KIND "map_checkpoint"

struct cogmap_surveyor {
    cogmap_trainer trainer;
    cm_survey survey;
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
    cm_survey_release(&((cogmap_surveyor *)object)->survey);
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
    const cogmap_map *map = job->self->survey.layout;
    cm_draw_view(&job->self->survey, cm_random_seeded(trainer->seed, "view", job->first + place),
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
    const cm_survey *survey = &((cogmap_surveyor *)trainer)->survey;
    if (survey->base)
        cm_put_map(cm_within(*file, "base"), survey->base);
    if (survey->dataset->poses_are_estimated) {
        cm_put_tensor(*file, "poses", survey->dataset->poses, COGMAP_FLOAT64,
                      CM_SHAPE(survey->dataset->count, 3));
        cm_put_tensor(*file, "origin", &survey->dataset->origin, COGMAP_FLOAT64, CM_SHAPE(2));
    }
    return COGMAP_OK;
}

// Poses that were estimated are not estimated again.
static cogmap_status restore_poses(cm_section file, const cogmap_dataset *dataset,
                                   cogmap_dataset **posed, cogmap_error *error)
{
    if (!cm_find_tensor(file, "poses")) {
        *posed = cm_retain(dataset);
        return COGMAP_OK;
    }
    CM_TRY(cm_dataset_for_estimates(dataset, posed, error));
    cogmap_dataset *self = *posed;
    CM_TRY(cm_copy_tensor(file, "origin", &self->origin, COGMAP_FLOAT64, CM_SHAPE(2), error));
    return cm_copy_tensor(file, "poses", self->poses, COGMAP_FLOAT64, CM_SHAPE(self->count, 3),
                          error);
}

static const cm_trainer_kind kind = {&cm_map_options, learn, .start_checkpoint = start_checkpoint};

static cogmap_status start(cogmap_surveyor *self, cogmap_context *context, cogmap_error *error)
{
    const cogmap_map *layout = self->survey.layout;
    cogmap_trainer *trainer = &self->trainer;
    trainer->kind = &kind;
    trainer->options = &layout->params;
    trainer->params =
        cm_train_single_frames(layout->params.batch, layout->params.learning_rate, WEIGHT_DECAY);
    trainer->fingerprint = cm_fingerprint(self->survey.dataset, false) ^ cm_map_fingerprint(layout);
    return cm_trainer_start(trainer, context, &layout->graph, NULL, (size_t)layout->params.frames,
                            error);
}

// Both encoders have the same options. What follows them is copied as far as its size is the same.
static void copy_weights(const cm_graph *from, const float *source, const cm_graph *to,
                         float *weights)
{
    for (const cm_parameter *ours = to->parameters; ours < to->parameters + to->parameter_count;
         ours++)
        for (size_t i = 0; i < from->parameter_count; i++)
            if (strcmp(from->parameters[i].name, ours->name) == 0 &&
                from->parameters[i].size == ours->size)
                memcpy(weights + ours->offset, source + from->parameters[i].offset,
                       ours->size * sizeof *weights);
}

static cogmap_status read_options(const cogmap_config *config, const cogmap_dataset *dataset,
                                  const cogmap_model *model, cm_map_params *params,
                                  cogmap_error *error)
{
    cm_config_read(config, NULL, &cm_map_options, params);
    double *size = params->frame_size.values;
    for (size_t axis = 0; axis < 2 && !cogmap_config_get(config, "map.frame_size"); axis++)
        size[axis] = fmin(size[axis], (double)cm_round_up(axis ? dataset->width : dataset->height,
                                                          CM_ENCODER_STRIDE));
    if (!model)
        return COGMAP_OK;
    if (!model->network.family->has_resnet)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "a map starts from a pixel coder's encoder, and %s has none",
                       model->network.family->name);
    params->stem = CM_RESNET_STEM;
    params->width = model->params.width;
    params->blocks = model->params.blocks;
    params->frame_size =
        cm_camera_of(model->network.frames->height, model->network.frames->width).size;
    return COGMAP_OK;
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
    self->trainer.seed = cm_config_seed(config);
    cm_map_params params;
    CM_TRY(read_options(config, dataset, model, &params, error));
    CM_OWNED cogmap_dataset *posed = NULL;
    CM_TRY(cm_complete_poses(context, dataset, config, &posed, error));
    CM_TRY(cm_survey_site(&self->survey, context, posed, params, config, false,
                          &self->trainer.object.arena, error));
    CM_TRY(start(self, context, error));
    if (model) {
        cm_lock(&model->weights_lock);
        copy_weights(&model->network.graph, model->weights, &self->survey.layout->graph,
                     self->trainer.optimizer.weights);
        cm_unlock(&model->weights_lock);
    }
    *surveyor = cm_retain(self);
    return COGMAP_OK;
}

cogmap_status cogmap_map_extend(const cogmap_map *map, cogmap_dataset *dataset,
                                const cogmap_config *config, cogmap_surveyor **surveyor,
                                cogmap_error *error)
{
    CM_REQUIRE(map, error);
    CM_REQUIRE(dataset, error);
    CM_REQUIRE(surveyor, error);
    CM_OWNED cogmap_surveyor *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->trainer.seed = cm_config_seed(config);
    self->survey.base = cm_retain(map);
    cm_map_params params, kept = map->params;
    cm_config_read(config, NULL, &cm_map_options, &params);
    kept.frames = params.frames, kept.batch = params.batch,
    kept.learning_rate = params.learning_rate;
    kept.places = cogmap_config_get(config, "map.places") ? params.places
                                                          : CM_MAX(params.places, kept.places);
    kept.keyframes = cogmap_config_get(config, "map.keyframes") ? params.keyframes : kept.keyframes;
    CM_TRY(cm_survey_site(&self->survey, map->context, dataset, kept, config, false,
                          &self->trainer.object.arena, error));
    CM_TRY(start(self, map->context, error));
    copy_weights(&map->graph, map->packed->weights, &self->survey.layout->graph,
                 self->trainer.optimizer.weights);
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
    if (cm_find_tensor(cm_within(file, "base"), "nodes"))
        CM_TRY(cm_get_map(context, cm_within(file, "base"), &self->survey.base, error));
    CM_OWNED cogmap_dataset *posed = NULL;
    CM_TRY(restore_poses(file, dataset, &posed, error));
    CM_TRY(cm_survey_site(&self->survey, context, posed, params, NULL, true, &trainer->object.arena,
                          error));
    CM_TRY(start(self, context, error));
    CM_TRY(cm_trainer_resume(trainer, file, error));
    CM_TRY(cm_get_weights(file, &self->survey.layout->graph, trainer->optimizer.weights, error));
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
    CM_TRY(cm_check_cancelled(surveyor->survey.layout->context, error));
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

cogmap_status cogmap_surveyor_map(cogmap_surveyor *surveyor, cogmap_map **map, cogmap_error *error)
{
    CM_REQUIRE(surveyor, error);
    CM_REQUIRE(map, error);
    return cm_finish_map(&surveyor->survey, surveyor->trainer.optimizer.weights, map, error);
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
