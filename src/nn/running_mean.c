// A causal memory, which only inference has. It lasts through the episode.
#include <string.h>

#include "nn/layers.h"
#include "nn/pass.h"
#include "tensor/sequences.h"

typedef struct {
    cm_layer layer;
    cm_fading fading;
} running_mean;

// The last input, and the mean.
static cm_needs needs(const cm_layer *layer, const cm_pass *pass)
{
    (void)pass;
    return (cm_needs){.state = 2 * layer->output->stride};
}

static void forward(const cm_layer *layer, cm_pass *pass)
{
    const float *rows = cm_pass_data(pass, layer->inputs[0]);
    float *means = cm_pass_data(pass, layer->output), *carried = pass->state[layer->index];
    const size_t stride = layer->output->stride;
    if (cm_pass_trains(pass)) {
        memcpy(means, rows, pass->frames * stride * sizeof *means);
        return;
    }
    for (size_t i = 0; i < 2 && !pass->history; i++)
        memcpy(carried + i * stride, rows, stride * sizeof *carried);
    cm_dispatch(pass->isa, cm_fade)(((const running_mean *)layer)->fading, rows, pass->frames,
                                    stride, carried, means);
}

static void backward(const cm_layer *layer, cm_pass *pass)
{
    cm_pass_transfer(pass, layer->output,
                     (cm_source){.data = cm_pass_gradient(pass, layer->output)},
                     cm_pass_gradient_sink(pass, layer->inputs[0]));
}

static const cm_layer_kind kind = {.needs = needs, .forward = forward, .backward = backward};

cm_value *cm_add_running_mean(cm_graph *graph, cm_value *input, float frames, float full_change)
{
    const running_mean self = {{&kind, .inputs = {input}}, {frames, full_change}};
    return input ? cm_graph_add_layer(graph, &self.layer, sizeof self, 1, 1, input->channels)
                 : NULL;
}
