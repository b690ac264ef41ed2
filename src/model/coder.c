// The predictive coder and the auto-encoder: a ResNet, attention over time, and the ResNet's
// mirror.
#include <string.h>

#include "model/batch.h"

typedef enum {
    SAME,
    DOWN,
    UP
} block_kind;

// From a frame to its coarsest scale.
enum {
    CODER_STRIDE = 8,
    UNET_STRIDE = 32
};

#define CONVOLVE(graph, input, ...) \
    cm_add_convolution(graph, input, (cm_convolution_spec){__VA_ARGS__})

static cm_value *add_block(cm_graph *g, const char *name, cm_value *input, size_t channels,
                           block_kind kind)
{
    const bool same = kind == SAME;
    cm_value *hidden = CONVOLVE(g, input, cm_graph_name(g, name, "conv1"), channels, .kernel = 3,
                                .stride = same ? 1 : 2, .transposed = kind == UP,
                                .norm = cm_graph_name(g, name, "norm1"), .rectified = true);
    cm_value *residual = CONVOLVE(g, hidden, cm_graph_name(g, name, "conv2"), channels, .kernel = 3,
                                  .norm = cm_graph_name(g, name, "norm2"),
                                  .addend = same ? input : NULL, .rectified = same);
    if (same)
        return residual;
    return CONVOLVE(g, input, cm_graph_name(g, name, "shortcut"), channels,
                    .kernel = kind == UP ? 4 : 1, .stride = 2, .transposed = kind == UP,
                    .biased = true, .addend = residual, .rectified = true);
}

// Only a stage's first block changes the size.
static cm_value *add_stage(cm_graph *g, const char *side, size_t number, cm_value *x,
                           size_t channels, block_kind kind, size_t blocks)
{
    const char *name = cm_graph_numbered(g, side, number);
    for (size_t i = 0; i < blocks; i++)
        x = add_block(g, cm_graph_numbered(g, name, i), x, channels, i == 0 ? kind : SAME);
    return x;
}

static cm_value *add_attention_layer(cm_graph *g, const char *name, cm_value *x, size_t channels,
                                     const cm_model_params *params)
{
    cm_attention_spec attention = {
        .addend = x, .heads = (size_t)params->heads, .position_code = params->position_code};
    attention.queries = CONVOLVE(g, x, cm_graph_name(g, name, "query"), .channels = channels);
    attention.keys = CONVOLVE(g, x, cm_graph_name(g, name, "key"), .channels = channels);
    attention.values = CONVOLVE(g, x, cm_graph_name(g, name, "value"), .channels = channels);
    x = cm_add_layer_norm(
        g, cm_name_value(cm_add_attention(g, attention), cm_graph_name(g, name, "mixed")));
    cm_value *hidden = CONVOLVE(g, x, cm_graph_name(g, name, "hidden"), channels, .biased = true,
                                .rectified = true);
    return cm_add_layer_norm(g, CONVOLVE(g, hidden, cm_graph_name(g, name, "output"), channels,
                                         .biased = true, .addend = x));
}

// Scale 0 is the latent's; each later one has half the side and twice the channels.
static size_t channels_at(size_t scale, const cm_model_params *params)
{
    return (size_t)params->width << (scale + 1);
}

static cm_value *add_attention(cm_graph *g, size_t scale, cm_value *x,
                               const cm_model_params *params)
{
    const char *name = cm_graph_numbered(g, "attention", scale);
    for (size_t i = 0; i < (size_t)params->attention_layers && params->kind == CM_PREDICTIVE; i++)
        x = add_attention_layer(g, cm_graph_numbered(g, name, i), x, channels_at(scale, params),
                                params);
    return x;
}

cm_value *cm_add_resnet_stages(cm_graph *graph, cm_value *x, const cm_model_params *params)
{
    const size_t blocks = (size_t)params->blocks;
    x = add_stage(graph, "encoder", 0, x, (size_t)params->width, SAME, blocks);
    return add_stage(graph, "encoder", 1, x, channels_at(0, params), DOWN, blocks);
}

cm_value *cm_add_encoder(cm_graph *graph, cm_value *frames, const cm_model_params *params)
{
    cm_value *x = CONVOLVE(graph, frames, "stem.conv", (size_t)params->width, .kernel = 7,
                           .stride = 2, .norm = "stem.norm", .rectified = true);
    return cm_add_resnet_stages(graph, cm_add_max_pool(graph, x, 3), params);
}

// The U-Net's way down from one scale and back up to it, joined to that scale's attended map.
static cm_value *add_deeper_scales(cm_graph *g, size_t scale, size_t scales, cm_value *features,
                                   cm_value *attended, const cm_model_params *params)
{
    if (scale + 1 == scales)
        return attended;
    const size_t blocks = (size_t)params->blocks;
    cm_value *x =
        add_stage(g, "encoder", scale + 2, features, channels_at(scale + 1, params), DOWN, blocks);
    x = add_deeper_scales(g, scale + 1, scales, x, add_attention(g, scale + 1, x, params), params);
    x = add_stage(g, "decoder", scales - scale - 2, x, channels_at(scale, params), UP, blocks);
    return cm_add_concatenation(g, x, attended);
}

static cogmap_status build(cm_network *network, cogmap_error *error)
{
    const cm_model_params *params = network->params;
    const size_t scales = network->family->side_multiple == UNET_STRIDE ? 3 : 1;
    if (params->kind == CM_PREDICTIVE && channels_at(0, params) % (size_t)params->heads)
        return CM_FAIL(
            error, COGMAP_ERROR_OPTION,
            "model.heads is %zu, which does not divide the %zu units (twice model.width)",
            (size_t)params->heads, channels_at(0, params));

    cm_graph *g = &network->graph;
    network->target = cm_graph_plain_input(g, network->frames->height, network->frames->width, 3);
    cm_value *features = cm_add_encoder(g, network->frames, params);
    network->latent = add_attention(g, 0, features, params);
    network->lead = params->kind == CM_PREDICTIVE;
    network->attention_depth = network->lead ? (size_t)params->attention_layers : 0;

    cm_value *x = add_deeper_scales(g, 0, scales, features, network->latent, params);
    for (size_t i = 0; i < 3; i++)
        x = add_stage(g, "decoder", scales - 1 + i, x, (size_t)params->width, UP,
                      i < 2 ? (size_t)params->blocks : 1);
    network->prediction = CONVOLVE(g, x, "head", 3, .biased = true, .loss = CM_SQUARED_ERROR,
                                   .target = network->target);
    CM_TRY(cm_arena_check(g->arena, error));

    // A stream may be asked for its prediction more than once.
    features->is_kept = scales > 1;
    network->pixel_stride = network->prediction->stride;
    return COGMAP_OK;
}

// The targets are the frames seen, moved on by the lead.
static void load(cm_sequence *sequence)
{
    const cm_network *network = sequence->sampler->network;
    const size_t length = sequence->sampler->length, lead = network->lead;
    for (size_t i = 0; i < length; i++)
        cm_sequence_load_frame(sequence, network->frames, i, sequence->first + i);
    memcpy(cm_sequence_input(sequence, network->target, 0),
           cm_sequence_input(sequence, network->frames, lead),
           (length - lead) * cm_value_size(network->frames) * sizeof(float));
    for (size_t i = length - lead; i < length; i++)
        cm_sequence_load_frame(sequence, network->target, i, sequence->first + i + lead);
}

static const char options[] = "kind width blocks attention_layers heads position_code";

const cm_family cm_coder_family = {"a pixel coder",    options,        CODER_STRIDE,
                                   .has_resnet = true, .build = build, .load = load};
const cm_family cm_unet_family = {"a pixel coder",    options,        UNET_STRIDE,
                                  .has_resnet = true, .build = build, .load = load};
