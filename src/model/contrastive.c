// Predictive coding whose target is the code of the frames to come, and not their pixels.
#include "model/contrastive.h"

#include "model/model_trainer.h"
#include "model/warp.h"

enum {
    POSITION // the one other input: x and y in map scales, for the distance loss
};

enum {
    COMPARED_FRAMES = 64, // by the distance loss, at a time
    FEWEST_CHANGES = 8
};

static const float temperature = 0.15F;
static const float full_change = 0.07F; // of the code in one frame: a third of a usual step's
static const float distance_weight = 60, overlap_width = 0.38F;

// At a model.augment of 1: the most of a shift, in half frames, and the strength of a move.
static const double widest_shift = 0.25, move_strength = 0.5;

static cm_value *add_layer(cm_graph *g, cm_value *x, const char *name, cm_convolution_spec spec)
{
    spec.name = cm_graph_name(g, name, spec.flat ? "linear" : "conv");
    spec.norm = cm_graph_name(g, name, "norm");
    spec.rectified = true;
    return cm_name_value(cm_add_convolution(g, x, spec), name);
}

// For a given time, this learns a better map than deeper or wider networks do.
static cogmap_status build(cm_network *network, cogmap_error *error)
{
    cm_graph *g = &network->graph;
    const cm_model_params *params = network->params;
    const size_t width = (size_t)params->width;
    cm_value *x = network->frames;
    x = add_layer(g, x, "patches", (cm_convolution_spec){.channels = width, 4, .stride = 4});
    x = add_layer(g, x, "vision", (cm_convolution_spec){.channels = 2 * width, 4, .stride = 2});
    x = add_layer(g, x, "features", (cm_convolution_spec){.channels = 8 * width, .flat = true});
    x = add_layer(g, x, "hidden", (cm_convolution_spec){.channels = 16 * width, .flat = true});
    x = add_layer(g, x, "units", (cm_convolution_spec){.channels = 8 * width, .flat = true});
    x = cm_name_value(cm_add_unit_length(g, x), "code");
    network->is_recurrent = params->memory > 0;
    if (network->is_recurrent)
        x = cm_name_value(cm_add_running_mean(g, x, (float)params->memory, full_change), "memory");
    network->latent = x;
    cm_add_contrastive_loss(g, x, temperature);
    if (params->geometry > 0) {
        network->inputs[POSITION] = cm_graph_plain_input(g, 1, 1, 2);
        cm_add_distance_loss(g, (cm_pair_loss_spec){x, network->inputs[POSITION],
                                                    (float)params->geometry * distance_weight,
                                                    overlap_width, COMPARED_FRAMES});
    }
    return cm_arena_check(g->arena, error);
}

// About their mean. Unless given, the scale is 5/4 of the root-mean-square distance between frames,
// which is about the mapper's.
static cogmap_status take_poses(const cogmap_dataset *dataset, cm_arena *arena, cm_path *path,
                                cogmap_error *error)
{
    path->poses = CM_NEW(arena, cm_pose, dataset->count);
    CM_TRY(cm_arena_check(arena, error));
    double count = 0, x = 0, y = 0, squares = 0;
    for (size_t frame = 0; frame < dataset->count; frame++) {
        const cm_pose pose = cm_dataset_pose(dataset, frame);
        if (isnan(pose.x))
            continue;
        const double dx = pose.x - x, dy = pose.y - y;
        count++, x += dx / count, y += dy / count;
        squares += dx * (pose.x - x) + dy * (pose.y - y);
    }
    if (!isnormal(squares))
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "model.geometry needs positions, and the data set has %s; estimate them "
                       "with `cogmap slam`, or set it to 0",
                       count ? "one place only" : "none");
    for (size_t frame = 0; frame < dataset->count; frame++) {
        const cm_pose pose = cm_dataset_pose(dataset, frame);
        path->poses[frame] = (cm_pose){pose.x - x, pose.y - y, pose.yaw};
    }
    if (path->scale == 0)
        path->scale = 1.25 * sqrt(2 * squares / count);
    return COGMAP_OK;
}

static cogmap_status measure(cm_sampler *sampler, cm_arena *arena, cogmap_error *error)
{
    const cm_network *network = sampler->network;
    const cogmap_dataset *dataset = sampler->dataset;
    CM_TRY(cm_choose_keyframes(sampler->context, dataset, (size_t)network->params->keyframe_stride,
                               arena, &sampler->keyframes, error));
    sampler->runs = sampler->keyframes.episodes;
    sampler->span = 2;
    const size_t changes = sampler->keyframes.count - dataset->episode_count;
    if (changes < FEWEST_CHANGES)
        return CM_FAIL(error, COGMAP_ERROR_ARGUMENT,
                       "the view changes %zu times in %zu frames, and at least %d are needed to "
                       "learn from; record for longer, while moving",
                       changes, dataset->count, FEWEST_CHANGES);
    return network->inputs[POSITION] ? take_poses(dataset, arena, &sampler->path, error)
                                     : COGMAP_OK;
}

static void load_warped(cm_sequence *sequence, size_t i, size_t frame, double strength)
{
    const cm_value *input = sequence->sampler->network->frames;
    const cm_isa isa = sequence->pass->isa;
    const cm_frame whole = cm_frame_at(sequence->sampler->dataset, frame);
    const cm_frame fitted = cm_rgb_frame(sequence->rgb, input->height, input->width);
    cm_resize(isa, &whole, sequence->rgb, input->height, input->width);
    cm_warp warp = cm_plain_warp(&sequence->calibration->colours);
    warp.homography[0][2] = cm_up_to(&sequence->random, strength * widest_shift);
    cm_warp_move(&warp, strength * move_strength, &sequence->random);
    cm_warp_relight(&warp, strength, &sequence->random);
    cm_dispatch(isa, cm_warp_frame)(&fitted, &warp, input->height, input->width,
                                    cm_sequence_input(sequence, input, i));
}

// A sequence is one keyframe, and others drawn from within the horizon after it. Any of the frames
// that a keyframe stands for may take its place.
static void load(cm_sequence *sequence)
{
    const cm_sampler *sampler = sequence->sampler;
    const cm_network *network = sampler->network;
    const size_t horizon =
        CM_MIN((size_t)network->params->horizon, sequence->run.end - sequence->first - 1);
    for (size_t i = 0; i < sampler->length; i++) {
        const size_t lag = i ? 1 + cm_random_below(&sequence->random, horizon) : 0;
        const size_t *key = &sampler->keyframes.frames[sequence->first + lag];
        const size_t frame = key[0] + cm_random_below(&sequence->random, key[1] - key[0]);
        if (network->params->augment > 0)
            load_warped(sequence, i, frame, network->params->augment);
        else
            cm_sequence_load_frame(sequence, network->frames, i, frame);
        if (network->inputs[POSITION])
            cm_write_displacement(sampler->path.poses[frame], sampler->path.scale,
                                  cm_sequence_input(sequence, network->inputs[POSITION], i));
    }
}

const cm_family cm_contrastive_family = {
    .name = "the contrastive coder",
    .options = "width memory scale geometry horizon keyframe_stride augment",
    .side_multiple = 8,
    .shortest_sequence = 2,
    .smallest_batch = 2,
    .compares_frames = true,
    .is_contrastive = true,
    .build = build,
    .measure = measure,
    .load = load,
};

cogmap_status cm_keyframe_trainer(cogmap_context *context, cogmap_dataset *keyframes,
                                  int64_t frames, uint64_t seed, cogmap_trainer **trainer,
                                  cogmap_error *error)
{
    cm_model_params params;
    cm_config_read(NULL, cm_contrastive_settings, &cm_model_options, &params);
    params.horizon = 4;
    params.keyframe_stride = 1;
    params.memory = 0;
    params.augment = 1;
    cm_train_params train;
    cm_config_read(NULL, cm_contrastive_settings, &cm_train_options, &train);
    train.epochs = 0;
    train.frames = frames;
    CM_OWNED cogmap_model *model = NULL;
    CM_TRY(cm_model_build(context, &params, 32, 32, &model, error));
    cm_model_initialize(model, train.sequence_length, seed);
    return cm_model_trainer_create(model, keyframes, NULL, &train, seed, trainer, error);
}
