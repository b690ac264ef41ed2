#include "model/model.h"

#include "data/camera.h"
#include "nn/parameters.h"

CM_DEFINE_HANDLE(model);

enum {
    MOST_WEIGHTS = 500000000,
    LONGEST_SIDE = 1024
};

static void destroy(void *object)
{
    cogmap_model *model = object;
    pthread_mutex_destroy(&model->training_lock);
    pthread_mutex_destroy(&model->weights_lock);
    cm_release(model->packed);
    cm_release(model->context);
}

static cogmap_status build_network(cogmap_model *model, size_t height, size_t width,
                                   cogmap_error *error)
{
    if (height > LONGEST_SIDE || width > LONGEST_SIDE)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "camera.size is %zu x %zu; a model takes at most %d a side", height, width,
                       LONGEST_SIDE);
    const cm_family *family = cm_preset_of(&model->params)->family;
    if (height % family->side_multiple || width % family->side_multiple)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "camera.size is %zu x %zu; this model.preset needs multiples of %zu", height,
                       width, family->side_multiple);
    model->network = (cm_network){family, &model->params, .graph.arena = &model->object.arena};
    cm_graph *graph = &model->network.graph;
    model->network.frames = cm_graph_plain_input(graph, height, width, 3);
    CM_TRY(cm_arena_check(graph->arena, error));
    CM_TRY(family->build(&model->network, error));
    model->network.latent->is_kept = true;
    if (graph->weight_count > MOST_WEIGHTS)
        return CM_FAIL(error, COGMAP_ERROR_OPTION,
                       "the model would have %zu weights, over the limit of %d; lower model.width "
                       "or model.blocks",
                       graph->weight_count, MOST_WEIGHTS);
    model->layer_names = cm_graph_list_names(graph);
    model->weights = CM_NEW(graph->arena, float, graph->weight_count);
    return cm_arena_check(graph->arena, error);
}

cogmap_status cm_model_build(cogmap_context *context, const cm_model_params *params, size_t height,
                             size_t width, cogmap_model **model, cogmap_error *error)
{
    cogmap_model *self = cm_object_create(sizeof *self, destroy);
    if (!self)
        return CM_OUT_OF_MEMORY(error);
    self->context = cm_retain(context);
    self->params = *params;
    self->training_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    self->weights_lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    const cogmap_status status = build_network(self, height, width, error);
    return CM_DELIVER(status, self, model);
}

void cm_model_initialize(cogmap_model *model, int64_t window, uint64_t seed)
{
    const double scale = model->params.scale > 0 ? model->params.scale : CM_DEFAULT_SCALE;
    model->state = (cm_model_state){.calibration = {CM_NEUTRAL_COLOURS, scale}, .window = window};
    cm_graph_initialize(&model->network.graph, seed, model->weights);
}

cogmap_status cogmap_model_create(cogmap_context *context, const cogmap_config *config,
                                  cogmap_model **model, cogmap_error *error)
{
    CM_REQUIRE(context, error);
    CM_REQUIRE(model, error);
    const cm_model_params params = cm_model_params_of(config);
    CM_TRY(cm_refuse_foreign_options(&params, error));
    const cm_setting *preset = cm_preset_of(&params)->settings;
    cm_train_params train;
    cm_config_read(config, preset, &cm_train_options, &train);
    size_t height, width;
    CM_TRY(cm_camera_size(config, preset, &height, &width, error));
    CM_TRY(cm_model_build(context, &params, height, width, model, error));
    cm_model_initialize(*model, train.sequence_length, cm_config_seed(config));
    return COGMAP_OK;
}

cm_model_state cm_model_state_of(cogmap_model *model)
{
    cm_lock(&model->weights_lock);
    const cm_model_state state = model->state;
    cm_unlock(&model->weights_lock);
    return state;
}

cogmap_status cm_model_snapshot(cogmap_model *model, cm_packed **packed, cm_model_state *state,
                                cogmap_error *error)
{
    cogmap_status status = COGMAP_OK;
    cm_lock(&model->weights_lock);
    if (!model->packed)
        status =
            cm_pack(&model->network.graph, model->context, model->weights, &model->packed, error);
    *packed = cm_retain(model->packed);
    *state = model->state;
    cm_unlock(&model->weights_lock);
    return status;
}

size_t cogmap_model_units(const cogmap_model *model)
{
    return model ? model->network.latent->channels : 0;
}

cogmap_status cogmap_model_describe(cogmap_model *model, cogmap_result **description,
                                    cogmap_error *error)
{
    CM_REQUIRE(model, error);
    CM_REQUIRE(description, error);
    const cm_model_state state = cm_model_state_of(model);
    const cm_network *network = &model->network;
    cogmap_result *result;
    CM_TRY(cm_result_create(&result, error));
    cm_result_integer(result, "parameters", (int64_t)cm_graph_trainable(&network->graph));
    cm_result_integer(result, "units", (int64_t)network->latent->channels);
    cm_result_integer(result, "frame_height", (int64_t)network->frames->height);
    cm_result_integer(result, "frame_width", (int64_t)network->frames->width);
    cm_result_integer(result, "latent_height", (int64_t)network->latent->height);
    cm_result_integer(result, "latent_width", (int64_t)network->latent->width);
    cm_result_integer(result, "window", state.window);
    cm_result_integer(result, "uses_motion", cm_uses_motion(network));
    if (cm_uses_motion(network))
        cm_result_real(result, "scale", state.calibration.scale);
    cm_result_integer(result, "draws_frames", network->prediction != NULL);
    cm_result_text(result, "layers", model->layer_names);
    cm_result_integer(result, "trained_frames", state.trained_frames);
    cm_config_record(&cm_model_options, &model->params, result);
    return cm_result_finish(result, COGMAP_OK, description, error);
}
