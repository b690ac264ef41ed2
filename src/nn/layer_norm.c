#include "nn/each_frame.h"
#include "nn/layers.h"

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
    job->pass->saved[layer->index][frame] = cm_dispatch(job->pass->isa, cm_layer_norm)(
        &shape, cm_frame_data(job, layer->inputs[0], frame),
        cm_frame_data(job, layer->output, frame));
}

static void backward_frame(const cm_frame_job *job, size_t frame, size_t part)
{
    const cm_layer *layer = job->layer;
    const cm_frame_shape shape = cm_value_shape(layer->output);
    float *gradient = job->pass->scratch + part * cm_value_size(layer->output);
    cm_dispatch(job->pass->isa, cm_layer_norm_backward)(
        &shape, cm_frame_data(job, layer->output, frame), job->pass->saved[layer->index][frame],
        cm_frame_gradient(job, frame), gradient);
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

static const cm_layer_kind kind = {.needs = needs, .forward = forward, .backward = backward};

cm_value *cm_add_layer_norm(cm_graph *graph, cm_value *input)
{
    const cm_layer layer = {&kind, .inputs = {input}};
    return input ? cm_graph_add_layer(graph, &layer, sizeof layer, input->height, input->width,
                                      input->channels)
                 : NULL;
}
