// Layer norm and unit length: each frame is scaled by a factor of its own.
#include "nn/each_frame.h"
#include "nn/layers.h"
#include "tensor/sequences.h"

typedef struct {
    cm_layer layer;
    bool centres; // layer norm
} frame_norm;

static bool centres(const cm_layer *layer)
{
    return ((const frame_norm *)layer)->centres;
}

// Each frame's factor is saved.
static cm_needs needs(const cm_layer *layer, const cm_pass *pass)
{
    return (cm_needs){.saved = pass->capacity,
                      .scratch = pass->parts * cm_value_size(layer->output)};
}

static void forward_frame(const cm_frame_job *job, size_t frame, size_t part)
{
    (void)part;
    const cm_layer *layer = job->layer;
    const cm_frame_shape shape = cm_value_shape(layer->output);
    cm_frame_norm_kernel *norm = centres(layer) ? cm_dispatch(job->pass->isa, cm_layer_norm)
                                                : cm_dispatch(job->pass->isa, cm_unit_length);
    job->pass->saved[layer->index][frame] =
        norm(&shape, cm_pass_frame(job->pass, layer->inputs[0], frame),
             cm_pass_frame(job->pass, layer->output, frame));
}

static void backward_frame(const cm_frame_job *job, size_t frame, size_t part)
{
    const cm_layer *layer = job->layer;
    const cm_frame_shape shape = cm_value_shape(layer->output);
    float *gradient = job->pass->scratch + part * cm_value_size(layer->output);
    cm_frame_norm_backward_kernel *differentiate =
        centres(layer) ? cm_dispatch(job->pass->isa, cm_layer_norm_backward)
                       : cm_dispatch(job->pass->isa, cm_unit_length_backward);
    differentiate(&shape, cm_pass_frame(job->pass, layer->output, frame),
                  job->pass->saved[layer->index][frame], cm_frame_gradient(job, frame), gradient);
    cm_frame_write_gradient(job, 0, frame, part, gradient);
}

static void forward(const cm_layer *layer, cm_pass *pass)
{
    cm_each_frame(layer, pass, forward_frame);
}

static void backward(const cm_layer *layer, cm_pass *pass)
{
    cm_each_frame_backward(layer, pass, backward_frame);
}

static const cm_layer_kind kind = {
    .needs = needs, .forward = forward, .backward = backward, .name = "normalized"};

static cm_value *add(cm_graph *graph, cm_value *input, bool centred)
{
    const frame_norm self = {{&kind, .inputs = {input}}, centred};
    return input ? cm_graph_add_layer(graph, &self.layer, sizeof self, input->height, input->width,
                                      input->channels)
                 : NULL;
}

cm_value *cm_add_layer_norm(cm_graph *graph, cm_value *input)
{
    return add(graph, input, true);
}

cm_value *cm_add_unit_length(cm_graph *graph, cm_value *input)
{
    return add(graph, input, false);
}
