#include <string.h>

#include "data/camera.h"
#include "localize/survey.h"
#include "model/model.h"
#include "nn/optimizer.h"
#include "nn/parameters.h"

#define WARM_UP 0.1
#define MOMENTUM 0.9
#define WEIGHT_DECAY 0.05
#define LOSS_MEMORY 0.98

enum {
    FEWEST_POSES = 8,
    FEWEST_PLACES = 256,
    PLACES_FOR_EACH_FRAME = 2,
    VIEWS_FOR_EACH_FRAME = 300
};

struct cogmap_surveyor {
    cm_object object;
    cogmap_dataset *dataset; // at a size that views can be drawn from
    cogmap_map *layout;      // with no weights
    cm_posed_frames posed;
    double *draw_totals;
    uint64_t seed;

    cm_pass pass;
    cm_optimizer optimizer;
    int64_t updates;
    double loss;
};

CM_DEFINE_HANDLE(surveyor);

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
    if (model && model->params.preset == CM_MAPPER)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "a map starts from a coder's encoder, and the mapper preset has none");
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
    cm_arena *arena = &self->object.arena;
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

static cogmap_status plan_learning(cogmap_surveyor *self, cogmap_error *error)
{
    const cogmap_map *map = self->layout;
    cm_arena *arena = &self->object.arena;
    const size_t batch = (size_t)map->params.batch;
    self->optimizer = (cm_optimizer){
        &map->graph, map->context, CM_ADAMW,
        MOMENTUM,    WEIGHT_DECAY, .weights = CM_NEW(arena, float, map->graph.weight_count)};
    CM_TRY(cm_optimizer_start(&self->optimizer, arena, error));
    cm_graph_initialize(&map->graph, self->seed, self->optimizer.weights);
    self->updates = (int64_t)cm_divide_up((size_t)map->params.frames, batch);
    self->pass = (cm_pass){.graph = &map->graph,
                           .context = map->context,
                           .isa = map->context->isa,
                           .capacity = batch,
                           .weights = self->optimizer.weights,
                           .gradients = self->optimizer.gradients,
                           .frames = batch,
                           .loss_weight = 1};
    return cm_pass_plan(&self->pass, arena, error);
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

static cogmap_status prepare(cogmap_surveyor *self, cogmap_context *context,
                             cogmap_dataset *dataset, cogmap_model *model,
                             const cogmap_config *config, cogmap_error *error)
{
    cm_map_params params;
    CM_TRY(find_posed_frames(dataset, &self->object.arena, &self->posed, error));
    CM_TRY(resolve_options(config, &self->posed, model, &params, error));
    CM_TRY(fit_frames(context, dataset, &params, &self->dataset, error));
    CM_TRY(lay_out(self, context, &params, cm_colours_of(self->dataset), error));
    CM_TRY(plan_learning(self, error));
    if (model) {
        pthread_mutex_lock(&model->weights_lock);
        copy_encoder(&model->network.graph, model->weights, &self->layout->graph,
                     self->optimizer.weights);
        pthread_mutex_unlock(&model->weights_lock);
    }
    return COGMAP_OK;
}

cogmap_status cogmap_surveyor_create(cogmap_context *context, cogmap_dataset *dataset,
                                     cogmap_model *model, const cogmap_config *config,
                                     cogmap_surveyor **surveyor, cogmap_error *error)
{
    CM_REQUIRE(context, error);
    CM_REQUIRE(dataset, error);
    CM_REQUIRE(surveyor, error);
    cogmap_surveyor *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->seed = cm_config_seed(config);
    const cogmap_status status = prepare(self, context, dataset, model, config, error);
    return CM_DELIVER(status, self, surveyor);
}

static void draw_part(void *job, size_t part, size_t worker)
{
    (void)worker;
    const cogmap_surveyor *self = job;
    const cogmap_map *map = self->layout;
    const cm_pass *pass = &self->pass;
    const cm_range views = cm_share(pass->frames, part, pass->parts);
    const uint64_t first = (uint64_t)self->optimizer.updates * pass->frames;
    for (size_t i = views.begin; i < views.end; i++)
        cm_draw_view(map, &self->posed, self->draw_totals,
                     cm_random_seeded(self->seed, "view", first + i),
                     cm_pass_data(pass, map->frames) + i * cm_value_size(map->frames),
                     cm_pass_data(pass, map->target) + i * cm_value_size(map->target));
}

cogmap_status cogmap_surveyor_step(cogmap_surveyor *surveyor, cogmap_error *error)
{
    CM_REQUIRE(surveyor, error);
    if (cogmap_surveyor_done(surveyor))
        return COGMAP_OK;
    CM_TRY(cm_check_cancelled(surveyor->pass.context, error));
    const int64_t update = surveyor->optimizer.updates;
    surveyor->pass.loss = 0;
    cm_pass_each_part(&surveyor->pass, draw_part, surveyor);
    cm_pass_learn(&surveyor->pass);
    const double peak = surveyor->layout->params.learning_rate;
    if (!cm_optimizer_step(&surveyor->optimizer,
                           cm_one_cycle(peak, WARM_UP, update, surveyor->updates)))
        return CM_FAIL(error, COGMAP_ERROR_NUMERIC,
                       "the map's network diverged; lower map.learning_rate");
    surveyor->loss +=
        (surveyor->pass.loss - surveyor->loss) * fmax(1 - LOSS_MEMORY, 1 / (double)(update + 1));
    return COGMAP_OK;
}

int32_t cogmap_surveyor_done(const cogmap_surveyor *surveyor)
{
    return !surveyor || surveyor->optimizer.updates >= surveyor->updates;
}

void cogmap_surveyor_progress(const cogmap_surveyor *surveyor, int64_t *frames,
                              int64_t *total_frames, double *loss)
{
    if (frames)
        *frames = surveyor ? surveyor->optimizer.updates * surveyor->layout->params.batch : 0;
    if (total_frames)
        *total_frames = surveyor ? surveyor->updates * surveyor->layout->params.batch : 0;
    if (loss)
        *loss = surveyor && surveyor->optimizer.updates ? surveyor->loss : NAN;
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
    cogmap_map *draft;
    CM_TRY(copy_map(surveyor->layout, &site, surveyor->optimizer.weights, &draft, error));
    cogmap_status status = cm_examine_map(draft, &surveyor->posed, &site.coarseness, error);
    if (status == COGMAP_OK) {
        cm_rescale_motion_model(&site.motion_model, site.coarseness);
        status = copy_map(draft, &site, surveyor->optimizer.weights, map, error);
    }
    cm_release(draft);
    return status;
}

cogmap_status cogmap_map_create(cogmap_context *context, cogmap_dataset *dataset,
                                cogmap_model *model, const cogmap_config *config, cogmap_map **map,
                                cogmap_error *error)
{
    CM_REQUIRE(map, error);
    cogmap_surveyor *surveyor;
    CM_TRY(cogmap_surveyor_create(context, dataset, model, config, &surveyor, error));
    cogmap_status status = COGMAP_OK;
    while (status == COGMAP_OK && !cogmap_surveyor_done(surveyor))
        status = cogmap_surveyor_step(surveyor, error);
    if (status == COGMAP_OK)
        status = cogmap_surveyor_map(surveyor, map, error);
    cm_release(surveyor);
    return status;
}
